package amd64

import "github.com/ingot-wasm/ingot/ssa"

func (s *selector) lowerAtomic(v ssa.Value, in *ssa.Inst) ssa.Value {
	switch in.Op {
	case ssa.OpFence:
		fence, inst := s.Emit(opFence, ssa.Void)
		inst.Heap = in.Heap
		return fence
	case ssa.OpAtomicLoad:
		return value(s.withRM(opAtomicLoad, in.Type, s.memory(in)))
	}
	operand, unused := in.Args[0], s.Uses(v) == 0
	t := s.typeOf(operand)
	var old ssa.Value
	switch {
	case unused && lockedOps[in.Op] != 0:
		return value(s.withRM(lockedOps[in.Op], ssa.Void, s.memory(in), s.regOrImm(s.low(operand, t), in.Size)))
	case fetchingOps[in.Op] != 0:
		return value(s.withRM(fetchingOps[in.Op], t, s.memory(in), s.regOrImm(s.low(operand, t), in.Size)))
	case in.Op == ssa.OpAtomicCompareExchange:
		old, _ = s.withRM(opCmpxchg, t, s.memory(in), operand, s.reg(s.low(in.Args[1], t)))
	case in.Op == ssa.OpAtomicAdd:
		old, _ = s.withRM(opXadd, t, s.memory(in), s.reg(s.low(operand, t)))
	case in.Op == ssa.OpAtomicSub:
		old, _ = s.withRM(opXadd, t, s.memory(in), s.negated(operand))
	default:
		old, _ = s.withRM(opXchg, t, s.memory(in), s.reg(s.low(operand, t)))
	}
	if unused || in.Size == t.Size() {
		return old
	}
	return s.extend(opZeroExtend, t, old, in.Size)
}

// negated returns -x in a register.
func (s *selector) negated(x ssa.Value) ssa.Value {
	t := s.typeOf(x)
	if constant, ok := s.F.ConstBits(x); ok {
		return s.reg(s.F.Const(t, -constant))
	}
	return s.Op(opNeg, t, s.reg(s.low(x, t)))
}
