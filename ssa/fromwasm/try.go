package fromwasm

import (
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

type try struct{ landing ssa.Block }

func (*Translator) exceptionInstruction(in *wasm.Instr) {
	panic("fromwasm: cannot translate " + in.Op.String())
}

func (*Translator) closeTry(*frame, int) {}

// handler returns the index of the frame that takes what is thrown here, or 0.
func (t *Translator) handler() int {
	if len(t.frames) == 0 {
		return 0
	}
	return t.frameAt(0).handler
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
