package fromwasm

import (
	"slices"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// try is the state of a try_table or a legacy try. Entering one emits nothing.
//
// A call inside it may leave for the landing, which fetches the exception. That, and
// a throw in the same function, lead to the tests of its clauses, and what none takes
// is thrown on from there.
type try struct {
	catches []wasm.Catch // of a try_table
	// Both blocks are made on first need. The phi of tests is the exception.
	landing, tests ssa.Block
	exception      ssa.Value
	// untaken is where the clauses read so far leave the exception, or 0.
	untaken ssa.Block
}

func (t *Translator) exceptionInstruction(in *wasm.Instr) {
	switch in.Op {
	case wasm.OpTry, wasm.OpTryTable:
		fr := t.open(in)
		if fr.try, fr.handler = new(try), len(t.frames)-1; in.Op == wasm.OpTryTable {
			fr.try.catches = slices.Clone(in.Catches)
		}
	case wasm.OpCatch, wasm.OpCatchAll:
		t.legacyCatch(in)
	case wasm.OpDelegate:
		t.closeTry(t.frameAt(0), t.frameAt(1+in.Index).handler)
		t.end()
	case wasm.OpThrow:
		payload := t.popN(len(t.unit.signatures[t.module.Tags[in.Index].Type].params))
		t.throw(t.newException(in.Index, slices.Clone(payload)), t.handlerOf(in.Index))
	case wasm.OpThrowRef:
		exception := t.pop()
		t.b.TrapIf(t.isZero(exception), uint32(abi.TrapNullException))
		t.throw(exception, t.handler())
	case wasm.OpRethrow:
		t.throw(t.frameAt(in.Index).try.exception, t.handler())
	}
}

// handler returns the index of the frame that takes what is thrown here, or 0.
func (t *Translator) handler() int {
	if len(t.frames) == 0 {
		return 0
	}
	return t.frameAt(0).handler
}

// handlerOf is handler, but passes the nearest try_tables that cannot take a tag.
// If nothing else does, the backtrace then starts at the throw.
func (t *Translator) handlerOf(tag uint32) int {
	const mostPassed, mostClauses = 8, 16
	tags := t.module.Tags
	mayTake := func(c wasm.Catch) bool {
		return !c.Kind.HasTag() || c.Tag == tag || tags[c.Tag].Imported && tags[tag].Imported
	}
	handler := t.handler()
	for range mostPassed {
		fr := &t.frames[handler]
		if handler == 0 || fr.op != wasm.OpTryTable || len(fr.try.catches) > mostClauses || slices.ContainsFunc(fr.try.catches, mayTake) {
			break
		}
		handler = t.frames[handler-1].handler
	}
	return handler
}

// inFlight locates the exception that is being unwound for.
func (t *Translator) inFlight() ssa.Mem {
	m := t.heapObject()
	m.Offset, m.Heap, m.Access = m.Offset+abi.HeapException, privateHeap, ssa.Checked
	return m
}

// throw ends the block by handing an exception to a handler, or with 0 to the caller.
func (t *Translator) throw(exception ssa.Value, handler int) {
	if handler != 0 {
		try := t.frames[handler].try
		if try.tests == 0 {
			try.tests = t.f.NewBlock()
			try.exception = t.f.NewPhi(try.tests, ssa.Ref)
		}
		t.b.Jump(try.tests)
		t.f.AppendArg(try.exception, exception)
		return
	}
	t.b.Store(t.inFlight(), exception)
	t.callRuntime("runtime.Throw", ssa.HeapAll, t.offsetBy(t.addressOf(t.heapObject()), abi.HeapFrames))
	t.trap(abi.TrapUnreachable)
}

// catchFromCall directly follows a call that may throw.
func (t *Translator) catchFromCall() {
	if t.handler() == 0 {
		return
	}
	try, next := t.frames[t.handler()].try, t.f.NewBlock()
	if try.landing == 0 {
		try.landing = t.f.NewBlock()
	}
	t.b.Catch(next, try.landing)
	t.b.Continue(next)
}

// leaveArm ends the body of the innermost frame, a try, or one of its legacy clauses.
// It goes on at the test of the next clause, if an exception can get there.
func (t *Translator) leaveArm(fr *frame) {
	try, inBody := fr.try, fr.handler == len(t.frames)-1
	if t.b.Current() != 0 {
		t.jump(t.label(fr))
	}
	t.stack = t.stack[:fr.height]
	if inBody {
		if try.landing != 0 {
			t.b.SetBlock(try.landing)
			exception := t.b.Load(ssa.OpLoad, ssa.Ref, t.inFlight())
			t.b.Store(t.inFlight(), t.f.Const(ssa.Ref, 0)) // or it would stay alive
			t.throw(exception, fr.handler)
		}
		fr.handler, try.untaken = t.frameAt(1).handler, try.tests
	}
	if try.untaken != 0 {
		t.b.SetBlock(try.untaken)
		try.untaken = 0
	}
}

// takeTag goes on with the payload of an exception that has the tag. It leaves any
// other in try.untaken.
func (t *Translator) takeTag(try *try, tag uint32) {
	taken := t.f.NewBlock()
	try.untaken = t.f.NewBlock()
	from := t.b.Current()
	t.b.Branch(t.b.Cmp(ssa.Eq, t.exceptionTag(try.exception), t.tagAddress(tag)), taken, try.untaken)
	t.f.SetHint(from, 1, seldom)
	t.b.Continue(taken)
	t.pushPayload(try.exception, tag)
}

func (t *Translator) legacyCatch(in *wasm.Instr) {
	fr := t.frameAt(0)
	if t.leaveArm(fr); t.b.Current() != 0 && in.Op == wasm.OpCatch {
		t.takeTag(fr.try, in.Index)
	}
}

// closeTry precedes the end of a try. What its clauses leave goes to the handler.
func (t *Translator) closeTry(fr *frame, handler int) {
	try := fr.try
	t.leaveArm(fr)
	for _, clause := range try.catches {
		if t.b.Current() == 0 {
			break
		}
		if clause.Kind.HasTag() {
			t.takeTag(try, clause.Tag)
		}
		if clause.Kind.HasRef() {
			t.push(try.exception)
		}
		t.br(t.frameAt(1 + clause.Label))
		t.leaveArm(fr)
	}
	if t.b.Current() != 0 {
		t.throw(try.exception, handler)
	}
	fr.try = nil
}
