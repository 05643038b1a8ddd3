package regalloc

import "github.com/ingot-wasm/ingot/ssa"

// carver splits a piece around the interference in one register.
//
// A piece is a graph of gaps, the stretches between its uses and the ends of
// its blocks. Holding a gap in a register saves a reload or a store, and every
// link between a held gap and another costs one. Starting from all the gaps in
// which the register is free, those that do not pay are dropped, which pushes
// spills and reloads onto cold edges and away from calls.
type carver struct {
	gaps    []gap
	links   []gapLink
	held    []bool
	best    []bool
	ends    []blockEnds // by block
	carving int32       // counts the pieces carved
	// What a reload and a store of the piece cost.
	reload, store float32
}

// blockEnds says which of a piece's values are at the two ends of a block.
type blockEnds struct {
	carving           int32
	entering, leaving ssa.Value
	exitGap           int32
}

type gap struct {
	free       ssa.RegSet // throughout, and at the uses on either end
	benefit    float32
	seg        int32
	start, end int32 // uses, or 0 at an end of the segment
	firstLink  int32
}

type gapLink struct {
	other, next int32
	// Costs if only this gap is held, and if only the other is.
	here, there float32
}

const (
	carveCandidates = 3
	carveSweeps     = 4
	// tolerance lets a gap go when holding it gains nothing but rounding error.
	tolerance = 1.001
)

// carve gives part of a piece the register in which that gains most, and queues
// the rest. It reports whether any register gains.
func (r *region) carve(id int32) bool {
	p := &r.pieces[id]
	regs := r.findGaps(p)
	if regs == 0 {
		return false
	}
	r.linkGaps()
	hinted := r.scoreHints(p, regs)
	var bound [64]float32
	for i := range r.gaps {
		if g := &r.gaps[i]; g.benefit > 0 {
			for rest := g.free; rest != 0; rest &= rest - 1 {
				bound[rest.First()] += g.benefit
			}
		}
	}
	// The most promising of each kind of register is tried: a callee-saved one
	// usually promises most, but the others cost nothing.
	best, bestGain := noReg, float32(0)
	unsaved := r.unsaved()
	for _, kind := range [...]ssa.RegSet{regs &^ unsaved, regs & unsaved} {
		for tries := 0; kind != 0 && tries < carveCandidates; tries++ {
			reg, promise := r.mostPromising(kind, hinted, &bound)
			if kind &^= 1 << reg; unsaved.Has(reg) {
				promise, kind = promise-saveCost, 0
			}
			if promise <= bestGain {
				break
			}
			if gain := promise - bound[reg] + r.settle(reg); gain > bestGain {
				best, bestGain = reg, gain
				r.held, r.best = r.best, r.held
			}
		}
	}
	return best != noReg && r.takeGaps(id, best)
}

func (r *region) mostPromising(regs, hinted ssa.RegSet, bound *[64]float32) (best ssa.Reg, promise float32) {
	promise = -1
	for reg := range regs.All() {
		score := bound[reg]
		if hinted.Has(reg) {
			score += min(r.score[reg], score/4)
		}
		if score > promise {
			best, promise = reg, score
		}
	}
	return best, promise
}

// findGaps lists a piece's gaps, and returns the registers free in any of them.
func (r *region) findGaps(p *piece) (anyFree ssa.RegSet) {
	r.gaps = r.gaps[:0]
	regs := r.Machine.Allocatable[p.bank]
	reload, store := float32(moveCost), float32(0)
	if needsPlace(r.f, r.segments[p.first].value) {
		reload, store = 1, storeCost
	}
	r.reload, r.store = reload, store
	for i := p.first; i < p.end; i++ {
		seg := &r.segments[i]
		block := &r.blocks[seg.block]
		g, from := gap{seg: i}, seg.from
		for u := seg.use; r.hasUse(seg, u); u = r.uses[u].next {
			use := &r.uses[u]
			if !use.defines && stepStart(use.point) > from {
				g.end, g.free = u, regs&^r.busyOver(from, use.point+1)
				if g.start != 0 && r.uses[g.start].defines {
					g.benefit = store
				}
				g.benefit = (g.benefit + reload) * block.frequency
				r.gaps, anyFree = append(r.gaps, g), anyFree|g.free
			}
			g, from = gap{seg: i, start: u}, max(stepStart(use.point), seg.from)
		}
		if seg.to == block.end || g.start == 0 {
			g.free = regs &^ r.busyOver(from, seg.to)
			if g.start != 0 {
				g.benefit = store * block.frequency
			}
			r.gaps, anyFree = append(r.gaps, g), anyFree|g.free
		}
	}
	return anyFree
}

// linkGaps joins the gaps across edges. An edge to anything else, in this region
// or an earlier one, changes the gap's own benefit.
func (r *region) linkGaps() {
	r.links = append(r.links[:0], gapLink{})
	r.carving++
	for i := range r.gaps {
		g := &r.gaps[i]
		seg := &r.segments[g.seg]
		ends, block := &r.ends[r.blocks[seg.block].id], &r.blocks[seg.block]
		if ends.carving != r.carving {
			*ends = blockEnds{carving: r.carving}
		}
		if g.start == 0 && seg.from == block.start {
			ends.entering = seg.value
		}
		if g.end == 0 && seg.to == block.end {
			ends.leaving, ends.exitGap = seg.value, int32(i)
		}
	}
	for i := range r.gaps {
		g := &r.gaps[i]
		seg := &r.segments[g.seg]
		block := &r.blocks[seg.block]
		if g.start == 0 && seg.from == block.start {
			for j, pred := range r.f.Block(block.id).Preds {
				r.linkPredecessor(int32(i), r.incoming(seg, j), pred)
			}
		}
		if g.end == 0 && seg.to == block.end {
			r.weighSuccessors(g, seg.value, block.id)
		}
	}
}

