package fromwasm

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// frame is an open block, loop, if, else or try, or with OpCall a function's body.
// With OpReturnCall it surrounds a tail call.
type frame struct {
	params, results []ssa.Type
	// height is that of the stack beneath the frame's values. The first arm of an
	// if keeps a copy of the parameters just under it, for the second.
	height int
	// label is where branches go, made on first need. Its phis take their values.
	label ssa.Block
	// Of an if: the block that tests, if any does, and the start of the second
	// arm, if that can run.
	test, otherwise ssa.Block
	dispatch        dispatch
	try             *try
	// handler is the index of the frame whose try takes what is thrown inside this one, or 0.
	handler int
	op      wasm.Opcode
}

// The probabilities that hints give to an edge.
const (
	seldom   = 1.0 / 10
	unlikely = 1.0 / 100
	rare     = 1.0 / 2000
)

func (t *Translator) open(in *wasm.Instr) *frame {
	t.frames = append(t.frames, frame{op: in.Op, handler: t.handler()})
	fr := t.frameAt(0)
	if in.Block.HasIndex {
		sig := &t.unit.signatures[in.Block.Index]
		fr.params, fr.results = sig.params, sig.results
	} else if in.Block.Result != 0 {
		fr.results = t.unit.typeOf(in.Block.Result).List()
	}
	fr.height = len(t.stack) - len(fr.params)
	return fr
}

func (t *Translator) frameAt(depth uint32) *frame { return &t.frames[len(t.frames)-1-int(depth)] }

// labelTypes returns what a branch to the frame carries.
func (fr *frame) labelTypes() []ssa.Type {
	if fr.op == wasm.OpLoop {
		return fr.params
	}
	return fr.results
}

func (t *Translator) label(fr *frame) ssa.Block {
	if fr.label == 0 {
		fr.label = t.f.NewBlock()
		for _, typ := range fr.labelTypes() {
			t.f.NewPhi(fr.label, typ)
		}
	}
	return fr.label
}

// passValues gives the top of the stack to a label that just gained an edge.
func (t *Translator) passValues(label ssa.Block) {
	phis := t.f.Block(label).Phis
	for i, v := range t.top(len(phis)) {
		t.f.AppendArg(phis[i], v)
	}
}

func (t *Translator) jump(label ssa.Block) {
	t.b.Jump(label)
	t.passValues(label)
}

// arrive starts filling a frame's label.
func (t *Translator) arrive(fr *frame) {
	t.b.SetBlock(fr.label)
	t.stack = append(t.stack[:fr.height], t.f.Block(fr.label).Phis...)
}

func (t *Translator) loop(in *wasm.Instr) {
	fr := t.open(in)
	t.findDispatch(fr)
	t.jump(t.label(fr))
	t.arrive(fr)
}

func (t *Translator) ifThen(in *wasm.Instr) {
	cond := t.pop()
	fr := t.open(in)
	t.stack = append(t.stack, t.top(len(fr.params))...)
	fr.height += len(fr.params)
	bits, known := t.f.ConstBits(cond)
	if known && bits != 0 {
		return
	}
	fr.otherwise = t.f.NewBlock()
	if known {
		t.b.Jump(fr.otherwise)
		return
	}
	then := t.f.NewBlock()
	fr.test = t.branch(in, cond, then, fr.otherwise)
	t.b.Continue(then)
}

// branch ends the block as an if or br_if does, and returns it.
func (t *Translator) branch(in *wasm.Instr, cond ssa.Value, then, otherwise ssa.Block) ssa.Block {
	from := t.b.Current()
	t.b.Branch(cond, then, otherwise)
	t.measure(from, in)
	if len(t.body.fn.Hints) > 0 {
		if likely, hinted := t.body.fn.Hint(in); hinted && likely {
			t.f.SetHint(from, 1, unlikely)
		} else if hinted {
			t.f.SetHint(from, 0, unlikely)
		}
	}
	return from
}

func (t *Translator) orElse() {
	fr := t.frameAt(0)
	if t.b.Current() != 0 {
		t.jump(t.label(fr))
	}
	t.stack = t.stack[:fr.height]
	fr.op, fr.height = wasm.OpElse, fr.height-len(fr.params)
	if fr.otherwise != 0 {
		t.b.SetBlock(fr.otherwise)
	}
}

