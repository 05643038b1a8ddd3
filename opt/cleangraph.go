package opt

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// CleanGraph threads edges past the branches that they decide, skips empty
// blocks, drops branches that make no difference, and merges chains of blocks.
//
// It keeps an empty block that enters a loop, where code can be hoisted to, and
// one that would be made again to hold the copies of a critical edge.
func (o *Optimizer) CleanGraph(f *ssa.Func) {
	if len(f.Block(ssa.Entry).Succs) == 0 {
		return
	}
	c := &o.cleaner
	c.f = f
	c.rankBlocks()
	if c.threadEdges(&o.duplicator) {
		c.rankBlocks()
	}
	decided := false
	for _, b := range slices.Backward(c.order) {
		decided = c.dropIdleBranch(b) || decided
		c.skipIfEmpty(b)
	}
	if decided {
		f.RemoveUnreachable()
	}
	if mergeChains(f, c.order) || decided {
		f.RemoveUselessPhis()
	}
}

type cleaner struct {
	f       *ssa.Func
	order   []ssa.Block
	rank    []int32 // by block: its place in order, from 1
	headers []bool  // by block: whether an edge leads back to it
}

func (c *cleaner) rankBlocks() {
	c.order = append(c.order[:0], c.f.Order()...)
	c.rank, c.headers = ssa.Cleared(c.rank, c.f.NumBlocks()), ssa.Cleared(c.headers, c.f.NumBlocks())
	for i, b := range c.order {
		c.rank[b] = int32(i + 1)
		for _, succ := range c.f.Block(b).Succs {
			if c.rank[succ.Block] != 0 {
				c.headers[succ.Block] = true
			}
		}
	}
}

func isEmpty(f *ssa.Func, data *ssa.BlockData) bool {
	return len(data.Insts) == 1 && len(data.Phis) == 0 && f.At(data.Insts[0]).Op == ssa.OpJump
}

// dropIdleBranch decides a branch whose ways meet with nothing to tell them apart.
func (c *cleaner) dropIdleBranch(b ssa.Block) bool {
	f := c.f
	if f.Terminator(b).Op != ssa.OpBranch {
		return false
	}
	var ends [2]ssa.Edge
	for i, succ := range f.Block(b).Succs {
		if ends[i] = succ; isEmpty(f, f.Block(succ.Block)) {
			ends[i] = f.Block(succ.Block).Succs[0]
		}
	}
	if ends[0].Block != ends[1].Block {
		return false
	}
	for _, phi := range f.Block(ends[0].Block).Phis {
		if args := f.At(phi).Args; args[ends[0].Index] != args[ends[1].Index] {
			return false
		}
	}
	f.Decide(b, 0)
	return true
}

// maxSharedPhis bounds the phi operands that skipping a block adds for each edge.
const maxSharedPhis = 8

func (c *cleaner) skipIfEmpty(b ssa.Block) {
	f, data := c.f, c.f.Block(b)
	if b == ssa.Entry || !isEmpty(f, data) {
		return
	}
	target := data.Succs[0].Block
	phis := f.Block(target).Phis
	if c.headers[b] || c.headers[target] && c.rank[b] < c.rank[target] || target == b || len(phis) > maxSharedPhis {
		return
	}
	for i := len(data.Preds) - 1; i >= 0; i-- {
		if pred := data.Preds[i]; len(phis) == 0 || len(f.Block(pred.Block).Succs) == 1 {
			f.RedirectEdge(pred.Block, int(pred.Index), target)
			for _, phi := range phis {
				f.AppendArg(phi, f.At(phi).Args[data.Succs[0].Index])
			}
		}
	}
	if len(data.Preds) == 0 {
		f.RemoveEdges(b)
		f.Remove(data.Insts[0])
		data.Insts = data.Insts[:0]
	}
}

// mergeChains joins each block to the one before, where they always run
// together. It reports whether that replaced any phi.
func mergeChains(f *ssa.Func, order []ssa.Block) bool {
	replaced := false
	for _, b := range order {
		for data := f.Block(b); len(data.Succs) == 1 && f.Terminator(b).Op == ssa.OpJump; {
			next := f.Block(data.Succs[0].Block)
			if len(next.Preds) != 1 {
				break
			}
			replaced = replaced || len(next.Phis) > 0
			f.MergeSuccessor(b)
		}
	}
	return replaced
}
