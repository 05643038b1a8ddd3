package ssatest

import (
	"encoding/binary"
	"errors"
	"maps"

	"github.com/ingot-wasm/ingot/ssa"
)

// MemorySize is how far beyond its base an access may reach.
const MemorySize = 1 << 16

type cell struct {
	heap    ssa.Heap
	address uint64
}

// memory gives each heap class its own bytes.
type memory struct {
	written map[cell]byte
	salts   map[ssa.Heap]uint64 // decide the bytes that were not written
	// digest depends on the contents alone, not on the stores that led to them.
	digest uint64
}

func (m *memory) read(at cell) byte {
	if b, ok := m.written[at]; ok {
		return b
	}
	if at.heap == ssa.HeapNone {
		return byte(mix(at.address))
	}
	return byte(mix(at.address, uint64(at.heap), m.salts[at.heap], m.salts[ssa.HeapAll]))
}

func (m *memory) write(at cell, b byte) {
	if m.written == nil {
		m.written = map[cell]byte{}
	}
	m.digest ^= mix(uint64(at.heap), at.address, uint64(m.read(at))) ^ mix(uint64(at.heap), at.address, uint64(b))
	m.written[at] = b
}

// scramble changes every byte that a call of the given class may write.
func (m *memory) scramble(heap ssa.Heap, salt uint64) {
	if m.salts == nil {
		m.salts = map[ssa.Heap]uint64{}
	}
	m.salts[heap] = salt
	maps.DeleteFunc(m.written, func(at cell, _ byte) bool { return heap.Overlaps(at.heap) })
}

func (m *machine) access(in *ssa.Inst) (word, error) {
	base, index := in.Address()
	offset := m.get(index).low + uint64(in.Aux)
	if offset+uint64(in.Size) > MemorySize {
		if in.Access != ssa.Guarded {
			return word{}, errors.New("invalid address")
		}
		m.observe("fault", nil)
		return word{}, errTrapped
	}
	var bytes [16]byte
	if in.Op == ssa.OpStore {
		binary.LittleEndian.PutUint64(bytes[:], m.get(in.Args[0]).low)
		binary.LittleEndian.PutUint64(bytes[8:], m.get(in.Args[0]).high)
	}
	for i := range in.Size {
		if at := (cell{in.Heap, m.get(base).low + offset + uint64(i)}); in.Op == ssa.OpStore {
			m.memory.write(at, bytes[i])
		} else {
			bytes[i] = m.memory.read(at)
		}
	}
	result := word{binary.LittleEndian.Uint64(bytes[:]), binary.LittleEndian.Uint64(bytes[8:])}
	if in.Op == ssa.OpLoadS {
		result.low = uint64(signed(result.low, in.Size))
	}
	return result, nil
}