func (t *Translator) end() {
	fr := t.frameAt(0)
	if fr.try != nil {
		t.closeTry(fr, t.frameAt(1).handler)
	}
	if fr.op == wasm.OpIf {
		if fr.label == 0 && len(fr.results) == 0 {
			fr.label = fr.otherwise // an empty arm needs no block of its own
		} else {
			t.orElse()
		}
	}
	switch {
	case fr.op == wasm.OpLoop:
		t.dispatchTargets = t.dispatchTargets[:len(t.dispatchTargets)-fr.dispatch.count]
	case fr.label != 0:
		if t.b.Current() != 0 {
			t.jump(fr.label)
		}
		t.arrive(fr)
		if fr.op == wasm.OpBlock {
			t.body.lastLabel = fr.label
		}
	}
	t.frames = t.frames[:len(t.frames)-1]
	if fr.op == wasm.OpCall {
		t.leave(len(fr.results))
	}
}

func (t *Translator) br(fr *frame) {
	if fr == &t.frames[0] {
		t.returnFromGuest(len(fr.results))
	} else {
		t.jump(t.target(fr))
	}
}

func (t *Translator) brIf(in *wasm.Instr) {
	cond, fr := t.pop(), t.frameAt(in.Index)
	if bits, known := t.f.ConstBits(cond); known {
		if bits != 0 {
			t.br(fr)
		}
		return
	}
	target, next := t.target(fr), t.f.NewBlock()
	from := t.branch(in, cond, target, next)
	t.passValues(target)
	t.hintUnwinding(from, cond)
	t.b.Continue(next)
}

// brOn is br_if, for an instruction that takes no hint and has no counter.
func (t *Translator) brOn(cond ssa.Value, depth uint32) {
	target, next := t.target(t.frameAt(depth)), t.f.NewBlock()
	t.b.Branch(cond, target, next)
	t.passValues(target)
	t.b.Continue(next)
}

func (t *Translator) brOnNull(depth uint32) {
	ref := t.pop()
	t.brOn(t.isZero(ref), depth)
	t.push(ref)
}

func (t *Translator) brOnNonNull(depth uint32) {
	t.brOn(t.isZero(t.isZero(t.top(1)[0])), depth)
	t.pop()
}

func (t *Translator) brTable(in *wasm.Instr) {
	index, from := t.pop(), t.b.Current()
	resumes, loop := t.body.opening, t.body.loop
	t.body.opening, t.body.resumes, t.body.loop = false, t.body.resumes || resumes, 0
	if k, known := t.unsigned(index); known && loop == 0 {
		t.br(t.frameAt(in.Labels[min(int(k), len(in.Labels)-1)]))
		return
	}
	t.targets = t.targets[:0]
	for _, depth := range in.Labels {
		t.targets = append(t.targets, t.target(t.frameAt(depth)))
	}
	carriesValues := len(t.frameAt(in.Labels[0]).labelTypes()) > 0
	if loop != 0 && !carriesValues {
		t.recordDispatch(&t.frames[loop], resumes)
	}
	if resumes && !carriesValues {
		t.resume(index)
		return
	}
	t.b.Switch(index, t.targets)
	t.measure(from, in)
	for _, succ := range t.f.Block(from).Succs {
		t.passValues(succ.Block)
	}
}

func (t *Translator) trap(trap abi.Trap) { t.b.Trap(uint32(trap)) }

func (t *Translator) trapIf(cond ssa.Cond, x, y ssa.Value, trap abi.Trap) {
	t.b.TrapIf(t.b.Cmp(cond, x, y), uint32(trap))
}

// trapIfEither is a check whose failure has two causes. The common path tests
// only failed; a block off it tells them apart, by whether x has the relation
// to y.
func (t *Translator) trapIfEither(failed ssa.Value, cond ssa.Cond, x, y ssa.Value, then, otherwise abi.Trap) {
	failure, next := t.f.NewBlock(), t.f.NewBlock()
	t.b.Branch(failed, failure, next)
	t.b.Continue(failure)
	t.trapIf(cond, x, y, then)
	t.trap(otherwise)
	t.b.Continue(next) // nothing was assigned in between
}
