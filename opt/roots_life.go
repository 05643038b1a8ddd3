package opt

import (
	"cmp"
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// refLives finds the safepoints that a reference lives across.
type refLives struct {
	f    *ssa.Func
	uses *ssa.Uses
	// positions count instructions in loop order. A block's phis and parameters share
	// one, and so do a call and its further results.
	positions  []int32
	safepoints []ssa.Value // in that order
	blocks     []blockLife
	// Any reference may use what is left of the budget, or else an equal share of all of it.
	budget, share int

	// Of the reference last explored.
	places    []usePlace // in order
	crossings []int32    // into safepoints, in order
	touched   []ssa.Block
}

type blockLife struct {
	start, end int32 // positions: of its phis, and of its terminator
	// While value is being explored, it is live here up to the position until.
	value ssa.Value
	until int32
}

// usePlace is a use, which for a phi is at the terminator of the predecessor.
type usePlace struct {
	ssa.Use
	block    ssa.Block
	position int32
}

// life spans the positions at which a reference is live. A dense one was too costly
// to explore, and is taken to be live in the whole function, starting out as null.
type life struct {
	first, last int32
	dense       bool
}

const firstPosition = 1

// lifeStepsPerValue sets the budget of blocks and safepoints visited.
const lifeStepsPerValue = 32

// survey numbers f's instructions, and reports whether any is a safepoint.
func (l *refLives) survey(f *ssa.Func) bool {
	l.f, l.budget, l.safepoints = f, lifeStepsPerValue*f.NumValues(), l.safepoints[:0]
	l.positions, l.blocks = ssa.Cleared(l.positions, f.NumValues()), ssa.Cleared(l.blocks, f.NumBlocks())
	position := int32(firstPosition - 1)
	for _, b := range f.Loops().Order {
		position++
		l.blocks[b].start = position
		for _, phi := range f.Block(b).Phis {
			l.positions[phi] = position
		}
		for _, v := range f.Block(b).Insts {
			in := f.At(v)
			if in.Op != ssa.OpParam && in.Op != ssa.OpResult {
				position++
			}
			if l.positions[v] = position; in.Op == ssa.OpCall && in.Mode == ssa.Safepoint {
				l.safepoints = append(l.safepoints, v)
			}
		}
		l.blocks[b].end = position
	}
	if len(l.safepoints) > 0 {
		l.uses, l.share = f.Uses(), l.budget/max(countRefs(f), 1)
	}
	return len(l.safepoints) > 0
}

func countRefs(f *ssa.Func) (n int) {
	for v := range ssa.Value(f.NumValues()) {
		if f.At(v).Type == ssa.Ref {
			n++
		}
	}
	return n
}

// safepointsBefore counts those that come before a position.
func (l *refLives) safepointsBefore(position int32) int32 {
	n, _ := slices.BinarySearchFunc(l.safepoints, position, func(v ssa.Value, position int32) int { return cmp.Compare(l.positions[v], position) })
	return int32(n)
}

// explore lists the uses of v and, unless its life is dense, the safepoints that it crosses.
func (l *refLives) explore(v ssa.Value) life {
	f, home := l.f, l.f.At(v).Block
	l.places, l.crossings, l.touched = l.places[:0], l.crossings[:0], l.touched[:0]
	for _, use := range l.uses.Of(v) {
		place := usePlace{use, f.UseBlock(use), l.positions[use.User]}
		switch f.At(use.User).Op {
		case ssa.OpResult:
			continue // it names the call, not its first result
		case ssa.OpPhi:
			place.position = l.blocks[place.block].end
		}
		l.places = append(l.places, place)
		l.extend(v, place.block, place.position)
	}
	slices.SortStableFunc(l.places, func(x, y usePlace) int { return cmp.Compare(x.position, y.position) })

	result, steps, limit := life{first: l.positions[v]}, 0, max(l.budget, l.share)
	for i := 0; i < len(l.touched) && steps <= limit; i++ {
		if b := l.touched[i]; b != home {
			preds := f.Block(b).Preds
			for steps += len(preds); len(preds) > 0 && steps <= limit; preds = preds[1:] {
				l.extend(v, preds[0].Block, l.blocks[preds[0].Block].end)
			}
		}
	}
	for i := 0; i < len(l.touched) && steps <= limit; i++ {
		from, until := l.blocks[l.touched[i]].start, l.blocks[l.touched[i]].until
		if l.touched[i] == home {
			from = l.positions[v]
		}
		result.first, result.last = min(result.first, from), max(result.last, until)
		for point, end := l.safepointsBefore(from+1), l.safepointsBefore(until); point < end && steps <= limit; point++ {
			l.crossings, steps = append(l.crossings, point), steps+1
		}
	}
	if l.budget -= min(steps, limit); steps > limit {
		l.crossings = l.crossings[:0]
		return life{dense: true}
	}
	slices.Sort(l.crossings)
	return result
}

func (l *refLives) extend(v ssa.Value, b ssa.Block, until int32) {
	block := &l.blocks[b]
	if block.value != v {
		block.value, block.until, l.touched = v, 0, append(l.touched, b)
	}
	block.until = max(block.until, until)
}

// isQuiet reports whether one place follows another in its block, with no safepoint between.
func (l *refLives) isQuiet(from, to usePlace) bool {
	return from.block == to.block && l.safepointsBefore(from.position) == l.safepointsBefore(to.position)
}

// isFresh reports whether no safepoint can come between the definition of v, which
// was last explored, and a use.
func (l *refLives) isFresh(v ssa.Value, use usePlace, life life) bool {
	if l.isQuiet(usePlace{block: l.f.At(v).Block, position: l.positions[v] + 1}, use) {
		return true
	}
	return !life.dense && l.f.Loops().Of(use.block) == 0 && l.safepointsBefore(use.position) <= l.crossings[0]
}
