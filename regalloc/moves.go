package regalloc

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// The moves before an instruction come in phases. Those of one phase happen at once.
const (
	entryPhase   = iota // along the only edge into the block
	resultPhase         // from the fixed places of the results before
	storePhase          // to the slot of a value that is stored once
	splitPhase          // between the pieces of a value
	operandPhase        // to the fixed places of the operands
	exitPhase           // along the only edge out of the block
)

// site is where a move goes: before an instruction, or else on an edge, given
// by its source and successor number.
type site struct {
	inst  ssa.Value
	edge  ssa.Edge
	phase uint8
}

type pendingMove struct {
	Move
	at site
}

type moveList struct {
	pending, sorted []pendingMove

	// By place, while a parallel move is sequenced.
	readers []int32
	writer  []int32 // the move's index, plus one
	ready   []int32
	spare   Loc
}

func (l *moveList) reset() { l.pending, l.spare = l.pending[:0], NoLoc }

func (l *moveList) add(at site, from, to Loc, t ssa.Type) {
	if from != to {
		l.pending = append(l.pending, pendingMove{Move{From: from, To: to, Type: t}, at})
	}
}

// sequenceMoves puts the pending moves before their instructions, in an order
// that has the effect of each phase happening at once.
func (a *Allocator) sequenceMoves() {
	l, result := &a.moves, &a.result
	l.pending = slices.DeleteFunc(l.pending, func(m pendingMove) bool { return m.From == m.To })
	for i := range l.pending {
		if at := &l.pending[i].at; at.inst == 0 {
			*at = a.edgeSite(at.edge)
		}
	}
	ends := ssa.Cleared(result.moveEnd, a.f.NumValues())
	for _, m := range l.pending {
		ends[m.at.inst]++
	}
	total := int32(0)
	for v, count := range ends {
		ends[v], total = total, total+count
	}
	l.sorted = ssa.Cleared(l.sorted, len(l.pending))
	for _, m := range l.pending {
		l.sorted[ends[m.at.inst]] = m
		ends[m.at.inst]++
	}
	places := firstSlotKey + int(result.SlotBytes)/8 + 2
	l.readers, l.writer = ssa.Cleared(l.readers, places), ssa.Cleared(l.writer, places)
	start := int32(0)
	for v, end := range ends {
		if end > start {
			a.sequencePhases(l.sorted[start:end])
		}
		start, ends[v] = end, int32(len(result.moves))
	}
	result.moveEnd = ends
}

func (a *Allocator) sequencePhases(moves []pendingMove) {
	slices.SortStableFunc(moves, func(x, y pendingMove) int { return int(x.at.phase) - int(y.at.phase) })
	for len(moves) > 0 {
		n := 1
		for n < len(moves) && moves[n].at.phase == moves[0].at.phase {
			n++
		}
		a.sequence(moves[:n])
		moves = moves[n:]
	}
}

const firstSlotKey = 65

// key numbers the places that one parallel move can both read and write. All
// others are 0.
func key(l Loc) int32 {
	switch l.Kind() {
	case InReg:
		return 1 + int32(l.Reg())
	case InSlot:
		return firstSlotKey + l.Offset()/8
	}
	return 0
}

// sequence orders one parallel move (Briggs et al. 1998). A move is made once
// nothing still has to read its destination; what then remains are cycles.
func (a *Allocator) sequence(moves []pendingMove) {
	l, out := &a.moves, &a.result.moves
	for i, m := range moves {
		// A value can be stored both for itself and for a phi of its class.
		if to := key(m.To); to != 0 && l.writer[to] != 0 {
			moves[i].To = NoLoc
			continue
		}
		l.readers[key(m.From)]++
		l.writer[key(m.To)] = int32(i + 1)
	}
	l.writer[0], l.ready = 0, l.ready[:0]
	for i, m := range moves {
		if to := key(m.To); m.To != NoLoc && (to == 0 || l.readers[to] == 0) {
			l.ready = append(l.ready, int32(i))
		}
	}
	for i := 0; i < len(l.ready); i++ {
		m := &moves[l.ready[i]].Move
		*out = append(*out, *m)
		if a.retire(m) {
			l.ready = append(l.ready, l.writer[key(m.From)]-1)
		}
	}
	for i := range moves {
		if moves[i].To != NoLoc {
			a.breakCycle(moves, int32(i))
		}
	}
}

// retire marks m as made, and reports whether that frees the move into its source.
func (a *Allocator) retire(m *Move) bool {
	l, from := &a.moves, key(m.From)
	l.writer[key(m.To)], m.To = 0, NoLoc
	l.readers[from]--
	return l.readers[from] == 0 && l.writer[from] != 0
}

// breakCycle rotates registers by swaps, and any other cycle through a spare slot.
func (a *Allocator) breakCycle(moves []pendingMove, first int32) {
	l, out := &a.moves, &a.result.moves
	cycle, onlyRegs := l.ready[:0], true
	for i := first; len(cycle) == 0 || i != first; i = l.writer[key(moves[i].From)] - 1 {
		cycle, onlyRegs = append(cycle, i), onlyRegs && moves[i].To.IsReg()
	}
	l.ready = cycle
	last := moves[cycle[len(cycle)-1]].Move
	if !onlyRegs {
		if l.spare == NoLoc {
			l.spare = makeLoc(InSlot, a.result.SlotBytes)
			a.result.SlotBytes += 16
		}
		*out = append(*out, Move{From: last.From, To: l.spare, Type: last.Type})
	}
	for _, i := range cycle[:len(cycle)-1] {
		m := moves[i].Move
		m.Swap = onlyRegs
		*out = append(*out, m)
	}
	if !onlyRegs {
		*out = append(*out, Move{From: l.spare, To: last.To, Type: last.Type})
	}
	for _, i := range cycle {
		a.retire(&moves[i].Move)
	}
}
