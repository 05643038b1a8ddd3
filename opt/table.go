package opt

import (
	"math/bits"
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// valueTable finds an earlier instruction that computes the same as another.
//
// It needs no scopes. Passes fill it in dominator preorder, so an entry that
// does not dominate the current block will dominate no later one either.
type valueTable struct {
	slots, spare []tableSlot
	used         int
}

type tableSlot struct {
	hash  uint32
	value ssa.Value
}

func (t *valueTable) reset(f *ssa.Func) {
	t.slots, t.used = ssa.Cleared(t.slots, 1<<bits.Len(uint(f.NumValues()/2+8))), 0
}

// entry returns where the table keeps the computation of in, which holds zero
// if it is new. The pointer is valid until the next call.
func (t *valueTable) entry(f *ssa.Func, in *ssa.Inst) *ssa.Value {
	if 2*t.used >= len(t.slots) {
		t.grow()
	}
	hash := hashOf(f, in)
	slot := t.probe(f, in, hash)
	if slot.value == 0 {
		slot.hash = hash
		t.used++
	}
	return &slot.value
}

// find returns the entry for the computation of in, or 0.
func (t *valueTable) find(f *ssa.Func, in *ssa.Inst) ssa.Value {
	return t.probe(f, in, hashOf(f, in)).value
}

func (t *valueTable) probe(f *ssa.Func, in *ssa.Inst, hash uint32) *tableSlot {
	for i := hash; ; i++ {
		slot := &t.slots[int(i)&(len(t.slots)-1)]
		if slot.value == 0 || slot.hash == hash && sameComputation(f, f.At(slot.value), in) {
			return slot
		}
	}
}

func (t *valueTable) grow() {
	old := t.slots
	t.slots, t.spare = ssa.Cleared(t.spare, 2*len(old)), old
	mask := len(t.slots) - 1
	for _, slot := range old {
		if slot.value != 0 {
			i := int(slot.hash) & mask
			for t.slots[i].value != 0 {
				i = (i + 1) & mask
			}
			t.slots[i] = slot
		}
	}
}

func hashOf(f *ssa.Func, in *ssa.Inst) uint32 {
	const golden = 0x9e3779b97f4a7c15
	h := uint64(in.Op) | uint64(in.Type)<<16 | uint64(in.Cond)<<24 | uint64(in.Lane)<<32 | uint64(in.Heap)<<40
	h = (h*golden + uint64(in.Aux)) * golden
	args := in.Args
	if in.Op == ssa.OpPhi {
		h = (h + uint64(in.Block)) * golden
	} else if commutes(f, in) {
		h = (h + uint64(min(args[0], args[1]))<<28 + uint64(max(args[0], args[1]))) * golden
		args = args[2:]
	}
	for _, arg := range args {
		h = (bits.RotateLeft64(h, 23) + uint64(arg)) * golden
	}
	return uint32((h ^ h>>29) * golden >> 32)
}

func sameComputation(f *ssa.Func, a, b *ssa.Inst) bool {
	if a.Op != b.Op || a.Aux != b.Aux || a.Type != b.Type || a.Cond != b.Cond || a.Heap != b.Heap ||
		a.Access != b.Access || a.Size != b.Size || a.Lane != b.Lane || a.Mode != b.Mode ||
		a.Op == ssa.OpPhi && a.Block != b.Block {
		return false
	}
	return slices.Equal(a.Args, b.Args) || commutes(f, a) && len(a.Args) == len(b.Args) &&
		a.Args[0] == b.Args[1] && a.Args[1] == b.Args[0] && slices.Equal(a.Args[2:], b.Args[2:])
}

// commutes leaves out machine instructions that take an input from memory or Aux.
func commutes(f *ssa.Func, in *ssa.Inst) bool {
	return f.Info(in.Op).Commutative && in.Access == ssa.NoAccess && len(in.Args) >= 2 && in.Mode == 0
}
