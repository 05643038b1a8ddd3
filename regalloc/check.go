package regalloc

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// Check confirms that an allocation gives every instruction the values it
// names, in places that it can use. It shares nothing with the allocator but
// the description of the machine.
//
// It runs the function backwards. Each operand demands a value in a place; a
// move passes the demand to its source, and an edge to the phi's operand. A
// demand must end at its value's definition, with nothing else writing there.
func Check(f *ssa.Func, m *Machine, a *Allocation) error {
	c := checker{f: f, m: m, a: a, atEntry: make([]demands, f.NumBlocks())}
	order := f.Order()
	stale := make([]bool, f.NumBlocks())
	for _, b := range order {
		stale[b] = true
	}
	for again := true; again; {
		again = false
		for _, b := range slices.Backward(order) {
			if !stale[b] {
				continue
			}
			stale[b] = false
			c.block(b)
			if c.err != nil {
				return fmt.Errorf("b%d: %s: %w", b, f.Format(c.at), c.err)
			}
			if len(c.wanted) > len(c.atEntry[b]) {
				c.atEntry[b], again = c.wanted, true
				for _, pred := range f.Block(b).Preds {
					stale[pred.Block] = true
				}
			}
		}
	}
	for _, loc := range slices.Sorted(maps.Keys(c.atEntry[ssa.Entry])) {
		return fmt.Errorf("nothing puts v%d in %s", c.atEntry[ssa.Entry][loc], m.describe(loc))
	}
	return nil
}

type demands map[Loc]ssa.Value

type checker struct {
	f       *ssa.Func
	m       *Machine
	a       *Allocation
	atEntry []demands
	wanted  demands
	count   map[ssa.Value]int // how many places each value is wanted in
	at      ssa.Value
	err     error
}

func (c *checker) require(holds bool, format string, args ...any) {
	if !holds && c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
}

func (c *checker) block(b ssa.Block) {
	data := c.f.Block(b)
	c.wanted, c.count, c.at = demands{}, map[ssa.Value]int{}, data.Terminator()
	for _, succ := range data.Succs {
		for loc, v := range c.atEntry[succ.Block] {
			if in := c.f.At(v); in.Op == ssa.OpPhi && in.Block == succ.Block {
				v = in.Args[succ.Index]
			}
			c.demand(loc, v)
		}
	}
	for _, v := range slices.Backward(data.Insts) {
		c.at = v
		c.instruction(v)
		for _, move := range slices.Backward(c.a.Before(v)) {
			c.move(move)
		}
	}
}

func (c *checker) demand(loc Loc, v ssa.Value) {
	if loc.Kind() == Computed {
		in := c.f.At(v)
		c.require(loc.Value() == v && (in.IsConst() || c.f.Info(in.Op).Cheap), "v%d is computed in place of v%d", loc.Value(), v)
		return
	}
	if other, ok := c.wanted[loc]; !ok {
		c.wanted[loc] = v
		c.count[v]++
	} else if other != v {
		c.require(false, "%s must hold both v%d and v%d", c.m.describe(loc), v, other)
	}
}

// write returns the value that was demanded of loc, if any, and drops the demand.
func (c *checker) write(loc Loc, t ssa.Type) ssa.Value {
	switch size := slotSize(t); loc.Kind() {
	case InReg:
		c.require(c.m.Allocatable[Bank(t)].Has(loc.Reg()), "%s cannot hold an %s", c.m.describe(loc), t)
		c.require(c.a.Used.Has(loc.Reg()) || !c.m.CalleeSaved.Has(loc.Reg()), "%s is not saved", c.m.describe(loc))
	case InSlot, Outgoing:
		limit := c.a.SlotBytes
		if loc.Kind() == Outgoing {
			limit = c.a.OutgoingBytes
		}
		c.require(loc.Offset()%size == 0 && loc.Offset()+size <= limit, "%s is misaligned or outside the frame", c.m.describe(loc))
		if other, ok := c.wanted[loc^8]; ok {
			c.require(size == 8 && c.f.At(other).Type != ssa.V128, "%s overlaps v%d", c.m.describe(loc), other)
		}
	}
	v, ok := c.wanted[loc]
	if ok {
		delete(c.wanted, loc)
		c.count[v]--
	}
	return v
}

func (c *checker) move(move Move) {
	c.require(move.To != NoLoc && move.To.Kind() != Computed && move.From != NoLoc, "a move lacks a place")
	v := c.write(move.To, move.Type)
	if move.Swap {
		c.require(move.From.IsReg() && move.To.IsReg(), "a swap is not of registers")
		if other := c.write(move.From, move.Type); other != 0 {
			c.demand(move.To, other)
		}
	} else if v != 0 {
		t := c.f.At(v).Type
		c.require(Bank(t) == Bank(move.Type) && t.Size() <= move.Type.Size(), "v%d is moved as an %s", v, move.Type)
	}
	if v != 0 {
		c.demand(move.From, v)
	}
}

func (c *checker) instruction(v ssa.Value) {
	f, in, result := c.f, c.f.At(v), c.a.Result(v)
	info := f.Info(in.Op)
	if in.Type != ssa.Void {
		c.result(v, in, result)
	}
	if isProjection(in) {
		c.require(len(c.a.Before(v)) == 0, "moves come between values that arrive together")
		return
	}
	locs, fixed := c.a.Args(f, v), c.m.fixedArgs(nil, f, in)
	clobbers := info.Clobbers
	if in.Op == ssa.OpCall {
		clobbers = c.m.callerSaved()
	}
	for reg := range clobbers.All() {
		lost, ok := c.wanted[RegLoc(reg)]
		c.require(!ok, "v%d is clobbered in %s", lost, c.m.Names[reg])
	}
	for i, arg := range in.Args {
		loc, tied := locs[i], info.Tie != 0 && i == 0
		switch {
		case fixed[i] != NoLoc:
			c.require(loc == fixed[i], "operand %d is not in %s", i+1, c.m.describe(fixed[i]))
		case f.At(arg).IsConst():
			c.require(loc.Kind() == Computed, "operand %d is not an immediate", i+1)
		case loc.IsReg():
			swappable := info.Tie == ssa.TieEither && in.Access == ssa.NoAccess
			early := !tied && (info.Early || info.Tie != 0 && !swappable)
			c.require(!early || loc != result, "operand %d is overwritten before it is read", i+1)
			c.require(!early && !hasFixedArgs(in, info) || !clobbers.Has(loc.Reg()), "operand %d is clobbered before it is read", i+1)
		default:
			slot := tied || info.SlotArgs>>i&1 != 0 && in.Access == ssa.NoAccess
			c.require(slot && loc.Kind() == InSlot, "operand %d is not in a register", i+1)
		}
		c.demand(loc, arg)
	}
}

func (c *checker) result(v ssa.Value, in *ssa.Inst, loc Loc) {
	producer := in
	if in.Op == ssa.OpResult {
		producer = c.f.At(in.Args[0])
	}
	cheap := c.f.Info(in.Op).Cheap
	if fixed := c.m.fixedResults(nil, c.f, producer); len(fixed) > 0 {
		c.require(loc == fixed[resultIndex(in)], "the result is not in its fixed place")
	} else {
		c.require(loc.IsReg() || cheap && loc.Kind() == Computed, "the result is not in a register")
	}
	if loc.Kind() != Computed {
		lost := c.write(loc, in.Type)
		c.require(lost == 0 || lost == v, "the result overwrites v%d in %s", lost, c.m.describe(loc))
	}
	c.require(cheap || c.count[v] == 0, "a stale copy of the result is used")
}
