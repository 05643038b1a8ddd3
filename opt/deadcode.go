package opt

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// DeadCode removes the instructions that no effect depends on, cycles of phis
// among them, and stores that are overwritten before anything can see them.
// It works on machine instructions too.
func (o *Optimizer) DeadCode(f *ssa.Func) {
	o.marks = ssa.Cleared(o.marks, f.NumValues())
	live, order := o.marks, f.Order()
	work := o.work[:0]
	for _, b := range order {
		var later overwrites
		for _, v := range slices.Backward(f.Block(b).Insts) {
			in := f.At(v)
			if effects := f.Effects(in); !later.hide(in, effects) && !effects.Removable() {
				live[v] = true
				work = append(work, v)
			}
		}
	}
	for len(work) > 0 {
		in := f.At(work[len(work)-1])
		work = work[:len(work)-1]
		for _, arg := range in.Args {
			if !live[arg] {
				live[arg] = true
				work = append(work, arg)
			}
		}
	}
	o.work = work
	for _, b := range order {
		data := f.Block(b)
		data.Phis, data.Insts = keepLive(f, data.Phis, live), keepLive(f, data.Insts, live)
	}
}

func keepLive(f *ssa.Func, list []ssa.Value, live []bool) []ssa.Value {
	kept := list[:0]
	for _, v := range list {
		if live[v] {
			kept = append(kept, v)
		} else {
			f.Remove(v)
		}
	}
	return kept
}

// overwrites holds a few of the stores that are sure to follow a point in a
// block, with no read of their class in between. Nor may a trap come between,
// since the host can look at the instance afterwards.
type overwrites struct {
	stores [4]*ssa.Inst
	count  int
}

// hide steps back over an instruction, and reports whether it is a dead store.
func (w *overwrites) hide(in *ssa.Inst, effects ssa.Effects) bool {
	switch {
	case effects&ssa.MayTrap != 0:
		w.count = 0
	case in.Op == ssa.OpStore && in.Access == ssa.Free:
		for _, later := range w.stores[:w.count] {
			if later.Heap == in.Heap && sameBaseAndIndex(later, in) &&
				later.Aux <= in.Aux && in.Aux+int64(in.Size) <= later.Aux+int64(later.Size) {
				return true
			}
		}
		w.count = min(w.count+1, len(w.stores))
		w.stores[w.count-1] = in
	case effects&(ssa.Reads|ssa.Writes) != 0:
		// A write that is no plain store may read as well.
		w.count = len(slices.DeleteFunc(w.stores[:w.count], func(later *ssa.Inst) bool { return later.Heap.Overlaps(in.Heap) }))
	}
	return false
}
