package amd64

import "github.com/ingot-wasm/ingot/ssa"

// maxMaskDepth bounds the search for the comparisons that a mask is made of.
const maxMaskDepth = 3

// maskLanes returns the size of the lanes in which v is known to be all ones or
// all zeros, or else 0.
func (s *selector) maskLanes(v ssa.Value, depth int) uint8 {
	in := s.F.At(v)
	if in.Op == ssa.OpVCmp {
		return in.Size
	}
	if depth == 0 {
		return 0
	}
	operand := func(i int) uint8 { return s.maskLanes(in.Args[i], depth-1) }
	switch in.Op {
	case ssa.OpVNot:
		return operand(0)
	case ssa.OpVAnd, ssa.OpVAndNot, ssa.OpVOr, ssa.OpVXor:
		return min(operand(0), operand(1))
	case ssa.OpVShrS:
		last := 8*int64(in.Size) - 1
		if count, ok := s.F.ConstBits(in.Args[1]); ok && count&last == last {
			return in.Size
		}
	}
	return 0
}

// isInverted reports whether the machine finds an integer relation only by
// inverting its negation.
func isInverted(cond ssa.Cond) bool {
	return cond == ssa.Ne || cond == ssa.GeS || cond == ssa.LeS || cond == ssa.LtU || cond == ssa.GtU
}

// withoutInversion returns the inverse of v, if that is less work than v is.
// The caller must use it, and not v.
func (s *selector) withoutInversion(v ssa.Value) (ssa.Value, bool) {
	switch in := s.F.At(v); {
	case !s.IsSole(v):
	case in.Op == ssa.OpVNot:
		return in.Args[0], true
	case in.Op == ssa.OpVCmp && isInverted(in.Cond):
		return s.vectorCmp(in.Cond.Negated(), in.Size, in.Args[0], in.Args[1]), true
	}
	return v, false
}

func (s *selector) vectorCmp(cond ssa.Cond, size uint8, x, y ssa.Value) ssa.Value {
	v := s.generic(ssa.OpVCmp, size, x, y)
	s.F.At(v).Cond = cond
	return v
}

func (s *selector) invert(x ssa.Value) ssa.Value {
	if inverse, ok := s.withoutInversion(x); ok {
		return s.reg(inverse)
	}
	return s.packed(opPxor, x, s.F.VectorConst(allOnes))
}

func (s *selector) lowerVectorAnd(x, y ssa.Value) ssa.Value {
	if inverse, ok := s.withoutInversion(x); ok {
		return s.packed(opPandn, inverse, y)
	}
	if inverse, ok := s.withoutInversion(y); ok {
		return s.packed(opPandn, inverse, x)
	}
	return s.packed(opPand, x, y)
}

func (s *selector) lowerVectorCmp(in *ssa.Inst) ssa.Value {
	cond, size, x, y := in.Cond, in.Size, in.Args[0], in.Args[1]
	switch {
	case cond.IsFloat():
		if _, ok := floatPredicates[cond]; !ok {
			cond, x, y = cond.Swapped(), y, x
		}
		return s.withImm(s.packed(opsCmpp.of(size), x, y), floatPredicates[cond])
	case isInverted(cond):
		return s.step(opPxor, s.vectorCmp(cond.Negated(), size, x, y), s.F.VectorConst(allOnes))
	case cond == ssa.Eq:
		return s.packed(opsPcmpeq.of(size), x, y)
	case cond == ssa.GtS:
		return s.packed(opsPcmpgt.of(size), x, y)
	case cond == ssa.LtS:
		return s.packed(opsPcmpgt.of(size), y, x)
	case cond == ssa.GeU:
		return s.step(opsPcmpeq.of(size), s.step(opsPmaxu.of(size), x, y), x)
	}
	return s.step(opsPcmpeq.of(size), s.step(opsPminu.of(size), x, y), x)
}

func (s *selector) lowerBitSelect(x, y, mask ssa.Value) ssa.Value {
	if picks, ok := s.bytesChosenBy(mask); ok {
		return s.shuffle(x, y, picks)
	}
	size := s.maskLanes(mask, maxMaskDepth)
	if inverse, ok := s.withoutInversion(mask); ok {
		x, y, mask = y, x, inverse
	}
	switch {
	case y == s.zeros():
		return s.packed(opPand, x, mask)
	case x == s.zeros():
		return s.packed(opPandn, mask, y)
	case size != 0:
		return s.blend(x, y, mask, size)
	}
	return s.mergeBits(x, y, mask)
}

// bytesChosenBy returns a constant mask of whole bytes as a shuffle.
func (s *selector) bytesChosenBy(mask ssa.Value) (picks [16]byte, ok bool) {
	bytes, ok := s.F.VectorBytes(mask)
	for i, b := range bytes {
		picks[i], ok = byte(i)+^b&16, ok && (b == 0 || b == 0xff)
	}
	return picks, ok
}

// blend takes x in the lanes where mask is all ones, and y where it is zero.
func (s *selector) blend(x, y, mask ssa.Value, size uint8) ssa.Value {
	if !s.v3 {
		return s.mergeBits(x, y, mask)
	}
	if size == 2 {
		size = 1
	}
	mask, y = s.reg(mask), s.reg(y)
	return value(s.withRM(opsBlendv.of(size), ssa.V128, s.rm(x, 16), mask, y))
}

func (s *selector) mergeBits(x, y, mask ssa.Value) ssa.Value {
	return s.step(opPor, s.step(opPand, x, mask), s.step(opPandn, mask, y))
}

// vectorCondition matches the test that v is not zero, if v sums up a vector.
func (s *selector) vectorCondition(v ssa.Value) (flagTest, bool) {
	in := s.F.At(v)
	if in.Op != ssa.OpVAnyTrue && in.Op != ssa.OpVAllTrue || !s.IsLocal(v) {
		return flagTest{}, false
	}
	return s.truthTest(in), true
}

// truthTest matches any_true or all_true. Of a mask, the top bits tell as much
// as ptest does, in fewer micro-ops.
func (s *selector) truthTest(in *ssa.Inst) flagTest {
	x, all := in.Args[0], in.Op == ssa.OpVAllTrue
	if size := s.maskLanes(x, maxMaskDepth); size != 0 && size >= in.Size {
		x, inverted := s.withoutInversion(x)
		cond, topBits := ssa.Ne, int64(0)
		if all {
			cond = ssa.Eq
		}
		if all != inverted {
			topBits = 0xffff
		}
		return s.comparison(cond, s.bitmask(x, 1), s.F.Const(ssa.I32, topBits), true)
	}
	if all {
		zeroLanes := s.step(opsPcmpeq.of(in.Size), x, s.zeros())
		return s.comparison(ssa.Eq, s.bitmask(zeroLanes, 1), s.F.Const(ssa.I32, 0), true)
	}
	y := x
	if and := s.F.At(x); and.Op == ssa.OpVAnd && s.IsSole(x) {
		x, y = and.Args[0], and.Args[1]
	}
	return flagTest{kind: testVector, cond: ssa.Ne, size: 16, x: s.reg(x), y: rmOperand{value: y}}
}
