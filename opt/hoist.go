package opt

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

const (
	// leastHoistGain is how many times less often an instruction must run above a loop.
	leastHoistGain = 2
	// leastTrivialShare is the share of a loop's trips that must run a trivial
	// instruction for it to deserve a register.
	leastTrivialShare = 0.3
	// maxTwinDistance bounds the search for an equal instruction hoisted before.
	maxTwinDistance = 16
)

// hoister moves invariant instructions out of loops.
//
// A trivial instruction, one with at most one operand in a register, is as
// cheap as the reload that would replace it, so it needs a register to spare.
// Others may overdraw, and take along the trivial operands that were left.
type hoister struct {
	motionGraph
	registers  [2]int
	pressure   pressure
	writes     []bucketSet
	preheaders []ssa.Block // by loop: the one block that enters it, if there is one
	earliest   []ssa.Block // by value: the highest block it may go to; 0 for its own
	stack      []operandWalk
	budget     int // moves left; a chain can be taken along once for each loop around it
	merged     bool
}

func (h *hoister) run(g motionGraph, registers [2]int) {
	f := g.f
	h.motionGraph, h.registers, h.budget, h.merged = g, registers, 2*f.NumValues(), false
	h.pressure.measure(g, registers)
	h.writes, h.earliest = findLoopWrites(f, g.loops, h.writes), ssa.Cleared(h.earliest, f.NumValues())
	h.findPreheaders()
	unspent := h.budget
	for _, b := range g.loops.Order {
		if g.loops.Of(b) != 0 {
			h.visitBlock(b)
		}
	}
	if h.budget == unspent {
		return
	}
	for _, b := range g.loops.Order {
		g.dropMoved(b)
	}
	if h.merged {
		f.Sweep()
	}
}

func (h *hoister) findPreheaders() {
	h.preheaders = ssa.Cleared(h.preheaders, h.loops.Len())
	for loop := ssa.Loop(1); int(loop) < h.loops.Len(); loop++ {
		preds := h.f.Block(h.loops.At(loop).Header).Preds
		entry := onlyOutside(preds, func(e ssa.Edge) bool { return h.loops.Contains(loop, e.Block) })
		if entry >= 0 && !h.loops.At(loop).Irreducible {
			h.preheaders[loop] = preds[entry].Block
		}
	}
}

func (h *hoister) visitBlock(b ssa.Block) {
	f, loop := h.f, h.loops.Of(b)
	// certain says that entering the loop leads here with nothing to be seen on the way.
	certain := h.loops.IsHeader(b) && h.preheaders[loop] != 0 && len(f.Block(h.preheaders[loop]).Succs) == 1
	for _, v := range f.Block(b).Insts {
		in := f.At(v)
		if h.merged {
			f.ResolveArgs(in)
		}
		effects := f.Effects(in)
		switch {
		case effects.CanMoveUp():
			h.consider(v, in, h.highestUnwritten(in, b))
		case certain && effects&^ssa.Reads == ssa.MayTrap && in.Access == ssa.Guarded:
			if h.highestUnwritten(in, b) != b {
				h.consider(v, in, h.preheaders[loop])
			}
		}
		certain = certain && (effects.Removable() || in.Block != b)
	}
}

// highestUnwritten returns the highest block whose memory in could read as well
// as that of b: above the loops that do not write its class.
func (h *hoister) highestUnwritten(in *ssa.Inst, b ssa.Block) ssa.Block {
	// A variable index may be in range only thanks to a branch that Simplify relied on.
	if in.Access == ssa.Free && len(in.Args) > 1 {
		if _, index := in.Address(); !h.f.At(index).IsConst() {
			return b
		}
	}
	if h.f.Effects(in)&ssa.Reads == 0 {
		return ssa.Entry
	}
	for range maxLoopsLeft {
		loop := h.loops.Of(b)
		if h.preheaders[loop] == 0 || h.writes[loop]&(1<<bucketOf(in.Heap)) != 0 || !h.loops.Contains(loop, in.Block) {
			break
		}
		b = h.preheaders[loop]
	}
	return b
}

// consider hoists an instruction as far as pays, and no higher than limit.
func (h *hoister) consider(v ssa.Value, in *ssa.Inst, limit ssa.Block) {
	for _, arg := range in.Args {
		at := h.f.At(arg).Block
		if at != 0 && h.earliest[arg] != 0 {
			at = h.earliest[arg]
		}
		if h.dom.Depth(at) > h.dom.Depth(limit) {
			limit = at
		}
	}
	h.earliest[v] = limit
	target, class := in.Block, registerClass(in.Type)
	var left [maxLoopsLeft]ssa.Loop
	count := 0
	for ; count < len(left) && h.budget > 0 && h.loops.Of(target) != 0; count++ {
		above := h.above(target)
		if h.dom.Depth(above) < h.dom.Depth(limit) || !h.pays(v, in, target, above) {
			break
		}
		left[count], target = h.loops.Of(target), above
	}
	if count == 0 {
		return
	}
	h.budget--
	if twin := h.twinIn(target, in); twin != 0 {
		h.f.Replace(v, twin)
		in.Block, h.merged = target, true
		return
	}
	for _, loop := range left[:count] {
		h.pressure.loops[loop].spare[class]--
	}
	h.move(v, target)
}

// pays reports whether an instruction that would otherwise stand in from is
// better placed above the loop around that block.
func (h *hoister) pays(v ssa.Value, in *ssa.Inst, from, above ssa.Block) bool {
	loop, class := h.loops.Of(from), registerClass(in.Type)
	if h.freq.Block(from) < leastHoistGain*h.freq.Block(above) {
		return false
	}
	spare := h.pressure.loops[loop].spare[class]
	if registerOperands(h.f, in) > 1 || slices.ContainsFunc(in.Args, func(arg ssa.Value) bool { return h.isBelow(arg, above) }) {
		return spare > -h.registers[class]
	}
	return (spare > 0 || h.twinIn(above, in) != 0) && h.pressure.values[v].computedWith &&
		h.freq.Block(from) >= leastTrivialShare*h.freq.Block(h.loops.At(loop).Header)
}

// isBelow reports whether an operand is not yet there at the end of b, which
// dominates its user.
func (h *hoister) isBelow(arg ssa.Value, b ssa.Block) bool {
	return h.dom.Depth(h.f.At(arg).Block) > h.dom.Depth(b)
}

// twinIn returns a Cheap instruction near the end of b that equals in, or 0.
// Selection repeats constants, and one register serves all the copies.
func (h *hoister) twinIn(b ssa.Block, in *ssa.Inst) ssa.Value {
	if h.f.Info(in.Op).Cheap && isPure(h.f, in) {
		insts := h.f.Block(b).Insts
		for _, v := range slices.Backward(insts[max(len(insts)-maxTwinDistance, 0):]) {
			if other := h.f.At(v); other.Op == ssa.OpCall {
				break
			} else if h.earliest[v] != 0 && other.Block == b && sameComputation(h.f, other, in) {
				return v
			}
		}
	}
	return 0
}

func (h *hoister) move(v ssa.Value, target ssa.Block) {
	h.stack = operandsFirst(h.f, h.stack, v,
		func(arg ssa.Value) bool { return h.isBelow(arg, target) },
		func(v ssa.Value) {
			h.f.InsertBeforeTerminator(target, v)
			h.budget--
		})
}
