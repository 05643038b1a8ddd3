package opt

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// maxStrideDepth bounds the expression that is copied out of a loop.
const maxStrideDepth = 6

// hoistFences checks only the first of the addresses that a loop steps through.
//
// A fence in the header runs on every trip, and so does its access. If that did
// not fault, the address was within the limit, and a short step forward from
// there is within the fence's slack. The first trip's fence goes before the
// loop, provided that nothing could have been seen before it.
func hoistFences(f *ssa.Func) {
	type arrival struct {
		header ssa.Block
		entry  int
		insts  []ssa.Value
	}
	var arrivals []arrival
	loops := f.Loops()
	for loop := ssa.Loop(1); int(loop) < loops.Len(); loop++ {
		header := loops.At(loop).Header
		entry := onlyOutside(f.Block(header).Preds, func(e ssa.Edge) bool { return loops.Contains(loop, e.Block) })
		if entry < 0 || loops.At(loop).Irreducible {
			continue
		}
		if insts := (striding{f, loops, loop, entry}).takeFences(); len(insts) > 0 {
			arrivals = append(arrivals, arrival{header, entry, insts})
		}
	}
	// Splitting an edge drops the analyses, so it waits until here.
	for _, a := range arrivals {
		edge := f.Block(a.header).Preds[a.entry]
		preheader := edge.Block
		if len(f.Block(preheader).Succs) > 1 {
			preheader = f.SplitEdge(preheader, int(edge.Index))
		}
		for _, v := range a.insts {
			f.InsertBeforeTerminator(preheader, v)
		}
	}
}

// striding is a loop that has one way in.
type striding struct {
	f     *ssa.Func
	loops *ssa.Loops
	loop  ssa.Loop
	entry int // among the header's predecessors
}

// takeFences removes from the header the fences that only the first trip needs,
// and returns the instructions that do their work before it.
func (s striding) takeFences() (before []ssa.Value) {
	f, header := s.f, s.f.Block(s.loops.At(s.loop).Header)
	place := func(v ssa.Value) { before = append(before, v) }
	early := true
	header.Insts = slices.DeleteFunc(header.Insts, func(v ssa.Value) bool {
		in := f.At(v)
		if early = early && !mayBeSeen(f, in); !early || !s.needsOnlyFirstTrip(in) {
			return false
		}
		in.Args[0] = copyExpression(f, in.Args[0], place, s.onFirstTrip)
		place(v)
		return true
	})
	return before
}

func (s striding) needsOnlyFirstTrip(in *ssa.Inst) bool {
	check, ok := parseBoundsCheck(s.f, in)
	if !ok || in.Mode != ssa.Fence {
		return false
	}
	step, regular := s.stride(check.address, maxStrideDepth)
	return regular && step >= 0 && step <= fenceReach(in) && s.isInvariant(check.bound, maxStrideDepth)
}

func (s striding) isOutside(v ssa.Value) bool {
	in := s.f.At(v)
	return in.IsConst() || !s.loops.Contains(s.loop, in.Block)
}

// onFirstTrip returns what stands for v before the loop, or 0 if it must be computed.
func (s striding) onFirstTrip(v ssa.Value) ssa.Value {
	if s.isOutside(v) {
		return v
	}
	if in := s.f.At(v); in.Op == ssa.OpPhi {
		return in.Args[s.entry]
	}
	return 0
}

// isInvariant reports whether v is the same on every trip, and can be had before the first.
func (s striding) isInvariant(v ssa.Value, depth int) bool {
	if s.isOutside(v) {
		return true
	}
	in := s.f.At(v)
	return depth > 0 && len(in.Args) <= 2 && isPure(s.f, in) &&
		!slices.ContainsFunc(in.Args, func(arg ssa.Value) bool { return !s.isInvariant(arg, depth-1) })
}

// stride returns what each trip adds to the I64 v, modulo 1<<64, if that is constant.
func (s striding) stride(v ssa.Value, depth int) (step int64, regular bool) {
	if s.isInvariant(v, depth) {
		return 0, true
	}
	in := s.f.At(v)
	if in.Op == ssa.OpPhi {
		return s.phiStride(v)
	}
	if depth == 0 {
		return 0, false
	}
	switch in.Op {
	case ssa.OpAdd:
		x, xRegular := s.stride(in.Args[0], depth-1)
		y, yRegular := s.stride(in.Args[1], depth-1)
		return x + y, xRegular && yRegular
	case ssa.OpShl, ssa.OpMul:
		x, regular := s.stride(in.Args[0], depth-1)
		k, known := s.f.ConstBits(in.Args[1])
		if in.Op == ssa.OpShl {
			k = 1 << (k & 63)
		}
		return x * k, regular && known
	}
	return 0, false
}

func (s striding) phiStride(phi ssa.Value) (step int64, regular bool) {
	// A loop with very many ways back would make each fence cost as much.
	const maxEdges = 8
	in := s.f.At(phi)
	if in.Block != s.loops.At(s.loop).Header || len(in.Args) > maxEdges {
		return 0, false
	}
	for i, arg := range in.Args {
		if i == s.entry {
			continue
		}
		from, added := splitSum(s.f, arg)
		if from != phi || regular && added != step {
			return 0, false
		}
		step, regular = added, true
	}
	return step, regular
}
