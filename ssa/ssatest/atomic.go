package ssatest

import (
	"encoding/binary"

	"github.com/ingot-wasm/ingot/ssa"
)

// atomic performs an atomic op as if another thread were waiting for it: that
// thread sees the memory, and then changes every byte of the class. So the trace
// differs if a pass drops the op, or moves an access across it.
func (m *machine) atomic(in *ssa.Inst) (word, error) {
	var old word
	if in.Op != ssa.OpFence {
		var err error
		if old, err = m.access(in); err != nil {
			return word{}, err
		}
		m.overwrite(in, m.updated(in, old.low))
	}
	m.observe(m.f.Info(in.Op).Name, nil)
	m.memory.scramble(in.Heap, mix(uint64(m.trace.Len()), m.memory.digest))
	return old, nil
}

// updated returns what an atomic access leaves in the place of old.
func (m *machine) updated(in *ssa.Inst, old uint64) uint64 {
	switch operand := m.get(in.Args[0]).low; in.Op {
	case ssa.OpAtomicStore, ssa.OpAtomicExchange:
		return operand
	case ssa.OpAtomicAdd:
		return old + operand
	case ssa.OpAtomicSub:
		return old - operand
	case ssa.OpAtomicAnd:
		return old & operand
	case ssa.OpAtomicOr:
		return old | operand
	case ssa.OpAtomicXor:
		return old ^ operand
	case ssa.OpAtomicCompareExchange:
		if signed(old, in.Size) == signed(operand, in.Size) {
			return m.get(in.Args[1]).low
		}
	}
	return old
}

func (m *machine) overwrite(in *ssa.Inst, value uint64) {
	base, index := in.Address()
	start := m.get(base).low + m.get(index).low + uint64(in.Aux)
	for i, b := range binary.LittleEndian.AppendUint64(nil, value)[:in.Size] {
		m.memory.write(cell{in.Heap, start + uint64(i)}, b)
	}
}
