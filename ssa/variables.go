package ssa

import (
	"cmp"
	"slices"
	"sort"
)

// Var is a mutable variable of a Builder.
type Var int32

// variables records reads and writes while a function is built, and connects
// them once its graph is known.
type variables struct {
	vars   []variable
	events []varEvent
	epoch  int32 // changes when the variables' known values stop being valid
	solver Reaching
}

type variable struct {
	typ                 Type
	epoch               int32
	value               Value
	lastWrite, lastRead int32 // heads of lists through events
}

// varEvent is the last value written in a block, or the placeholder for a read.
type varEvent struct {
	block Block
	value Value
	next  int32
}

func (vs *variables) reset() {
	vs.vars, vs.events, vs.epoch = vs.vars[:0], append(vs.events[:0], varEvent{}), 0
}

// NewVar declares a variable, which is zero when the function starts.
// Variables are numbered consecutively.
func (b *Builder) NewVar(t Type) Var {
	b.vars.vars = append(b.vars.vars, variable{typ: t})
	return Var(len(b.vars.vars) - 1)
}

// Get returns the variable's value. It may be a placeholder until Finish.
func (b *Builder) Get(x Var) Value {
	vs := &b.vars
	v := &vs.vars[x]
	if v.epoch != vs.epoch {
		v.epoch = vs.epoch
		if vs.epoch == 1 {
			v.value = b.F.Const(v.typ, 0)
		} else {
			v.value = b.F.New(OpVar, v.typ)
			v.lastRead = vs.record(b.current, v.value, v.lastRead)
		}
	}
	return v.value
}

// Known returns the variable's value if it is at hand, and otherwise 0.
func (b *Builder) Known(x Var) Value {
	if v := &b.vars.vars[x]; v.epoch == b.vars.epoch {
		return v.value
	}
	return 0
}

// Set assigns to the variable.
func (b *Builder) Set(x Var, value Value) {
	vs := &b.vars
	v := &vs.vars[x]
	v.epoch, v.value = vs.epoch, value
	if last := &vs.events[v.lastWrite]; last.block == b.current {
		last.value = value
	} else {
		v.lastWrite = vs.record(b.current, value, v.lastWrite)
	}
}

func (vs *variables) record(b Block, value Value, next int32) int32 {
	vs.events = append(vs.events, varEvent{b, value, next})
	return int32(len(vs.events) - 1)
}

func (vs *variables) resolve(f *Func) {
	r, reachable := &vs.solver, f.walk().preorder
	r.Start(f)
	for _, v := range vs.vars {
		if v.lastRead == 0 {
			continue
		}
		r.Variable(v.typ)
		r.scope = vs.scope(v, r.dom, reachable)
		for i := v.lastWrite; i != 0; i = vs.events[i].next {
			if write := vs.events[i]; reachable[write.block] != 0 && r.dom.Dominates(r.scope, write.block) {
				r.Define(write.block, write.value)
			}
		}
		for i := v.lastRead; i != 0; i = vs.events[i].next {
			if read := vs.events[i]; reachable[read.block] != 0 {
				f.Replace(read.value, r.AtEntry(read.block))
			}
		}
	}
}

// scope returns the deepest block that writes v and is above all its reads, or
// else the entry. Nothing outside the blocks that it dominates matters to v.
func (vs *variables) scope(v variable, dom *Dominators, reachable []int32) Block {
	var aboveReads Block
	for i := v.lastRead; i != 0; i = vs.events[i].next {
		if b := vs.events[i].block; reachable[b] != 0 {
			aboveReads = dom.Common(aboveReads, max(dom.Parent(b), Entry))
		}
	}
	scope := Entry
	for i := v.lastWrite; i != 0 && aboveReads != 0; i = vs.events[i].next {
		if b := vs.events[i].block; reachable[b] != 0 && dom.Depth(b) > dom.Depth(scope) && dom.Dominates(b, aboveReads) {
			scope = b
		}
	}
	return scope
}

// Reaching finds which definition of a variable reaches a block, and makes the
// phis that the answer needs. It builds SSA form, and restores it after a pass
// has duplicated code. Its cost follows the definitions and their iterated
// dominance frontier, never the size of the function.
type Reaching struct {
	f        *Func
	dom      *Dominators
	frontier frontierIndex

	typ     Type
	scope   Block // phis are needed only below it
	stamp   int32
	solved  bool
	states  []reachState // by block
	points  []Block      // blocks that define or merge the variable
	breaks  []reachBreak
	open    []Block
	pending []Value // phis that lack their operands
}

type reachState struct {
	stamp    int32
	def, phi Value
	merges   bool
}

