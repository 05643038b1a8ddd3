package fromwasm

import (
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// dispatch describes a loop that does nothing before a br_table on a local:
//
//	loop block ... block  local.get $pc  br_table
//
// Compilers express a goto this way, and Go's expresses every jump. A branch to
// such a loop while the local holds a constant goes straight to its target.
type dispatch struct {
	selector     ssa.Var
	onEntry      ssa.Value // the selector's value when the loop is entered, if at hand
	first, count int       // in dispatchTargets
}

// findDispatch looks ahead from the start of the innermost frame, a loop.
func (t *Translator) findDispatch(loop *frame) {
	r, in := t.body.reader, &t.ahead
	if len(loop.params) > 0 {
		return
	}
	for r.Next(in) && in.Op == wasm.OpBlock && !in.Block.HasIndex {
	}
	if in.Op != wasm.OpLocalGet {
		return
	}
	selector := t.local(in.Index)
	if r.Next(in) && in.Op == wasm.OpBrTable {
		loop.dispatch = dispatch{selector: selector, onEntry: t.b.Known(selector)}
		t.body.loop = len(t.frames) - 1
	}
}

// recordDispatch keeps the targets of the br_table that opens a loop.
func (t *Translator) recordDispatch(loop *frame, resumes bool) {
	d := &loop.dispatch
	d.first, d.count = len(t.dispatchTargets), len(t.targets)
	t.dispatchTargets = append(t.dispatchTargets, t.targets...)
	// Elsewhere the dispatch is likely to stay in use, and going around it would
	// give its loop a second entrance.
	if resumes {
		if target := t.dispatched(d, d.onEntry); target != 0 {
			t.f.RedirectEdge(t.f.Block(loop.label).Preds[0].Block, 0, target)
		}
	}
}

// dispatched returns where a value of the selector leads, or 0 if that is not known.
func (t *Translator) dispatched(d *dispatch, selector ssa.Value) ssa.Block {
	k, known := t.unsigned(selector)
	if !known {
		return 0
	}
	return t.dispatchTargets[d.first+min(int(k), d.count-1)]
}

// target returns where a branch to a frame goes from here.
func (t *Translator) target(fr *frame) ssa.Block {
	if d := &fr.dispatch; d.count > 0 {
		if target := t.dispatched(d, t.b.Known(d.selector)); target != 0 {
			return target
		}
	}
	return t.label(fr)
}

// resume translates the br_table that opens a function of a resumable module. An
// ordinary call passes 0; anything else continues a call that was unwound.
func (t *Translator) resume(index ssa.Value) {
	from, resuming := t.b.Current(), t.f.NewBlock()
	t.b.Branch(index, resuming, t.targets[0])
	t.f.SetHint(from, 0, rare)
	t.f.SetHint(from, 1, 1-rare)
	t.b.Continue(resuming)
	t.b.Switch(index, t.targets)
}

// hintUnwinding follows a br_if. In a function that resumes, one that tests what
// a call returned is there to unwind the stack.
func (t *Translator) hintUnwinding(from ssa.Block, cond ssa.Value) {
	if t.body.resumes && t.f.At(cond).Op == ssa.OpCall {
		t.f.SetHint(from, 0, rare)
	}
}

// hintUnresumable precedes a call in a function that resumes. An ordinary call
// passes where to start, and is followed by a point to resume at, which an if
// cannot hold. A call in an if grows the stack or panics, and one that passes
// nothing is a write barrier, which runs only while the collector does.
func (t *Translator) hintUnresumable(callee uint32) {
	if fr := t.frameAt(0); fr.op == wasm.OpIf && fr.test != 0 {
		t.f.SetHint(fr.test, 0, rare)
	} else if len(t.signatureOf(callee).params) == 0 && t.body.lastLabel != 0 {
		t.hintWaysInto(t.body.lastLabel, seldom)
		t.body.lastLabel = 0
	}
}

// hintWaysInto hints the branches that lead to a block by way of one jump.
func (t *Translator) hintWaysInto(block ssa.Block, probability float32) {
	for _, pred := range t.f.Block(block).Preds {
		between := t.f.Block(pred.Block)
		if len(between.Preds) != 1 || len(between.Succs) != 1 {
			continue
		}
		if edge := between.Preds[0]; t.f.Terminator(edge.Block).Op == ssa.OpBranch {
			t.f.SetHint(edge.Block, int(edge.Index), probability)
		}
	}
}
