package amd64

import (
	"math"

	"github.com/ingot-wasm/ingot/ssa"
)

// lowerIntVector handles the integer arithmetic that is not one binary instruction.
func (s *selector) lowerIntVector(in *ssa.Inst) ssa.Value {
	op, x, y, size := in.Op, in.Args[0], in.Args[len(in.Args)-1], in.Size
	switch op {
	case ssa.OpVNeg:
		return s.packed(opsPsub.of(size), s.zeros(), x)
	case ssa.OpVAbs:
		return s.vectorAbs(x, size)
	case ssa.OpVPopcnt:
		return s.countByteBits(x)
	case ssa.OpVMul:
		return s.vectorMul(x, y, size)
	case ssa.OpVQ15Mul:
		// Only -1 times -1 overflows, and nothing else gives the least number.
		product := s.packed(opPmulhrsw, x, y)
		return s.step(opPxor, product, s.step(opsPcmpeq.of(2), product, s.lanes(2, signBit(2))))
	case ssa.OpVShl, ssa.OpVShrS, ssa.OpVShrU:
		return s.lowerVectorShift(op, x, y, size)
	case ssa.OpVExtendLowS, ssa.OpVExtendLowU, ssa.OpVExtendHighS, ssa.OpVExtendHighU:
		high := op == ssa.OpVExtendHighS || op == ssa.OpVExtendHighU
		return s.widen(s.halfOf(x, high), size, op == ssa.OpVExtendLowS || op == ssa.OpVExtendHighS)
	case ssa.OpVExtMulLowS, ssa.OpVExtMulLowU, ssa.OpVExtMulHighS, ssa.OpVExtMulHighU:
		high := op == ssa.OpVExtMulHighS || op == ssa.OpVExtMulHighU
		return s.wideningMul(s.halfOf(x, high), s.halfOf(y, high), size, op == ssa.OpVExtMulLowS || op == ssa.OpVExtMulHighS)
	case ssa.OpVExtAddPairsS, ssa.OpVExtAddPairsU:
		return s.addPairs(x, size, op == ssa.OpVExtAddPairsS)
	}
	panic("amd64: no rule for " + s.F.Info(op).Name)
}

func (s *selector) vectorAbs(x ssa.Value, size uint8) ssa.Value {
	switch {
	case size < 8:
		return s.packedUnary(opsPabs.of(size), x, 16)
	case s.v3:
		x = s.reg(x)
		return s.Op(opsBlendv.of(size), ssa.V128, x, x, s.step(opsPsub.of(size), s.zeros(), x))
	}
	negative := s.step(opsPcmpgt.of(size), s.zeros(), x)
	return s.step(opsPsub.of(size), s.step(opPxor, x, negative), negative)
}

// countByteBits looks each half of a byte up in a table.
func (s *selector) countByteBits(x ssa.Value) ssa.Value {
	counts := s.reg(s.F.VectorConst([16]byte{0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4}))
	nibble := s.lanes(1, 0x0f)
	low := s.step(opPshufb, counts, s.step(opPand, x, nibble))
	high := s.step(opPshufb, counts, s.step(opPand, s.shiftLanes(&opsPsrl, x, 2, 4), nibble))
	return s.step(opsPadd.of(1), low, high)
}

func (s *selector) vectorMul(x, y ssa.Value, size uint8) ssa.Value {
	if size == 8 {
		return s.mulQuadwords(x, y)
	}
	// pmulld is two micro-ops on Intel. For 16-bit factors pmaddwd does the same,
	// provided that one has nothing in its upper halves.
	if factor := s.F.At(x); size == 4 && s.isSignedWords(x) && s.isSignedWords(y) && s.IsSole(x) {
		unsigned := ssa.OpVExtendLowU
		if factor.Op == ssa.OpVExtendHighS {
			unsigned = ssa.OpVExtendHighU
		}
		return s.step(opPmaddwd, s.generic(unsigned, size, factor.Args[0]), y)
	}
	return s.packed(opsPmull.of(size), x, y)
}

func (s *selector) isSignedWords(v ssa.Value) bool {
	in := s.F.At(v)
	return (in.Op == ssa.OpVExtendLowS || in.Op == ssa.OpVExtendHighS) && in.Size == 4
}

