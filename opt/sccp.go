package opt

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// PropagateConstants is sparse conditional constant propagation (Wegman and
// Zadeck 1991). It assumes that values are constant and edges are dead until
// shown otherwise, so it finds what stays constant round a loop.
//
// Simplify finds the rest, so a function is skipped unless one of its loops has
// a phi that starts as a constant and may remain it.
func (o *Optimizer) PropagateConstants(f *ssa.Func) {
	if !o.constantMaySurviveLoop(f) {
		return
	}
	p := &o.propagator
	p.start(f)
	p.reach(ssa.Entry)
	for len(p.blocks)+len(p.lowered) > 0 {
		if n := len(p.lowered) - 1; n >= 0 {
			v := p.lowered[n]
			p.lowered = p.lowered[:n]
			p.revisitUsers(v)
			continue
		}
		b := p.blocks[len(p.blocks)-1]
		p.blocks = p.blocks[:len(p.blocks)-1]
		for _, v := range f.Block(b).Insts {
			p.evaluate(v)
		}
		p.evaluated[b] = true
	}
	p.apply()
}

func (o *Optimizer) constantMaySurviveLoop(f *ssa.Func) bool {
	o.marks = ssa.Cleared(o.marks, f.NumBlocks())
	seen := o.marks
	for _, b := range f.Order() {
		data := f.Block(b)
		if slices.ContainsFunc(data.Preds, func(e ssa.Edge) bool { return !seen[e.Block] }) {
			for _, phi := range data.Phis {
				if mayStayConstant(f, phi) {
					return true
				}
			}
		}
		seen[b] = true
	}
	return false
}

// mayStayConstant rules out counters, and phis with an operand that is plainly
// another value, although the edge that brings it might be dead.
func mayStayConstant(f *ssa.Func, phi ssa.Value) bool {
	var constant ssa.Value
	for _, arg := range f.At(phi).Args {
		switch in := f.At(arg); {
		case in.IsConst() && (constant == 0 || constant == arg):
			constant = arg
		case in.Op == ssa.OpPhi || in.Op == ssa.OpSelect:
		case f.Info(in.Op).Fold == nil, in.Op == ssa.OpAdd && f.At(in.Args[1]).IsConst():
			return false
		}
	}
	return constant != 0
}

// A value's state is a constant or one of these, and only falls in this order.
const (
	undefined ssa.Value = 0
	varying   ssa.Value = -1
)

type propagator struct {
	f                  *ssa.Func
	uses               *ssa.Uses
	states             []ssa.Value
	reached, evaluated []bool  // by block
	firstEdge          []int32 // by block, into taken
	taken              []bool  // by predecessor edge
	blocks             []ssa.Block
	lowered            []ssa.Value
}

func (p *propagator) start(f *ssa.Func) {
	n := f.NumBlocks()
	p.f, p.uses, p.states = f, f.Uses(), ssa.Cleared(p.states, f.NumValues())
	p.reached, p.evaluated, p.firstEdge = ssa.Cleared(p.reached, n), ssa.Cleared(p.evaluated, n), ssa.Cleared(p.firstEdge, n)
	edges := 0
	for _, b := range f.Order() {
		p.firstEdge[b] = int32(edges)
		edges += len(f.Block(b).Preds)
	}
	p.taken = ssa.Cleared(p.taken, edges)
}

func (p *propagator) state(v ssa.Value) ssa.Value {
	if p.f.At(v).IsConst() {
		return v
	}
	return p.states[v]
}

// meet lowers v's state to allow for another that it may have.
func (p *propagator) meet(v, state ssa.Value) {
	switch old := p.states[v]; {
	case old == undefined:
		// No user has been evaluated yet, so none needs telling.
		p.states[v] = state
	case old != state && old != varying:
		p.states[v] = varying
		p.lowered = append(p.lowered, v)
	}
}

func (p *propagator) reach(b ssa.Block) {
	if !p.reached[b] {
		p.reached[b] = true
		p.blocks = append(p.blocks, b)
	}
}

func (p *propagator) take(edge ssa.Edge) {
	if taken := &p.taken[p.firstEdge[edge.Block]+edge.Index]; !*taken {
		*taken = true
		for _, phi := range p.f.Block(edge.Block).Phis {
			p.meet(phi, p.state(p.f.At(phi).Args[edge.Index]))
		}
		p.reach(edge.Block)
	}
}

func (p *propagator) revisitUsers(v ssa.Value) {
	for _, use := range p.uses.Of(v) {
		if user := p.f.At(use.User); user.Op != ssa.OpPhi {
			if p.evaluated[user.Block] && p.states[use.User] != varying {
				p.evaluate(use.User)
			}
		} else if p.taken[p.firstEdge[user.Block]+use.Index] {
			p.meet(use.User, varying)
		}
	}
}

// evaluate finds its operands defined, since their blocks were evaluated first.
func (p *propagator) evaluate(v ssa.Value) {
	f, in := p.f, p.f.At(v)
	switch info := f.Info(in.Op); {
	case info.Effects&ssa.Terminates != 0:
		succs := f.Block(in.Block).Succs
		if succ := p.decision(in); succ >= 0 {
			succs = succs[succ : succ+1]
		}
		for _, edge := range succs {
			p.take(edge)
		}
	case in.Op == ssa.OpSelect:
		bits, known := p.constant(in.Args[2])
		if !known || bits != 0 {
			p.meet(v, p.state(in.Args[0]))
		}
		if !known || bits == 0 {
			p.meet(v, p.state(in.Args[1]))
		}
	case info.Fold != nil:
		state := varying
		if x, y := p.state(in.Args[0]), p.state(in.Args[len(in.Args)-1]); x != varying && y != varying {
			if folded := f.Fold(in, x, y); folded != 0 {
				state = folded
			}
		}
		p.meet(v, state)
	default:
		p.states[v] = varying
	}
}

func (p *propagator) constant(v ssa.Value) (bits int64, ok bool) {
	if state := p.state(v); state > 0 {
		return p.f.ConstBits(state)
	}
	return 0, false
}

// decision returns the one successor that a terminator can take, or -1.
func (p *propagator) decision(terminator *ssa.Inst) int {
	if isChoice(terminator) {
		if bits, ok := p.constant(terminator.Args[0]); ok {
			return takenSuccessor(p.f, terminator, bits)
		}
	}
	return -1
}

func (p *propagator) apply() {
	f, changed := p.f, false
	for b, reached := range p.reached {
		if reached {
			if succ := p.decision(f.Terminator(ssa.Block(b))); succ >= 0 {
				f.Decide(ssa.Block(b), succ)
				changed = true
			}
		}
	}
	for v, state := range p.states {
		if state > 0 {
			f.Replace(ssa.Value(v), state)
			changed = true
		}
	}
	if changed {
		f.RemoveUnreachable()
		f.RemoveUselessPhis()
	}
}
