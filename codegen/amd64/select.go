package amd64

import (
	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/ssa"
)

// selector chooses machine ops for generic ones.
type selector struct {
	codegen.Selector
	ops ssa.OpTable
	v3  bool
	pic bool // no address may be absolute
}

func (s *selector) lower(v ssa.Value, in *ssa.Inst) ssa.Value {
	switch in.Op {
	case ssa.OpParam, ssa.OpResult, ssa.OpSlot, ssa.OpCall, ssa.OpJump, ssa.OpCatch, ssa.OpReturn, ssa.OpTailCall, ssa.OpTrap:
		return v
	case ssa.OpLoad, ssa.OpLoadS:
		return s.lowerLoad(in)
	case ssa.OpStore:
		return s.lowerStore(in)
	case ssa.OpCmp:
		return s.lowerCmp(in)
	case ssa.OpSelect:
		return s.lowerSelect(in)
	case ssa.OpBranch:
		branch, _ := s.fuse(opsBranch, ssa.Void, s.condition(in.Args[0]))
		return branch
	case ssa.OpTrapIf:
		return s.lowerTrapIf(in)
	case ssa.OpSwitch:
		return s.lowerSwitch(in)
	}
	switch {
	case in.Op.IsAtomic():
		return s.lowerAtomic(v, in)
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

// reg returns v as an operand that must be in a register.
func (s *selector) reg(v ssa.Value) ssa.Value {
	if in := s.F.At(v); in.IsConst() {
		return s.Op(opConst, in.Type, v)
	}
	return v
}

// regOrImm returns v as an operand of size bytes that may be an immediate.
func (s *selector) regOrImm(v ssa.Value, size uint8) ssa.Value {
	if bits, ok := s.F.ConstBits(v); ok && (size < 8 || fitsInt32(bits)) {
		return v
	}
	return s.reg(v)
}

// low returns a value that agrees with v in the bytes of type t. An op that
// reads no more than those has no need for them to be extended.
func (s *selector) low(v ssa.Value, t ssa.Type) ssa.Value {
	if in := s.F.At(v); t == ssa.I32 && in.Op == ssa.OpWrap && s.IsSole(v) && !s.F.At(in.Args[0]).IsConst() {
		return in.Args[0]
	}
	return v
}

// rmOperand is the r/m operand of an instruction about to be emitted.
type rmOperand struct {
	value  ssa.Value
	access *ssa.Inst // or else the generic access that it stands for
	addr   address
}

// rm returns v as an r/m operand of size bytes, absorbing a load if it can.
func (s *selector) rm(v ssa.Value, size uint8) rmOperand {
	if s.isAbsorbable(v, size) {
		return s.absorb(v)
	}
	if s.F.At(v).Op == ssa.OpAddr {
		v = s.reg(v)
	}
	return rmOperand{value: v}
}

// isAbsorbable leaves out vectors under SSE, which would have to be aligned.
func (s *selector) isAbsorbable(v ssa.Value, size uint8) bool {
	return s.F.At(v).Size == size && s.CanAbsorb(v) && (size < 16 || s.v3)
}

func (s *selector) absorb(load ssa.Value) rmOperand {
	s.Absorb(load)
	return s.memory(s.F.At(load))
}

func (s *selector) memory(access *ssa.Inst) rmOperand {
	return rmOperand{access: access, addr: s.matchAccess(access)}
}

// withRM emits op with the given operands and then rm.
func (s *selector) withRM(op ssa.Op, t ssa.Type, rm rmOperand, args ...ssa.Value) (ssa.Value, *ssa.Inst) {
	var buffer [6]ssa.Value
	all := append(buffer[:0], args...)
	if rm.access == nil {
		return s.Emit(op, t, append(all, rm.value)...)
	}
	v, in := s.Emit(op, t, append(all, s.orZero(rm.addr.base), s.orZero(rm.addr.index))...)
	in.Aux, in.Mode = rm.addr.disp, rm.addr.mode
	in.Size, in.Heap, in.Access, in.Pos = rm.access.Size, rm.access.Heap, rm.access.Access, rm.access.Pos
	return v, in
}

func (s *selector) orZero(v ssa.Value) ssa.Value {
	if v == 0 {
		return s.F.Const(ssa.I32, 0)
	}
	return v
}

// unary emits an op whose one operand is r/m, of size bytes.
func (s *selector) unary(op ssa.Op, t ssa.Type, x ssa.Value, size uint8) (ssa.Value, *ssa.Inst) {
	v, in := s.withRM(op, t, s.rm(x, size))
	in.Size = size
	return v, in
}

// binary emits an op of a register and an r/m operand as wide as t.
func (s *selector) binary(op ssa.Op, t ssa.Type, x, y ssa.Value) (ssa.Value, *ssa.Inst) {
	size := t.Size()
	if s.F.Info(op).Commutative && !s.F.At(y).IsConst() && !s.isAbsorbable(y, size) && (s.F.At(x).IsConst() || s.isAbsorbable(x, size)) {
		x, y = y, x
	}
	x = s.reg(s.low(x, t))
	return s.withRM(op, t, s.rm(s.low(y, t), size), x)
}

// value drops the second result of the functions that emit.
func value(v ssa.Value, _ *ssa.Inst) ssa.Value { return v }
