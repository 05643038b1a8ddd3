package opt

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

func (o *Optimizer) registers() [2]int {
	if o.Registers == [2]int{} {
		return [2]int{13, 15}
	}
	return o.Registers
}

func registerClass(t ssa.Type) int {
	if t.IsInt() {
		return 0
	}
	return 1
}

// pressure estimates how many registers each loop leaves free. It takes a
// loop's own blocks as one straight line, which costs no liveness analysis.
type pressure struct {
	loops  []loopPressure
	values []valuePressure
}

type loopPressure struct {
	// live and peak count the values made in the loop, invariant the others.
	live, peak, invariant [2]int
	spare                 [2]int
	calls                 float32 // the frequency of its calls
}

type valuePressure struct {
	liveIn ssa.Loop
	// computedWith is false if the value only feeds phis, calls and returns,
	// which would copy it from a register of its own anyway.
	computedWith bool
}

// callShare is the share of a loop's trips that must make a call for it to be
// taken as overwriting the registers.
const callShare = 1.0 / 16

func (p *pressure) measure(g motionGraph, registers [2]int) {
	p.loops, p.values = ssa.Cleared(p.loops, g.loops.Len()), ssa.Cleared(p.values, g.f.NumValues())
	for _, b := range slices.Backward(g.loops.Order) {
		if loop := g.loops.Of(b); loop != 0 {
			p.scan(g, b, loop)
		}
	}
	for i := range p.loops {
		p.loops[i].spare = registers
	}
	for loop := ssa.Loop(1); int(loop) < len(p.loops); loop++ {
		own, outer := &p.loops[loop], &p.loops[g.loops.At(loop).Parent]
		for class := range own.spare {
			own.spare[class] = min(own.spare[class], registers[class]-own.peak[class]-own.invariant[class])
			if own.calls >= callShare*g.freq.Block(g.loops.At(loop).Header) {
				own.spare[class] = min(own.spare[class], 0)
			}
			outer.spare[class] = min(outer.spare[class], own.spare[class])
		}
	}
}

func (p *pressure) scan(g motionGraph, b ssa.Block, loop ssa.Loop) {
	f, data, counts := g.f, g.f.Block(b), &p.loops[loop]
	use := func(v ssa.Value) {
		def := f.At(v)
		if def.IsConst() || p.values[v].liveIn == loop {
			return
		}
		p.values[v].liveIn = loop
		class := registerClass(def.Type)
		if g.loops.Contains(loop, def.Block) {
			counts.live[class]++
			counts.peak[class] = max(counts.peak[class], counts.live[class])
		} else {
			counts.invariant[class]++
		}
	}
	define := func(v ssa.Value) {
		if p.values[v].liveIn == loop {
			counts.live[registerClass(f.At(v).Type)]--
		}
	}
	for _, succ := range data.Succs {
		if g.loops.Contains(loop, succ.Block) {
			for _, phi := range f.Block(succ.Block).Phis {
				use(f.At(phi).Args[succ.Index])
			}
		}
	}
	for _, v := range slices.Backward(data.Insts) {
		in := f.At(v)
		define(v)
		if in.Op == ssa.OpCall {
			counts.calls += g.freq.Block(b)
		}
		for _, arg := range in.Args {
			use(arg)
			if in.Op != ssa.OpCall && in.Op != ssa.OpTailCall && in.Op != ssa.OpReturn {
				p.values[arg].computedWith = true
			}
		}
	}
	for _, phi := range data.Phis {
		define(phi)
	}
}
