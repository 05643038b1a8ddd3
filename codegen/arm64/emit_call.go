package arm64

import (
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/ssa"
)

func (e *emitter) call(_ ssa.Value, in *ssa.Inst) {
	e.flags = flagState{}
	if symbol, ok := e.f.Symbol(in.Args[0]); ok {
		e.callSymbol(symbol)
	} else {
		e.callRegister(registers.CallTarget)
	}
}

func (e *emitter) afterCall(_ ssa.Value, in *ssa.Inst) {
	if len(in.Args) > len(registers.Args[0]) {
		e.addImm(sp, sp, -int64(registers.StackArgs(e.f, in)))
	}
}

// resetStack moves the stack pointer once, since a signal's frame may go below it at any time.
func (e *emitter) resetStack() {
	e.addImm(scratch, fp, -int64(e.frame.Size))
	e.addImm(sp, scratch, 0)
}

// tailCall leaves the stack as if the function's caller had called the callee.
func (e *emitter) tailCall(in *ssa.Inst) {
	if args := registers.StackArgs(e.f, in); args > e.frame.ParamBytes {
		e.raiseArguments(int64(args))
	} else {
		e.epilogue(in.Block, e.frame.ParamBytes-args)
	}
	if symbol, ok := e.f.Symbol(in.Args[0]); ok {
		e.jumpToSymbol(symbol)
	} else {
		e.Word(wordBR | registerBits(0, registers.CallTarget))
	}
}

// raiseArguments is an epilogue for arguments that need more room than the parameters
// had, and so overwrite the top of the frame.
func (e *emitter) raiseArguments(bytes int64) {
	for i := 0; i < len(e.pushed); i += 2 {
		e.pair(load(e.pushed[i], 8), e.pushed[i+1], fp, 8*int64(i+2-len(e.pushed)), atOffset)
	}
	e.SetFrameState(obj.FrameState{Depth: e.frame.Size + 16})
	distance := int64(e.frame.Size+16+e.frame.ParamBytes) - bytes
	for offset := bytes - 8; offset >= 0; offset -= 8 {
		e.access(load(scratch, 8), sp, offset)
		e.access(store(scratch, 8), sp, distance+offset)
	}
	e.addImm(sp, sp, distance)
	e.SetFrameState(obj.FrameState{})
}
