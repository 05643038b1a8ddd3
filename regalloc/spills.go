package regalloc

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// spills collects what is decided for the whole function: where each value is
// stored, and which classes share a slot.
type spills struct {
	values    []spilledValue
	requests  []storeRequest
	stored    []ssa.Value
	slotted   []ssa.Value // classes
	following ssa.Value   // the step after the one being rewritten
	lifetimes []slotLife
	expiring  maxHeap
}

type spilledValue struct {
	firstRequest int32
	afterDef     ssa.Value
	slot         int32 // of a class; its offset, once assigned
	defReg       ssa.Reg
	hasSlot      bool
}

// storeRequest is a place where a live value leaves the registers.
type storeRequest struct {
	at   site
	next int32
	reg  ssa.Reg
}

type slotLife struct {
	class       ssa.Value
	first, last int32
}

// maxStoreClimb bounds the dominators considered for a store.
const maxStoreClimb = 24

func (s *spills) reset(f *ssa.Func) {
	s.values, s.requests = ssa.Cleared(s.values, f.NumValues()), append(s.requests[:0], storeRequest{})
	s.stored, s.slotted = s.stored[:0], s.slotted[:0]
}

func (s *spills) defined(v ssa.Value, reg ssa.Reg) {
	s.values[v].defReg, s.values[v].afterDef = reg, s.following
}

func (s *spills) needsSlot(class ssa.Value) {
	if !s.values[class].hasSlot {
		s.values[class].hasSlot, s.slotted = true, append(s.slotted, class)
	}
}

func (a *Allocator) requestStore(v ssa.Value, reg ssa.Reg, at site) {
	if s := &a.spills; needsPlace(a.f, v) {
		first := &s.values[v].firstRequest
		if *first == 0 {
			s.stored = append(s.stored, v)
		}
		s.requests = append(s.requests, storeRequest{at, *first, reg})
		*first = int32(len(s.requests) - 1)
	}
}

// placeStores stores each value wherever it leaves the registers, or else once
// at the coldest point that dominates all those, whichever is cheaper. The slot
// then stays valid, because no other member of the class is written while the
// value is live.
func (a *Allocator) placeStores() {
	f, s, dom := a.f, &a.spills, a.live.dom
	for _, v := range s.stored {
		in := f.At(v)
		reg, at := s.values[v].defReg, site{inst: s.values[v].afterDef, phase: storePhase}
		if in.Op == ssa.OpPhi {
			reg, at.inst = a.ports.find(entryPort(in.Block), v), f.Block(in.Block).Insts[0]
		}
		if reg == noReg {
			continue // it was born in its slot
		}
		var common ssa.Block
		var everywhere float32
		for i := s.values[v].firstRequest; i != 0; i = s.requests[i].next {
			b, frequency := a.siteFrequency(s.requests[i].at)
			common, everywhere = dom.Common(common, b), everywhere+frequency
		}
		once := a.storeFrequency(in.Block)
		for b, climbed := common, 0; b != in.Block && climbed < maxStoreClimb; b, climbed = dom.Parent(b), climbed+1 {
			if held := a.ports.find(entryPort(b), v); held != noReg && a.storeFrequency(b) < once {
				once, reg, at.inst = a.storeFrequency(b), held, f.Block(b).Insts[0]
			}
		}
		if once <= everywhere*tolerance {
			a.moves.add(at, RegLoc(reg), a.memory(v), in.Type)
			continue
		}
		for i := s.values[v].firstRequest; i != 0; i = s.requests[i].next {
			a.moves.add(s.requests[i].at, RegLoc(s.requests[i].reg), a.memory(v), in.Type)
		}
	}
}

// storeFrequency counts against a frameless block the frame that a store needs.
func (a *Allocator) storeFrequency(b ssa.Block) float32 {
	const prologueCost = 8
	if a.framing.isFrameless(b) {
		return a.freq.Block(b) * prologueCost
	}
	return a.freq.Block(b)
}

func (a *Allocator) siteFrequency(at site) (ssa.Block, float32) {
	if at.inst == 0 {
		return at.edge.Block, a.freq.Pred(at.edge)
	}
	b := a.f.At(at.inst).Block
	return b, a.freq.Block(b)
}

// assignSlots lets classes share a slot when their lives, taken as intervals of
// the block order, do not meet.
func (a *Allocator) assignSlots() {
	s := &a.spills
	s.lifetimes, s.expiring = s.lifetimes[:0], s.expiring[:0]
	for _, class := range s.slotted {
		life := slotLife{class: class, first: a.live.values[class].position}
		for v := a.classes.lists[class].first; v != 0; v = a.classes.next[v] {
			life.first, life.last = min(life.first, a.live.values[v].position), max(life.last, a.live.lastPosition(v))
		}
		s.lifetimes = append(s.lifetimes, life)
	}
	slices.SortStableFunc(s.lifetimes, func(x, y slotLife) int { return int(x.first - y.first) })
	var free [2][]int32 // offsets, by size
	bySize := func(class ssa.Value) *[]int32 { return &free[slotSize(a.f.At(class).Type)/16] }
	bytes := int32(0)
	for i, life := range s.lifetimes {
		for len(s.expiring) > 0 && int32(^s.expiring.topPriority()) < life.first {
			old := s.lifetimes[s.expiring.pop()].class
			*bySize(old) = append(*bySize(old), s.values[old].slot)
		}
		list := bySize(life.class)
		if len(*list) == 0 {
			size := slotSize(a.f.At(life.class).Type)
			bytes = (bytes + 2*size - 1) &^ (size - 1)
			*list = append(*list, bytes-size)
		}
		s.values[life.class].slot, *list = (*list)[len(*list)-1], (*list)[:len(*list)-1]
		s.expiring.push(^uint32(life.last), int32(i))
	}
	a.result.SlotBytes = (bytes + 15) &^ 15

	place := func(loc *Loc) {
		if loc.Kind() == InSlot {
			*loc = makeLoc(InSlot, s.values[loc.Offset()].slot)
		}
	}
	for i := range a.result.locs {
		place(&a.result.locs[i])
	}
	for i := range a.moves.pending {
		place(&a.moves.pending[i].From)
		place(&a.moves.pending[i].To)
	}
}
