package regalloc

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// A region's instructions are numbered as steps, with one more for the entry of
// each block, and a step has three points. Moves go between steps.
const (
	readPoint  = iota // operands are read
	latePoint         // clobbers happen, early results are written, late operands read
	writePoint        // results are written
	stepPoints
)

func stepStart(point int32) int32 { return point - point%stepPoints }

const noReg ssa.Reg = 0xff

// maxThroughPerBlock bounds the segments of values that only pass through a
// block. A value that gets none there is in its slot.
const maxThroughPerBlock = 100

// A segment is a stretch of one value's life within one block. A value's
// segments cover its life. They overlap only at a step that reads the value
// from one place while it already lives on in another.
type segment struct {
	value    ssa.Value
	from, to int32 // points; to is excluded
	block    int32 // in region.blocks
	use      int32 // the first; the list runs on beyond to
	next     int32 // links the segments of a value, and later those of a step
	defines  bool
	reg      ssa.Reg // set once allocation is over
}

// A use is a step that reads or defines a value.
type use struct {
	point, next int32
	needsReg    bool
	defines     bool
	hint        ssa.Reg // where a fixed constraint wants the value
}

type regionBlock struct {
	id         ssa.Block
	start, end int32 // points
	frequency  float32
	// Segments in region.found: those of values that it mentions, from first up
	// to the next block's, and a list of those that pass through.
	firstFound, through int32
}

type pointState struct {
	busy   ssa.RegSet
	fixed  ssa.RegSet // the part of busy that no eviction can free
	wanted ssa.RegSet // hinted for a value that is live here
}

// regionValue is valid while its stamp is the region's.
type regionValue struct {
	stamp             int32
	firstSeg, lastSeg int32
	lastUse           int32
	classStamp        int32
	classPieces       [2]int32 // of a leader: its class's pieces, with a frame and without
	home, reader      int32    // segments, while rewriting
}

// region allocates one set of blocks at a time.
type region struct {
	*Allocator
	stamp    int32
	blocks   []regionBlock
	blockAt  []int32 // by block: its index in blocks, if blockIn is stamp
	blockIn  []int32 // by block: the stamp of the region that has it
	values   []regionValue
	globals  []ssa.Value // those that the region refers to and that cross a port
	found    []segment   // as they were found, before they form pieces
	segments []segment
	uses     []use
	points   []pointState
	fixed    []Loc
	greedy
	splitter
	starting []int32 // by step: the first segment that starts there
}

func (r *region) reset(a *Allocator) {
	r.Allocator, r.stamp = a, 0
	r.values = ssa.Cleared(r.values, a.f.NumValues())
	r.blockAt, r.blockIn = ssa.Cleared(r.blockAt, a.f.NumBlocks()), ssa.Cleared(r.blockIn, a.f.NumBlocks())
	r.ends, r.carving = ssa.Cleared(r.ends, a.f.NumBlocks()), 0
	r.classReg = ssa.Cleared(r.classReg, a.f.NumValues())
}

func (r *region) allocate(blocks []ssa.Block) {
	r.stamp++
	r.blocks, r.globals, r.points = r.blocks[:0], r.globals[:0], r.points[:0]
	r.found, r.uses = append(r.found[:0], segment{}), append(r.uses[:0], use{})
	for i, b := range blocks {
		r.blockAt[b], r.blockIn[b] = int32(i), r.stamp
	}
	for _, b := range blocks {
		r.scanBlock(b)
	}
	for _, b := range blocks {
		r.findBoundaryValues(b)
	}
	mentioned := int32(len(r.found))
	for _, v := range r.globals {
		if len(r.found)-int(mentioned) < maxThroughPerBlock*len(blocks) {
			r.addThroughSegments(v)
		}
	}
	r.formPieces(mentioned)
	r.allocatePieces()
	r.rewrite()
}

// isSettled reports whether an earlier region has b.
func (r *region) isSettled(b ssa.Block) bool { return r.blockIn[b] != 0 && r.blockIn[b] != r.stamp }

func (r *region) newStep() int32 {
	r.points = append(r.points, pointState{}, pointState{}, pointState{})
	return int32(len(r.points) - stepPoints)
}

