package ssa

import "slices"

const (
	// maxJoinCost bounds a block's predecessors times the function's variables.
	maxJoinCost = 1 << 18
	joinFanIn   = 16
)

// narrowJoins puts a tree of empty blocks above each block whose phis could be too
// large. A variable then has phis only where it differs among neighbouring edges, and
// their operands grow with its writes, not with the edges: think of a try around
// thousands of calls.
func (f *Func) narrowJoins(variables int) {
	for b, end := Entry, f.numBlocks; b < end; b++ {
		if len(f.blocks[b].Preds)*variables > maxJoinCost {
			for len(f.blocks[b].Preds) > joinFanIn {
				f.groupPredecessors(b)
			}
		}
	}
}

// groupPredecessors leads each run of b's edges through a block of its own.
func (f *Func) groupPredecessors(b Block) {
	data := f.blocks[b]
	preds := data.Preds
	data.Preds = nil
	for first := 0; first < len(preds); first += joinFanIn {
		group, end := f.NewBlock(), min(first+joinFanIn, len(preds))
		for _, pred := range preds[first:end] {
			f.attach(pred.Block, int(pred.Index), group)
		}
		for _, phi := range data.Phis {
			in := f.At(phi)
			in.Args[len(data.Preds)] = f.NewPhi(group, in.Type, in.Args[first:end]...)
		}
		f.Append(group, f.New(OpJump, Void))
		f.AddEdge(group, b)
	}
	for _, phi := range data.Phis {
		f.At(phi).Args = slices.Clip(f.At(phi).Args[:len(data.Preds)])
	}
}
