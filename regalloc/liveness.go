package regalloc

import (
	"math/bits"
	"sort"

	"github.com/ingot-wasm/ingot/ssa"
)

// A side is the entry (even) or exit (odd) of a block, numbered in loop order.
type side = int32

// sideRange is the sides from first to last, both included.
type sideRange struct{ first, last side }

// liveness records, for each value, the sides at which it is live, as ranges.
// A phi's operand is live at the exit of its predecessor, and a phi is not live
// at the entry of its own block.
//
// Walking back from the uses costs blocks × live values. Past a budget, a
// long-lived value is instead taken to be live in every block that its
// definition dominates, up to the last that may lead to a use.
type liveness struct {
	f     *ssa.Func
	loops *ssa.Loops
	dom   *ssa.Dominators

	values []valueLife
	ranges []sideRange
	uses   []usePlace
	end    []int32 // by block: the position of its exit

	marks    []uint64
	work     []ssa.Block
	budget   int
	backward [][]side // sparse table: the latest exit with an edge to a run of blocks
}

type valueLife struct {
	// position counts instructions in loop order. Values defined at one moment,
	// such as a block's phis, share one.
	position             int32
	firstUse, endUse     int32
	firstRange, endRange int32
	inexact              bool
}

type usePlace struct {
	position int32
	block    ssa.Block
}

// Bounds on the blocks visited: for each value of the function, and for any one
// value once that total is spent.
const (
	liveBlocksPerValue = 64
	shortLifeBlocks    = 16
)

func (l *liveness) entry(b ssa.Block) side { return 2 * l.loops.Position(b) }
func (l *liveness) exit(b ssa.Block) side  { return 2*l.loops.Position(b) + 1 }

func (l *liveness) rangesOf(v ssa.Value) []sideRange {
	return l.ranges[l.values[v].firstRange:l.values[v].endRange]
}

func (l *liveness) usesOf(v ssa.Value) []usePlace {
	return l.uses[l.values[v].firstUse:l.values[v].endUse]
}

func (l *liveness) isLocal(v ssa.Value) bool { return l.values[v].firstRange == l.values[v].endRange }

func (l *liveness) liveIn(v ssa.Value, b ssa.Block) bool  { return l.liveAt(v, b, l.entry(b)) }
func (l *liveness) liveOut(v ssa.Value, b ssa.Block) bool { return l.liveAt(v, b, l.exit(b)) }

func (l *liveness) liveAt(v ssa.Value, b ssa.Block, at side) bool {
	ranges := l.rangesOf(v)
	i := firstReaching(ranges, at)
	return i < len(ranges) && ranges[i].first <= at && l.covers(v, b)
}

// covers reports whether v's ranges are to be believed at b.
func (l *liveness) covers(v ssa.Value, b ssa.Block) bool {
	return !l.values[v].inexact || l.dom.Dominates(l.f.At(v).Block, b)
}

