package ssa

import (
	"math/bits"
	"math/rand/v2"
)

// scalarTable interns scalar constants by open addressing. A quarter of all
// operands come through it, and a map would be regrown for every function.
type scalarTable struct {
	slots, spare []scalarSlot
	count        int
}

type scalarSlot struct {
	bits  int64
	value Value
	typ   Type
}

const minScalarSlots = 128

// scalarSeed keeps a module from choosing constants that collide. Nothing
// depends on the order of the slots.
var scalarSeed = rand.Uint64()

func (s *scalarTable) reset() { s.slots, s.count = Cleared(s.slots, minScalarSlots), 0 }

// find returns the slot that holds a constant, or the empty one where it belongs.
func (s *scalarTable) find(t Type, key int64) *scalarSlot {
	high, low := bits.Mul64(uint64(key)^scalarSeed, 0x9e3779b97f4a7c15)
	for i := high ^ low>>32; ; i++ {
		if slot := &s.slots[i&uint64(len(s.slots)-1)]; slot.value == 0 || slot.bits == key && slot.typ == t {
			return slot
		}
	}
}

// added follows the filling of a slot, and keeps at least half of them empty.
func (s *scalarTable) added() {
	if s.count++; 2*s.count <= len(s.slots) {
		return
	}
	s.slots, s.spare = Cleared(s.spare, 4*len(s.slots)), s.slots
	for _, slot := range s.spare {
		if slot.value != 0 {
			*s.find(slot.typ, slot.bits) = slot
		}
	}
}
