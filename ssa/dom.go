package ssa

// Dominators is the dominator tree of the reachable blocks.
type Dominators struct {
	nodes    []domNode
	preorder []Block
	semi     []semiNode
	path     []int32
}

type domNode struct {
	parent Block
	// jump is an ancestor chosen as in a skew-binary list (Myers 1983), so that
	// any ancestor is a logarithmic number of steps away.
	jump      Block
	depth     int32
	pre, last int32
	size      int32
}

// semiNode is the state of Lengauer and Tarjan's search, by preorder number.
type semiNode struct{ semi, least, ancestor int32 }

// Parent returns b's immediate dominator, or 0 for the entry.
func (d *Dominators) Parent(b Block) Block { return d.nodes[b].parent }

// Depth returns how many blocks dominate b, itself included.
func (d *Dominators) Depth(b Block) int32 { return d.nodes[b].depth }

// Preorder lists the blocks so that each is directly followed by those it
// dominates, with siblings in reverse postorder.
func (d *Dominators) Preorder() []Block { return d.preorder }

// Span returns the positions in Preorder of b and of the last block it dominates.
func (d *Dominators) Span(b Block) (first, last int32) { return d.nodes[b].pre, d.nodes[b].last }

// Dominates reports whether every path to b passes a. A block dominates itself.
func (d *Dominators) Dominates(a, b Block) bool {
	pre := d.nodes[b].pre
	return d.nodes[a].pre <= pre && pre <= d.nodes[a].last
}

// Common returns the deepest block that dominates both; 0 stands for neither.
func (d *Dominators) Common(a, b Block) Block {
	if a == 0 || b == 0 {
		return a | b
	}
	for !d.Dominates(a, b) {
		if node := &d.nodes[a]; node.jump != 0 && !d.Dominates(node.jump, b) {
			a = node.jump
		} else {
			a = node.parent
		}
	}
	return a
}

// Dominators returns the dominator tree, by the semi-NCA method (Georgiadis 2005).
func (f *Func) Dominators() *Dominators {
	d := &f.analyses.dominators
	if f.refresh(validDominators) {
		walk := f.walk()
		d.findSemidominators(f, walk)
		d.buildTree(f, walk)
		d.number(walk.order)
	}
	return d
}

func (d *Dominators) findSemidominators(f *Func, walk *depthFirst) {
	d.semi = Cleared(d.semi, len(walk.blocks))
	for n := int32(len(walk.blocks) - 1); n > 1; n-- {
		b := walk.blocks[n]
		semi := n
		for _, pred := range f.blocks[b].Preds {
			if p := walk.preorder[pred.Block]; p > n {
				semi = min(semi, d.leastOnPath(p, n))
			} else if p != 0 {
				semi = min(semi, p)
			}
		}
		d.semi[n] = semiNode{semi, semi, walk.preorder[walk.parent[b]]}
	}
}

// leastOnPath returns the least semidominator among n and its ancestors that
// are numbered above limit, and compresses that path.
func (d *Dominators) leastOnPath(n, limit int32) int32 {
	d.path = d.path[:0]
	for ; d.semi[n].ancestor > limit; n = d.semi[n].ancestor {
		d.path = append(d.path, n)
	}
	above := d.semi[n]
	for i := len(d.path) - 1; i >= 0; i-- {
		node := &d.semi[d.path[i]]
		node.least, node.ancestor = min(node.least, above.least), above.ancestor
		above = *node
	}
	return above.least
}

func (d *Dominators) buildTree(f *Func, walk *depthFirst) {
	d.nodes = Cleared(d.nodes, f.NumBlocks())
	for n := 1; n < len(walk.blocks); n++ {
		b, semi := walk.blocks[n], d.semi[n].semi
		parent := walk.parent[b]
		for walk.preorder[parent] > semi {
			if node := &d.nodes[parent]; walk.preorder[node.jump] > semi {
				parent = node.jump
			} else {
				parent = node.parent
			}
		}
		up := &d.nodes[parent]
		jump, further := parent, &d.nodes[up.jump]
		if up.depth-further.depth == further.depth-d.nodes[further.jump].depth {
			jump = further.jump
		}
		d.nodes[b] = domNode{parent: parent, jump: jump, depth: up.depth + 1, size: 1}
	}
}

func (d *Dominators) number(order []Block) {
	for i := len(order) - 1; i > 0; i-- {
		node := &d.nodes[order[i]]
		d.nodes[node.parent].size += node.size
	}
	d.preorder = Cleared(d.preorder, len(order))
	d.nodes[0].last = -1
	// Until all its children are placed, a node's last is the end of those so far.
	for _, b := range order {
		node := &d.nodes[b]
		parent := &d.nodes[node.parent]
		node.pre = parent.last + 1
		node.last = node.pre
		parent.last += node.size
		d.preorder[node.pre] = b
	}
}
