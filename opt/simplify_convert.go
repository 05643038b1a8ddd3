package opt

import (
	"math"

	"github.com/ingot-wasm/ingot/ssa"
)

func isExtension(in *ssa.Inst) bool { return in.Op == ssa.OpExtendS || in.Op == ssa.OpExtendU }

func (s *simplifier) wrap(in *ssa.Inst) ssa.Value {
	x := s.f.At(in.Args[0])
	if isExtension(x) {
		return x.Args[0]
	}
	if plain := s.demand(in.Args[0], math.MaxUint32); plain != in.Args[0] {
		return s.become(in, ssa.OpWrap, plain)
	}
	// The low half of these ops depends only on the low halves of their operands.
	switch x.Op {
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpAnd, ssa.OpOr, ssa.OpXor:
		if left := s.lowHalf(x.Args[0]); left != 0 {
			if right := s.lowHalf(x.Args[1]); right != 0 {
				return s.become(in, x.Op, left, right)
			}
		}
	}
	return unchanged
}

// lowHalf returns the low half of v if that takes no instruction, and else 0.
func (s *simplifier) lowHalf(v ssa.Value) ssa.Value {
	switch in := s.f.At(v); {
	case isExtension(in):
		return in.Args[0]
	case in.Op == ssa.OpConst:
		return s.f.Const(ssa.I32, in.Aux)
	}
	return 0
}

func (s *simplifier) extend(in *ssa.Inst) ssa.Value {
	x := s.f.At(in.Args[0])
	switch {
	case in.Op == ssa.OpExtendS && s.isNonNegative(in.Args[0]):
		return s.become(in, ssa.OpExtendU, in.Args[0])
	case x.Op != ssa.OpWrap:
	case in.Op == ssa.OpExtendS:
		return s.becomeSignExtend(in, x.Args[0], 4)
	case s.ones(x.Args[0]) <= math.MaxUint32:
		return x.Args[0]
	}
	return unchanged
}

func (s *simplifier) becomeSignExtend(in *ssa.Inst, x ssa.Value, size uint8) ssa.Value {
	s.become(in, ssa.OpSignExtend, x)
	in.Size = size
	return rewritten
}

func (s *simplifier) signExtend(in *ssa.Inst) ssa.Value {
	v := in.Args[0]
	switch x := s.f.At(v); {
	case in.Size == in.Type.Size(), s.ones(v) <= lowBytes(in.Size)>>1,
		(x.Op == ssa.OpSignExtend || x.Op == ssa.OpLoadS) && x.Size <= in.Size:
		return v
	case isExtension(x) && in.Size == 4:
		return s.become(in, ssa.OpExtendS, x.Args[0])
	}
	if plain := s.demand(v, lowBytes(in.Size)); plain != v {
		return s.becomeSignExtend(in, plain, in.Size)
	}
	return unchanged
}

func (s *simplifier) selfInverse(in *ssa.Inst) ssa.Value {
	if x := s.f.At(in.Args[0]); x.Op == in.Op && s.f.At(x.Args[0]).Type == in.Type {
		return x.Args[0]
	}
	return unchanged
}
