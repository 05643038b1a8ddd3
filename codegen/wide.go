package codegen

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// UpperHalf is X + Y + carry, or X - Y - borrow, where Low is the addition or
// subtraction that carries or borrows.
//
// Flags are not values, so the machine op also takes Low and Second, one of its
// operands. From those it recovers the flag, if something came between the two.
type UpperHalf struct {
	X, Y        ssa.Value
	Low, Second ssa.Value
	Borrows     bool
}

// modeSetsCarry marks a generic OpAdd or OpSub as the Low of an UpperHalf.
const modeSetsCarry = 1

// SetsCarry reports whether the flags of a generic OpAdd or OpSub are wanted.
func SetsCarry(in *ssa.Inst) bool { return in.Mode == modeSetsCarry }

// MatchUpperHalf matches a carry or borrow, or an OpAdd or OpSub of one. The
// caller must then use the match.
func (s *Selector) MatchUpperHalf(in *ssa.Inst) (UpperHalf, bool) {
	f := s.F
	rest, flag := in.Args[0], in.Args[1]
	switch in.Op {
	case ssa.OpCarry, ssa.OpBorrow:
		return s.takeFlag(in, f.Const(ssa.I64, 0))
	case ssa.OpAdd:
		// Of two carries, the later is the one that the flags still hold.
		if f.At(rest).Op == ssa.OpCarry && (f.At(flag).Op != ssa.OpCarry || rest > flag) {
			rest, flag = flag, rest
		}
		if f.At(flag).Op != ssa.OpCarry {
			return UpperHalf{}, false
		}
	default:
		if f.At(flag).Op != ssa.OpBorrow {
			return UpperHalf{}, false
		}
	}
	if !s.IsSole(flag) {
		return UpperHalf{}, false
	}
	half, ok := s.takeFlag(f.At(flag), rest)
	if inner := f.At(rest); inner.Op == in.Op && s.IsSole(rest) && !SetsCarry(inner) && !s.hasFlagOperand(inner) {
		half.X, half.Y = inner.Args[0], inner.Args[1]
	}
	return half, ok
}

func (s *Selector) hasFlagOperand(in *ssa.Inst) bool {
	x, y := s.F.At(in.Args[0]).Op, s.F.At(in.Args[1]).Op
	return x == ssa.OpCarry || y == ssa.OpCarry || y == ssa.OpBorrow
}

// takeFlag matches x with a carry or borrow whose arithmetic is at hand.
func (s *Selector) takeFlag(flag *ssa.Inst, x ssa.Value) (UpperHalf, bool) {
	f := s.F
	half := UpperHalf{X: x, Y: f.Const(ssa.I64, 0), Low: flag.Args[0], Second: flag.Args[1], Borrows: flag.Op == ssa.OpBorrow}
	low := f.At(half.Low)
	switch {
	case !s.IsLocal(half.Low):
		return half, false
	case half.Borrows:
		if low.Op != ssa.OpSub || low.Args[1] != half.Second {
			return half, false
		}
	case low.Op != ssa.OpAdd || low.Args[0] != half.Second && low.Args[1] != half.Second:
		return half, false
	default:
		// Either addend will do, and a running total should be free to be overwritten.
		if half.Second = low.Args[1]; s.isTotalOf(half.Second, half.Low) || f.At(low.Args[0]).IsConst() {
			half.Second = low.Args[0]
		}
	}
	low.Mode = modeSetsCarry
	return half, true
}

// isTotalOf reports whether v is a phi that sum is the next value of.
func (s *Selector) isTotalOf(v, sum ssa.Value) bool {
	const maxPreds = 4 // keeps the search short
	in := s.F.At(v)
	return in.Op == ssa.OpPhi && len(in.Args) <= maxPreds && slices.Contains(in.Args, sum)
}

// CompareForCarry lowers an OpCarry or OpBorrow that is apart from its arithmetic.
func (s *Selector) CompareForCarry(in *ssa.Inst) ssa.Value {
	sum, addend := in.Args[0], in.Args[1]
	if in.Op == ssa.OpBorrow {
		sum = s.Op(ssa.OpAdd, ssa.I64, sum, addend)
	}
	return s.Op(ssa.OpExtendU, ssa.I64, s.Cmp(ssa.LtU, sum, addend))
}

// LowProduct returns the OpMul of the same operands that stands directly before
// the instruction being lowered, or 0. Nothing may have been emitted for that yet.
func (s *Selector) LowProduct(high *ssa.Inst) ssa.Value {
	if len(s.todo) == 0 {
		return 0
	}
	v := s.todo[len(s.todo)-1]
	if in := s.F.At(v); in.Op != ssa.OpMul || in.Args[0] != high.Args[0] || in.Args[1] != high.Args[1] {
		return 0
	}
	return v
}

// ReplaceLowProduct gives the users of what LowProduct found an emitted value,
// which must not be the newest.
func (s *Selector) ReplaceLowProduct(low, with ssa.Value) { s.substitute(low, with) }