func (r *region) scanBlock(b ssa.Block) {
	f, data := r.f, r.f.Block(b)
	step, firstSeg := r.newStep(), len(r.found)
	r.blocks = append(r.blocks, regionBlock{id: b, start: step, frequency: r.freq.Block(b), firstFound: int32(firstSeg)})
	for _, phi := range data.Phis {
		r.newSegment(phi, step, step+stepPoints).defines = true
	}
	for i, v := range data.Insts {
		in := f.At(v)
		info := f.Info(in.Op)
		if !isProjection(in) {
			step = r.newStep()
			r.scanOperands(in, info, step)
		}
		if in.Type != ssa.Void {
			if i == 0 || !isProjection(in) {
				r.fixed = r.Machine.fixedResults(r.fixed[:0], f, in)
			}
			r.scanResult(v, in, info, step)
		}
	}
	end := int32(len(r.points))
	r.blocks[len(r.blocks)-1].end = end
	if r.framing.isFrameless(b) {
		for i := r.blocks[len(r.blocks)-1].start; i < end; i++ {
			r.points[i].busy |= r.Machine.CalleeSaved
			r.points[i].fixed |= r.Machine.CalleeSaved
		}
	}
	for i := firstSeg; i < len(r.found); i++ {
		if seg := &r.found[i]; !r.live.isLocal(seg.value) && r.live.liveOut(seg.value, b) {
			seg.to = end
		}
	}
}

func (r *region) scanOperands(in *ssa.Inst, info *ssa.OpInfo, step int32) {
	clobbers := info.Clobbers | info.FixedResult
	if in.Op == ssa.OpCall {
		clobbers = r.Machine.callerSaved()
	}
	anyFixed := hasFixedArgs(in, info)
	if anyFixed {
		r.fixed = r.Machine.fixedArgs(r.fixed[:0], r.f, in)
	}
	for i, arg := range in.Args {
		u := use{point: step + readPoint, hint: noReg}
		def := r.f.At(arg)
		switch {
		case anyFixed && r.fixed[i].IsReg():
			u.hint = r.fixed[i].Reg()
			clobbers |= 1 << u.hint
		case anyFixed && r.fixed[i] != NoLoc:
		default:
			u.needsReg = !readsSlot(in, info, i) || r.f.Info(def.Op).Cheap
			if readsLate(in, info, i) {
				u.point = step + latePoint
			}
		}
		if !def.IsConst() {
			r.addUse(arg, u)
		}
	}
	r.points[step+latePoint] = pointState{busy: clobbers, fixed: clobbers}
}

func (r *region) scanResult(v ssa.Value, in *ssa.Inst, info *ssa.OpInfo, step int32) {
	u := use{point: step + writePoint, defines: true, hint: noReg}
	if len(r.fixed) == 0 {
		u.needsReg = !info.Cheap
		if writesEarly(in, info) {
			u.point = step + latePoint
		}
	} else if loc := r.fixed[resultIndex(in)]; loc.IsReg() {
		u.hint = loc.Reg()
	}
	r.newSegment(v, u.point, step+stepPoints).defines = true
	r.addUse(v, u)
}

// refer makes v one of the region's values.
func (r *region) refer(v ssa.Value) *regionValue {
	state := &r.values[v]
	if state.stamp != r.stamp {
		state.stamp, state.firstSeg, state.lastSeg = r.stamp, 0, 0
		if !r.live.isLocal(v) {
			r.globals = append(r.globals, v)
		}
	}
	return state
}

func (r *region) newSegment(v ssa.Value, from, to int32) *segment {
	state, id := r.refer(v), int32(len(r.found))
	if state.lastSeg == 0 {
		state.firstSeg = id
	} else {
		r.found[state.lastSeg].next = id
	}
	state.lastSeg, state.lastUse = id, 0
	r.found = append(r.found, segment{value: v, from: from, to: to, block: int32(len(r.blocks) - 1)})
	return &r.found[id]
}

