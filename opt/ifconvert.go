package opt

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// Limits on a branch that becomes selects. Beyond them, running both ways costs
// more than the mispredictions that it saves.
const (
	maxSpeculated     = 2
	maxSelects        = 2
	leastUnlikelyOdds = 0.25
)

// IfConvert turns small diamonds and triangles into selects, where either way is
// likely and both consist of a little integer arithmetic.
func (o *Optimizer) IfConvert(f *ssa.Func) {
	var freq *ssa.Frequencies
	chosen := o.numbers[:0]
	for _, b := range f.Order() {
		if _, ok := findDiamond(f, b); ok {
			if freq == nil {
				freq = f.Frequencies()
			}
			if odds := freq.Probability(b, 0); min(odds, 1-odds) >= leastUnlikelyOdds {
				chosen = append(chosen, int32(b))
			}
		}
	}
	o.numbers = chosen
	if len(chosen) == 0 {
		return
	}
	for _, b := range chosen {
		if ends, ok := findDiamond(f, ssa.Block(b)); ok {
			convertDiamond(f, ssa.Block(b), ends)
		}
	}
	f.RemoveUnreachable()
	mergeChains(f, f.Order())
	f.RemoveUselessPhis()
}

// findDiamond returns the edges by which the two ways out of b meet, if they
// are fit for conversion.
func findDiamond(f *ssa.Func, b ssa.Block) (ends [2]ssa.Edge, ok bool) {
	if f.Terminator(b).Op != ssa.OpBranch {
		return ends, false
	}
	speculated := 0
	for i, succ := range f.Block(b).Succs {
		ends[i] = succ
		arm := f.Block(succ.Block)
		if len(arm.Preds) > 1 {
			continue
		}
		work := arm.Insts[:len(arm.Insts)-1]
		speculated += len(work)
		if speculated > maxSpeculated || len(arm.Phis) > 0 || f.Terminator(succ.Block).Op != ssa.OpJump ||
			slices.ContainsFunc(work, func(v ssa.Value) bool { return !takesOneCycle(f.At(v)) }) {
			return ends, false
		}
		ends[i] = arm.Succs[0]
	}
	if ends[0].Block != ends[1].Block {
		return ends, false
	}
	selects := 0
	for _, phi := range f.Block(ends[0].Block).Phis {
		if in := f.At(phi); in.Args[ends[0].Index] != in.Args[ends[1].Index] {
			if selects++; selects > maxSelects || !in.Type.IsInt() {
				return ends, false
			}
		}
	}
	return ends, true
}

func takesOneCycle(in *ssa.Inst) bool {
	switch in.Op {
	case ssa.OpAdd, ssa.OpSub, ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpShl, ssa.OpShrS, ssa.OpShrU,
		ssa.OpWrap, ssa.OpExtendS, ssa.OpExtendU, ssa.OpSignExtend:
		return true
	}
	return false
}

func convertDiamond(f *ssa.Func, b ssa.Block, ends [2]ssa.Edge) {
	for _, succ := range f.Block(b).Succs {
		if arm := f.Block(succ.Block); succ.Block != ends[0].Block {
			jump := arm.Terminator()
			for _, v := range arm.Insts[:len(arm.Insts)-1] {
				f.InsertBeforeTerminator(b, v)
			}
			arm.Insts = append(arm.Insts[:0], jump)
		}
	}
	test := f.Terminator(b)
	for _, phi := range f.Block(ends[0].Block).Phis {
		in := f.At(phi)
		if x, y := in.Args[ends[0].Index], in.Args[ends[1].Index]; x != y {
			choice := f.New(ssa.OpSelect, in.Type, x, y, test.Args[0])
			f.At(choice).Pos = test.Pos
			f.InsertBeforeTerminator(b, choice)
			in.Args[ends[0].Index] = choice
		}
	}
	f.Decide(b, 0)
}
