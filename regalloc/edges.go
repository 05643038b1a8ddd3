package regalloc

import "github.com/ingot-wasm/ingot/ssa"

// resolveEdges makes the moves that carry phi operands, and that reconcile the
// places on the two sides of an edge. Its cost is the registers and the phis of
// each edge, however many values are live.
func (a *Allocator) resolveEdges() {
	for _, b := range a.live.loops.Order {
		for i, succ := range a.f.Block(b).Succs {
			a.resolveEdge(b, succ, site{edge: ssa.Edge{Block: b, Index: int32(i)}})
		}
	}
}

func (a *Allocator) resolveEdge(from ssa.Block, succ ssa.Edge, at site) {
	f, exit, entry := a.f, exitPort(from), entryPort(succ.Block)
	source := func(v ssa.Value) Loc { return a.regOrMemory(a.ports.find(exit, v), v) }
	unsettled := a.ports.occupied[exit]
	for reg := range a.ports.occupied[entry].All() {
		v := a.ports.value(entry, reg)
		if unsettled.Has(reg) && a.ports.value(exit, reg) == v {
			unsettled &^= 1 << reg
		} else if in := f.At(v); in.Block != succ.Block {
			a.moves.add(at, source(v), RegLoc(reg), in.Type)
		}
	}
	for reg := range unsettled.All() {
		if v := a.ports.value(exit, reg); a.live.liveIn(v, succ.Block) && a.ports.find(entry, v) == noReg {
			a.requestStore(v, reg, at)
		}
	}
	for _, phi := range f.Block(succ.Block).Phis {
		in := f.At(phi)
		arg, reg := in.Args[succ.Index], a.ports.find(entry, phi)
		if reg != noReg || a.classes.of(arg) != a.classes.of(phi) {
			a.moves.add(at, source(arg), a.regOrMemory(reg, phi), in.Type)
		} else if held := a.ports.find(exit, arg); held != noReg {
			a.requestStore(arg, held, at)
		}
	}
}

// edgeSite returns the instruction before which an edge's moves go, splitting
// the edge if neither of its blocks has it to itself.
func (a *Allocator) edgeSite(edge ssa.Edge) site {
	f := a.f
	from := f.Block(edge.Block)
	if f.At(from.Terminator()).Op == ssa.OpJump {
		return site{inst: from.Terminator(), phase: exitPhase}
	}
	to := f.Block(from.Succs[edge.Index].Block)
	if len(to.Preds) > 1 || len(to.Phis) > 0 {
		to = f.Block(f.SplitEdge(edge.Block, int(edge.Index)))
	}
	return site{inst: to.Insts[0], phase: entryPhase}
}
