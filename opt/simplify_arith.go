package opt

import (
	"math/bits"

	"github.com/ingot-wasm/ingot/ssa"
)

// The rules in this file find constants on the right of commutative ops.

func (s *simplifier) add(in *ssa.Inst) ssa.Value {
	x, y := in.Args[0], in.Args[1]
	if c, ok := s.f.ConstBits(y); ok {
		if c == 0 {
			return x
		}
		// An inner sum, such as a frame's address, tends to be needed anyway, and
		// going around it would keep its operand alive as well. Selection
		// combines the constants where it is not.
		if inner, first, ok := s.match(x, ssa.OpAdd); ok && uint64(first+c)&in.Type.Mask() == 0 &&
			s.f.At(x).Block == s.block && s.values[x].version == s.memory.now[callBucket] {
			return inner
		}
		return unchanged
	}
	for range 2 {
		if difference := s.f.At(y); difference.Op == ssa.OpSub {
			if difference.Args[1] == x {
				return difference.Args[0]
			}
			if s.f.IsConstBits(difference.Args[0], 0) {
				return s.become(in, ssa.OpSub, x, difference.Args[1])
			}
		}
		x, y = y, x
	}
	return s.rotation(in)
}

func (s *simplifier) sub(in *ssa.Inst) ssa.Value {
	x, y := in.Args[0], in.Args[1]
	if c, ok := s.f.ConstBits(y); ok {
		return s.becomeWith(in, ssa.OpAdd, x, -c)
	}
	switch left, right := s.f.At(x), s.f.At(y); {
	case x == y:
		return s.f.Const(in.Type, 0)
	case left.Op == ssa.OpAdd && left.Args[0] == y:
		return left.Args[1]
	case left.Op == ssa.OpAdd && left.Args[1] == y:
		return left.Args[0]
	case right.Op == ssa.OpSub && right.Args[0] == x:
		return right.Args[1]
	case right.Op == ssa.OpSub && s.f.IsConstBits(right.Args[0], 0):
		return s.become(in, ssa.OpAdd, x, right.Args[1])
	}
	return unchanged
}

func (s *simplifier) mul(in *ssa.Inst) ssa.Value {
	x := in.Args[0]
	c, ok := s.f.ConstBits(in.Args[1])
	switch factor := uint64(c) & in.Type.Mask(); {
	case !ok:
		return unchanged
	case c == 0:
		return in.Args[1]
	case c == -1:
		return s.become(in, ssa.OpSub, s.f.Const(in.Type, 0), x)
	case isPowerOfTwo(factor):
		return s.becomeWith(in, ssa.OpShl, x, int64(bits.TrailingZeros64(factor)))
	}
	if inner, first, ok := s.match(x, ssa.OpMul); ok {
		return s.becomeWith(in, ssa.OpMul, inner, first*c)
	}
	return unchanged
}

func isPowerOfTwo(x uint64) bool { return bits.OnesCount64(x) == 1 }

func (s *simplifier) and(in *ssa.Inst) ssa.Value {
	x, y := in.Args[0], in.Args[1]
	c, ok := s.f.ConstBits(y)
	if x == y || ok && s.ones(x)&^uint64(c) == 0 {
		return x
	}
	if !ok {
		return unchanged
	}
	if inner, first, ok := s.match(x, ssa.OpAnd); ok {
		return s.becomeWith(in, ssa.OpAnd, inner, first&c)
	}
	if plain := s.demand(x, uint64(c)&in.Type.Mask()); plain != x {
		return s.become(in, ssa.OpAnd, plain, y)
	}
	return unchanged
}

func (s *simplifier) or(in *ssa.Inst) ssa.Value {
	x, y := in.Args[0], in.Args[1]
	c, ok := s.f.ConstBits(y)
	switch {
	case x == y || ok && c == 0:
		return x
	case !ok:
		return s.rotation(in)
	case s.ones(x)&^uint64(c) == 0:
		return y
	}
	if inner, first, ok := s.match(x, ssa.OpOr); ok {
		return s.becomeWith(in, ssa.OpOr, inner, first|c)
	}
	return unchanged
}

func (s *simplifier) xor(in *ssa.Inst) ssa.Value {
	x, y := in.Args[0], in.Args[1]
	c, ok := s.f.ConstBits(y)
	switch left := s.f.At(x); {
	case x == y:
		return s.f.Const(in.Type, 0)
	case !ok:
		return s.rotation(in)
	case c == 0:
		return x
	case c == 1 && left.Op == ssa.OpCmp:
		return s.becomeCmp(in, left.Cond.Negated(), left.Args[0], left.Args[1])
	}
	if inner, first, ok := s.match(x, ssa.OpXor); ok {
		return s.becomeWith(in, ssa.OpXor, inner, first^c)
	}
	return unchanged
}

// rotation recognises two opposite shifts of one value, joined by in.
func (s *simplifier) rotation(in *ssa.Inst) ssa.Value {
	x, y := in.Args[0], in.Args[1]
	if s.f.At(x).Op == ssa.OpShrU {
		x, y = y, x
	}
	if high, left, ok := s.match(x, ssa.OpShl); ok {
		if low, right, ok := s.match(y, ssa.OpShrU); ok && high == low && left+right == int64(in.Type.Bits()) {
			return s.becomeWith(in, ssa.OpRotl, high, left)
		}
	}
	return unchanged
}

// shift leaves a constant count between 1 and the width less one, and turns
// constant rotations to the left.
func (s *simplifier) shift(in *ssa.Inst) ssa.Value {
	x, y, width := in.Args[0], in.Args[1], int64(in.Type.Bits())
	count, ok := s.f.ConstBits(y)
	switch {
	case in.Op == ssa.OpShrS && s.isNonNegative(x):
		return s.become(in, ssa.OpShrU, x, y)
	case !ok:
		if plain := s.demand(y, uint64(width-1)); plain != y {
			return s.become(in, in.Op, x, plain)
		}
		return unchanged
	case count&(width-1) == 0:
		return x
	case in.Op == ssa.OpRotr:
		return s.becomeWith(in, ssa.OpRotl, x, -count&(width-1))
	case count != count&(width-1):
		return s.becomeWith(in, in.Op, x, count&(width-1))
	}
	if inner, first, ok := s.match(x, in.Op); ok {
		switch total := first&(width-1) + count; {
		case total < width || in.Op == ssa.OpRotl:
			return s.becomeWith(in, in.Op, inner, total)
		case in.Op == ssa.OpShrS:
			return s.becomeWith(in, in.Op, inner, width-1)
		}
		return s.f.Const(in.Type, 0)
	}
	if inner, first, ok := s.match(x, ssa.OpShl); ok && first == count {
		switch kept := width - count; {
		case in.Op == ssa.OpShrU && kept <= 32: // a wider mask is no immediate
			return s.becomeWith(in, ssa.OpAnd, inner, 1<<kept-1)
		case in.Op == ssa.OpShrS && (kept == 8 || kept == 16 || kept == 32):
			return s.becomeSignExtend(in, inner, uint8(kept/8))
		}
	}
	return unchanged
}
