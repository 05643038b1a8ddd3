package amd64

import (
	"math"

	"github.com/ingot-wasm/ingot/ssa"
)

var floatArithmetic = [...]floatOps{ssa.OpFAdd: opsFAdd, ssa.OpFSub: opsFSub, ssa.OpFMul: opsFMul, ssa.OpFDiv: opsFDiv}

var roundings = [...]uint8{ssa.OpFCeil: roundUp, ssa.OpFFloor: roundDown, ssa.OpFTrunc: roundToZero, ssa.OpFNearest: roundNearest}

// lowerFloat handles the ops that read or write a scalar float.
func (s *selector) lowerFloat(in *ssa.Inst) ssa.Value {
	t, x, y := in.Type, in.Args[0], in.Args[len(in.Args)-1]
	from, sign := s.typeOf(x), int64(-1)<<(t.Bits()-1)
	switch in.Op {
	case ssa.OpFMin:
		return s.Op(opsFMin.of(t), t, s.reg(x), s.reg(y))
	case ssa.OpFMax:
		return s.Op(opsFMax.of(t), t, s.reg(x), s.reg(y))
	case ssa.OpFAbs:
		return s.Op(opFAnd, t, s.reg(x), s.F.Const(t, ^sign))
	case ssa.OpFNeg:
		return s.Op(opFXor, t, s.reg(x), s.F.Const(t, sign))
	case ssa.OpFCopySign:
		return s.Op(opFOr, t, s.Op(ssa.OpFAbs, t, x), s.Op(opFAnd, t, s.reg(y), s.F.Const(t, sign)))
	case ssa.OpFSqrt:
		return value(s.unary(opsFSqrt.of(t), t, x, t.Size()))
	case ssa.OpFCeil, ssa.OpFFloor, ssa.OpFTrunc, ssa.OpFNearest:
		v, round := s.unary(opsRound.of(t), t, x, t.Size())
		round.Lane = roundings[in.Op]
		return v
	case ssa.OpFConvert:
		return value(s.unary(opsFConvert.of(from), t, x, from.Size()))
	case ssa.OpBitcast:
		return s.moveAcrossBanks(t, x, t.Size())
	case ssa.OpConvertS:
		return value(s.unary(opsFromInt.of(t), t, x, from.Size()))
	case ssa.OpConvertU:
		return s.convertUnsigned(t, x)
	case ssa.OpTruncS:
		return value(s.unary(opsToInt.of(from), t, x, from.Size()))
	case ssa.OpTruncU:
		return s.truncateUnsigned(t, x)
	case ssa.OpTruncSatS, ssa.OpTruncSatU:
		return s.saturate(t, x, in.Op == ssa.OpTruncSatS)
	}
	return value(s.binary(floatArithmetic[in.Op].of(t), t, x, y))
}

// moveAcrossBanks copies the low size bytes of x into a value of type t.
func (s *selector) moveAcrossBanks(t ssa.Type, x ssa.Value, size uint8) ssa.Value {
	if !t.IsInt() {
		return value(s.unary(opMoveToFloat, t, x, size))
	}
	v, in := s.Emit(opMoveToInt, t, s.reg(x))
	in.Size = size
	return v
}

// float returns a constant that t can hold exactly.
func (s *selector) float(t ssa.Type, x float64) ssa.Value {
	if t == ssa.F32 {
		return s.F.Const(t, int64(math.Float32bits(float32(x))))
	}
	return s.F.Const(t, int64(math.Float64bits(x)))
}

// convertUnsigned halves a number too large for the signed conversion. It keeps
// the lowest bit, so that the result rounds as the whole would.
func (s *selector) convertUnsigned(t ssa.Type, x ssa.Value) ssa.Value {
	if s.typeOf(x) == ssa.I32 {
		return s.Op(ssa.OpConvertS, t, s.Op(ssa.OpExtendU, ssa.I64, x))
	}
	zero, one := s.F.Const(ssa.I64, 0), s.F.Const(ssa.I64, 1)
	half := s.Op(ssa.OpOr, ssa.I64, s.Op(ssa.OpShrU, ssa.I64, x, one), s.Op(ssa.OpAnd, ssa.I64, x, one))
	converted := s.Op(ssa.OpConvertS, t, s.Op(ssa.OpSelect, ssa.I64, half, x, s.Cmp(ssa.LtS, x, zero)))
	return s.Op(ssa.OpSelect, t, s.Op(ssa.OpFAdd, t, converted, converted), converted, s.Cmp(ssa.LtS, x, zero))
}

// truncateUnsigned relies on the signed conversion giving 1<<63 when it overflows.
func (s *selector) truncateUnsigned(t ssa.Type, x ssa.Value) ssa.Value {
	from := s.typeOf(x)
	small := s.Op(ssa.OpTruncS, ssa.I64, x)
	if t == ssa.I32 {
		return s.Op(ssa.OpWrap, t, small)
	}
	excess := s.Op(ssa.OpTruncS, t, s.Op(ssa.OpFSub, from, x, s.float(from, 1<<63)))
	overflowed := s.Op(ssa.OpShrS, t, small, s.F.Const(t, 63))
	return s.Op(ssa.OpOr, t, small, s.Op(ssa.OpAnd, t, excess, overflowed))
}

// saturate corrects a truncation that is too large or not a number. The signed
// one already gives the least integer for what is too small.
func (s *selector) saturate(t ssa.Type, x ssa.Value, signed bool) ssa.Value {
	from := s.typeOf(x)
	op, most, limit := ssa.OpTruncU, int64(-1), math.Ldexp(1, t.Bits())
	above, floor := ssa.FGt, s.float(from, -1)
	if signed {
		op, most, limit = ssa.OpTruncS, ^(int64(-1) << (t.Bits() - 1)), limit/2
		above, floor = ssa.FGe, x
	}
	truncated := s.Op(op, t, x)
	clamped := s.Op(ssa.OpSelect, t, truncated, s.F.Const(t, most), s.Cmp(ssa.FNotGe, x, s.float(from, limit)))
	return s.Op(ssa.OpSelect, t, clamped, s.F.Const(t, 0), s.Cmp(above, x, floor))
}
