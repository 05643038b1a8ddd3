package opt

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

const (
	// Frequencies within these ratios of each other count as a tie.
	colderRatio, hotterRatio = 0.9, 1.01
	// maxAddedPressure bounds how many more values sinking makes live into a block.
	maxAddedPressure = 4
)

// sinker moves instructions down to their uses. That shortens one live range
// and stretches those of the operands that would have died, so a tie is taken
// only where none would.
type sinker struct {
	motionGraph
	values []sinkState
	blocks []sinkTarget
	moved  []link[ssa.Value]
	out    []ssa.Value
	stack  []operandWalk
}

type sinkState struct {
	latest  ssa.Block // common to the uses seen so far
	reach   int32     // the last position of their blocks in Loops.Order
	pending bool      // moved, but not yet on its new block's list
}

type sinkTarget struct {
	firstArrival int32 // into moved
	added        int8
	left         bool // by some instruction
}

func (s *sinker) run(g motionGraph) {
	f, order := g.f, g.loops.Order
	s.motionGraph, s.moved = g, ssa.Cleared(s.moved, 1)
	s.values, s.blocks = ssa.Cleared(s.values, f.NumValues()), ssa.Cleared(s.blocks, f.NumBlocks())
	for _, b := range order {
		data := f.Block(b)
		for _, phi := range data.Phis {
			for i, arg := range f.At(phi).Args {
				s.noteUse(arg, data.Preds[i].Block)
			}
		}
	}
	for _, b := range slices.Backward(order) {
		for _, v := range slices.Backward(f.Block(b).Insts) {
			in := f.At(v)
			if latest := s.values[v].latest; latest != b && latest != 0 && f.Effects(in).CanMoveDown() {
				s.consider(v, in, latest)
			}
			for _, arg := range in.Args {
				s.noteUse(arg, in.Block)
			}
		}
	}
	for _, b := range order {
		if s.blocks[b].left {
			g.dropMoved(b)
		}
		if s.blocks[b].firstArrival != 0 {
			s.placeArrivals(b)
		}
	}
}

func (s *sinker) noteUse(v ssa.Value, b ssa.Block) {
	state := &s.values[v]
	if state.latest == b {
		return
	}
	state.reach = max(state.reach, s.loops.Position(b))
	if home := s.f.At(v).Block; home == b || home == 0 {
		state.latest = b
	} else {
		state.latest = s.dom.Common(state.latest, b)
	}
}

func (s *sinker) consider(v ssa.Value, in *ssa.Inst, target ssa.Block) {
	home := in.Block
	for left := 0; !s.loops.Contains(s.loops.Of(target), home); left++ {
		if target = s.above(target); left == maxLoopsLeft || s.dom.Depth(target) <= s.dom.Depth(home) {
			return
		}
	}
	stretched := int8(0)
	for _, arg := range in.Args {
		if !s.f.At(arg).IsConst() && s.values[arg].reach < s.loops.Position(target) {
			stretched++
		}
	}
	there, into := s.freq.Block(target), &s.blocks[target]
	switch here := s.freq.Block(home); {
	case there > here*hotterRatio, stretched > 0 && there > here*colderRatio:
		return
	case stretched > 1:
		if into.added >= maxAddedPressure {
			return
		}
		into.added += stretched - 1
	}
	in.Block, s.values[v].pending, s.blocks[home].left = target, true, true
	s.moved = append(s.moved, link[ssa.Value]{v, into.firstArrival})
	into.firstArrival = int32(len(s.moved) - 1)
}

// placeArrivals puts each instruction that sank to b just before its first use
// there, or else before the terminator.
func (s *sinker) placeArrivals(b ssa.Block) {
	f, data := s.f, s.f.Block(b)
	pending := func(v ssa.Value) bool { return s.values[v].pending && f.At(v).Block == b }
	place := func(v ssa.Value) { s.out, s.values[v].pending = append(s.out, v), false }
	s.out = s.out[:0]
	for _, v := range data.Insts[:len(data.Insts)-1] {
		s.stack = operandsFirst(f, s.stack, v, pending, place)
	}
	for i := s.blocks[b].firstArrival; i != 0; i = s.moved[i].next {
		if v := s.moved[i].item; pending(v) {
			s.stack = operandsFirst(f, s.stack, v, pending, place)
		}
	}
	s.out = append(s.out, data.Terminator())
	data.Insts = append(data.Insts[:0], s.out...)
}
