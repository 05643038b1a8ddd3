package regalloc

import "github.com/ingot-wasm/ingot/ssa"

// stage says how far a piece has been split. Each split leads to a later one,
// which bounds the work.
type stage uint8

const (
	whole stage = 0
	// The stages in between count splits at loops and around interference.
	clustered stage = 5 // within one block, from a use to a use
	minimal   stage = 8 // one use that must have a register
)

// splitter holds the scratch storage of splitting.
type splitter struct {
	inside, outside []segment
	carver
}

// split replaces a piece that fits in no register by smaller ones.
func (r *region) split(id int32) {
	switch stage := r.pieces[id].stage; {
	case stage < clustered-1:
		if !r.splitAtLoop(id) && !r.carve(id) {
			r.splitByBlock(id)
		}
	case stage < clustered:
		r.splitByBlock(id)
	case stage == minimal-1 || !r.carve(id):
		r.spill(id)
	}
}

func (r *region) newPiece(stage stage, segs ...segment) int32 {
	first := int32(len(r.segments))
	r.segments = append(r.segments, segs...)
	r.pieces = append(r.pieces, piece{first: first, end: int32(len(r.segments)), stage: stage})
	id := int32(len(r.pieces) - 1)
	r.measure(&r.pieces[id])
	return id
}

// splitAtLoop separates the part of a piece in the loop where it is most used.
// That part is dense enough to evict values that only pass through the loop.
func (r *region) splitAtLoop(id int32) bool {
	p, loops := &r.pieces[id], r.live.loops
	segs := r.segmentsOf(p)
	var hottest regionBlock
	for i := range segs {
		if block := r.blocks[segs[i].block]; r.hasUse(&segs[i], segs[i].use) && block.frequency > hottest.frequency {
			hottest = block
		}
	}
	loop := loops.Of(hottest.id)
	if loop == 0 {
		return false
	}
	r.inside, r.outside = r.inside[:0], r.outside[:0]
	for _, seg := range segs {
		if loops.Contains(loop, r.blocks[seg.block].id) {
			r.inside = append(r.inside, seg)
		} else {
			r.outside = append(r.outside, seg)
		}
	}
	if len(r.outside) == 0 {
		return false
	}
	p.replaced = true
	stage := p.stage + 1
	r.enqueue(r.newPiece(stage, r.inside...))
	r.enqueue(r.newPiece(stage, r.outside...))
	return true
}

// cut returns the part of seg from one of its uses to another, and what is
// before and after that. Either of those may be empty.
func (r *region) cut(seg segment, first, last int32) (before, part, after segment) {
	before, part, after = seg, seg, seg
	if r.uses[first].defines {
		before.to = before.from
	} else {
		before.to = stepStart(r.uses[first].point)
		part.from, part.use, part.defines = before.to, first, false
	}
	u := &r.uses[last]
	after.use, after.defines = u.next, false
	switch {
	case u.defines:
		part.to = stepStart(u.point) + stepPoints
		after.from = part.to
	case u.point+1 == seg.to:
		after.from = after.to
	default:
		// The value moves on before the step, which may clobber what it reads.
		part.to, after.from = u.point+1, stepStart(u.point)
	}
	return before, part, after
}

func appendNonEmpty(segs []segment, seg segment) []segment {
	if seg.from < seg.to {
		segs = append(segs, seg)
	}
	return segs
}

// splitByBlock leaves a piece in memory but for its cluster of uses in each block.
func (r *region) splitByBlock(id int32) {
	r.pieces[id].replaced = true
	r.outside = r.outside[:0]
	for i, end := r.pieces[id].first, r.pieces[id].end; i < end; i++ {
		seg := r.segments[i]
		if !r.hasUse(&seg, seg.use) {
			r.outside = append(r.outside, seg)
			continue
		}
		last := seg.use
		for r.hasUse(&seg, r.uses[last].next) {
			last = r.uses[last].next
		}
		if last == seg.use {
			r.spillSegment(seg)
			continue
		}
		before, part, after := r.cut(seg, seg.use, last)
		r.outside = appendNonEmpty(appendNonEmpty(r.outside, before), after)
		r.enqueue(r.newPiece(clustered, part))
	}
	r.leaveInMemory()
}

// spill leaves a piece in memory, and has each use that needs a register borrow one.
func (r *region) spill(id int32) {
	r.pieces[id].replaced = true
	r.outside = r.outside[:0]
	for i, end := r.pieces[id].first, r.pieces[id].end; i < end; i++ {
		r.spillSegment(r.segments[i])
	}
	r.leaveInMemory()
}

func (r *region) spillSegment(seg segment) {
	for u := seg.use; r.hasUse(&seg, u); u = r.uses[u].next {
		if r.uses[u].needsReg {
			before, part, after := r.cut(seg, u, u)
			r.outside, seg = appendNonEmpty(r.outside, before), after
			r.enqueue(r.newPiece(minimal, part))
		}
	}
	r.outside = appendNonEmpty(r.outside, seg)
}

func (r *region) leaveInMemory() {
	if len(r.outside) > 0 {
		r.newPiece(clustered, r.outside...)
	}
}

func (r *region) busyOver(from, to int32) (busy ssa.RegSet) {
	for i := from; i < to; i++ {
		busy |= r.points[i].busy
	}
	return busy
}
