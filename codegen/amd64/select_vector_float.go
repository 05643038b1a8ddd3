package amd64

import (
	"math"

	"github.com/ingot-wasm/ingot/ssa"
)

var vectorRoundings = map[ssa.Op]uint8{
	ssa.OpVFCeil: roundUp, ssa.OpVFFloor: roundDown, ssa.OpVFTrunc: roundToZero, ssa.OpVFNearest: roundNearest,
}

// predicateUnordered makes cmpps find the lanes where either operand is a NaN.
const predicateUnordered = 3

// lowerFloatVector handles the floating-point ops that packedOps lacks.
func (s *selector) lowerFloatVector(in *ssa.Inst) ssa.Value {
	x, y, size := in.Args[0], in.Args[len(in.Args)-1], in.Size
	switch in.Op {
	case ssa.OpVFMin:
		return s.vectorMinMax(opsMinp.of(size), opOrps, x, y, size)
	case ssa.OpVFMax:
		return s.vectorMinMax(opsMaxp.of(size), opAndps, x, y, size)
	case ssa.OpVFPMin:
		return s.packed(opsMinp.of(size), y, x)
	case ssa.OpVFPMax:
		return s.packed(opsMaxp.of(size), y, x)
	case ssa.OpVFAbs:
		return s.packed(opAndps, x, s.lanes(size, ^signBit(size)))
	case ssa.OpVFNeg:
		return s.packed(opXorps, x, s.lanes(size, signBit(size)))
	case ssa.OpVFSqrt:
		return s.packedUnary(opsSqrtp.of(size), x, 16)
	case ssa.OpVFCeil, ssa.OpVFFloor, ssa.OpVFTrunc, ssa.OpVFNearest:
		return s.withImm(s.packedUnary(opsRoundp.of(size), x, 16), vectorRoundings[in.Op])
	case ssa.OpVDemote:
		return s.packedUnary(opCvtpd2ps, x, 16)
	case ssa.OpVPromote:
		return s.packedUnary(opCvtps2pd, x, 8)
	case ssa.OpVConvertS:
		return s.packedUnary(opsCvtdq2p.of(size), x, 64/size)
	case ssa.OpVConvertU:
		return s.convertUnsignedLanes(x, size)
	case ssa.OpVTruncSatS:
		return s.saturateSignedLanes(x, size)
	case ssa.OpVTruncSatU:
		return s.saturateUnsignedLanes(x, size)
	}
	panic("amd64: no rule for " + s.F.Info(in.Op).Name)
}

func (s *selector) floatLanesWhere(predicate, size uint8, x, y ssa.Value) ssa.Value {
	return s.withImm(s.step(opsCmpp.of(size), x, y), predicate)
}

// vectorMinMax runs the machine's op both ways round. The two differ only for
// zeros, whose signs mergeSigns combines, and for NaNs, which become canonical.
func (s *selector) vectorMinMax(op, mergeSigns ssa.Op, x, y ssa.Value, size uint8) ssa.Value {
	merged := s.step(mergeSigns, s.step(op, x, y), s.step(op, y, x))
	isNaN := s.floatLanesWhere(predicateUnordered, size, x, y)
	abovePayload := uint8(1 + 8 + 1) // sign, exponent and quiet bit
	if size == 8 {
		abovePayload = 1 + 11 + 1
	}
	if s.v3 {
		return s.blend(s.lanes(size, math.MaxUint64<<(8*size-abovePayload)), merged, isNaN, size)
	}
	filled := s.step(opOrps, merged, isNaN)
	return s.step(opAndnps, s.shiftLanes(&opsPsrl, isNaN, size, abovePayload), filled)
}

// integerDoubles is where doubles lie one apart, so that from here on the low
// bits of a double count up as an integer's do.
const integerDoubles = 1 << 52

func (s *selector) convertUnsignedLanes(x ssa.Value, size uint8) ssa.Value {
	if size == 8 {
		biased := s.step(opsPunpckl.of(4), x, s.lanes(4, math.Float64bits(integerDoubles)>>32))
		return s.step(opsSubp.of(size), biased, s.floatLanes(size, integerDoubles))
	}
	// Both parts convert exactly, so only their sum rounds.
	low := s.Op(opsCvtdq2p.of(size), ssa.V128, s.step(opPand, x, s.lanes(size, math.MaxUint16)))
	high := s.Op(opsCvtdq2p.of(size), ssa.V128, s.shiftLanes(&opsPsrl, x, size, 16))
	return s.step(opsAddp.of(size), s.step(opsMulp.of(size), high, s.floatLanes(size, 1<<16)), low)
}

// saturateSignedLanes corrects the machine, which gives the least integer for
// all that does not fit.
func (s *selector) saturateSignedLanes(x ssa.Value, size uint8) ssa.Value {
	isNumber := s.floatLanesWhere(floatPredicates[ssa.FEq], size, x, x)
	if size == 8 {
		clamped := s.step(opsMinp.of(size), s.step(opAndps, isNumber, x), s.floatLanes(size, math.MaxInt32))
		return s.Op(opCvttpd2dq, ssa.V128, clamped)
	}
	tooLarge := s.floatLanesWhere(floatPredicates[ssa.FNotLt], size, x, s.floatLanes(size, 1<<31))
	return s.step(opPand, s.step(opPxor, s.Op(opCvttps2dq, ssa.V128, x), tooLarge), isNumber)
}

func (s *selector) saturateUnsignedLanes(x ssa.Value, size uint8) ssa.Value {
	x = s.step(opsMaxp.of(size), x, s.zeros()) // which a NaN becomes too
	if size == 8 {
		x = s.step(opsMinp.of(size), x, s.floatLanes(size, math.MaxUint32))
		x = s.withImm(s.Op(opsRoundp.of(size), ssa.V128, x), roundToZero)
		x = s.step(opsAddp.of(size), x, s.floatLanes(size, integerDoubles))
		return s.withImm(s.step(opShufps, x, s.zeros()), 0b10_00)
	}
	// From 1<<31 on, the signed conversion gives just that bit, and excess the rest.
	small := s.Op(opCvttps2dq, ssa.V128, x)
	excess := s.Op(opCvttps2dq, ssa.V128, s.step(opsSubp.of(size), x, s.floatLanes(size, 1<<31)))
	excess = s.step(opPand, excess, s.shiftLanes(&opsPsra, small, size, 31))
	tooLarge := s.floatLanesWhere(floatPredicates[ssa.FNotLt], size, x, s.floatLanes(size, 1<<32))
	return s.step(opPor, s.step(opPor, small, excess), tooLarge)
}
