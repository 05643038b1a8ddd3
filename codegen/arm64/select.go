package arm64

import (
	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
)

// selector chooses machine ops for generic ones.
type selector struct{ codegen.Selector }

func (s *selector) lower(v ssa.Value, in *ssa.Inst) ssa.Value {
	switch in.Op {
	case ssa.OpParam, ssa.OpResult, ssa.OpSlot, ssa.OpCall, ssa.OpJump, ssa.OpCatch, ssa.OpReturn, ssa.OpTailCall, ssa.OpTrap:
		return v
	case ssa.OpLoad, ssa.OpLoadS:
		return s.load(in.Type, in, in.Op == ssa.OpLoadS)
	case ssa.OpStore:
		return s.lowerStore(in)
	case ssa.OpCmp:
		return s.set(s.comparison(in.Cond, in.Args[0], in.Args[1], forValue))
	case ssa.OpSelect:
		return s.lowerSelect(in)
	case ssa.OpBranch:
		branch, _ := s.fuse(opBranch, ssa.Void, s.condition(in.Args[0], forBranch))
		return branch
	case ssa.OpTrapIf:
		trap, check := s.fuse(opTrapIf, ssa.Void, s.condition(in.Args[0], forBranch))
		check.Lane = uint8(in.Aux)
		return trap
	case ssa.OpSwitch:
		return s.lowerSwitch(in)
	}
	switch {
	case in.Op.IsAtomic():
		return s.lowerAtomic(in)
	case in.Op == ssa.OpCarry || in.Op == ssa.OpBorrow:
		return s.lowerCarry(in)
	case in.Op >= ssa.FirstVectorOp:
		return s.lowerVector(in)
	case in.Type.IsFloat() || s.typeOf(in.Args[0]).IsFloat():
		return s.lowerFloat(in)
	}
	return s.lowerInt(in)
}

func (s *selector) typeOf(v ssa.Value) ssa.Type { return s.F.At(v).Type }

// inst emits an op that is one instruction.
func (s *selector) inst(op ssa.Op, t ssa.Type, f fields, args ...ssa.Value) ssa.Value {
	v, in := s.Emit(op, t, args...)
	in.Aux = int64(f)
	return v
}

// reg returns v as an operand that must be in a register other than zr.
func (s *selector) reg(v ssa.Value) ssa.Value {
	if in := s.F.At(v); in.IsConst() && (in.Type != ssa.I64 || !s.F.IsConstBits(v, abi.FixedMemoryBase)) {
		return s.Op(opConst, in.Type, v)
	}
	return v
}

// source returns v as an operand of which size bytes are read, and which may be zr.
func (s *selector) source(v ssa.Value, size uint8) ssa.Value {
	if s.typeOf(v).IsInt() && s.F.IsConstBits(v, 0) {
		return v
	}
	return s.nonZero(v, size)
}

// nonZero is source where register 31 would mean sp. An op that reads no more
// than four bytes has no need for the rest to be cleared.
func (s *selector) nonZero(v ssa.Value, size uint8) ssa.Value {
	if in := s.F.At(v); size <= 4 && in.Op == ssa.OpWrap {
		v = in.Args[0]
	}
	return s.reg(v)
}

func (s *selector) zero() ssa.Value { return s.F.Const(ssa.I32, 0) }

// sole returns v if it is the given op and may be absorbed into its one user.
func (s *selector) sole(v ssa.Value, op ssa.Op) *ssa.Inst {
	if in := s.F.At(v); in.Op == op && s.IsSole(v) {
		return in
	}
	return nil
}

// withConst matches v as an op whose second operand is constant.
func (s *selector) withConst(v ssa.Value, op ssa.Op) (x ssa.Value, constant int64, ok bool) {
	in := s.F.At(v)
	if in.Op != op {
		return 0, 0, false
	}
	constant, ok = s.F.ConstBits(in.Args[1])
	return in.Args[0], constant, ok
}

// shiftByConst matches v as a shift or rotation by a constant.
func (s *selector) shiftByConst(v ssa.Value, op ssa.Op) (x ssa.Value, count int, ok bool) {
	x, constant, ok := s.withConst(v, op)
	return x, int(constant) & (s.typeOf(v).Bits() - 1), ok
}

func (s *selector) lowerSwitch(in *ssa.Inst) ssa.Value {
	inRange := s.UpperBound(in.Args[0]) < uint64(len(s.F.SwitchTable(in)))
	v, jump := s.Emit(opSwitch, ssa.Void, s.nonZero(in.Args[0], 4))
	if jump.Aux = in.Aux; inRange {
		jump.Mode = 1
	}
	return v
}
