package arm64

import "github.com/ingot-wasm/ingot/ssa"

// operand is a second operand, with what the instruction does to it on the way.
// Matching one emits nothing.
type operand struct {
	value    ssa.Value
	size     uint8 // of what is read
	modifier fields
	absorbs  bool
}

var shiftKinds = [...]struct {
	op   ssa.Op
	kind shiftKind
}{{ssa.OpShl, lsl}, {ssa.OpShrU, lsr}, {ssa.OpShrS, asr}, {ssa.OpRotl, ror}}

// shiftedOperand matches a shift no further down the list than last. A short one
// to the left costs nothing, so it is repeated for each user.
func (s *selector) shiftedOperand(v ssa.Value, last shiftKind) operand {
	t := s.typeOf(v)
	for _, shift := range shiftKinds[:last+1] {
		x, count, ok := s.shiftByConst(v, shift.op)
		if ok && (s.IsSole(v) || shift.kind == lsl && count <= maxExtendedShift && s.IsLocal(v)) {
			if shift.kind == ror {
				count = -count & (t.Bits() - 1)
			}
			return operand{x, t.Size(), shifted(shift.kind, count), true}
		}
	}
	return operand{value: v, size: t.Size()}
}

// extensionOf matches v as the low bytes of x, widened.
func (s *selector) extensionOf(v ssa.Value) (x ssa.Value, e extension, ok bool) {
	switch in := s.F.At(v); in.Op {
	case ssa.OpExtendS:
		return in.Args[0], sxtw, true
	case ssa.OpSignExtend:
		return in.Args[0], sxtb + extension(log2(in.Size)), true
	case ssa.OpExtendU:
		// Any other I32 is extended already.
		return in.Args[0], uxtw, s.F.At(in.Args[0]).Op == ssa.OpWrap
	}
	switch x, mask, ok := s.withConst(v, ssa.OpAnd); {
	case ok && mask == 0xff:
		return x, uxtb, true
	case ok && mask == 0xffff:
		return x, uxth, true
	default:
		return x, uxtw, ok && mask == 0xffff_ffff
	}
}

// arithmeticOperand matches the second operand of an addition or a comparison.
func (s *selector) arithmeticOperand(v ssa.Value) operand {
	o, inner, shift := s.shiftedOperand(v, asr), v, 0
	if x, count, ok := s.shiftByConst(v, ssa.OpShl); ok && o.absorbs && count <= maxExtendedShift {
		inner, shift = x, count
	}
	if x, e, ok := s.extensionOf(inner); ok && s.IsSole(inner) && !s.CanAbsorb(x) {
		return operand{x, 4, extended(e, shift), true}
	}
	return o
}

// operands returns the registers of an instruction on x and o.
func (s *selector) operands(x ssa.Value, o operand, size uint8) (first, second ssa.Value) {
	if o.modifier&isExtended != 0 {
		return s.nonZero(x, size), s.source(o.value, o.size)
	}
	return s.source(x, size), s.source(o.value, o.size)
}

// combine emits an instruction on x and o.
func (s *selector) combine(op ssa.Op, t ssa.Type, x ssa.Value, o operand) ssa.Value {
	first, second := s.operands(x, o, t.Size())
	return s.inst(op, t, width(t.Size())|o.modifier, first, second)
}
