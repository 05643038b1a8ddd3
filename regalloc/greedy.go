package regalloc

import (
	"math"

	"github.com/ingot-wasm/ingot/ssa"
)

// A piece is a run of segments of one class, in order, that get one place.
type piece struct {
	first, end int32 // in region.segments
	length     int32 // points
	// density is the frequency-weighted uses per length: what it is worth to
	// keep the piece in a register.
	density   float32
	reg       ssa.Reg
	bank      uint8
	stage     stage
	evictions uint8
	deferred  bool // it has waited for the others, so it may now be split
	replaced  bool // by the pieces it was split into
}

// greedy is the state of allocating a region's pieces: longest first, evicting
// those worth less, and splitting those that fit nowhere.
type greedy struct {
	pieces   []piece
	queue    maxHeap
	owners   [64][]int32  // by register and point: the piece, where busy
	classReg []ssa.RegSet // by class: the register it was last given
	score    [64]float32
	// effort is what is left of the work allowed for evicting and carving, in
	// points. A region too crowded for it falls back on clusters of uses.
	effort int32
}

// Costs, relative to one reload.
const (
	storeCost = 0.6
	moveCost  = 0.3
	// saveCost is paid once per call of the function for each callee-saved register.
	saveCost = 1.2
)

const (
	lengthBias     = 8 * stepPoints // keeps the density of short pieces comparable
	maxEvictions   = 2
	effortPerPoint = 160
	crowdedLength  = 32 * stepPoints
)

func (r *region) segmentsOf(p *piece) []segment { return r.segments[p.first:p.end] }

func (r *region) hasUse(seg *segment, u int32) bool { return u != 0 && r.uses[u].point < seg.to }

func (r *region) allocatePieces() {
	for reg := range (r.Machine.Allocatable[IntBank] | r.Machine.Allocatable[FloatBank]).All() {
		if n := len(r.points); len(r.owners[reg]) < n {
			r.owners[reg] = make([]int32, n+n/4)
		}
	}
	r.queue, r.effort = r.queue[:0], int32(min(effortPerPoint*len(r.points), math.MaxInt32))
	for id := 1; id < len(r.pieces); id++ {
		r.measure(&r.pieces[id])
		r.markWanted(&r.pieces[id])
		r.enqueue(int32(id))
	}
	for len(r.queue) > 0 {
		r.place(r.queue.pop())
	}
}

func (r *region) measure(p *piece) {
	var weight float32
	p.length, p.reg = 0, noReg
	segs := r.segmentsOf(p)
	for i := range segs {
		seg := &segs[i]
		p.length += seg.to - seg.from
		for u := seg.use; r.hasUse(seg, u); u = r.uses[u].next {
			weight += r.blocks[seg.block].frequency
		}
	}
	in := r.f.At(segs[0].value)
	if r.f.Info(in.Op).Cheap {
		weight /= 4
	}
	p.bank, p.density = uint8(Bank(in.Type)), weight/float32(p.length+lengthBias)
	if p.stage == minimal {
		p.density = math.MaxFloat32
	}
}

// markWanted steers other pieces away from the registers that p is hinted to.
func (r *region) markWanted(p *piece) {
	segs := r.segmentsOf(p)
	for i := range segs {
		seg := &segs[i]
		for u := seg.use; u != 0; u = r.uses[u].next {
			if use := &r.uses[u]; use.hint != noReg && (use.defines || use.next == 0) {
				r.points[use.point].wanted |= 1 << use.hint
				r.points[seg.from].wanted |= 1 << use.hint
			}
		}
	}
}

func (r *region) enqueue(id int32) {
	p := &r.pieces[id]
	priority := uint32(p.length)
	switch {
	case p.density == 0: // it only passes through, and gets what is left
	case p.deferred:
		priority |= 1 << 30
	default:
		priority |= 1 << 31
	}
	r.queue.push(priority, id)
}

