package amd64

import (
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/ssa"
)

// The extensions of opcode 0xff that go to the address in an operand.
const (
	encIndirect                encoding = 0xff
	indirectCall, indirectJump          = 2, 4
)

func (e *emitter) call(_ ssa.Value, in *ssa.Inst) {
	e.flags = flagState{}
	if symbol, ok := e.f.Symbol(in.Args[0]); ok {
		e.callSymbol(symbol)
	} else {
		e.op(encIndirect, indirectCall, register(registers.CallTarget))
	}
}

func (e *emitter) afterCall(_ ssa.Value, in *ssa.Inst) {
	if len(in.Args) > len(registers.Args[0]) {
		e.growStack(registers.StackArgs(e.f, in))
	}
}

func (e *emitter) resetStack() { e.op(encLea|wide, rsp, at(rbp, -e.frame.Size)) }

// tailCall leaves the stack as if the function's caller had called the callee.
func (e *emitter) tailCall(in *ssa.Inst) {
	if args := registers.StackArgs(e.f, in); args > e.frame.ParamBytes {
		e.raiseArguments(args)
	} else {
		if e.alloc.HasFrame(in.Block) {
			e.epilogue()
		}
		if spare := e.frame.ParamBytes - args; spare > 0 {
			e.load(scratch, at(rsp, 0), ssa.F64)
			e.moveReturnAddress(scratch, spare)
		}
	}
	if symbol, ok := e.f.Symbol(in.Args[0]); ok {
		e.bytes(0xe9)
		e.Reloc(obj.Rel32, symbol, -4)
		e.Word(0)
	} else {
		e.op(encIndirect, indirectJump, register(registers.CallTarget))
	}
}

// raiseArguments is an epilogue for arguments that need more room than the parameters
// had, and so overwrite the top of the frame.
func (e *emitter) raiseArguments(bytes int32) {
	const pushOperand = 6
	offset := int32(0)
	for r := range e.frame.Saved.All() {
		offset -= 8
		e.load(r, at(rbp, offset), ssa.I64)
	}
	// A backtrace may start at any instruction, so the return address waits below them.
	e.op(encIndirect, pushOperand, at(rbp, 8))
	e.load(rbp, at(rbp, 0), ssa.I64)
	e.SetFrameState(obj.FrameState{})
	distance := e.frame.Size + 16 + e.frame.ParamBytes - bytes
	for offset := bytes; offset > 0; offset -= 8 {
		e.load(scratch, at(rsp, offset), ssa.F64)
		e.store(at(rsp, distance+offset), scratch, 8)
	}
	e.load(scratch, at(rsp, 0), ssa.F64)
	e.moveReturnAddress(scratch, distance)
}

// moveReturnAddress pops bytes, and leaves the address in a register on top of the stack.
func (e *emitter) moveReturnAddress(from ssa.Reg, bytes int32) {
	e.store(at(rsp, bytes), from, 8)
	e.aluImm(aluAdd, 8, register(rsp), int64(bytes))
	e.SetFrameState(obj.FrameState{})
}
