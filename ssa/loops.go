package ssa

// Loop names a loop. Zero is the function itself, outside every loop. A loop's
// number is lower than those of the loops around it.
type Loop int32

// LoopData describes a loop.
type LoopData struct {
	Header Block
	Parent Loop
	Depth  int32
	// First and End delimit its blocks, nested loops included, in Loops.Order.
	First, End int32
	// Irreducible loops can be entered elsewhere than at the header, and their
	// block lists may be incomplete. Every other loop is a natural one.
	Irreducible bool
}

// Loops is the loop nesting forest, after Havlak (1997).
type Loops struct {
	// Order lists the reachable blocks with each loop's together, its header
	// first. A block follows its dominators.
	Order []Block
	// AnyIrreducible reports whether some loop is irreducible.
	AnyIrreducible bool

	loops    []LoopData
	loopOf   []Loop
	position []int32

	merged      []Block // union-find: the outermost header found so far around a block
	sideEntries [][]Block
	work        []Block
	budget      int
}

// Len is the size of a table indexed by Loop.
func (l *Loops) Len() int { return len(l.loops) }

// At describes a loop.
func (l *Loops) At(loop Loop) *LoopData { return &l.loops[loop] }

// Of returns the innermost loop around b.
func (l *Loops) Of(b Block) Loop { return l.loopOf[b] }

// Depth returns how many loops are around b.
func (l *Loops) Depth(b Block) int32 { return l.loops[l.loopOf[b]].Depth }

// IsHeader reports whether b heads a loop.
func (l *Loops) IsHeader(b Block) bool { return l.loops[l.loopOf[b]].Header == b }

// Position returns b's index in Order.
func (l *Loops) Position(b Block) int32 { return l.position[b] }

// Blocks returns a loop's blocks.
func (l *Loops) Blocks(loop Loop) []Block { return l.Order[l.loops[loop].First:l.loops[loop].End] }

// Contains reports whether b is in loop, or in a loop nested in it.
func (l *Loops) Contains(loop Loop, b Block) bool {
	return l.loops[loop].First <= l.position[b] && l.position[b] < l.loops[loop].End
}

// Loops returns the loop nesting forest.
func (f *Func) Loops() *Loops {
	l := &f.analyses.loops
	if !f.refresh(validLoops) {
		return l
	}
	walk, n := f.walk(), f.NumBlocks()
	l.loops, l.sideEntries = append(l.loops[:0], LoopData{}), append(l.sideEntries[:0], nil)
	l.loopOf, l.position, l.merged = Cleared(l.loopOf, n), Cleared(l.position, n), Cleared(l.merged, n)
	l.AnyIrreducible, l.budget = false, 32*n
	for i := len(walk.blocks) - 1; i > 0; i-- {
		l.findLoop(f, walk, walk.blocks[i])
	}
	l.arrange(walk.order)
	return l
}

func (l *Loops) outermost(b Block) Block {
	root := b
	for l.merged[root] != 0 {
		root = l.merged[root]
	}
	for b != root {
		b, l.merged[b] = l.merged[b], root
	}
	return root
}

// findLoop gathers the descendants of header that lead back to it.
func (l *Loops) findLoop(f *Func, walk *depthFirst, header Block) {
	work := l.work[:0]
	for _, pred := range f.blocks[header].Preds {
		if walk.isAncestor(header, pred.Block) {
			work = append(work, pred.Block)
		}
	}
	if len(work) == 0 {
		return
	}
	loop := Loop(len(l.loops))
	l.loopOf[header] = loop
	var sideEntries []Block
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		if walk.preorder[b] == 0 {
			continue
		}
		if !walk.isAncestor(header, b) {
			sideEntries = append(sideEntries, b)
			continue
		}
		if b = l.outermost(b); b == header {
			continue
		}
		l.merged[b] = header
		if inner := l.loopOf[b]; inner == 0 {
			l.loopOf[b] = loop
		} else {
			l.loops[inner].Parent = loop
			// Handing side entries outwards is quadratic in a deep nest.
			if l.budget -= len(l.sideEntries[inner]); l.budget >= 0 {
				work = append(work, l.sideEntries[inner]...)
			}
		}
		for _, pred := range f.blocks[b].Preds {
			work = append(work, pred.Block)
		}
	}
	irreducible := len(sideEntries) > 0 || l.budget < 0
	l.AnyIrreducible = l.AnyIrreducible || irreducible
	l.loops = append(l.loops, LoopData{Header: header, Irreducible: irreducible})
	l.sideEntries, l.work = append(l.sideEntries, sideEntries), work
}

// arrange fills in Order. It keeps to reverse postorder, but for pulling each
// loop's blocks up to its header.
func (l *Loops) arrange(order []Block) {
	// End first counts a loop's blocks, then follows those placed so far.
	for _, b := range order {
		l.loops[l.loopOf[b]].End++
	}
	for i := 1; i < len(l.loops); i++ {
		l.loops[l.loops[i].Parent].End += l.loops[i].End
	}
	l.loops[0].End = 0
	l.Order = Cleared(l.Order, len(order))
	for _, b := range order {
		loop := &l.loops[l.loopOf[b]]
		if loop.Header == b {
			parent := &l.loops[loop.Parent]
			loop.First, loop.Depth = parent.End, parent.Depth+1
			parent.End += loop.End
			loop.End = loop.First
		}
		l.Order[loop.End], l.position[b] = b, loop.End
		loop.End++
	}
}
