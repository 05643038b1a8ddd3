package opt

import (
	"math/bits"

	"github.com/ingot-wasm/ingot/ssa"
)

// Heap classes share a fixed number of buckets, which keeps the state of a
// block small. One more bucket changes at every call.
const (
	numBuckets = 16
	callBucket = numBuckets - 1
)

type bucketSet uint16

const allBuckets bucketSet = 1<<numBuckets - 1

func bucketOf(heap ssa.Heap) int { return int(heap) % callBucket }

// writtenBuckets returns the buckets that an instruction with the Writes effect changes.
func writtenBuckets(in *ssa.Inst) bucketSet {
	var set bucketSet
	if in.Op == ssa.OpCall {
		set = 1 << callBucket
	}
	switch in.Heap {
	case ssa.HeapNone:
		return set
	case ssa.HeapAll:
		return allBuckets
	}
	return set | 1<<bucketOf(in.Heap)
}

// findLoopWrites returns the buckets that each loop changes, in the storage of sets.
func findLoopWrites(f *ssa.Func, loops *ssa.Loops, sets []bucketSet) []bucketSet {
	sets = ssa.Cleared(sets, loops.Len())
	for _, b := range loops.Order {
		loop := loops.Of(b)
		if loop == 0 || sets[loop] == allBuckets {
			continue
		}
		for _, v := range f.Block(b).Insts {
			if in := f.At(v); f.Info(in.Op).Effects&ssa.Writes != 0 {
				sets[loop] |= writtenBuckets(in)
			}
		}
	}
	for loop := ssa.Loop(1); int(loop) < len(sets); loop++ {
		if loops.At(loop).Irreducible {
			sets[loop] = allBuckets
		}
		sets[loops.At(loop).Parent] |= sets[loop]
	}
	return sets
}

// A version names the state of a bucket: the last instruction to change it, or
// the negated number of the block where different states met.
type version = int32

// versions follows the state of memory through a walk in dominator preorder.
// Where one point dominates another and a bucket has the same version at both,
// nothing writes to it in between.
type versions struct {
	now        [numBuckets]version
	atExit     [][numBuckets]version
	loopWrites []bucketSet
	dom        *ssa.Dominators
	loops      *ssa.Loops
}

func (m *versions) start(f *ssa.Func) {
	m.dom, m.loops = f.Dominators(), f.Loops()
	m.loopWrites = findLoopWrites(f, m.loops, m.loopWrites)
	if n := f.NumBlocks(); len(m.atExit) < n {
		m.atExit = make([][numBuckets]version, n+n/4)
	}
}

// visited reports whether the walk finishes a before it enters b.
func (m *versions) visited(a, b ssa.Block) bool {
	first, _ := m.dom.Span(a)
	second, _ := m.dom.Span(b)
	return first < second
}

// enter merges the states that arrive at b by the given edges.
func (m *versions) enter(b ssa.Block, preds []ssa.Edge) {
	var fresh bucketSet
	started := false
	for _, pred := range preds {
		switch exit := &m.atExit[pred.Block]; {
		case !m.visited(pred.Block, b):
			if m.loops.IsHeader(b) && m.dom.Dominates(b, pred.Block) {
				fresh |= m.loopWrites[m.loops.Of(b)]
			} else {
				fresh = allBuckets
			}
		case !started:
			m.now, started = *exit, true
		case fresh != allBuckets && m.now != *exit:
			for i := range exit {
				if exit[i] != m.now[i] {
					fresh |= 1 << i
				}
			}
		}
	}
	if !started {
		fresh = allBuckets
	}
	m.change(fresh, -version(b))
}

func (m *versions) leave(b ssa.Block) { m.atExit[b] = m.now }

func (m *versions) change(set bucketSet, to version) {
	for ; set != 0; set &= set - 1 {
		m.now[bits.TrailingZeros16(uint16(set))%numBuckets] = to
	}
}
