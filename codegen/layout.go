package codegen

import (
	"cmp"
	"slices"

	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/ssa"
)

// Layout orders a function's blocks so that hot edges fall through (Pettis and
// Hansen 1990), loops stay together and cold blocks come last.
type Layout struct {
	// Order leaves out the blocks that do nothing but jump.
	Order []ssa.Block

	blocks  []blockLayout
	edges   []weightedEdge
	isOuter []bool // by loop
}

type blockLayout struct {
	target ssa.Block // where a jump to the block really goes
	// A chain is a run of blocks that fall through. Its two ends know each other.
	next, previous, otherEnd ssa.Block
	placed, aligned          bool
}

type weightedEdge struct {
	from, to ssa.Block
	weight   float32
}

const (
	// jumpBonus favours the edges whose fall-through saves an instruction too.
	jumpBonus = 1.05
	// coldFrequency is the share of calls below which a block moves to the end.
	coldFrequency = 0.01
	// alignedFrequency is how often a loop's first block runs to earn padding.
	alignedFrequency = 4
)

// Target returns the block in Order at which a jump to b arrives.
func (l *Layout) Target(b ssa.Block) ssa.Block { return l.blocks[b].target }

// Aligned reports whether b starts a hot loop.
func (l *Layout) Aligned(b ssa.Block) bool { return l.blocks[b].aligned }

// Arrange lays out an allocated function.
func (l *Layout) Arrange(f *ssa.Func, alloc *regalloc.Allocation) {
	loops, freq := f.Loops(), f.Frequencies()
	l.skipEmptyBlocks(f, alloc, loops.Order)
	l.formChains(f, loops, freq)
	l.Order = l.Order[:0]
	for _, threshold := range [...]float32{coldFrequency, 0} {
		for _, b := range loops.Order {
			if b == ssa.Entry || l.Target(b) == b && freq.Block(b) >= threshold {
				l.placeChain(b)
			}
		}
	}
	l.alignLoops(f, loops, freq)
}

func (l *Layout) skipEmptyBlocks(f *ssa.Func, alloc *regalloc.Allocation, order []ssa.Block) {
	l.blocks = ssa.Cleared(l.blocks, f.NumBlocks())
	isEmpty := func(b ssa.Block) bool {
		first := f.Block(b).Insts[0]
		return b != ssa.Entry && f.At(first).Op == ssa.OpJump && len(alloc.Before(first)) == 0 && !alloc.OpensFrame(f, b)
	}
	for _, b := range slices.Backward(order) {
		l.blocks[b] = blockLayout{target: b, otherEnd: b}
		if isEmpty(b) {
			if succ := f.Block(b).Succs[0].Block; !isEmpty(succ) {
				l.blocks[b].target = succ
			} else if l.blocks[succ].target != 0 {
				l.blocks[b].target = l.blocks[succ].target
			}
		}
	}
}

func (l *Layout) formChains(f *ssa.Func, loops *ssa.Loops, freq *ssa.Frequencies) {
	l.edges = l.edges[:0]
	for _, b := range loops.Order {
		succs := f.Block(b).Succs
		if l.Target(b) != b || len(succs) > 2 {
			continue
		}
		for i, succ := range succs {
			edge := weightedEdge{b, l.Target(succ.Block), freq.Edge(b, i)}
			backward := loops.Position(edge.to) <= loops.Position(b)
			switch {
			case len(succs) == 1:
				edge.weight *= jumpBonus
			case backward:
				continue // a test at the bottom of a loop is where it belongs
			}
			if freq.Doomed(b) == freq.Doomed(edge.to) {
				l.edges = append(l.edges, edge)
			}
		}
	}
	slices.SortFunc(l.edges, func(x, y weightedEdge) int {
		if x.weight != y.weight {
			return cmp.Compare(y.weight, x.weight)
		}
		return int(cmp.Or(y.from-x.from, x.to-y.to))
	})
	for _, edge := range l.edges {
		from, to := &l.blocks[edge.from], &l.blocks[edge.to]
		if from.next == 0 && to.previous == 0 && from.otherEnd != edge.to {
			first, last := from.otherEnd, to.otherEnd
			from.next, to.previous = edge.to, edge.from
			l.blocks[first].otherEnd, l.blocks[last].otherEnd = last, first
		}
	}
}

func (l *Layout) placeChain(b ssa.Block) {
	if l.blocks[b].placed {
		return
	}
	for l.blocks[b].previous != 0 {
		b = l.blocks[b].previous
	}
	for ; b != 0; b = l.blocks[b].next {
		l.Order, l.blocks[b].placed = append(l.Order, b), true
	}
}

// alignLoops marks the hot targets of backward branches in innermost loops.
func (l *Layout) alignLoops(f *ssa.Func, loops *ssa.Loops, freq *ssa.Frequencies) {
	l.isOuter = ssa.Cleared(l.isOuter, loops.Len())
	for loop := range ssa.Loop(loops.Len()) {
		l.isOuter[loops.At(loop).Parent] = true
	}
	for _, b := range l.Order {
		l.blocks[b].placed = false
	}
	for _, b := range l.Order {
		l.blocks[b].placed = true
		for i, succ := range f.Block(b).Succs {
			top := l.Target(succ.Block)
			isInnermost := loops.Of(top) == loops.Of(b) && !l.isOuter[loops.Of(b)]
			if isInnermost && l.blocks[top].placed && freq.Edge(b, i) >= max(alignedFrequency, freq.Block(top)/2) {
				l.blocks[top].aligned = true
			}
		}
	}
}
