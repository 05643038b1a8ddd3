package regalloc

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// framing is shrink-wrapping: it finds the blocks that can run before the frame
// is built, so that an early return pays for no prologue.
//
// A frame, once built, lasts until the function returns. Before allocation the
// calls and big loops say which blocks will need one, and the others are kept
// from callee-saved registers and slots. Afterwards, the places that were really
// given decide.
type framing struct {
	f         *ssa.Func
	frameless []bool // by block; empty if the frame is built on entry
	work      []ssa.Block
}

const (
	minFramelessShare = 0.2 // of calls
	maxFramelessLoop  = 24  // instructions
	maxCopiedReturn   = 6   // instructions
	maxFrameOpenings  = 4
)

func (w *framing) isFrameless(b ssa.Block) bool { return int(b) < len(w.frameless) && w.frameless[b] }

// prepare shapes f so that its early returns are apart from the rest.
func (w *framing) prepare(f *ssa.Func) {
	w.f = f
	w.excludeFrom(w.willNeedFrame)
	if !w.isFrameless(ssa.Entry) || !slices.ContainsFunc(f.Order(), w.isFramed) {
		w.frameless = w.frameless[:0]
		return
	}
	var shared []ssa.Edge
	var share float32
	freq := f.Frequencies()
	for _, b := range f.Order() {
		data := f.Block(b)
		switch {
		case !isExit(f.Terminator(b)):
		case w.frameless[b]:
			share += freq.Block(b)
		case len(data.Insts) <= maxCopiedReturn && !w.willNeedFrame(b):
			for _, pred := range data.Preds {
				if w.frameless[pred.Block] && len(shared) < maxFrameOpenings {
					shared, share = append(shared, pred), share+freq.Pred(pred)
				}
			}
		}
	}
	if share < minFramelessShare {
		w.frameless = w.frameless[:0]
		return
	}
	for _, edge := range shared {
		w.copyReturn(edge)
		w.frameless = append(w.frameless, true)
	}
	w.keepPathsToReturns()
	for _, edge := range w.openings() {
		if len(f.Block(f.Block(edge.Block).Succs[edge.Index].Block).Preds) > 1 {
			f.SplitEdge(edge.Block, int(edge.Index))
		}
	}
}

func (w *framing) isFramed(b ssa.Block) bool { return !w.isFrameless(b) }

func (w *framing) willNeedFrame(b ssa.Block) bool {
	f := w.f
	if loops := f.Loops(); loops.IsHeader(b) {
		size := 0
		for _, member := range loops.Blocks(loops.Of(b)) {
			if size += len(f.Block(member).Insts); size > maxFramelessLoop {
				return true
			}
		}
	}
	return slices.ContainsFunc(f.Block(b).Insts, func(v ssa.Value) bool { return usesFrame(f.At(v)) })
}

func usesFrame(in *ssa.Inst) bool {
	return in.Op == ssa.OpCall || in.Op == ssa.OpSlot || in.Op == ssa.OpGetRoot || in.Op == ssa.OpSetRoot
}

// excludeFrom leaves frameless the blocks that no block in need leads to.
func (w *framing) excludeFrom(needsFrame func(ssa.Block) bool) {
	w.frameless = ssa.Cleared(w.frameless, w.f.NumBlocks())
	for _, b := range w.f.Order() {
		w.frameless[b] = true
	}
	for _, b := range w.f.Order() {
		if w.frameless[b] && needsFrame(b) {
			w.exclude(b)
		}
	}
}

func (w *framing) exclude(b ssa.Block) {
	w.frameless[b] = false
	for w.work = append(w.work[:0], b); len(w.work) > 0; {
		b, w.work = w.work[len(w.work)-1], w.work[:len(w.work)-1]
		for _, succ := range w.f.Block(b).Succs {
			if w.isFrameless(succ.Block) {
				w.frameless[succ.Block], w.work = false, append(w.work, succ.Block)
			}
		}
	}
}

// keepPathsToReturns builds the frame as soon as it is certain to be needed,
// which takes the fewest copies of the prologue.
func (w *framing) keepPathsToReturns() {
	f := w.f
	for _, b := range slices.Backward(f.Order()) {
		succs := f.Block(b).Succs
		escapes := func(succ ssa.Edge) bool { return w.frameless[succ.Block] && !f.Frequencies().Doomed(succ.Block) }
		if w.frameless[b] && len(succs) > 0 && !f.Frequencies().Doomed(b) && !slices.ContainsFunc(succs, escapes) {
			w.exclude(b)
		}
	}
}

// openings returns the edges on which the frame is built, as predecessor edges.
// If there are too many it has the frame built on entry instead.
func (w *framing) openings() (edges []ssa.Edge) {
	for _, b := range w.f.Order() {
		for i, succ := range w.f.Block(b).Succs {
			if w.isFrameless(b) && w.isFramed(succ.Block) {
				edges = append(edges, ssa.Edge{Block: b, Index: int32(i)})
			}
		}
	}
	if len(edges) > maxFrameOpenings {
		w.frameless = w.frameless[:0]
		return nil
	}
	return edges
}

// copyReturn gives an edge its own copy of the returning block that it leads to.
func (w *framing) copyReturn(edge ssa.Edge) {
	f := w.f
	succ := f.Block(edge.Block).Succs[edge.Index]
	copied, renamed := f.NewBlock(), map[ssa.Value]ssa.Value{}
	for _, phi := range f.Block(succ.Block).Phis {
		arg := f.At(phi).Args[succ.Index]
		if renamed[phi] = arg; f.At(arg).IsConst() {
			// A machine instruction may not accept the constant itself.
			renamed[phi] = f.NewPhi(copied, f.At(phi).Type, arg)
		}
	}
	for _, v := range f.Block(succ.Block).Insts {
		clone := f.Clone(v)
		for i, arg := range f.At(clone).Args {
			if to, ok := renamed[arg]; ok {
				f.At(clone).Args[i] = to
			}
		}
		renamed[v] = clone
		f.Append(copied, clone)
	}
	f.RedirectEdge(edge.Block, int(edge.Index), copied)
}

// settle decides, from the finished allocation, which blocks have no frame.
func (w *framing) settle(alloc *Allocation, m *Machine) {
	if len(w.frameless) == 0 {
		return
	}
	f, planned := w.f, slices.Clone(w.frameless)
	inFrame := func(l Loc) bool {
		return l.IsReg() && m.CalleeSaved.Has(l.Reg()) || l.Kind() >= InSlot && l.Kind() <= Outgoing ||
			l.Kind() == Computed && usesFrame(f.At(l.Value()))
	}
	w.excludeFrom(func(b ssa.Block) bool {
		return int(b) < len(planned) && !planned[b] || slices.ContainsFunc(f.Block(b).Insts, func(v ssa.Value) bool {
			return inFrame(alloc.Result(v)) || !isProjection(f.At(v)) && slices.ContainsFunc(alloc.Args(f, v), inFrame) ||
				slices.ContainsFunc(alloc.Before(v), func(move Move) bool { return inFrame(move.From) || inFrame(move.To) })
		})
	})
	// The prologue goes at the start of a block, so no path may arrive there with a frame.
	for again := true; again; {
		again = false
		for _, edge := range w.openings() {
			to := f.Block(f.Block(edge.Block).Succs[edge.Index].Block)
			if slices.ContainsFunc(to.Preds, func(pred ssa.Edge) bool { return w.isFramed(pred.Block) }) {
				w.exclude(edge.Block)
				again = true
			}
		}
	}
	alloc.frameless = w.frameless
}
