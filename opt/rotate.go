package opt

import "github.com/ingot-wasm/ingot/ssa"

// Limits on a loop header that is copied.
const (
	maxRotatedInsts = 6
	maxRotatedPhis  = 12
)

// RotateLoops turns innermost loops that test at the top into ones that test at
// the bottom, behind a copy of the test. A trip then takes one branch and no
// jump, and the start of the body is certain to run once the loop is entered.
func (o *Optimizer) RotateLoops(f *ssa.Func) {
	loops := f.Loops()
	o.marks = ssa.Cleared(o.marks, loops.Len())
	isOuter := o.marks
	// Loops describes the graph as it was, so all are chosen before any changes.
	headers := o.numbers[:0]
	for loop := ssa.Loop(1); int(loop) < loops.Len(); loop++ {
		isOuter[loops.At(loop).Parent] = true
		if !isOuter[loop] && testsAtTop(f, loops, loop) {
			headers = append(headers, int32(loops.At(loop).Header))
		}
	}
	o.numbers = headers
	known := ssa.Block(f.NumBlocks())
	d := &o.duplicator
	d.start(f)
	for _, header := range headers {
		b := ssa.Block(header)
		inside := func(e ssa.Edge) bool { return e.Block < known && loops.Contains(loops.Of(b), e.Block) }
		if entry := onlyOutside(f.Block(b).Preds, inside); entry >= 0 && d.affords(b) {
			body := 1 - onlyOutside(f.Block(b).Succs, inside)
			f.SplitEdge(d.copyFor(b, entry, allSuccessors), body)
		}
	}
	if d.finish() && mergeChains(f, f.Order()) {
		f.Sweep()
	}
}

// onlyOutside returns the position of the one edge that is not inside, or -1.
func onlyOutside(edges []ssa.Edge, inside func(ssa.Edge) bool) int {
	found := -1
	for i, edge := range edges {
		if !inside(edge) {
			if found >= 0 {
				return -1
			}
			found = i
		}
	}
	return found
}

func testsAtTop(f *ssa.Func, loops *ssa.Loops, loop ssa.Loop) bool {
	header := loops.At(loop).Header
	data := f.Block(header)
	if loops.At(loop).Irreducible || f.Terminator(header).Op != ssa.OpBranch ||
		len(data.Insts) > maxRotatedInsts || len(data.Phis) > maxRotatedPhis || hasCall(f, data) {
		return false
	}
	inside := func(e ssa.Edge) bool { return loops.Contains(loop, e.Block) }
	exit := onlyOutside(data.Succs, inside)
	if exit < 0 || len(f.Block(data.Succs[1-exit].Block).Preds) != 1 {
		return false
	}
	for _, pred := range data.Preds {
		if !inside(pred) {
			continue
		}
		latch := f.Block(pred.Block)
		if isEmpty(f, latch) && len(latch.Preds) == 1 {
			latch = f.Block(latch.Preds[0].Block)
		}
		if len(latch.Succs) > 1 {
			return false
		}
	}
	return true
}