func (r *region) place(id int32) {
	p := &r.pieces[id]
	if r.effort -= min(p.length, r.effort); r.effort == 0 && p.stage < clustered && p.length > crowdedLength {
		r.splitByBlock(id)
		return
	}
	var busy, wanted, fixed ssa.RegSet
	for _, seg := range r.segmentsOf(p) {
		points := r.points[seg.from:seg.to]
		for i := range points {
			busy, fixed, wanted = busy|points[i].busy, fixed|points[i].fixed, wanted|points[i].wanted
		}
	}
	regs := r.Machine.Allocatable[p.bank]
	free := regs &^ busy
	switch {
	case p.density == 0:
		r.carve(id)
	case free != 0:
		if !r.mayCostMoreThanSpilling(p, free, fixed) {
			r.assign(id, r.choose(p, free, wanted))
		} else if !r.carve(id) {
			r.splitByBlock(id)
		}
	case (p.evictions < maxEvictions || p.stage == minimal) && r.evict(id, regs&^fixed):
	case p.stage == minimal:
		panic("regalloc: an instruction needs more registers than there are")
	case !p.deferred:
		p.deferred = true
		r.enqueue(id)
	default:
		r.split(id)
	}
}

// unsaved returns the callee-saved registers that the function has not paid for.
func (r *region) unsaved() ssa.RegSet { return r.Machine.CalleeSaved &^ r.result.Used }

// mayCostMoreThanSpilling reports whether a free register comes at a price: a
// first save, or reloads on the edges from a neighbour that keeps p in memory.
func (r *region) mayCostMoreThanSpilling(p *piece, free, fixed ssa.RegSet) bool {
	if p.stage >= clustered {
		return false
	}
	if free&^r.unsaved() == 0 && r.Machine.callerSaved()&^fixed == 0 {
		return true
	}
	if r.stamp == 1 {
		return false
	}
	for _, seg := range r.segmentsOf(p) {
		if block := &r.blocks[seg.block]; seg.from == block.start {
			for i, pred := range r.f.Block(block.id).Preds {
				if r.isSettled(pred.Block) && r.ports.find(exitPort(pred.Block), r.incoming(&seg, i)) == noReg {
					return true
				}
			}
		}
	}
	return false
}

// incoming returns the value that becomes seg's along an edge into its block.
func (r *region) incoming(seg *segment, pred int) ssa.Value {
	if seg.defines {
		return r.f.At(seg.value).Args[pred]
	}
	return seg.value
}

// choose picks the free register that saves the most moves.
func (r *region) choose(p *piece, free, wanted ssa.RegSet) ssa.Reg {
	if free&(free-1) == 0 {
		return free.First()
	}
	best, bestScore := noReg, float32(0)
	for reg := range r.scoreHints(p, free).All() {
		score := r.score[reg]
		if r.unsaved().Has(reg) {
			score -= saveCost
		}
		if score > bestScore {
			best, bestScore = reg, score
		}
	}
	if best != noReg {
		return best
	}
	for _, avoid := range [...]ssa.RegSet{r.unsaved(), wanted, r.Machine.CalleeSaved} {
		if free&^avoid != 0 {
			free &^= avoid
		}
	}
	return free.First()
}

// scoreHints sets score, for the registers among regs that it returns, to the
// cost of the moves that giving p that register would save.
func (r *region) scoreHints(p *piece, regs ssa.RegSet) (hinted ssa.RegSet) {
	hint := func(set ssa.RegSet, frequency float32) {
		for set &= regs; set != 0; set &= set - 1 {
			reg := set.First()
			if !hinted.Has(reg) {
				hinted |= 1 << reg
				r.score[reg] = 0
			}
			r.score[reg] += float32(moveCost * frequency)
		}
	}
	segs := r.segmentsOf(p)
	// A whole class in the first region has no neighbour of its own.
	hasNeighbours := r.stamp > 1 || p.stage > whole || r.framing.isFrameless(ssa.Entry)
	for i := range segs {
		seg := &segs[i]
		block := &r.blocks[seg.block]
		for u := seg.use; r.hasUse(seg, u); u = r.uses[u].next {
			if reg := r.uses[u].hint; reg != noReg {
				hint(1<<reg, block.frequency)
			}
		}
		// A register that is free for p, yet busy just outside it, holds the
		// operand it is made from, the result made from it, or its own other part.
		if seg.from > block.start {
			before := &r.points[seg.from-1]
			if seg.from%stepPoints == writePoint {
				before = &r.points[seg.from-2]
			}
			hint(before.busy, block.frequency/2)
		} else if hasNeighbours || seg.defines {
			for j, pred := range r.f.Block(block.id).Preds {
				if reg := r.ports.find(exitPort(pred.Block), r.incoming(seg, j)); reg != noReg {
					hint(1<<reg, r.freq.Pred(pred))
				}
			}
		}
		if seg.to < block.end {
			after := seg.to
			if after%stepPoints == latePoint {
				after++
			}
			hint(r.points[after].busy, block.frequency/2)
		} else if hasNeighbours {
			for j, succ := range r.f.Block(block.id).Succs {
				hint(r.receivers(seg.value, succ), r.freq.Edge(block.id, j))
			}
		}
	}
	hint(r.classReg[r.classes.of(segs[0].value)], r.blocks[segs[0].block].frequency/16)
	return hinted
}

