package amd64

import (
	"encoding/binary"
	"fmt"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/ssa"
)

// emitter turns an allocated function into machine code.
type emitter struct {
	assembler
	codegen.Control
	f     *ssa.Func
	alloc *regalloc.Allocation
	frame codegen.Frame

	// The instruction being emitted, with the places of its result and operands.
	value ssa.Value
	dst   ssa.Reg
	locs  []regalloc.Loc

	flags flagState
}

const (
	functionAlign = 16
	loopAlign     = 32
)

// bindControl hands Control the parts of emitting that are this target's.
func (e *emitter) bindControl() {
	e.Target = codegen.Emitter{
		StartRun: e.startRun, Prologue: e.prologue, OpenState: e.openState, Move: e.move, Instruction: e.instruction,
		Call: e.call, AfterCall: e.afterCall, ResetStack: e.resetStack, CallTrap: e.callSymbol,
		Jump: func(to codegen.Label) { e.jump(always, to) },
	}
}

func (e *emitter) function(f *ssa.Func, alloc *regalloc.Allocation, layout *codegen.Layout) *codegen.Code {
	e.f, e.alloc, e.frame = f, alloc, codegen.NewFrame(f, &registers, alloc)
	e.Start(&e.Buffer, f, alloc, layout, &e.frame)
	e.noteSaves()
	e.EmitBlocks()
	return e.Finish(f.Name, functionAlign, branchEncoder{})
}

func (e *emitter) startRun(aligned bool) {
	e.flags = flagState{}
	if aligned {
		e.Align(loopAlign, loopAlign)
	}
}

func (e *emitter) instruction(v ssa.Value, in *ssa.Inst) {
	e.value, e.dst, e.locs = v, e.alloc.Result(v).Reg(), e.alloc.Args(e.f, v)
	switch in.Op {
	case ssa.OpSlot:
		e.compute(e.dst, v)
	case ssa.OpReturn:
		e.leave(in.Block)
	case ssa.OpTailCall:
		e.tailCall(in)
	default:
		if in.Op < ssa.FirstMachineOp {
			panic(fmt.Sprintf("amd64: %s was not selected", e.f.Format(v)))
		}
		r := rowOf(in.Op)
		r.emit(e, r, in)
	}
}

// reg returns the register of an operand that must be in one.
func (e *emitter) reg(arg int) ssa.Reg { return e.locs[arg].Reg() }

// constant returns an operand's bits if it is an immediate.
func (e *emitter) constant(in *ssa.Inst, arg int) (int64, bool) {
	if e.locs[arg].Kind() != regalloc.Computed || in.Access != ssa.NoAccess && arg >= len(in.Args)-2 {
		return 0, false
	}
	return e.f.ConstBits(in.Args[arg])
}

// rm returns the instruction's r/m operand.
func (e *emitter) rm(in *ssa.Inst) operand {
	if in.Access != ssa.NoAccess {
		return e.address(in)
	}
	return e.place(e.locs[len(e.locs)-1])
}

// address returns the operand that the instruction's last two make up.
func (e *emitter) address(in *ssa.Inst) operand {
	o := at(noReg, int32(in.Aux))
	o.scale, o.inMemory = in.Mode&modeScale, in.Mode&modeInMemory != 0
	base, index := e.locs[len(e.locs)-2], e.locs[len(e.locs)-1]
	if base.IsReg() {
		o.base = base.Reg()
	} else {
		o.symbol, _ = e.f.Symbol(base.Value())
	}
	switch {
	case !index.IsReg():
	case o.base == noReg && o.scale == 0:
		o.base = index.Reg()
	case o.base == noReg && o.scale == 1:
		o.base, o.index, o.scale = index.Reg(), index.Reg(), 0
	default:
		o.index = index.Reg()
	}
	return o
}

// place returns a place as an operand. A constant is put after the code.
func (e *emitter) place(loc regalloc.Loc) operand {
	switch loc.Kind() {
	case regalloc.InReg:
		return register(loc.Reg())
	case regalloc.Outgoing:
		return at(rsp, loc.Offset())
	case regalloc.Computed:
		return atLabel(e.Constant(e.constantBytes(loc.Value())))
	}
	return at(rbp, e.frame.Offset(loc))
}

func (e *emitter) constantBytes(v ssa.Value) [16]byte {
	bytes, isVector := e.f.VectorBytes(v)
	if in := e.f.At(v); !isVector {
		binary.LittleEndian.PutUint64(bytes[:], uint64(in.Aux))
		clear(bytes[in.Type.Size():])
	}
	return bytes
}

// tie gets the first operand of a two-address op into its destination, and
// returns the r/m operand. If the destination holds that already, the two are
// exchanged, which only a commutative op's allocation calls for.
func (e *emitter) tie(in *ssa.Inst) operand {
	first, rm := e.place(e.locs[0]), e.rm(in)
	if len(in.Args) > 1 && rm.is(e.dst) && !first.is(e.dst) {
		return first
	}
	e.load(e.dst, first, in.Type)
	return rm
}

func (e *emitter) immediateOf(r *row, in *ssa.Inst) immediate {
	if r.hasImm {
		return imm8(in.Lane)
	}
	return noImm
}
