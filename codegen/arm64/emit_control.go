package arm64

import (
	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/ssa"
)

// flagState is the test that the flags hold, so that it need not be repeated.
type flagState struct {
	words    int64
	operands [maxTestOperands]ssa.Value
}

// test emits the test of a fused op, whose operands start at arg, and returns
// the condition under which its relation holds.
func (e *emitter) test(in *ssa.Inst, arg int) condition {
	state := flagState{words: in.Aux}
	copy(state.operands[:], in.Args[arg:])
	if state != e.flags {
		second := arg + int(in.Mode)
		e.Word(uint32(in.Aux) | e.operandBits(arg, second))
		if second < len(in.Args) {
			e.Word(uint32(in.Aux>>32) | e.operandBits(second, len(in.Args)))
		}
		e.flags = state
	}
	return conditions[in.Cond]
}

// branchOn returns the branch that is taken if a fused op's relation holds.
func (e *emitter) branchOn(in *ssa.Inst) branch {
	if in.Mode == 0 {
		return branch(in.Aux) | branch(e.reg(0))
	}
	return ifFlags(e.test(in, 0))
}

func emitBranch(e *emitter, in *ssa.Inst) {
	taken := e.branchOn(in)
	then, otherwise, negate := e.Ways(in)
	if negate {
		taken = taken.negated()
	}
	e.jump(taken, then)
	e.GoTo(otherwise)
}

func emitTrapIf(e *emitter, in *ssa.Inst) { e.jump(e.branchOn(in), e.TrapSite(in.Lane, in.Pos)) }

func emitSelect(e *emitter, in *ssa.Inst) {
	size := width(in.Type.Size())
	if in.Type.IsFloat() {
		size = precision(in.Type.Size())
	}
	e.op(in.Op, size|fields(e.test(in, 2))<<12, e.dst, e.reg(0), e.reg(1))
}

func emitSelectVector(e *emitter, in *ssa.Inst) {
	keep, first, other := e.test(in, 2), e.reg(0), e.reg(1)
	if other == e.dst {
		keep, first, other = keep.negated(), other, first
	}
	done := e.NewLabel()
	e.copy(e.dst, first)
	e.jump(ifFlags(keep), done)
	e.copy(e.dst, other)
	e.bind(done)
}

func emitSwitch(e *emitter, in *ssa.Inst) {
	table, index := e.f.SwitchTable(in), e.reg(0)
	last := len(table) - 1
	fallback := e.Successor(in, int(table[last]))
	if !codegen.NeedsJumpTable(table) {
		for i := range last {
			switch to := e.Successor(in, int(table[i])); {
			case table[i] == table[i+1]:
			case i == 0:
				e.jump(ifZero(index, 4), to)
			default:
				e.compareImm(index, int64(i), 4)
				e.jump(ifFlags(ls), to)
			}
		}
		e.GoTo(fallback)
		return
	}
	if in.Mode == 0 {
		e.compareImm(index, int64(last), 4)
		e.jump(ifFlags(hs), fallback)
	}
	e.addressOfLabel(scratch, e.JumpTable(in))
	e.accessIndexed(transfer{farScratch, 4, loadingSigned64}, scratch, index, uxtw, true)
	e.op(opsAdd.reg, width(8), scratch, scratch, farScratch)
	e.Word(wordBR | registerBits(0, scratch))
}
