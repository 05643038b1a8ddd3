package fromwasm

import (
	"cmp"
	"slices"
)

// heat is what a profile says of a call.
type heat uint8

const (
	ordinary heat = iota // there is no profile, or it says nothing of note
	neverRun             // although its function was
	hot
	hottest
)

// Calls are ranked by their counts. The hottest make up one share of all that
// were counted, and with the hot ones a larger share.
const (
	hottestShare = 0.9
	hotShare     = 0.99
	minHotCount  = 100
	// maxHotSites bounds the code that any profile can add.
	maxHotSites = 1000
)

// rankCalls gives each call its heat.
func (u *Unit) rankCalls() {
	p := u.options.Profile
	if p == nil {
		return
	}
	type counted struct {
		*site
		count float64
	}
	var ranked []counted
	var total float64
	for i := range uint32(len(u.module.Funcs)) {
		sites := u.nodes[i].sites
		if len(sites) == 0 || p.Counts[p.Entry(i)] == 0 {
			continue
		}
		for j := range sites {
			call := &sites[j]
			switch count := p.Counts[p.At(i, call.offset)]; {
			case count == 0:
				call.heat = neverRun
			case !call.indirect && count >= minHotCount:
				ranked, total = append(ranked, counted{call, float64(count)}), total+float64(count)
			}
		}
	}
	slices.SortStableFunc(ranked, func(x, y counted) int { return cmp.Compare(y.count, x.count) })
	var above float64
	for _, call := range ranked[:min(len(ranked), maxHotSites)] {
		switch share := above / total; {
		case share < hottestShare:
			call.heat = hottest
		case share < hotShare:
			call.heat = hot
		}
		above += call.count
	}
}

// orderFunctions puts the busiest functions first, and those that never ran
// last, so that the code in use takes few pages.
func (u *Unit) orderFunctions() {
	p := u.options.Profile
	if p == nil {
		return
	}
	activity := make([]uint64, len(u.module.Funcs))
	for _, fn := range u.functions {
		activity[fn.index] = p.Activity(fn.index)
	}
	slices.SortStableFunc(u.functions, func(x, y Function) int { return cmp.Compare(activity[y.index], activity[x.index]) })
}
