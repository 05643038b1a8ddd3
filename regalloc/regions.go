package regalloc

import (
	"iter"
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// regionFormer divides a function into regions. Each is seeded at the hottest
// block left, takes a loop whole when it fits, and otherwise grows along its
// hottest edges.
type regionFormer struct {
	f     *ssa.Func
	loops *ssa.Loops
	limit int32

	sizeBefore      []int32 // by position in loop order
	taken           []bool
	seeds, frontier maxHeap
	blocks          []ssa.Block
	size            int32
}

// blockOverhead counts towards a region's size what each block costs every
// value that is live through it.
const blockOverhead = 3

// splitLongBlocks leaves no block with more than limit instructions.
func splitLongBlocks(f *ssa.Func, limit int) {
	for b := range ssa.Block(f.NumBlocks()) {
		for data := f.Block(b); len(data.Insts) > limit+1; {
			at := min(len(data.Insts)-limit, f.LastSplit(b))
			for isProjection(f.At(data.Insts[at])) {
				at++
			}
			if at == 0 || at == len(data.Insts)-1 {
				break
			}
			f.SplitBlock(b, at)
		}
	}
}

// regions yields the regions, hottest first, each in loop order.
func (r *regionFormer) regions(f *ssa.Func, limit int) iter.Seq[[]ssa.Block] {
	return func(yield func([]ssa.Block) bool) {
		r.f, r.loops, r.limit = f, f.Loops(), int32(limit)
		r.sizeBefore = append(r.sizeBefore[:0], 0)
		for i, b := range r.loops.Order {
			r.sizeBefore = append(r.sizeBefore, r.sizeBefore[i]+int32(len(f.Block(b).Insts))+blockOverhead)
		}
		if limit == 0 || r.loopSize(0) <= r.limit {
			yield(r.loops.Order)
			return
		}
		r.taken, r.seeds = ssa.Cleared(r.taken, f.NumBlocks()), r.seeds[:0]
		for i, b := range r.loops.Order {
			r.seeds.pushFrequency(f.Frequencies().Block(b), int32(i))
		}
		for len(r.seeds) > 0 {
			if seed := r.loops.Order[r.seeds.pop()]; !r.taken[seed] && !yield(r.grow(seed)) {
				return
			}
		}
	}
}

func (r *regionFormer) loopSize(loop ssa.Loop) int32 {
	data := r.loops.At(loop)
	return r.sizeBefore[data.End] - r.sizeBefore[data.First]
}

func (r *regionFormer) blockSize(b ssa.Block) int32 {
	position := r.loops.Position(b)
	return r.sizeBefore[position+1] - r.sizeBefore[position]
}

func (r *regionFormer) grow(seed ssa.Block) []ssa.Block {
	r.blocks, r.frontier, r.size = r.blocks[:0], r.frontier[:0], 0
	r.frontier.push(0, r.loops.Position(seed))
	for len(r.frontier) > 0 && r.size < r.limit {
		b := r.loops.Order[r.frontier.pop()]
		if r.taken[b] {
			continue
		}
		// The outermost loop that fits comes whole. One that would fit a region
		// of its own waits for that.
		whole, loop := ssa.Loop(0), r.loops.Of(b)
		for ; loop != 0 && r.size+r.loopSize(loop) <= r.limit; loop = r.loops.At(loop).Parent {
			whole = loop
		}
		switch {
		case whole != 0:
			for _, member := range r.loops.Blocks(whole) {
				r.take(member)
			}
		case b == seed || r.loopSize(loop) > r.limit && r.size+r.blockSize(b) <= r.limit:
			r.take(b)
		}
	}
	slices.SortFunc(r.blocks, func(x, y ssa.Block) int { return int(r.loops.Position(x) - r.loops.Position(y)) })
	return r.blocks
}

func (r *regionFormer) take(b ssa.Block) {
	if r.taken[b] {
		return
	}
	r.taken[b], r.blocks, r.size = true, append(r.blocks, b), r.size+r.blockSize(b)
	freq, data := r.f.Frequencies(), r.f.Block(b)
	for i, succ := range data.Succs {
		if !r.taken[succ.Block] {
			r.frontier.pushFrequency(freq.Edge(b, i), r.loops.Position(succ.Block))
		}
	}
	for _, pred := range data.Preds {
		if !r.taken[pred.Block] {
			r.frontier.pushFrequency(freq.Pred(pred), r.loops.Position(pred.Block))
		}
	}
}
