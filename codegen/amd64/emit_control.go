package amd64

import (
	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/ssa"
)

// jumpIf jumps if a relation holds, given the condition that test returned for it.
func (e *emitter) jumpIf(cond ssa.Cond, holds condition, to codegen.Label) {
	switch cond {
	case ssa.FEq:
		unordered := e.NewLabel()
		e.jump(ifParity, unordered)
		e.jump(holds, to)
		e.Bind(unordered)
	case ssa.FNe:
		e.jump(holds, to)
		e.jump(ifParity, to)
	default:
		e.jump(holds, to)
	}
}

func emitBranch(e *emitter, r *row, in *ssa.Inst) {
	cond, holds := in.Cond, e.test(r, in, 0)
	then, otherwise, negate := e.Ways(in)
	if negate {
		cond, holds = cond.Negated(), holds.negated()
	}
	e.jumpIf(cond, holds, then)
	e.GoTo(otherwise)
}

func emitTrapIf(e *emitter, r *row, in *ssa.Inst) {
	e.jumpIf(in.Cond, e.test(r, in, 0), e.TrapSite(in.Lane, in.Pos))
}

func emitSwitch(e *emitter, _ *row, in *ssa.Inst) {
	table, index := e.f.SwitchTable(in), register(e.reg(0))
	last := len(table) - 1
	fallback := e.Successor(in, int(table[last]))
	if !codegen.NeedsJumpTable(table) {
		for i := range last {
			if table[i] != table[i+1] {
				e.aluImm(aluCmp, 4, index, int64(i))
				e.jump(ifNotAbove, e.Successor(in, int(table[i])))
			}
		}
		e.GoTo(fallback)
		return
	}
	if in.Mode == 0 {
		e.aluImm(aluCmp, 4, index, int64(last))
		e.jump(ifNotBelow, fallback)
	}
	e.op(encLea|wide, r11, atLabel(e.JumpTable(in)))
	e.op(signExtensions[4]|wide, r10, operand{base: r11, index: index.base, scale: 2, isMem: true})
	e.op(aluLoad(aluAdd)|wide, r10, register(r11))
	e.op(encIndirect, indirectJump, register(r10))
}