// mulQuadwords adds up the products of the 32-bit halves that reach the result.
func (s *selector) mulQuadwords(x, y ssa.Value) ssa.Value {
	if s.F.At(x).IsConst() {
		x, y = y, x
	}
	cross := s.step(opPmuludq, s.upperHalves(x), y)
	if upper := s.upperHalves(y); upper != s.zeros() {
		cross = s.step(opsPadd.of(8), cross, s.step(opPmuludq, x, upper))
	}
	return s.step(opsPadd.of(8), s.step(opPmuludq, x, y), s.shiftLanes(&opsPsll, cross, 8, 32))
}

func (s *selector) upperHalves(v ssa.Value) ssa.Value {
	if b, ok := s.F.VectorBytes(v); ok {
		return s.F.VectorConst([16]byte{b[4], b[5], b[6], b[7], 8: b[12], b[13], b[14], b[15]})
	}
	return s.shiftLanes(&opsPsrl, v, 8, 32)
}

// half is the low or high eight bytes of a vector.
type half struct {
	of   ssa.Value
	high bool
}

// halfOf looks through a shuffle that only moves a half into place, which is
// how LLVM reaches the upper lanes.
func (s *selector) halfOf(v ssa.Value, high bool) half {
	in := s.F.At(v)
	if in.Op != ssa.OpVShuffle {
		return half{v, high}
	}
	picks, _ := s.F.VectorBytes(in.Args[2])
	wanted := picks[:8]
	if high {
		wanted = picks[8:]
	}
	start := wanted[0] &^ 7
	for i, pick := range wanted {
		if pick != start+byte(i) {
			return half{v, high}
		}
	}
	return half{in.Args[start/16], start&8 != 0}
}

// widen extends the lanes of a half to size bytes.
func (s *selector) widen(h half, size uint8, signed bool) ssa.Value {
	switch {
	case h.high && signed:
		return s.Op(opsPmovsx.of(size), ssa.V128, s.withImm(s.packedUnary(opPshufd, h.of, 16), upperHalf))
	case h.high:
		return s.step(opsPunpckh.of(size/2), h.of, s.zeros())
	case signed:
		return s.packedUnary(opsPmovsx.of(size), h.of, 8)
	}
	return s.packedUnary(opsPmovzx.of(size), h.of, 8)
}

func (s *selector) wideningMul(x, y half, size uint8, signed bool) ssa.Value {
	upperProduct, wholeProduct := opPmulhuw, opPmuludq
	if signed {
		upperProduct, wholeProduct = opPmulhw, opPmuldq
	}
	switch {
	case size == 8:
		return s.step(wholeProduct, s.inEvenLanes(x), s.inEvenLanes(y))
	case size == 4 && x.high == y.high:
		// The other half, if it is wanted too, shares both products.
		interleave := opsPunpckl
		if x.high {
			interleave = opsPunpckh
		}
		return s.step(interleave.of(2), s.step(opsPmull.of(2), x.of, y.of), s.step(upperProduct, x.of, y.of))
	}
	return s.step(opsPmull.of(size), s.widen(x, size, signed), s.widen(y, size, signed))
}

// inEvenLanes puts the two 32-bit lanes of a half where pmuldq reads them.
func (s *selector) inEvenLanes(h half) ssa.Value {
	order := uint8(0b01_01_00_00)
	if h.high {
		order = 0b11_11_10_10
	}
	return s.withImm(s.Op(opPshufd, ssa.V128, h.of), order)
}

func (s *selector) addPairs(x ssa.Value, size uint8, signed bool) ssa.Value {
	switch {
	case size == 2 && signed:
		return s.packed(opPmaddubsw, s.lanes(1, 1), x)
	case size == 2:
		return s.packed(opPmaddubsw, x, s.lanes(1, 1))
	case signed:
		return s.packed(opPmaddwd, x, s.lanes(2, 1))
	}
	return s.step(opsPadd.of(4), s.step(opPand, x, s.lanes(4, math.MaxUint16)), s.shiftLanes(&opsPsrl, x, 4, 16))
}
