package arm64

import (
	"fmt"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/ssa"
)

// emitter turns an allocated function into machine code.
type emitter struct {
	assembler
	codegen.Control
	f      *ssa.Func
	alloc  *regalloc.Allocation
	frame  codegen.Frame
	pushed []ssa.Reg

	// The places of the result and operands of the instruction being emitted.
	dst  ssa.Reg
	locs []regalloc.Loc

	flags flagState
	exit  codegen.Label // an epilogue that other returns may share
}

const (
	functionAlign = 16
	loopAlign     = 16
	maxLoopPad    = 8
)

// bindControl hands Control the parts of emitting that are this target's.
func (e *emitter) bindControl() {
	e.Target = codegen.Emitter{
		StartRun: e.startRun, Prologue: e.prologue, OpenState: e.openState, Move: e.move, Instruction: e.instruction,
		Call: e.call, AfterCall: e.afterCall, ResetStack: e.resetStack, CallTrap: e.callTrap,
		Jump: func(to codegen.Label) { e.jump(always, to) },
	}
}

func (e *emitter) function(f *ssa.Func, alloc *regalloc.Allocation, layout *codegen.Layout) *codegen.Code {
	e.f, e.alloc, e.frame, e.exit = f, alloc, codegen.NewFrame(f, &registers, alloc), 0
	e.Start(&e.Buffer, f, alloc, layout, &e.frame)
	e.planPushes()
	e.EmitBlocks()
	return e.Finish(f.Name, functionAlign, branchEncoder{})
}

func (e *emitter) startRun(aligned bool) {
	e.flags, e.lastAccess = flagState{}, pairable{}
	if aligned {
		e.Align(loopAlign, maxLoopPad)
	}
}

func (e *emitter) instruction(v ssa.Value, in *ssa.Inst) {
	e.dst, e.locs = e.alloc.Result(v).Reg(), e.alloc.Args(e.f, v)
	switch in.Op {
	case ssa.OpSlot, opConst, opPage:
		e.compute(e.dst, v)
	case ssa.OpReturn:
		e.leave(in.Block)
	case ssa.OpTailCall:
		e.tailCall(in)
	default:
		if in.Op < ssa.FirstMachineOp {
			panic(fmt.Sprintf("arm64: %s was not selected", e.f.Format(v)))
		}
		if r := rowOf(in.Op); r.emit != nil {
			r.emit(e, in)
		} else {
			e.single(r, in)
		}
	}
}

// single emits an op that is one instruction.
func (e *emitter) single(r *row, in *ssa.Inst) {
	first := 0
	if r.Tie != 0 {
		first = 1
		e.move(regalloc.Move{From: e.locs[0], To: regalloc.RegLoc(e.dst), Type: in.Type})
	}
	e.Word(r.word | uint32(in.Aux) | registerBits(e.dst) | e.operandBits(first, len(e.locs)))
}

// operandBits encodes the registers of a run of operands.
func (e *emitter) operandBits(first, end int) (word uint32) {
	for arg := first; arg < end; arg++ {
		word |= uint32(e.reg(arg)&31) << registerShifts[1+arg-first]
	}
	return word
}

// reg returns the register of an operand.
func (e *emitter) reg(arg int) ssa.Reg {
	switch loc := e.locs[arg]; {
	case loc.IsReg():
		return loc.Reg()
	case e.f.At(loc.Value()).Aux == 0:
		return zr
	}
	return memoryBase
}

func emitBitSelect(e *emitter, _ *ssa.Inst) {
	switch set, unset, mask := e.reg(0), e.reg(1), e.reg(2); e.dst {
	case unset:
		e.op(opVBit, 0, e.dst, set, mask)
	case set:
		e.op(opVBif, 0, e.dst, unset, mask)
	default:
		e.copy(e.dst, mask)
		e.op(opVBsl, 0, e.dst, set, unset)
	}
}

func emitShuffle(e *emitter, _ *ssa.Inst) {
	table := e.reg(0)
	if e.reg(1) != table+1 {
		e.copy(pairScratch, table)
		e.copy(floatScratch, e.reg(1))
		table = pairScratch
	}
	e.op(opVTbl2, 0, e.dst, table, e.reg(2))
}
