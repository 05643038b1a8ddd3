package ssa

import "math"

// frontierIndex answers dominance frontier queries without storing the
// frontiers, which can be quadratic. The frontier of b is the targets, no deeper
// than b, of the join edges that leave b's subtree (Sreedhar and Gao 1995).
// With edges sorted by their source's preorder a subtree is a range, and a tree
// of minimum depths finds the shallow targets in it.
type frontierIndex struct {
	targets []Block
	first   []int32 // by preorder position, into targets
	depths  []int32 // a binary heap of minima; the leaves match targets
	taken   []takenEdge
	found   []Block
	stack   []int32
}

type takenEdge struct{ leaf, depth int32 }

func (x *frontierIndex) build(f *Func, dom *Dominators) {
	x.targets, x.first = x.targets[:0], x.first[:0]
	for _, b := range dom.preorder {
		x.first = append(x.first, int32(len(x.targets)))
		for _, succ := range f.blocks[b].Succs {
			if dom.Parent(succ.Block) != b {
				x.targets = append(x.targets, succ.Block)
			}
		}
	}
	n := len(x.targets)
	x.first = append(x.first, int32(n))
	x.depths = Cleared(x.depths, 2*n)
	for i, target := range x.targets {
		x.depths[n+i] = dom.Depth(target)
	}
	for i := n - 1; i > 0; i-- {
		x.depths[i] = min(x.depths[2*i], x.depths[2*i+1])
	}
}

// take returns the frontier of b, less what edges already taken lead to.
func (x *frontierIndex) take(dom *Dominators, b Block) []Block {
	n, node := int32(len(x.targets)), &dom.nodes[b]
	stack := x.stack[:0]
	for low, high := n+x.first[node.pre], n+x.first[node.last+1]; low < high; low, high = (low+1)/2, high/2 {
		if low&1 == 1 {
			stack = append(stack, low)
		}
		if high&1 == 1 {
			stack = append(stack, high-1)
		}
	}
	x.found = x.found[:0]
	for len(stack) > 0 {
		i := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch {
		case x.depths[i] > node.depth:
		case i < n:
			stack = append(stack, 2*i, 2*i+1)
		default:
			x.found = append(x.found, x.targets[i-n])
			x.taken = append(x.taken, takenEdge{i, x.depths[i]})
			x.set(i, math.MaxInt32)
		}
	}
	x.stack = stack
	return x.found
}

// restore puts back every edge taken.
func (x *frontierIndex) restore() {
	for _, edge := range x.taken {
		x.set(edge.leaf, edge.depth)
	}
	x.taken = x.taken[:0]
}

func (x *frontierIndex) set(i, depth int32) {
	for ; i > 1 && x.depths[i] != depth; i /= 2 {
		x.depths[i] = depth
		depth = min(depth, x.depths[i^1])
	}
	x.depths[i] = depth
}