// receivers returns the registers that expect v at the far end of an edge.
func (r *region) receivers(v ssa.Value, succ ssa.Edge) (regs ssa.RegSet) {
	at := entryPort(succ.Block)
	for rest := r.ports.occupied[at]; rest != 0; rest &= rest - 1 {
		held := r.ports.value(at, rest.First())
		if in := r.f.At(held); in.Op == ssa.OpPhi && in.Block == succ.Block {
			held = in.Args[succ.Index]
		}
		if held == v {
			regs |= rest & -rest
		}
	}
	return regs
}

func (r *region) assign(id int32, reg ssa.Reg) {
	p := &r.pieces[id]
	p.reg = reg
	r.result.Used |= 1 << reg
	for _, seg := range r.segmentsOf(p) {
		points, owners := r.points[seg.from:seg.to], r.owners[reg][seg.from:seg.to]
		for i := range points {
			points[i].busy |= 1 << (reg & 63)
			owners[i] = id
		}
		block := &r.blocks[seg.block]
		if seg.from == block.start {
			r.ports.set(entryPort(block.id), reg, seg.value)
		}
		if seg.to == block.end {
			r.ports.set(exitPort(block.id), reg, seg.value)
		}
	}
	r.classReg[r.classes.of(r.segments[p.first].value)] = 1 << reg
}

func (r *region) unassign(id int32) {
	p := &r.pieces[id]
	for _, seg := range r.segmentsOf(p) {
		for i := seg.from; i < seg.to; i++ {
			r.points[i].busy &^= 1 << p.reg
		}
		block := &r.blocks[seg.block]
		if seg.from == block.start {
			r.ports.unset(entryPort(block.id), p.reg)
		}
		if seg.to == block.end {
			r.ports.unset(exitPort(block.id), p.reg)
		}
	}
	p.reg = noReg
}

// evict gives a piece the register whose densest occupant is worth least, if
// that is less than the piece is.
func (r *region) evict(id int32, regs ssa.RegSet) bool {
	p := &r.pieces[id]
	best, bar := noReg, p.density
	for reg := range regs.All() {
		if densest := r.densestOccupant(p, reg, bar); densest < bar {
			best, bar = reg, densest
		}
	}
	if best == noReg {
		return false
	}
	for _, seg := range r.segmentsOf(p) {
		for point := seg.from; point < seg.to; point++ {
			if r.points[point].busy.Has(best) {
				victim := r.owners[best][point]
				r.unassign(victim)
				r.pieces[victim].evictions++
				r.enqueue(victim)
			}
		}
	}
	r.assign(id, best)
	return true
}

// densestOccupant stops looking once it has reached bar.
func (r *region) densestOccupant(p *piece, reg ssa.Reg, bar float32) (densest float32) {
	owners, last := r.owners[reg], int32(0)
	for _, seg := range r.segmentsOf(p) {
		for point := seg.from; point < seg.to; point++ {
			if owners[point] != last && r.points[point].busy.Has(reg) {
				last = owners[point]
				if densest = max(densest, r.pieces[last].density); densest >= bar {
					return densest
				}
			}
		}
	}
	return densest
}
