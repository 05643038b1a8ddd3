package opt

import (
	"math"

	"github.com/ingot-wasm/ingot/ssa"
)

func (s *simplifier) becomeCmp(in *ssa.Inst, cond ssa.Cond, x, y ssa.Value) ssa.Value {
	s.become(in, ssa.OpCmp, x, y)
	in.Cond = cond
	return rewritten
}

func (s *simplifier) boolean(holds bool) ssa.Value {
	if holds {
		return s.f.Const(ssa.I32, 1)
	}
	return s.f.Const(ssa.I32, 0)
}

func (s *simplifier) compare(in *ssa.Inst) ssa.Value {
	f, x, y := s.f, in.Args[0], in.Args[1]
	switch {
	case f.At(x).Op == ssa.OpConst:
		return s.becomeCmp(in, in.Cond.Swapped(), y, x)
	case in.Cond.IsFloat():
		return unchanged
	case x == y:
		return f.Fold(in, s.boolean(false), s.boolean(false))
	case isExtension(f.At(x)):
		if result := s.compareNarrower(in); result != unchanged {
			return result
		}
	}
	if c, ok := f.ConstBits(y); ok {
		return s.compareWithConstant(in, c)
	}
	return unchanged
}

var unsignedConds = [...]ssa.Cond{
	ssa.Eq: ssa.Eq, ssa.Ne: ssa.Ne,
	ssa.LtS: ssa.LtU, ssa.GeS: ssa.GeU, ssa.GtS: ssa.GtU, ssa.LeS: ssa.LeU,
	ssa.LtU: ssa.LtU, ssa.GeU: ssa.GeU, ssa.GtU: ssa.GtU, ssa.LeU: ssa.LeU,
}

// compareNarrower compares two values that were extended alike as they were before.
func (s *simplifier) compareNarrower(in *ssa.Inst) ssa.Value {
	x, y := s.f.At(in.Args[0]), s.f.At(in.Args[1])
	cond, fits := in.Cond, y.Aux == int64(int32(y.Aux))
	if x.Op == ssa.OpExtendU {
		cond, fits = unsignedConds[cond], uint64(y.Aux) <= math.MaxUint32
	}
	if y.Op == x.Op || y.Op == ssa.OpConst && fits {
		return s.becomeCmp(in, cond, x.Args[0], s.lowHalf(in.Args[1]))
	}
	return unchanged
}

func (s *simplifier) compareWithConstant(in *ssa.Inst, c int64) ssa.Value {
	f, x, y := s.f, in.Args[0], in.Args[1]
	left, ones := f.At(x), s.ones(x)
	limit := uint64(c) & left.Type.Mask()
	// Each relation is handled with its negation.
	cond, negated := in.Cond&^1, in.Cond&1 != 0
	if cond != ssa.Eq && cond != unsignedConds[cond] {
		if !s.isNonNegative(x) {
			return unchanged
		}
		if c < 0 {
			return s.boolean(cond == ssa.GtS != negated)
		}
		cond = unsignedConds[cond]
	}
	switch {
	case cond == ssa.Eq && limit&^ones != 0, cond == ssa.LtU && limit == 0, cond == ssa.GtU && limit >= ones:
		return s.boolean(negated)
	case cond == ssa.LtU && limit > ones:
		return s.boolean(!negated)
	case cond == ssa.LtU && limit == 1:
		return s.becomeCmp(in, ssa.Eq^in.Cond&1, x, f.Const(left.Type, 0))
	case cond == ssa.GtU && limit == 0:
		return s.becomeCmp(in, ssa.Ne^in.Cond&1, x, y)
	case cond != ssa.Eq || ones != 1 || left.Type != ssa.I32:
		return unchanged
	case negated == (c == 0):
		return x
	case left.Op == ssa.OpCmp:
		return s.becomeCmp(in, left.Cond.Negated(), left.Args[0], left.Args[1])
	}
	return unchanged
}

// condition looks through a comparison with zero: v is not zero exactly when
// the result is not, or exactly when it is if negated.
func (s *simplifier) condition(v ssa.Value) (tested ssa.Value, negated bool) {
	if x, c, ok := s.match(v, ssa.OpCmp); ok && c == 0 && s.f.At(x).Type == ssa.I32 {
		if cond := s.f.At(v).Cond; cond == ssa.Eq || cond == ssa.Ne {
			return x, cond == ssa.Eq
		}
	}
	return v, false
}

// learn records the outcome of a test for all that the current point dominates.
func (s *simplifier) learn(v ssa.Value, nonzero bool) {
	v, negated := s.condition(v)
	if _, known := s.recalled(v); !known {
		s.values[v].testedIn, s.values[v].nonzero = s.block, nonzero != negated
	}
}

func (s *simplifier) recalled(v ssa.Value) (nonzero, known bool) {
	if c, ok := s.f.ConstBits(v); ok {
		return c != 0, true
	}
	facts := &s.values[v]
	return facts.nonzero, facts.testedIn != 0 && s.dom.Dominates(facts.testedIn, s.block)
}

// outcome reports whether an I32 is known to be zero, or not to be, at this point.
func (s *simplifier) outcome(v ssa.Value) (nonzero, known bool) {
	if nonzero, known = s.recalled(v); known || s.f.At(v).Op != ssa.OpCmp {
		return nonzero, known
	}
	opposite := *s.f.At(v)
	opposite.Cond = opposite.Cond.Negated()
	if twin := s.table.find(s.f, &opposite); twin != 0 {
		nonzero, known = s.recalled(twin)
	}
	return !nonzero, known
}

func (s *simplifier) choose(in *ssa.Inst) ssa.Value {
	f := s.f
	cond, negated := s.condition(in.Args[2])
	if in.Args[2] = cond; negated {
		in.Args[0], in.Args[1] = in.Args[1], in.Args[0]
	}
	x, y := in.Args[0], in.Args[1]
	switch nonzero, known := s.outcome(cond); {
	case x == y || known && nonzero:
		return x
	case known:
		return y
	case in.Type != ssa.I32:
	case f.IsConstBits(x, 1) && f.IsConstBits(y, 0):
		return s.becomeCmp(in, ssa.Ne, cond, y)
	case f.IsConstBits(x, 0) && f.IsConstBits(y, 1):
		return s.becomeCmp(in, ssa.Eq, cond, x)
	}
	return unchanged
}

func (s *simplifier) branch(in *ssa.Inst) {
	if c, ok := s.f.ConstBits(in.Args[0]); ok || len(s.f.Block(s.block).Succs) == 1 {
		s.exits[s.block] = exit(takenSuccessor(s.f, in, c) + 1)
		return
	}
	if in.Op == ssa.OpSwitch {
		return
	}
	cond, negated := s.condition(in.Args[0])
	if in.Args[0] = cond; negated {
		s.f.SwapSuccessors(s.block)
	}
	if nonzero, known := s.outcome(cond); known && nonzero {
		s.exits[s.block] = 1
	} else if known {
		s.exits[s.block] = 2
	}
}

// check returns a trap_if, or 0 if it cannot fail. One that must ends the block.
func (s *simplifier) check(v ssa.Value, in *ssa.Inst) ssa.Value {
	cond, negated := s.condition(in.Args[0])
	switch nonzero, known := s.outcome(cond); {
	case known && nonzero == negated:
		return 0
	case known:
		in.Op, in.Args = ssa.OpTrap, nil
		s.exits[s.block] = alwaysTraps
	default:
		if !negated {
			in.Args[0] = cond
		}
		s.learn(cond, negated)
	}
	return v
}