func firstReaching(ranges []sideRange, at side) int {
	low, high := 0, len(ranges)
	for low < high {
		if mid := (low + high) / 2; ranges[mid].last < at {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return low
}

// liveAfter reports whether v, whose definition dominates w's, outlives it.
func (l *liveness) liveAfter(v, w ssa.Value) bool {
	position, b := l.values[w].position, l.f.At(w).Block
	uses := l.usesOf(v)
	if l.isLocal(v) {
		return len(uses) > 0 && uses[0].block == b && uses[len(uses)-1].position > position
	}
	if l.liveOut(v, b) {
		return true
	}
	i := sort.Search(len(uses), func(i int) bool { return uses[i].position > position })
	return i < len(uses) && uses[i].block == b
}

// lastPosition returns a position after which v is never live.
func (l *liveness) lastPosition(v ssa.Value) int32 {
	last := l.values[v].position + 1
	if uses := l.usesOf(v); len(uses) > 0 {
		last = max(last, uses[len(uses)-1].position)
	}
	if ranges := l.rangesOf(v); len(ranges) > 0 {
		last = max(last, l.end[l.loops.Order[ranges[len(ranges)-1].last/2]])
	}
	return last
}

func (l *liveness) compute(f *ssa.Func) {
	l.f, l.loops, l.dom = f, f.Loops(), f.Dominators()
	l.listUses()
	l.ranges, l.backward = l.ranges[:0], l.backward[:0]
	l.marks = ssa.Cleared(l.marks, len(l.loops.Order)/32+1)
	l.budget = liveBlocksPerValue * f.NumValues()
	for _, b := range l.loops.Order {
		for _, list := range [...][]ssa.Value{f.Block(b).Phis, f.Block(b).Insts} {
			for _, v := range list {
				// Uses are in order, so only the last can be beyond the block.
				if life := &l.values[v]; life.firstUse < life.endUse && l.uses[life.endUse-1].position >= l.end[b] {
					life.firstRange = int32(len(l.ranges))
					life.inexact = !l.explore(v, b)
					life.endRange = int32(len(l.ranges))
				}
			}
		}
	}
}

func (l *liveness) listUses() {
	f := l.f
	l.values, l.end = ssa.Cleared(l.values, f.NumValues()), ssa.Cleared(l.end, f.NumBlocks())
	for _, b := range l.loops.Order {
		for _, list := range [...][]ssa.Value{f.Block(b).Phis, f.Block(b).Insts} {
			for _, v := range list {
				for _, arg := range f.At(v).Args {
					l.values[arg].endUse++
				}
			}
		}
	}
	total := int32(0)
	for i := range l.values {
		life := &l.values[i]
		life.firstUse, life.endUse, total = total, total, total+life.endUse
	}
	l.uses = ssa.Cleared(l.uses, int(total))
	place := usePlace{}
	use := func(v ssa.Value) {
		l.uses[l.values[v].endUse] = place
		l.values[v].endUse++
	}
	for _, b := range l.loops.Order {
		data := f.Block(b)
		place = usePlace{place.position + 1, b}
		for _, phi := range data.Phis {
			l.values[phi].position = place.position
		}
		for _, v := range data.Insts {
			if in := f.At(v); !isProjection(in) {
				place.position++
				for _, arg := range in.Args {
					use(arg)
				}
			}
			l.values[v].position = place.position
		}
		place.position++
		l.end[b] = place.position
		for _, succ := range data.Succs {
			for _, phi := range f.Block(succ.Block).Phis {
				use(f.At(phi).Args[succ.Index])
			}
		}
	}
}

// mark notes a live side, and reports whether that is news.
func (l *liveness) mark(at side) bool {
	word, bit := &l.marks[at/64], uint64(1)<<(at%64)
	news := *word&bit == 0
	*word |= bit
	return news
}

// explore appends the ranges of v, and reports whether they are exact.
func (l *liveness) explore(v ssa.Value, def ssa.Block) bool {
	work, last := l.work[:0], side(0)
	for _, use := range l.usesOf(v) {
		if use.position == l.end[use.block] {
			l.mark(l.exit(use.block))
		}
		if use.block != def && l.mark(l.entry(use.block)) {
			work = append(work, use.block)
		}
		last = l.exit(use.block)
	}
	steps, limit := 0, max(l.budget, shortLifeBlocks)
	for ; len(work) > 0 && steps < limit; steps++ {
		preds := l.f.Block(work[len(work)-1]).Preds
		work = work[:len(work)-1]
		if steps += len(preds) / 2; steps > limit {
			work = append(work, def)
			break
		}
		for _, pred := range preds {
			exit := l.exit(pred.Block)
			l.mark(exit)
			if pred.Block != def && l.mark(exit-1) {
				work = append(work, pred.Block)
			}
			last = max(last, exit)
		}
	}
	l.work, l.budget = work, l.budget-steps
	first := l.exit(def)
	if len(work) > 0 {
		clear(l.marks[first/64 : last/64+1])
		l.ranges = append(l.ranges, sideRange{first, l.closeOverLoops(first, last)})
		return false
	}
	l.collectMarks(first/64, last/64)
	return true
}

// collectMarks turns the marks in a span of words into ranges, and clears them.
func (l *liveness) collectMarks(firstWord, lastWord int32) {
	start := len(l.ranges)
	for w := firstWord; w <= lastWord; w++ {
		for word := l.marks[w]; word != 0; {
			low := bits.TrailingZeros64(word)
			length := bits.TrailingZeros64(^(word >> low))
			word &= word + 1<<low
			run := sideRange{w*64 + side(low), w*64 + side(low+length-1)}
			if n := len(l.ranges); n > start && l.ranges[n-1].last+1 == run.first {
				l.ranges[n-1].last = run.last
			} else {
				l.ranges = append(l.ranges, run)
			}
		}
		l.marks[w] = 0
	}
}

// closeOverLoops extends last until no later block has an edge to one between
// first, which is the exit of the definition's block, and last.
func (l *liveness) closeOverLoops(first, last side) side {
	if len(l.backward) == 0 {
		l.indexBackwardEdges()
	}
	for range 8 {
		low, high := first/2+1, last/2+1
		level := bits.Len32(uint32(high-low)) - 1
		reach := max(l.backward[level][low], l.backward[level][high-1<<level])
		if reach <= last {
			return last
		}
		last = reach
	}
	return side(2*len(l.loops.Order) - 1)
}

func (l *liveness) indexBackwardEdges() {
	level := make([]side, len(l.loops.Order))
	for i, b := range l.loops.Order {
		for _, pred := range l.f.Block(b).Preds {
			level[i] = max(level[i], l.exit(pred.Block))
		}
	}
	for width := 1; ; width *= 2 {
		l.backward = append(l.backward, level)
		if len(level) <= width {
			return
		}
		next := make([]side, len(level)-width)
		for i := range next {
			next[i] = max(level[i], level[i+width])
		}
		level = next
	}
}
