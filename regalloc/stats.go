package regalloc

import "github.com/ingot-wasm/ingot/ssa"

// Stats counts what an allocation costs, each weighted by its block's frequency.
type Stats struct {
	Instructions, Spills, Reloads, Copies float64
}

// Stats measures the allocation of f. An operand read from a slot is a reload.
func (a *Allocation) Stats(f *ssa.Func) (s Stats) {
	for _, b := range f.Order() {
		frequency := float64(f.Frequencies().Block(b))
		count := func(total *float64, loc Loc) {
			if loc.Kind() == InSlot {
				*total += frequency
			}
		}
		for _, v := range f.Block(b).Insts {
			for _, move := range a.Before(v) {
				count(&s.Spills, move.To)
				count(&s.Reloads, move.From)
				if move.From.IsReg() && move.To.IsReg() {
					s.Copies += frequency
				}
			}
			if in := f.At(v); !isProjection(in) {
				s.Instructions += frequency
				locs := a.Args(f, v)
				for _, loc := range locs {
					count(&s.Reloads, loc)
				}
				if f.Info(in.Op).Tie != 0 && locs[0].IsReg() && locs[0] != a.Result(v) && locs[min(1, len(locs)-1)] != a.Result(v) {
					s.Copies += frequency
				}
			}
		}
	}
	return s
}
