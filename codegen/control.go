package codegen

import (
	"strconv"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/ssa"
)

// Control is the part of emitting a function that no instruction set changes: the
// walk over its blocks, where edges lead, and the landings, trap sites and jump
// tables that follow the blocks.
type Control struct {
	// Next is the block after the one being emitted, or 0.
	Next   Label
	Target Emitter

	alloc    *regalloc.Allocation
	landings []landing
	buffer   *Buffer
	f        *ssa.Func
	layout   *Layout
	traps    []trapSite
	tables   []jumpTable
}

// trapSite is an out-of-line call of a trap stub. Its return address says where
// the trap happened.
type trapSite struct {
	label Label
	pos   uint32
	code  uint8
	state obj.FrameState
}

type jumpTable struct {
	label Label
	inst  *ssa.Inst
}

var trapSymbols = func() (names [32]string) {
	for code := range names {
		names[code] = "runtime.trap" + strconv.Itoa(code)
	}
	return names
}()

// TrapSymbol names the stub that raises a trap.
func TrapSymbol(code uint8) string { return trapSymbols[code] }

// Successor returns where a terminator's edge number i arrives.
func (c *Control) Successor(in *ssa.Inst, i int) Label {
	return Label(c.layout.Target(c.f.Block(in.Block).Succs[i].Block))
}

// Ways returns where a branch should go on its condition, which may have to be
// negated for that, and where otherwise.
func (c *Control) Ways(in *ssa.Inst) (then, otherwise Label, negate bool) {
	then, otherwise = c.Successor(in, 0), c.Successor(in, 1)
	// If neither follows, the likelier way should take one jump and not two.
	if then == c.Next || otherwise != c.Next && c.f.Frequencies().Probability(in.Block, 0) < 0.5 {
		return otherwise, then, true
	}
	return then, otherwise, false
}

// TrapSite returns the label of code that raises a trap on behalf of pos.
func (c *Control) TrapSite(code uint8, pos uint32) Label {
	label := c.buffer.NewLabel()
	c.traps = append(c.traps, trapSite{label, pos, code, c.buffer.FrameState()})
	return label
}

// maxCompareRuns is how many runs of equal entries are told apart by comparing,
// which predicts better than an indirect jump.
const maxCompareRuns = 4

// NeedsJumpTable reports whether a switch's table is too varied for comparisons.
func NeedsJumpTable(table []int32) bool {
	runs := 1
	for i := 1; i < len(table) && runs <= maxCompareRuns; i++ {
		if table[i] != table[i-1] {
			runs++
		}
	}
	return runs > maxCompareRuns
}

// JumpTable returns the label of a table that holds, in 32 bits, the distance
// from that label to each target of a switch.
func (c *Control) JumpTable(in *ssa.Inst) Label {
	label := c.buffer.NewLabel()
	c.tables = append(c.tables, jumpTable{label, in})
	return label
}

// appendDeferred appends the trap sites and the jump tables.
func (c *Control) appendDeferred() {
	b := c.buffer
	for _, site := range c.traps {
		b.Bind(site.label)
		b.Origin(site.pos)
		b.SetFrameState(site.state)
		c.Target.CallTrap(TrapSymbol(site.code))
	}
	for _, table := range c.tables {
		b.Align(4, 4)
		b.Bind(table.label)
		for _, succ := range c.f.SwitchTable(table.inst) {
			b.Distance(table.label, c.Successor(table.inst, int(succ)), 0)
		}
	}
}