// weighSuccessors accounts for the edges that lead out of the piece.
func (r *region) weighSuccessors(g *gap, v ssa.Value, b ssa.Block) {
	for i, succ := range r.f.Block(b).Succs {
		switch ends := &r.ends[succ.Block]; {
		case r.blockIn[succ.Block] == 0 || ends.carving == r.carving && ends.entering != 0:
		case r.receivers(v, succ) != 0:
			g.benefit += float32((r.reload - moveCost/2) * r.freq.Edge(b, i))
		case r.live.liveIn(v, succ.Block):
			g.benefit -= float32(r.store * r.freq.Edge(b, i))
		}
	}
}

func (r *region) linkPredecessor(to int32, v ssa.Value, pred ssa.Edge) {
	if r.blockIn[pred.Block] == 0 {
		return
	}
	frequency, g := r.freq.Pred(pred), &r.gaps[to]
	reload, store := r.reload*frequency, r.store*frequency
	switch ends := &r.ends[pred.Block]; {
	case ends.carving == r.carving && ends.leaving == v:
		if from := ends.exitGap; from != to {
			r.link(from, to, store, reload)
			r.link(to, from, reload, store)
		}
	case r.classes.of(v) != r.classes.of(r.segments[g.seg].value):
		g.benefit += float32(store) // the copy is made anyway
	case r.framing.isFrameless(pred.Block) || r.ports.find(exitPort(pred.Block), v) != noReg:
		g.benefit += float32((r.store - moveCost/2) * frequency)
	default:
		g.benefit -= float32(reload)
	}
}

func (r *region) link(from, to int32, here, there float32) {
	r.links = append(r.links, gapLink{to, r.gaps[from].firstLink, here, there})
	r.gaps[from].firstLink = int32(len(r.links) - 1)
}

// settle chooses the gaps to hold in reg, and returns what they gain.
func (r *region) settle(reg ssa.Reg) (gain float32) {
	n := len(r.gaps)
	r.held = ssa.Cleared(r.held, n)
	for i := range r.gaps {
		r.held[i] = r.gaps[i].free.Has(reg)
	}
	for sweep, changed := 0, true; changed && sweep < carveSweeps; sweep++ {
		changed = sweep == 0
		for k := range n {
			i := k
			if sweep%2 == 1 {
				i = n - 1 - k
			}
			if r.held[i] {
				if saved, spent := r.balance(i); saved <= spent*tolerance {
					r.held[i], changed = false, true
				}
			}
		}
	}
	for i := range r.gaps {
		if r.held[i] {
			_, spent := r.balance(i)
			gain += max(r.gaps[i].benefit, 0) - spent
		}
	}
	return gain
}

// balance returns what holding a gap saves and costs, given its neighbours.
func (r *region) balance(i int) (saved, spent float32) {
	g := &r.gaps[i]
	saved, spent = max(g.benefit, 0), max(-g.benefit, 0)
	for l := g.firstLink; l != 0; l = r.links[l].next {
		if link := &r.links[l]; r.held[link.other] {
			saved += link.there
		} else {
			spent += link.here
		}
	}
	return saved, spent
}

// takeGaps gives reg to the best gaps, and queues the rest of the piece.
func (r *region) takeGaps(id int32, reg ssa.Reg) bool {
	p := &r.pieces[id]
	r.inside, r.outside = r.inside[:0], r.outside[:0]
	next := 0
	for i := p.first; i < p.end; i++ {
		rest := r.segments[i]
		for ; next < len(r.gaps) && r.gaps[next].seg == i; next++ {
			if !r.best[next] {
				continue
			}
			start := r.gaps[next].start
			for next+1 < len(r.gaps) && r.gaps[next+1].seg == i && r.best[next+1] {
				next++
			}
			rest = r.takeRun(rest, start, r.gaps[next].end)
		}
		r.outside = appendNonEmpty(r.outside, rest)
	}
	if len(r.inside) == 0 {
		return false
	}
	p.replaced = true
	stage, retry := p.stage+1, p.density > 0 || p.stage == whole
	if p.stage < clustered {
		stage = min(stage, clustered-1)
	}
	r.assign(r.newPiece(stage, r.inside...), reg)
	if len(r.outside) > 0 && retry {
		r.enqueue(r.newPiece(stage, r.outside...))
	} else {
		r.leaveInMemory()
	}
	return true
}

// takeRun moves the part of seg between two uses, or its ends, to inside and
// what precedes it to outside. It returns what follows.
func (r *region) takeRun(seg segment, start, end int32) (after segment) {
	part := seg
	if start != 0 {
		var before segment
		before, part, _ = r.cut(seg, start, start)
		part.to = seg.to
		r.outside = appendNonEmpty(r.outside, before)
	}
	if end != 0 {
		var last segment
		_, last, after = r.cut(part, end, end)
		part.to = last.to
	}
	r.inside = append(r.inside, part)
	return after
}
