package opt

import (
	"math"
	"math/bits"

	"github.com/ingot-wasm/ingot/ssa"
)

// What is known of bits holds wherever the value exists. It never rests on a
// branch, so code that relies on it may still move.

// ones returns the bits that may be set in an integer, which is thereby also
// its greatest unsigned value.
func (s *simplifier) ones(v ssa.Value) uint64 {
	in := s.f.At(v)
	switch {
	case !in.Type.IsInt() || in.Op == ssa.OpAddr:
		return math.MaxUint64
	case in.Op == ssa.OpConst:
		return uint64(in.Aux) & in.Type.Mask()
	}
	return ^s.values[v].zeros & in.Type.Mask()
}

func (s *simplifier) isNonNegative(v ssa.Value) bool {
	return s.ones(v) <= s.f.At(v).Type.Mask()>>1
}

// upTo returns the bits that the numbers from 0 to limit use.
func upTo(limit uint64) uint64 { return 1<<bits.Len64(limit) - 1 }

func lowBytes(size uint8) uint64 { return 1<<(8*uint(size)) - 1 }

// resultOnes derives ones for a pure instruction. Bits beyond its type mean nothing.
func (s *simplifier) resultOnes(in *ssa.Inst) uint64 {
	const unknown = math.MaxUint64
	switch in.Op {
	case ssa.OpCmp:
		return 1
	case ssa.OpClz, ssa.OpCtz, ssa.OpPopcnt:
		return upTo(uint64(in.Type.Bits()))
	case ssa.OpWrap, ssa.OpExtendU:
		return s.ones(in.Args[0])
	case ssa.OpDivU:
		return upTo(s.ones(in.Args[0]))
	case ssa.OpRemU:
		return upTo(min(s.ones(in.Args[0]), s.ones(in.Args[1])))
	case ssa.OpAnd:
		return s.ones(in.Args[0]) & s.ones(in.Args[1])
	case ssa.OpOr, ssa.OpXor, ssa.OpSelect:
		return s.ones(in.Args[0]) | s.ones(in.Args[1])
	case ssa.OpAdd:
		x, y := s.ones(in.Args[0]), s.ones(in.Args[1])
		sum, carry := bits.Add64(x, y, 0)
		return upTo(sum|-carry) & (unknown << bits.TrailingZeros64(x|y))
	case ssa.OpMul:
		x, y := s.ones(in.Args[0]), s.ones(in.Args[1])
		high, product := bits.Mul64(x, y)
		if high != 0 {
			product = unknown
		}
		return upTo(product) & (unknown << (bits.TrailingZeros64(x) + bits.TrailingZeros64(y)))
	case ssa.OpShl, ssa.OpShrU:
		x := s.ones(in.Args[0])
		count, constant := s.f.ConstBits(in.Args[1])
		count &= int64(in.Type.Bits() - 1)
		switch {
		case in.Op == ssa.OpShl && constant:
			return x << count
		case in.Op == ssa.OpShl:
			return unknown << bits.TrailingZeros64(x)
		case constant:
			return x >> count
		}
		return upTo(x)
	}
	return unknown
}

// demand returns a value of v's type that agrees with it in the given bits,
// and is simpler if there is one.
func (s *simplifier) demand(v ssa.Value, wanted uint64) ssa.Value {
	switch in := s.f.At(v); in.Op {
	case ssa.OpAnd:
		if c, ok := s.f.ConstBits(in.Args[1]); ok && wanted&^uint64(c) == 0 {
			return in.Args[0]
		}
	case ssa.OpOr, ssa.OpXor:
		if s.ones(in.Args[1])&wanted == 0 {
			return in.Args[0]
		}
	case ssa.OpSignExtend:
		if wanted&^lowBytes(in.Size) == 0 {
			return in.Args[0]
		}
	}
	return v
}
