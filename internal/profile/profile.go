package profile

import (
	"cmp"
	"math"
	"slices"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// Profile is what runs of a module counted. The counts may be anything at all,
// so they can guide a choice but never prove a fact.
type Profile struct {
	*Layout
	Counts []uint64 // by counter
}

// Targets returns the table slots that the call_indirect with this first counter
// used most, the commonest first.
func (p *Profile) Targets(counter int) []abi.CallTarget {
	return rankTargets(appendTargets(nil, p.Counts[counter:]))
}

func appendTargets(targets []abi.CallTarget, counts []uint64) []abi.CallTarget {
	for pair := range slices.Chunk(counts[1:indirectCounters], 2) {
		slot, count := pair[0], pair[1]
		if i := slices.IndexFunc(targets, func(t abi.CallTarget) bool { return t.Slot == slot }); i >= 0 {
			targets[i].Count = saturatingAdd(targets[i].Count, count)
		} else if count > 0 {
			targets = append(targets, abi.CallTarget{Slot: slot, Count: count})
		}
	}
	return targets
}

func rankTargets(targets []abi.CallTarget) []abi.CallTarget {
	slices.SortFunc(targets, func(x, y abi.CallTarget) int {
		return cmp.Or(cmp.Compare(y.Count, x.Count), cmp.Compare(x.Slot, y.Slot))
	})
	return targets[:min(len(targets), abi.ProfileTargets)]
}

// Activity sums how often a function was entered, branched and called.
func (p *Profile) Activity(function uint32) uint64 {
	var total uint64
	eachRun(p.Entry(function), p.Entry(function+1), p.pointsOf(function), func(first, end int) {
		for _, count := range p.Counts[first:end] {
			total = saturatingAdd(total, count)
		}
	})
	return total
}

// Add adds another profile of the same module to p.
func (p *Profile) Add(other *Profile) {
	eachRun(0, p.Len(), p.points, func(first, end int) {
		for i := first; i < end; i++ {
			p.Counts[i] = saturatingAdd(p.Counts[i], other.Counts[i])
		}
	})
	for _, point := range p.points {
		if !point.indirect {
			continue
		}
		counts := p.Counts[point.counter:][:indirectCounters]
		targets := rankTargets(appendTargets(appendTargets(nil, counts), other.Counts[point.counter:]))
		clear(counts[1:])
		for i, target := range targets {
			counts[1+2*i], counts[2+2*i] = target.Slot, target.Count
		}
	}
}

// eachRun visits the counters from first to end, but for the targets of the
// indirect calls among points.
func eachRun(first, end int, points []point, visit func(first, end int)) {
	for _, point := range points {
		if point.indirect {
			visit(first, point.counter+1)
			first = point.counter + indirectCounters
		}
	}
	visit(first, end)
}

func saturatingAdd(x, y uint64) uint64 { return x + min(y, math.MaxUint64-x) }
