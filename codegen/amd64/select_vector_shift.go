package amd64

import "github.com/ingot-wasm/ingot/ssa"

// laneShift is a shift count, already less than the bits in a lane.
type laneShift struct {
	vector   ssa.Value // if it is not constant
	constant uint8
}

func (s *selector) shiftLanes(ops *vectorShiftOps, x ssa.Value, size, count uint8) ssa.Value {
	return s.withImm(s.Op(ops.byImm.of(size), ssa.V128, s.reg(x)), count)
}

func (s *selector) shiftLanesBy(ops *vectorShiftOps, x ssa.Value, size uint8, count laneShift) ssa.Value {
	if count.vector == 0 {
		return s.shiftLanes(ops, x, size, count.constant)
	}
	return s.step(ops.byVector.of(size), x, count.vector)
}

func (s *selector) lowerVectorShift(op ssa.Op, x, y ssa.Value, size uint8) ssa.Value {
	last := 8*size - 1
	var count laneShift
	if bits, ok := s.F.ConstBits(y); !ok {
		count.vector = s.moveAcrossBanks(ssa.V128, s.Op(ssa.OpAnd, ssa.I32, y, s.F.Const(ssa.I32, int64(last))), 4)
	} else if count.constant = uint8(bits) & last; count.constant == 0 {
		return s.reg(x)
	}
	switch {
	case op == ssa.OpVShl && count.constant == 1:
		return s.step(opsPadd.of(size), x, x)
	case op == ssa.OpVShl:
		return s.shiftInZeros(&opsPsll, x, size, count)
	case op == ssa.OpVShrU:
		return s.shiftInZeros(&opsPsrl, x, size, count)
	case size == 2 || size == 4:
		return s.shiftLanesBy(&opsPsra, x, size, count)
	case count.constant == last:
		return s.packed(opsPcmpgt.of(size), s.zeros(), x)
	}
	// Flipping the shifted sign and then subtracting it extends it.
	sign := s.lanes(size, signBit(size)>>count.constant)
	if count.vector != 0 {
		sign = s.shiftLanesBy(&opsPsrl, sign, max(size, 2), count)
	}
	return s.step(opsPsub.of(size), s.step(opPxor, s.shiftInZeros(&opsPsrl, x, size, count), sign), sign)
}

// shiftInZeros shifts bytes in pairs, and clears what crossed between the two.
func (s *selector) shiftInZeros(ops *vectorShiftOps, x ssa.Value, size uint8, count laneShift) ssa.Value {
	if size > 1 {
		return s.shiftLanesBy(ops, x, size, count)
	}
	var kept ssa.Value
	switch {
	case count.vector != 0:
		kept = s.step(opPshufb, s.shiftLanesBy(ops, s.lanes(2, 0xff), 2, count), s.zeros())
	case ops == &opsPsll:
		kept = s.lanes(1, 0xff<<count.constant)
	default:
		kept = s.lanes(1, 0xff>>count.constant)
	}
	return s.step(opPand, s.shiftLanesBy(ops, x, 2, count), kept)
}