func (r *region) addUse(v ssa.Value, u use) {
	state, start := r.refer(v), r.blocks[len(r.blocks)-1].start
	seg := &r.found[state.lastSeg]
	if seg.to <= start {
		seg = r.newSegment(v, start, start)
	}
	seg.to = max(seg.to, u.point+1)
	id, last := int32(len(r.uses)), &r.uses[state.lastUse]
	switch {
	case state.lastUse == 0:
		seg.use = id
	case stepStart(last.point) == stepStart(u.point):
		// One instruction has only one operand that can be in memory.
		last.point, last.hint = max(last.point, u.point), min(last.hint, u.hint)
		last.needsReg = last.needsReg || u.needsReg
		return
	default:
		last.next = id
	}
	state.lastUse, r.uses = id, append(r.uses, u)
}

// findBoundaryValues takes in the values that b hands to phis, and those that
// only pass through but are in a register next door. Any other value that
// passes through stays in its slot, and costs the region nothing.
func (r *region) findBoundaryValues(b ssa.Block) {
	data := r.f.Block(b)
	neighbour := func(other ssa.Block, at port) {
		if r.isSettled(other) {
			for reg := range r.ports.occupied[at].All() {
				r.refer(r.ports.value(at, reg))
			}
		}
	}
	for _, pred := range data.Preds {
		neighbour(pred.Block, exitPort(pred.Block))
	}
	for _, succ := range data.Succs {
		neighbour(succ.Block, entryPort(succ.Block))
		for _, phi := range r.f.Block(succ.Block).Phis {
			// An operand on its way to a slot needs no register for that alone.
			arg := r.f.At(phi).Args[succ.Index]
			if r.values[phi].stamp == r.stamp && needsPlace(r.f, arg) {
				r.refer(arg)
			}
		}
	}
}

// addThroughSegments covers the blocks in which v is live but not mentioned.
func (r *region) addThroughSegments(v ssa.Value) {
	ranges, mentioned := r.live.rangesOf(v), r.values[v].firstSeg
	for i := 0; i < len(r.blocks) && len(ranges) > 0; {
		block := &r.blocks[i]
		exit := r.live.exit(block.id)
		switch {
		case ranges[0].last < exit:
			ranges = ranges[firstReaching(ranges, exit):]
		case ranges[0].first > exit:
			skip, _ := slices.BinarySearchFunc(r.blocks[i:], ranges[0].first, func(b regionBlock, first side) int {
				return int(r.live.exit(b.id) - first)
			})
			i += skip
		default:
			for mentioned != 0 && r.found[mentioned].block < int32(i) {
				mentioned = r.found[mentioned].next
			}
			if (mentioned == 0 || r.found[mentioned].block != int32(i)) && r.live.covers(v, block.id) {
				r.found = append(r.found, segment{value: v, from: block.start, to: block.end, block: int32(i), next: block.through})
				block.through = int32(len(r.found) - 1)
			}
			i++
		}
	}
}

// formPieces makes one piece of each class's segments, or two if some are in
// frameless blocks. The first mentioned of found are in order already.
func (r *region) formPieces(mentioned int32) {
	r.pieces = append(r.pieces[:0], piece{})
	for i := 1; i < len(r.found); i++ {
		r.pieceOf(&r.found[i]).end++
	}
	total := int32(1)
	for i := range r.pieces {
		p := &r.pieces[i]
		p.first, p.end, total = total, total, total+p.end
	}
	r.segments = slices.Grow(r.segments[:0], len(r.found))[:len(r.found)]
	add := func(seg *segment) {
		p := r.pieceOf(seg)
		r.segments[p.end] = *seg
		p.end++
	}
	for i, block := range r.blocks {
		for id := block.firstFound; id < mentioned && r.found[id].block == int32(i); id++ {
			add(&r.found[id])
		}
		for id := block.through; id != 0; id = r.found[id].next {
			add(&r.found[id])
		}
	}
}

func (r *region) pieceOf(seg *segment) *piece {
	leader := &r.values[r.classes.of(seg.value)]
	if leader.classStamp != r.stamp {
		leader.classStamp, leader.classPieces = r.stamp, [2]int32{}
	}
	id := &leader.classPieces[0]
	if r.framing.isFrameless(r.blocks[seg.block].id) {
		id = &leader.classPieces[1]
	}
	if *id == 0 {
		*id, r.pieces = int32(len(r.pieces)), append(r.pieces, piece{})
	}
	return &r.pieces[*id]
}
