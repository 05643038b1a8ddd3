package arm64

import (
	"slices"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/ssa"
)

// maxRepeatedEpilogue is the most pairs that each return restores by itself.
// With more, all returns jump to one epilogue.
const maxRepeatedEpilogue = 2

// planPushes lists what the prologue pushes, from the lowest address up, and tells
// unwinders. An odd register has zr beside it, and a linked frame's record comes last.
func (e *emitter) planPushes() {
	if e.pushed = slices.AppendSeq(e.pushed[:0], e.frame.Saved.All()); len(e.pushed)%2 != 0 {
		e.pushed = append(e.pushed, zr)
	}
	if e.frame.Linked {
		e.pushed = append(e.pushed, fp, lr)
	}
	for i, r := range e.pushed[:e.frame.Saved.Len()] {
		e.NoteSave(obj.Save{Reg: uint8(r), Offset: int16(8 * (i - len(e.pushed)))})
	}
}

// push stores an even number of registers, with one move of the stack pointer.
func (a *assembler) push(regs ...ssa.Reg) {
	offset, mode := -8*int64(len(regs)), advanceFirst
	for i := 0; i < len(regs); i += 2 {
		a.pair(store(regs[i], 8), regs[i+1], sp, offset, mode)
		offset, mode = 8*int64(i+2), atOffset
		if state := a.FrameState(); i == 0 && state.Kind == obj.Unlinked {
			a.SetFrameState(obj.FrameState{Depth: state.Depth + 8*int32(len(regs))})
		}
	}
}

func (a *assembler) pop(regs ...ssa.Reg) {
	for i := len(regs) - 2; i > 0; i -= 2 {
		a.pair(load(regs[i], 8), regs[i+1], sp, 8*int64(i), atOffset)
		if regs[i] == fp {
			a.SetFrameState(obj.FrameState{Depth: 8 * int32(len(regs)), Saved: a.FrameState().Saved})
		}
	}
	if len(regs) > 0 {
		a.pair(load(regs[0], 8), regs[1], sp, 8*int64(len(regs)), thenAdvance)
	}
}

// reserved is what the prologue takes from the stack besides its pushes.
func (e *emitter) reserved() int64 {
	if !e.frame.Linked {
		return 0
	}
	return int64(e.frame.Size) - 8*int64(len(e.pushed)-2)
}

func (e *emitter) openState() obj.FrameState { return e.frame.OpenState(8 * int32(len(e.pushed))) }

func (e *emitter) prologue() {
	e.push(e.pushed...)
	if e.frame.Linked {
		e.addImm(fp, sp, 8*int64(len(e.pushed)-2))
	}
	e.SetFrameState(e.openState())
	reserved := e.reserved()
	if pages := reserved / codegen.ProbeInterval; pages > 0 {
		// Touch every page, so that the guard cannot be stepped over.
		again := e.NewLabel()
		e.moveImm(scratch, uint64(pages))
		e.bind(again)
		e.addImm(sp, sp, -codegen.ProbeInterval)
		e.access(store(zr, 8), sp, 0)
		e.addImm(scratch, scratch, -1)
		e.jump(ifZero(scratch, 8).negated(), again)
	}
	e.addImm(sp, sp, -(reserved % codegen.ProbeInterval))
}

// leave returns from block b.
func (e *emitter) leave(b ssa.Block) {
	if e.alloc.HasFrame(b) {
		if e.exit != 0 {
			e.jump(always, e.exit)
			return
		}
		if len(e.pushed) > 2*maxRepeatedEpilogue {
			e.exit = e.NewLabel()
			e.bind(e.exit)
		}
	}
	e.epilogue(b, e.frame.ParamBytes)
	e.Word(wordRET)
}

// epilogue takes down the frame, if block b has one, and pops further bytes.
func (e *emitter) epilogue(b ssa.Block, bytes int32) {
	if e.alloc.HasFrame(b) {
		e.addImm(sp, sp, e.reserved())
		e.pop(e.pushed...)
	}
	e.SetFrameState(obj.FrameState{})
	e.addImm(sp, sp, int64(bytes))
	e.SetFrameState(obj.FrameState{Depth: -bytes})
}

// callTrap calls a trap's stub. A leaf first keeps the address that the call
// overwrites, for the backtrace.
func (e *emitter) callTrap(symbol string) {
	if state := e.FrameState(); state.Kind == obj.Unlinked {
		e.pair(store(lr, 8), zr, sp, -16, advanceFirst)
		e.SetFrameState(obj.FrameState{Kind: obj.LinkPushed, Depth: state.Depth + 16, Saved: state.Saved})
	}
	e.callSymbol(symbol)
}

// unlink pops a stub's frame record.
func (a *assembler) unlink() {
	a.pop(fp, lr)
	a.SetFrameState(obj.FrameState{})
}

// link pushes a stub's frame record.
func (a *assembler) link() {
	a.push(fp, lr)
	a.addImm(fp, sp, 0)
	a.SetFrameState(obj.FrameState{Kind: obj.Linked})
}
