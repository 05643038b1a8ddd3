package regalloc

import "github.com/ingot-wasm/ingot/ssa"

// rewrite records the place of every operand and result in the region, and the
// moves within its blocks. Until slots are assigned, an InSlot place holds a class.
func (r *region) rewrite() {
	r.starting = ssa.Cleared(r.starting, len(r.points)/stepPoints)
	for i := range r.pieces {
		p := &r.pieces[i]
		for id := p.first; id < p.end && !p.replaced; id++ {
			seg := &r.segments[id]
			first := &r.starting[seg.from/stepPoints]
			seg.reg, seg.next, *first = p.reg, *first, id
		}
	}
	r.segments[0] = segment{reg: noReg}
	for _, block := range r.blocks {
		r.rewriteBlock(block)
	}
}

func (r *region) rewriteBlock(block regionBlock) {
	f, step := r.f, block.start
	for id := r.starting[step/stepPoints]; id != 0; id = r.segments[id].next {
		state := &r.values[r.segments[id].value]
		state.home, state.reader = id, 0
	}
	insts := f.Block(block.id).Insts
	for i, v := range insts {
		in := f.At(v)
		r.result.firstLoc[v] = int32(len(r.result.locs))
		r.result.locs = append(r.result.locs, NoLoc)
		if !isProjection(in) {
			step += stepPoints
			r.startSegments(v, step)
			r.rewriteOperands(v, in, step)
		}
		if in.Type != ssa.Void {
			if i == 0 || !isProjection(in) {
				r.fixed = r.Machine.fixedResults(r.fixed[:0], f, in)
				r.spills.following = firstStepOf(f, insts[i+1:])
			}
			r.rewriteResult(v, in)
		}
	}
}

// firstStepOf returns the first of the instructions that moves can precede.
func firstStepOf(f *ssa.Func, insts []ssa.Value) ssa.Value {
	for isProjection(f.At(insts[0])) {
		insts = insts[1:]
	}
	return insts[0]
}

// memory returns where v is when it is in no register.
func (a *Allocator) memory(v ssa.Value) Loc {
	if !needsPlace(a.f, v) {
		return ComputedLoc(v)
	}
	a.spills.needsSlot(a.classes.of(v))
	return makeLoc(InSlot, int32(a.classes.of(v)))
}

func (a *Allocator) regOrMemory(reg ssa.Reg, v ssa.Value) Loc {
	if reg == noReg {
		return a.memory(v)
	}
	return RegLoc(reg)
}

// startSegments moves values to the segments that start at a step. Each comes
// from its home, the segment that held it after the step before.
func (r *region) startSegments(inst ssa.Value, step int32) {
	first := r.starting[step/stepPoints]
	for id := first; id != 0; id = r.segments[id].next {
		seg := &r.segments[id]
		if seg.defines {
			continue
		}
		switch from := r.segments[r.values[seg.value].home].reg; {
		case from == seg.reg:
		case seg.reg == noReg:
			r.requestStore(seg.value, from, site{inst: inst, phase: splitPhase})
		default:
			r.moves.add(site{inst: inst, phase: splitPhase}, r.regOrMemory(from, seg.value), RegLoc(seg.reg), r.f.At(seg.value).Type)
		}
	}
	for id := first; id != 0; id = r.segments[id].next {
		seg := &r.segments[id]
		state := &r.values[seg.value]
		switch {
		case seg.to < step+stepPoints:
			if seg.reg != noReg {
				state.reader = id
			}
		case seg.defines:
			state.home, state.reader = id, 0
		default:
			if old := &r.segments[state.home]; old.to > step && old.reg != noReg {
				state.reader = state.home
			}
			state.home = id
		}
	}
}

func (r *region) locate(v ssa.Value, step int32) Loc {
	if !r.f.At(v).IsConst() {
		state := &r.values[v]
		if seg := &r.segments[state.reader]; seg.to > step {
			return RegLoc(seg.reg)
		}
		if seg := &r.segments[state.home]; seg.to > step && seg.reg != noReg {
			return RegLoc(seg.reg)
		}
	}
	return r.memory(v)
}

func (r *region) rewriteOperands(v ssa.Value, in *ssa.Inst, step int32) {
	info := r.f.Info(in.Op)
	anyFixed := hasFixedArgs(in, info)
	if anyFixed {
		r.fixed = r.Machine.fixedArgs(r.fixed[:0], r.f, in)
	}
	r.result.Used |= info.Clobbers
	for i, arg := range in.Args {
		loc := r.locate(arg, step)
		if anyFixed && r.fixed[i] != NoLoc {
			t := r.f.At(arg).Type
			r.moves.add(site{inst: v, phase: operandPhase}, loc, r.fixed[i], t)
			loc = r.fixed[i]
			r.reserveOutgoing(loc, t)
		}
		r.result.locs = append(r.result.locs, loc)
	}
}

func (r *region) rewriteResult(v ssa.Value, in *ssa.Inst) {
	reg := r.segments[r.values[v].home].reg
	loc := r.regOrMemory(reg, v)
	r.spills.defined(v, reg)
	if len(r.fixed) > 0 {
		fixed := r.fixed[resultIndex(in)]
		if len(r.live.usesOf(v)) > 0 {
			r.moves.add(site{inst: r.spills.following, phase: resultPhase}, fixed, loc, in.Type)
		}
		loc = fixed
	}
	r.result.locs[r.result.firstLoc[v]] = loc
	if in.Op == ssa.OpCall {
		for i, t := range r.f.CallResults(in) {
			r.reserveOutgoing(r.fixed[i], t)
		}
	}
}

func (r *region) reserveOutgoing(loc Loc, t ssa.Type) {
	if loc.Kind() == Outgoing {
		r.result.OutgoingBytes = max(r.result.OutgoingBytes, (loc.Offset()+slotSize(t)+15)&^15)
	}
}
