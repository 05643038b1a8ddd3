package fromwasm

import "github.com/ingot-wasm/ingot/wasm"

// returnCall translates a tail call as any other, inside a frame of its own that
// returns when it closes, and that no try of this body surrounds.
//
// Only where the body's results are the compiled function's does the callee take
// over the stack frame. Elsewhere the body was inlined and has none to give up.
func (t *Translator) returnCall(in *wasm.Instr) {
	t.frames = append(t.frames, frame{op: wasm.OpReturnCall, handler: t.frames[t.body.frame].handler})
	t.callInstruction(in)
	t.closeReturnCall()
}

// closeReturnCall follows a call, or the end of the body that was inlined for it.
func (t *Translator) closeReturnCall() {
	if t.frameAt(0).op != wasm.OpReturnCall {
		return
	}
	if t.frames = t.frames[:len(t.frames)-1]; t.b.Current() != 0 {
		t.br(&t.frames[t.body.frame])
	}
}

// inTailPosition reports whether the call being translated ends the compiled function.
func (t *Translator) inTailPosition() bool {
	return len(t.frames) > 0 && t.frameAt(0).op == wasm.OpReturnCall && t.body.tail
}

// allowRestart starts a loop around a function, for its tail calls of itself.
func (t *Translator) allowRestart(index uint32) {
	t.restart, t.restarted = frame{op: wasm.OpLoop, params: t.signatureOf(index).params}, index
	if t.unit.nodes[index].tailCalls && hasDenseLocals(&t.module.Funcs[index]) {
		t.jump(t.label(&t.restart))
		t.arrive(&t.restart)
	}
}

// restarts reports whether a call of a function can go round that loop.
func (t *Translator) restarts(index uint32) bool {
	return t.inTailPosition() && t.restart.label != 0 && index == t.restarted
}
