package opt

import (
	"math"
	"math/bits"

	"github.com/ingot-wasm/ingot/ssa"
)

// divide replaces division by a constant d with multiplication by m, the
// reciprocal 2^p/d rounded up (Granlund and Montgomery 1994). The product,
// shifted right by p, is the quotient for every x with x*(m*d - 2^p) < 2^p.
func (s *simplifier) divide(in *ssa.Inst) ssa.Value {
	x, y, t := in.Args[0], in.Args[1], in.Type
	signed := in.Op == ssa.OpDivS || in.Op == ssa.OpRemS
	remainder := in.Op == ssa.OpRemS || in.Op == ssa.OpRemU
	d, constant := s.f.ConstBits(y)
	if !constant || d == 0 {
		return unchanged
	}
	signed = signed && (d < 0 || !s.isNonNegative(x))
	divisor := uint64(d) & t.Mask()
	var quotient ssa.Value
	switch {
	case signed:
		quotient = s.signedQuotient(x, d)
	case remainder && isPowerOfTwo(divisor):
		return s.becomeWith(in, ssa.OpAnd, x, d-1)
	default:
		quotient = s.unsignedQuotient(x, divisor)
	}
	if !remainder {
		return quotient
	}
	rest := s.emit(ssa.OpSub, t, x, s.emit(ssa.OpMul, t, quotient, y))
	if !signed && !s.f.At(rest).IsConst() {
		s.values[rest].zeros |= ^upTo(divisor - 1)
	}
	return rest
}

// reciprocal returns 2^p/d rounded up, which must fit 64 bits, and by how much
// its product with d exceeds 2^p. d is no power of two.
func reciprocal(p int, d uint64) (m, excess uint64) {
	var high, low uint64 = 0, 1 << p
	if p >= 64 {
		high = 1 << (p - 64)
	}
	m, rest := bits.Div64(high, low, d)
	return m + 1, d - rest
}

// isExact reports whether limit*excess < 2^p.
func isExact(limit, excess uint64, p int) bool {
	high, low := bits.Mul64(limit, excess)
	if p >= 64 {
		return high>>(p-64) == 0
	}
	return high == 0 && low>>p == 0
}

func (s *simplifier) unsignedQuotient(x ssa.Value, d uint64) ssa.Value {
	t, limit, log := s.f.At(x).Type, s.ones(x), bits.Len64(d)-1
	switch {
	case isPowerOfTwo(d):
		return s.emitWith(ssa.OpShrU, x, int64(log))
	case limit < d:
		return s.f.Const(t, 0)
	case t == ssa.I32:
		return s.emit(ssa.OpWrap, t, s.unsignedQuotient(s.emit(ssa.OpExtendU, ssa.I64, x), d))
	case limit <= math.MaxUint32:
		if m, excess := reciprocal(32+log, d); isExact(limit, excess, 32+log) {
			return s.emitWith(ssa.OpShrU, s.emitWith(ssa.OpMul, x, int64(m)), int64(32+log))
		}
		m, _ := reciprocal(64, d)
		return s.emitWith(ssa.OpMulHighU, x, int64(m))
	}
	m, excess := reciprocal(64+log, d)
	if isExact(limit, excess, 64+log) {
		return s.emitWith(ssa.OpShrU, s.emitWith(ssa.OpMulHighU, x, int64(m)), int64(log))
	}
	if twos := bits.TrailingZeros64(d); twos > 0 {
		return s.unsignedQuotient(s.emitWith(ssa.OpShrU, x, int64(twos)), d>>twos)
	}
	// The next reciprocal has 65 bits. Its top bit adds x, halved first so that
	// the sum cannot overflow.
	m *= 2
	if excess > d-excess {
		m--
	}
	high := s.emitWith(ssa.OpMulHighU, x, int64(m))
	half := s.emitWith(ssa.OpShrU, s.emit(ssa.OpSub, t, x, high), 1)
	return s.emitWith(ssa.OpShrU, s.emit(ssa.OpAdd, t, half, high), int64(log))
}

func (s *simplifier) signedQuotient(x ssa.Value, d int64) ssa.Value {
	t := s.f.At(x).Type
	if d > 0 {
		return s.signedByMagnitude(x, uint64(d))
	}
	return s.emit(ssa.OpSub, t, s.f.Const(t, 0), s.signedByMagnitude(x, -uint64(d)))
}

func (s *simplifier) signedByMagnitude(x ssa.Value, d uint64) ssa.Value {
	if d == 1 {
		return x
	}
	t, log := s.f.At(x).Type, bits.Len64(d)-1
	sign := s.emitWith(ssa.OpShrS, x, int64(t.Bits()-1))
	if isPowerOfTwo(d) {
		bias := s.emitWith(ssa.OpShrU, sign, int64(t.Bits()-log))
		return s.emitWith(ssa.OpShrS, s.emit(ssa.OpAdd, t, x, bias), int64(log))
	}
	// A reciprocal with one bit less is positive as a signed number, if it will do.
	p := t.Bits() - 1 + log
	m, excess := reciprocal(p, d)
	if !isExact(1<<(t.Bits()-1), excess, p) {
		p++
		m, _ = reciprocal(p, d)
	}
	var floor ssa.Value
	if t == ssa.I32 {
		product := s.emitWith(ssa.OpMul, s.emit(ssa.OpExtendS, ssa.I64, x), int64(m))
		floor = s.emit(ssa.OpWrap, t, s.emitWith(ssa.OpShrS, product, int64(p)))
	} else {
		high := s.emitWith(ssa.OpMulHighS, x, int64(m))
		if int64(m) < 0 {
			high = s.emit(ssa.OpAdd, t, high, x)
		}
		floor = s.emitWith(ssa.OpShrS, high, int64(p-64))
	}
	return s.emit(ssa.OpSub, t, floor, sign)
}
