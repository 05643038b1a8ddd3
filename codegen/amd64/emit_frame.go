package amd64

import (
	"slices"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/ssa"
)

const (
	encPush encoding = 0x50
	encPop  encoding = 0x58
)

// reserved is what the prologue takes from the stack besides its pushes.
func (e *emitter) reserved() int32 {
	if !e.frame.Linked {
		return 0
	}
	return e.frame.Size - int32(8*e.frame.Saved.Len())
}

// noteSaves tells unwinders where the prologue pushes each register.
func (e *emitter) noteSaves() {
	offset := int16(-8)
	if e.frame.Linked {
		offset -= 8
	}
	for r := range e.frame.Saved.All() {
		offset -= 8
		e.NoteSave(obj.Save{Reg: uint8(r), Offset: offset})
	}
}

// stepped follows a push or a pop that moved the stack pointer down by bytes.
func (e *emitter) stepped(bytes int32) {
	if state := e.FrameState(); state.Kind == obj.Unlinked {
		state.Depth += bytes
		e.SetFrameState(state)
	}
}

func (e *emitter) openState() obj.FrameState {
	return e.frame.OpenState(int32(8 * e.frame.Saved.Len()))
}

func (e *emitter) prologue() {
	if e.frame.Linked {
		e.opReg(encPush, rbp)
		e.stepped(8)
		e.load(rbp, register(rsp), ssa.I64)
		e.SetFrameState(obj.FrameState{Kind: obj.Linked})
	}
	for r := range e.frame.Saved.All() {
		e.opReg(encPush, r)
		e.stepped(8)
	}
	e.SetFrameState(e.openState())
	reserved := e.reserved()
	if pages := reserved / codegen.ProbeInterval; pages > 0 {
		// Touch every page, so that the guard cannot be stepped over. No
		// register need be free, so the counter's is borrowed.
		counter, again := rax, e.NewLabel()
		e.sse(encMovdIn|wide, scratch, register(counter), noImm)
		e.moveImm(counter, int64(pages))
		e.Bind(again)
		e.aluImm(aluSub, 8, register(rsp), codegen.ProbeInterval)
		e.op(encStore, counter, at(rsp, 0))
		e.aluImm(aluSub, 4, register(counter), 1)
		e.jump(ifNotEqual, again)
		e.sse(encMovdOut|wide, scratch, register(counter), noImm)
	}
	e.growStack(reserved % codegen.ProbeInterval)
}

func (e *emitter) growStack(bytes int32) {
	if bytes != 0 {
		e.aluImm(aluSub, 8, register(rsp), int64(bytes))
	}
}

func (e *emitter) epilogue() {
	if reserved := e.reserved(); reserved != 0 {
		e.aluImm(aluAdd, 8, register(rsp), int64(reserved))
	}
	var buffer [8]ssa.Reg
	for _, r := range slices.Backward(slices.AppendSeq(buffer[:0], e.frame.Saved.All())) {
		e.opReg(encPop, r)
		e.stepped(-8)
	}
	if e.frame.Linked {
		e.opReg(encPop, rbp)
	}
	e.SetFrameState(obj.FrameState{})
}

// leave returns from block b.
func (e *emitter) leave(b ssa.Block) {
	if e.alloc.HasFrame(b) {
		e.epilogue()
	}
	// The limit on parameters keeps their size within ret's 16 bits.
	if n := e.frame.ParamBytes; n != 0 {
		e.bytes(0xc2, byte(n), byte(n>>8))
	} else {
		e.bytes(0xc3)
	}
}