// reachBreak says that, from a position in dominator preorder onwards, the
// nearest dominating point is block.
type reachBreak struct {
	from  int32
	block Block
}

// Start prepares for f, whose graph must not change while r is in use.
func (r *Reaching) Start(f *Func) {
	r.f, r.dom, r.stamp = f, f.Dominators(), 0
	r.states = Cleared(r.states, f.NumBlocks())
	r.frontier.build(f, r.dom)
}

// Variable starts on a new variable, which is zero where nothing defines it.
func (r *Reaching) Variable(t Type) {
	r.typ, r.scope, r.solved, r.points = t, Entry, false, r.points[:0]
	r.stamp++
}

// Define gives the variable's value at the end of b. All definitions come
// before the first query.
func (r *Reaching) Define(b Block, v Value) { r.point(b).def = v }

// AtEntry returns the variable's value at the start of b.
func (r *Reaching) AtEntry(b Block) Value {
	r.solve()
	if s := &r.states[b]; s.stamp == r.stamp && s.merges {
		return r.complete(r.phiAt(b))
	}
	return r.complete(r.atExit(r.dom.Parent(b)))
}

// AtExit returns the variable's value at the end of b.
func (r *Reaching) AtExit(b Block) Value {
	r.solve()
	return r.complete(r.atExit(b))
}

func (r *Reaching) point(b Block) *reachState {
	s := &r.states[b]
	if s.stamp != r.stamp {
		*s = reachState{stamp: r.stamp}
		r.points = append(r.points, b)
	}
	return s
}

func (r *Reaching) solve() {
	if r.solved {
		return
	}
	r.solved = true
	for i := 0; i < len(r.points); i++ {
		for _, join := range r.frontier.take(r.dom, r.points[i]) {
			if r.dom.Depth(join) > r.dom.Depth(r.scope) {
				r.point(join).merges = true
			}
		}
	}
	r.frontier.restore()
	r.breaks = r.breaks[:0]
}

// nearestPoint returns the closest point that dominates b, or 0. It is usually a
// few steps up the tree; only for one that is not are the points sorted.
func (r *Reaching) nearestPoint(b Block) Block {
	const maxSteps = 12
	for range maxSteps {
		if b == 0 || r.states[b].stamp == r.stamp {
			return b
		}
		b = r.dom.Parent(b)
	}
	if b == 0 {
		return 0
	}
	if len(r.breaks) == 0 {
		r.findBreaks()
	}
	pre := r.dom.nodes[b].pre
	return r.breaks[sort.Search(len(r.breaks), func(i int) bool { return r.breaks[i].from > pre })-1].block
}

func (r *Reaching) findBreaks() {
	nodes := r.dom.nodes
	slices.SortFunc(r.points, func(a, b Block) int { return cmp.Compare(nodes[a].pre, nodes[b].pre) })
	r.breaks, r.open = append(r.breaks[:0], reachBreak{}), append(r.open[:0], 0)
	for _, b := range r.points {
		r.closeBefore(nodes[b].pre)
		r.open = append(r.open, b)
		r.breaks = append(r.breaks, reachBreak{nodes[b].pre, b})
	}
	r.closeBefore(int32(len(nodes)))
}

// closeBefore ends the open points whose dominated blocks all precede position.
func (r *Reaching) closeBefore(position int32) {
	for n := len(r.open) - 1; n > 0 && r.dom.nodes[r.open[n]].last < position; n-- {
		r.breaks = append(r.breaks, reachBreak{r.dom.nodes[r.open[n]].last + 1, r.open[n-1]})
		r.open = r.open[:n]
	}
}

func (r *Reaching) atExit(b Block) Value {
	switch b = r.nearestPoint(b); {
	case b == 0:
		return r.f.Const(r.typ, 0)
	case r.states[b].def != 0:
		return r.states[b].def
	}
	return r.phiAt(b)
}

func (r *Reaching) phiAt(b Block) Value {
	s := &r.states[b]
	if s.phi == 0 {
		s.phi = r.f.NewPhi(b, r.typ)
		r.pending = append(r.pending, s.phi)
	}
	return s.phi
}

// complete gives every new phi its operands, and returns v.
func (r *Reaching) complete(v Value) Value {
	for len(r.pending) > 0 {
		phi := r.f.At(r.pending[len(r.pending)-1])
		r.pending = r.pending[:len(r.pending)-1]
		preds := r.f.blocks[phi.Block].Preds
		phi.Args = r.f.operands.alloc(len(preds))
		for i, pred := range preds {
			phi.Args[i] = r.atExit(pred.Block)
		}
	}
	return v
}
