package ssa

// AddEdge makes to the next successor of from. Each phi of to then needs
// another operand.
func (f *Func) AddEdge(from, to Block) {
	src := f.blocks[from]
	src.Succs = append(src.Succs, Edge{})
	f.attach(from, len(src.Succs)-1, to)
}

func (f *Func) attach(from Block, succ int, to Block) {
	edge, dst := &f.blocks[from].Succs[succ], f.blocks[to]
	edge.Block, edge.Index = to, int32(len(dst.Preds))
	dst.Preds = append(dst.Preds, Edge{Block: from, Index: int32(succ)})
	f.graphChanged()
}

// detach removes the far end of a successor edge, with its phi operands. The
// block's last predecessor takes its place.
func (f *Func) detach(succ Edge) {
	dst := f.blocks[succ.Block]
	last := len(dst.Preds) - 1
	moved := dst.Preds[last]
	dst.Preds[succ.Index] = moved
	dst.Preds = dst.Preds[:last]
	f.blocks[moved.Block].Succs[moved.Index].Index = succ.Index
	for _, phi := range dst.Phis {
		if in := f.At(phi); in.Op == OpPhi {
			in.Args[succ.Index] = in.Args[last]
			in.Args = in.Args[:last]
		}
	}
	f.graphChanged()
}

// RedirectEdge points a successor edge at another block, each of whose phis
// then needs another operand.
func (f *Func) RedirectEdge(from Block, succ int, to Block) {
	f.detach(f.blocks[from].Succs[succ])
	f.attach(from, succ, to)
}

// RemoveEdges removes every edge out of b, which then needs a new terminator.
func (f *Func) RemoveEdges(b Block) {
	data := f.blocks[b]
	for i := range data.Succs {
		f.detach(data.Succs[i])
	}
	data.Succs = data.Succs[:0]
}

// Decide turns b's terminator into a jump along one of its edges. Blocks that
// this cuts off stay until RemoveUnreachable.
func (f *Func) Decide(b Block, succ int) {
	data := f.blocks[b]
	for i := range data.Succs {
		if i != succ {
			f.detach(data.Succs[i])
		}
	}
	kept := data.Succs[succ]
	data.Succs = append(data.Succs[:0], Edge{Block: kept.Block, Index: kept.Index})
	f.blocks[kept.Block].Preds[kept.Index].Index = 0
	in := f.Terminator(b)
	*in = Inst{Op: OpJump, Block: b, Pos: in.Pos}
}

// SwapSuccessors exchanges the two edges of a branch whose test was negated.
func (f *Func) SwapSuccessors(b Block) {
	succs := f.blocks[b].Succs
	succs[0], succs[1] = succs[1], succs[0]
	// Only frequencies are kept by edge number. The old walk is still a valid one.
	kept := f.analyses.valid &^ validFrequencies
	f.adoptSuccessors(b)
	f.analyses.valid = kept
}

// adoptSuccessors points the far ends of b's successor edges back at b.
func (f *Func) adoptSuccessors(b Block) {
	for i, succ := range f.blocks[b].Succs {
		f.blocks[succ.Block].Preds[succ.Index] = Edge{Block: b, Index: int32(i)}
	}
	f.graphChanged()
}

// SetHint records the probability of taking a successor edge.
func (f *Func) SetHint(b Block, succ int, probability float32) {
	f.blocks[b].Succs[succ].Hint = probability
	f.graphChanged()
}

// SplitEdge puts a new block, holding only a jump, on a successor edge.
func (f *Func) SplitEdge(from Block, succ int) Block {
	mid := f.NewBlock()
	edge := f.blocks[from].Succs[succ]
	f.blocks[mid].Succs = append(f.blocks[mid].Succs, Edge{Block: edge.Block, Index: edge.Index})
	f.adoptSuccessors(mid)
	f.attach(from, succ, mid)
	f.Append(mid, f.New(OpJump, Void))
	return mid
}

// LastSplit returns the greatest position at which b can be split. A catch stays with its call.
func (f *Func) LastSplit(b Block) int {
	if f.Terminator(b).Op == OpCatch {
		return f.LastCall(b)
	}
	return len(f.blocks[b].Insts) - 1
}

// SplitBlock moves b's instructions from position at onwards to a new block,
// to which b then jumps.
func (f *Func) SplitBlock(b Block, at int) Block {
	rest := f.NewBlock()
	head, tail := f.blocks[b], f.blocks[rest]
	for _, v := range head.Insts[at:] {
		f.Append(rest, v)
	}
	head.Insts = head.Insts[:at]
	head.Succs, tail.Succs = tail.Succs, head.Succs
	f.adoptSuccessors(rest)
	f.Append(b, f.New(OpJump, Void))
	f.AddEdge(b, rest)
	return rest
}

// MergeSuccessor appends to b the block that it jumps to, which must have no
// other predecessor. That block's phis are replaced, so a Sweep must follow.
func (f *Func) MergeSuccessor(b Block) {
	head := f.blocks[b]
	tail := f.blocks[head.Succs[0].Block]
	for _, phi := range tail.Phis {
		if in := f.At(phi); in.Op == OpPhi {
			f.Replace(phi, in.Args[0])
		}
	}
	f.Remove(head.Terminator())
	head.Insts = head.Insts[:len(head.Insts)-1]
	for _, v := range tail.Insts {
		f.Append(b, v)
	}
	head.Succs, tail.Succs = tail.Succs, head.Succs
	tail.empty()
	f.adoptSuccessors(b)
}

// RemoveUnreachable deletes the blocks that the entry does not lead to, and
// reports whether there were any.
func (f *Func) RemoveUnreachable() bool {
	walk := f.walk()
	removed := false
	for b := Entry; b < f.numBlocks; b++ {
		if data := f.blocks[b]; walk.preorder[b] == 0 && len(data.Insts) > 0 {
			f.RemoveEdges(b)
			removed = true
		}
	}
	for b := Entry; b < f.numBlocks; b++ {
		if data := f.blocks[b]; walk.preorder[b] == 0 {
			for _, list := range [...][]Value{data.Phis, data.Insts} {
				for _, v := range list {
					if !f.At(v).IsGone() {
						f.Remove(v)
					}
				}
			}
			data.empty()
		}
	}
	// The reachable graph is as it was.
	f.analyses.valid |= validWalk
	return removed
}
