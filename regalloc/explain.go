package regalloc

import (
	"strings"

	"github.com/ingot-wasm/ingot/ssa"
)

// Region says in which region b was last allocated, counting from 1 for the
// hottest. It is 0 for a block that was made afterwards, for an edge's moves.
func (a *Allocator) Region(b ssa.Block) int {
	if int(b) >= len(a.region.blockIn) {
		return 0
	}
	return int(a.region.blockIn[b])
}

// Format shows a move as "to <- from".
func (move Move) Format(m *Machine) string {
	arrow := " <- "
	if move.Swap {
		arrow = " <-> "
	}
	return m.describe(move.To) + arrow + m.describe(move.From)
}

// Operands is Args for any instruction but a phi.
func (a *Allocation) Operands(f *ssa.Func, v ssa.Value) []Loc {
	if isProjection(f.At(v)) {
		return nil
	}
	return a.Args(f, v)
}

// FormatPlaces shows where an instruction, other than a phi, has its result and
// its operands.
func (a *Allocation) FormatPlaces(f *ssa.Func, m *Machine, v ssa.Value) string {
	places := []string{m.describe(a.Result(v)), "<-"}
	for _, loc := range a.Operands(f, v) {
		places = append(places, m.describe(loc))
	}
	return strings.Join(places, " ")
}
