package ssa

import "slices"

// analyses caches what is derived from the control-flow graph. Any edit to the
// graph makes the next request compute it again, in the same storage: a result
// obtained earlier describes the old graph until then, and the new one after.
type analyses struct {
	valid       uint8
	walk        depthFirst
	dominators  Dominators
	loops       Loops
	frequencies Frequencies
}

const (
	validWalk = 1 << iota
	validDominators
	validLoops
	validFrequencies
)

func (f *Func) graphChanged() { f.analyses.valid = 0 }

// refresh reports whether an analysis must be computed, and marks it valid.
func (f *Func) refresh(analysis uint8) bool {
	stale := f.analyses.valid&analysis == 0
	f.analyses.valid |= analysis
	return stale
}

// depthFirst is a depth-first walk from the entry.
type depthFirst struct {
	preorder []int32 // by block, from 1; 0 if unreachable
	last     []int32 // by block: the highest preorder number beneath it
	parent   []Block // by block
	blocks   []Block // by preorder number
	order    []Block // reverse postorder
	stack    []walkFrame
}

type walkFrame struct {
	block Block
	left  int32 // successors still to visit
}

// Order returns the reachable blocks in reverse postorder, in which a block
// follows its dominators.
func (f *Func) Order() []Block { return f.walk().order }

func (w *depthFirst) isAncestor(a, b Block) bool {
	return w.preorder[a] <= w.preorder[b] && w.preorder[b] <= w.last[a]
}

func (f *Func) walk() *depthFirst {
	w := &f.analyses.walk
	if !f.refresh(validWalk) {
		return w
	}
	n := f.NumBlocks()
	w.preorder, w.last, w.parent = Cleared(w.preorder, n), Cleared(w.last, n), Cleared(w.parent, n)
	w.blocks, w.order = append(w.blocks[:0], 0), w.order[:0]
	w.enter(f, Entry, 0)
	for len(w.stack) > 0 {
		top := &w.stack[len(w.stack)-1]
		if top.left == 0 {
			w.last[top.block] = int32(len(w.blocks) - 1)
			w.order = append(w.order, top.block)
			w.stack = w.stack[:len(w.stack)-1]
			continue
		}
		top.left--
		if next := f.blocks[top.block].Succs[top.left].Block; w.preorder[next] == 0 {
			w.enter(f, next, top.block)
		}
	}
	slices.Reverse(w.order)
	return w
}

// enter visits b, and at once any successor that is known to be the usual one.
// A loop with several entries thereby gets the usual entry as its header.
func (w *depthFirst) enter(f *Func, b, parent Block) {
	for b != 0 {
		w.preorder[b], w.parent[b] = int32(len(w.blocks)), parent
		w.blocks = append(w.blocks, b)
		succs := f.blocks[b].Succs
		w.stack = append(w.stack, walkFrame{b, int32(len(succs))})
		b, parent = 0, b
		for _, succ := range succs {
			if succ.Hint > 0.5 && w.preorder[succ.Block] == 0 {
				b = succ.Block
			}
		}
	}
}
