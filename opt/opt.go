// Package opt holds the target-independent passes.
//
// Each pass is a method of Optimizer. It takes a function that is swept and
// has no unreachable block, and leaves it so.
//
// It is a compiler internal, not an offered API: it may change in any release.
package opt

import "github.com/ingot-wasm/ingot/ssa"

// Optimizer runs passes, and keeps their storage from one function to the next.
// Its zero value is ready for use, by one goroutine at a time.
type Optimizer struct {
	// Registers is how many integer and floating-point values can be live at
	// once without spills. Zero stands for a usual number.
	Registers [2]int

	table      valueTable
	versions   versions
	duplicator duplicator

	simplifier simplifier
	propagator propagator
	cleaner    cleaner
	partial    partialEliminator
	hoister    hoister
	sinker     sinker
	rooter     rooter

	marks   []bool
	numbers []int32
	work    []ssa.Value
}

// registerOperands counts the operands that are not constants.
func registerOperands(f *ssa.Func, in *ssa.Inst) int {
	n := 0
	for _, arg := range in.Args {
		if !f.At(arg).IsConst() {
			n++
		}
	}
	return n
}

// isPure reports whether the instruction's value depends on its operands alone,
// and it can run anywhere.
func isPure(f *ssa.Func, in *ssa.Inst) bool {
	effects := f.Effects(in)
	return effects.CanMoveUp() && effects.CanMoveDown()
}

// takenSuccessor returns the edge that a branch or switch takes for a constant.
func takenSuccessor(f *ssa.Func, terminator *ssa.Inst, bits int64) int {
	if terminator.Op == ssa.OpSwitch {
		table := f.SwitchTable(terminator)
		return int(table[min(uint32(bits), uint32(len(table)-1))])
	}
	if bits != 0 {
		return 0
	}
	return 1
}

func isChoice(terminator *ssa.Inst) bool {
	return terminator.Op == ssa.OpBranch || terminator.Op == ssa.OpSwitch
}
