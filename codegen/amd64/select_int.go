package amd64

import (
	"math/bits"

	"github.com/ingot-wasm/ingot/ssa"
)

// intOps holds the machine op of each generic one that needs no matching.
var intOps = [...]ssa.Op{
	ssa.OpDivS: opDivS, ssa.OpDivU: opDivU, ssa.OpRemS: opRemS, ssa.OpRemU: opRemU,
}

var shifts = [...]*shiftOps{ssa.OpShl: &opsShl, ssa.OpShrS: &opsSar, ssa.OpShrU: &opsShr, ssa.OpRotl: &opsRol, ssa.OpRotr: &opsRor}

func (s *selector) lowerInt(in *ssa.Inst) ssa.Value {
	t, x, y := in.Type, in.Args[0], in.Args[len(in.Args)-1]
	if in.Op == ssa.OpAdd || in.Op == ssa.OpSub {
		if v := s.lowerCarrying(in); v != 0 {
			return v
		}
	}
	switch in.Op {
	case ssa.OpAdd:
		return s.lowerAdd(in)
	case ssa.OpSub:
		if s.F.IsConstBits(x, 0) {
			return s.Op(opNeg, t, s.reg(s.low(y, t)))
		}
		return value(s.binary(opSub, t, x, y))
	case ssa.OpMul:
		return s.lowerMul(t, x, y)
	case ssa.OpMulHighS, ssa.OpMulHighU:
		return s.lowerHighProduct(in)
	case ssa.OpAnd:
		return s.lowerAnd(t, x, y)
	case ssa.OpOr:
		return value(s.binary(opOr, t, x, y))
	case ssa.OpXor:
		if s.F.IsConstBits(y, -1) {
			return s.Op(opNot, t, s.reg(s.low(x, t)))
		}
		return value(s.binary(opXor, t, x, y))
	case ssa.OpShl, ssa.OpShrS, ssa.OpShrU, ssa.OpRotl, ssa.OpRotr:
		return s.lowerShift(in.Op, t, x, y)
	case ssa.OpClz:
		return value(s.unary(s.byLevel(opClzV2, opLzcnt), t, x, t.Size()))
	case ssa.OpCtz:
		return value(s.unary(s.byLevel(opCtzV2, opTzcnt), t, x, t.Size()))
	case ssa.OpPopcnt:
		return value(s.unary(opPopcnt, t, x, t.Size()))
	case ssa.OpWrap:
		return s.lowerWrap(x)
	case ssa.OpExtendU:
		if constant, ok := s.F.ConstBits(x); ok {
			return s.reg(s.F.Const(t, int64(uint32(constant))))
		}
		return x
	case ssa.OpExtendS:
		return s.extend(opSignExtend, t, x, 4)
	case ssa.OpSignExtend:
		return s.extend(opSignExtend, t, x, in.Size)
	}
	return value(s.withRM(intOps[in.Op], t, s.rm(y, t.Size()), x))
}

func (s *selector) byLevel(v2, v3 ssa.Op) ssa.Op {
	if s.v3 {
		return v3
	}
	return v2
}

func (s *selector) extend(op ssa.Op, t ssa.Type, x ssa.Value, size uint8) ssa.Value {
	return value(s.unary(op, t, s.low(x, ssa.I32), size))
}

func (s *selector) lowerWrap(x ssa.Value) ssa.Value {
	var a address
	if in := s.F.At(x); in.Op == ssa.OpAdd && s.IsSole(x) && s.addParts(&a, in, sumWrapping, maxSumDepth-1) && !s.isSymbol(a.base) {
		return s.lea(ssa.I32, a)
	}
	return value(s.unary(opZeroExtend, ssa.I32, x, 4))
}

func (s *selector) lea(t ssa.Type, a address) ssa.Value {
	a = s.inRegisters(a)
	v, in := s.Emit(opLea, t, s.orZero(a.base), s.orZero(a.index))
	in.Aux, in.Mode = a.disp, a.mode
	return v
}

func (s *selector) lowerAdd(in *ssa.Inst) ssa.Value {
	t, x, y := in.Type, in.Args[0], in.Args[1]
	kind := sum64
	if t == ssa.I32 {
		kind = sumWrapping
	}
	// An lea of three parts is slow enough that it must replace two instructions.
	var a address
	if s.addParts(&a, in, kind, maxSumDepth-1) && (a.absorbed > 0 || s.isSymbol(a.base)) &&
		(a.mode != 0 || a.disp != 0 || a.index == 0) && (t == ssa.I64 || !s.isSymbol(a.base)) {
		return s.lea(t, a)
	}
	return value(s.binary(opAdd, t, x, y))
}

func (s *selector) lowerMul(t ssa.Type, x, y ssa.Value) ssa.Value {
	factor, isConst := s.F.ConstBits(y)
	switch {
	case !isConst || !fitsInt32(factor):
		return value(s.binary(opMul, t, x, y))
	case factor == 3 || factor == 5 || factor == 9:
		x = s.reg(s.low(x, t))
		return s.lea(t, address{base: x, index: x, mode: uint8(bits.TrailingZeros64(uint64(factor - 1)))})
	}
	return value(s.withRM(opMulImm, t, s.rm(s.low(x, t), t.Size()), y))
}

func (s *selector) lowerAnd(t ssa.Type, x, y ssa.Value) ssa.Value {
	mask, isConst := s.F.ConstBits(y)
	switch {
	case isConst && (mask == 0xff || mask == 0xffff || mask == 0xffff_ffff):
		return s.extend(opZeroExtend, t, x, uint8(bits.Len64(uint64(mask))/8))
	case isConst && t == ssa.I64 && mask>>32 == 0:
		v, in := s.Emit(opAnd, t, s.reg(x), y)
		in.Size = 4
		return v
	case s.v3 && s.isSoleNot(y):
		x, y = y, x
		fallthrough
	case s.v3 && s.isSoleNot(x) && !isConst:
		return value(s.binary(opAndNot, t, s.F.At(x).Args[0], y))
	}
	return value(s.binary(opAnd, t, x, y))
}

func (s *selector) isSoleNot(v ssa.Value) bool {
	in := s.F.At(v)
	return in.Op == ssa.OpXor && s.IsSole(v) && s.F.IsConstBits(in.Args[1], -1)
}

func (s *selector) lowerShift(op ssa.Op, t ssa.Type, x, y ssa.Value) ssa.Value {
	ops, mask := shifts[op], int64(t.Bits()-1)
	count, isConst := s.F.ConstBits(y)
	// The manuals do not promise that a shift by zero clears the upper half.
	if isConst && count&mask != 0 {
		x = s.low(x, t)
	}
	var v ssa.Value
	var in *ssa.Inst
	switch {
	case !isConst && s.v3 && ops.byReg != 0:
		x, y = s.reg(x), s.reg(y)
		return value(s.withRM(ops.byReg, t, s.rm(x, t.Size()), y))
	case !isConst:
		return s.Op(ops.byCL, t, x, y)
	case s.v3 && ops.byReg == 0:
		if v, in = s.withRM(opRorx, t, s.rm(x, t.Size())); op == ssa.OpRotl {
			count = -count
		}
	default:
		v, in = s.Emit(ops.byImm, t, s.reg(x))
	}
	in.Lane = uint8(count & mask)
	return v
}
