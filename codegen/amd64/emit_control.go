package amd64

import (
	"strconv"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/ssa"
)

// trapSite is an out-of-line call of a trap stub. Its return address says where
// the trap happened.
type trapSite struct {
	label codegen.Label
	pos   uint32
	code  uint8
	state obj.FrameState
}

// jumpTable holds the distance from itself to each target.
type jumpTable struct {
	label codegen.Label
	inst  *ssa.Inst
}

var trapSymbols = func() (names [32]string) {
	for code := range names {
		names[code] = "runtime.trap" + strconv.Itoa(code)
	}
	return names
}()

func trapSymbol(code uint8) string { return trapSymbols[code] }

func (e *emitter) successor(in *ssa.Inst, i int) codegen.Label {
	return codegen.Label(e.layout.Target(e.f.Block(in.Block).Succs[i].Block))
}

func (e *emitter) goTo(label codegen.Label) {
	if label != codegen.Label(e.next) {
		e.jump(always, label)
	}
}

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
	then, otherwise := e.successor(in, 0), e.successor(in, 1)
	// If neither follows, the likelier way should take one jump and not two.
	next := codegen.Label(e.next)
	if then == next || otherwise != next && e.f.Frequencies().Probability(in.Block, 0) < 0.5 {
		cond, holds, then, otherwise = cond.Negated(), holds.negated(), otherwise, then
	}
	e.jumpIf(cond, holds, then)
	e.goTo(otherwise)
}

func emitTrapIf(e *emitter, r *row, in *ssa.Inst) {
	site := trapSite{e.NewLabel(), in.Pos, in.Lane, e.FrameState()}
	e.traps = append(e.traps, site)
	e.jumpIf(in.Cond, e.test(r, in, 0), site.label)
}

func (e *emitter) trapSites() {
	for _, site := range e.traps {
		e.Bind(site.label)
		e.Origin(site.pos)
		e.SetFrameState(site.state)
		e.callSymbol(trapSymbol(site.code))
	}
}

// maxCompareRuns is how many runs of equal entries are told apart by comparing,
// which predicts better than an indirect jump.
const maxCompareRuns = 4

func emitSwitch(e *emitter, _ *row, in *ssa.Inst) {
	table, index := e.f.SwitchTable(in), register(e.reg(0))
	last := len(table) - 1
	fallback, runs := e.successor(in, int(table[last])), 1
	for i := range last {
		if table[i] != table[i+1] {
			runs++
		}
	}
	if runs <= maxCompareRuns {
		for i := range last {
			if table[i] != table[i+1] {
				e.aluImm(aluCmp, 4, index, int64(i))
				e.jump(ifNotAbove, e.successor(in, int(table[i])))
			}
		}
		e.goTo(fallback)
		return
	}
	if in.Mode == 0 {
		e.aluImm(aluCmp, 4, index, int64(last))
		e.jump(ifNotBelow, fallback)
	}
	label := e.NewLabel()
	e.tables = append(e.tables, jumpTable{label, in})
	e.op(encLea|wide, r11, atLabel(label))
	e.op(signExtensions[4]|wide, r10, operand{base: r11, index: index.base, scale: 2, isMem: true})
	e.op(aluLoad(aluAdd)|wide, r10, register(r11))
	e.op(0xff, 4, register(r10))
}

func (e *emitter) jumpTables() {
	for _, table := range e.tables {
		e.Align(4, 4)
		e.Bind(table.label)
		for _, succ := range e.f.SwitchTable(table.inst) {
			e.Distance(table.label, e.successor(table.inst, int(succ)), 0)
		}
	}
}
