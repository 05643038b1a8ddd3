package fromwasm

import (
	"math"
	"slices"

	"github.com/ingot-wasm/ingot/internal/profile"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// measuredChoice is a block that ends in a branch or a switch, and how often the
// profile saw each value of its operand.
type measuredChoice struct {
	block  ssa.Block
	counts []uint64
}

const (
	// unseenCount is credited to every way. One that was never taken is then the
	// less likely, the more chances it had.
	unseenCount = 1.0 / 16
	// Probabilities are multiples of hintUnit, so that they sum to exactly 1 in
	// float32. Any error would be multiplied by a loop's trips.
	hintUnit = 1.0 / (1 << 22)
)

// measure notes that block ends in the choice that in makes.
func (t *Translator) measure(block ssa.Block, in *wasm.Instr) {
	if p := t.unit.options.Profile; p != nil {
		t.measured = append(t.measured, measuredChoice{block, p.Counts[p.At(t.body.index, in.Offset):][:profile.Width(in)]})
	}
}

// applyMeasurements ends a function, replacing the hints of each choice that ran.
func (t *Translator) applyMeasurements() {
	var weights []float64
	for _, choice := range t.measured {
		if slices.Max(choice.counts) == 0 {
			continue
		}
		weights = ssa.Cleared(weights, len(t.f.Block(choice.block).Succs))
		if last := t.f.Terminator(choice.block); last.Op == ssa.OpBranch {
			weights[0], weights[1] = float64(choice.counts[1]), float64(choice.counts[0])
		} else {
			for value, succ := range t.f.SwitchTable(last) {
				weights[succ] += float64(choice.counts[value])
			}
		}
		t.hintByWeight(choice.block, weights)
	}
	t.measured = t.measured[:0]
}

// hintByWeight leaves the likeliest edge to take what remains. A hint on it would
// steer the depth-first walk, and put the other ways ahead of it in the order.
func (t *Translator) hintByWeight(block ssa.Block, weights []float64) {
	var total float64
	for _, weight := range weights {
		total += weight + unseenCount
	}
	likeliest := slices.Index(weights, slices.Max(weights))
	for succ, weight := range weights {
		var hint float32
		if succ != likeliest {
			hint = float32(max(1, math.Floor((weight+unseenCount)/total/hintUnit)) * hintUnit)
		}
		t.f.SetHint(block, succ, hint)
	}
	t.f.Measured = true
}
