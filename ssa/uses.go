package ssa

// Use is one operand of an instruction.
type Use struct {
	User  Value
	Index int32
}

// Uses holds the def-use chains of a function at one moment.
type Uses struct {
	end  []int32
	uses []Use
}

// Of returns the uses of v, in reverse postorder. A value made since has none.
func (u *Uses) Of(v Value) []Use {
	if int(v) >= len(u.end) {
		return nil
	}
	return u.uses[u.end[v-1]:u.end[v]]
}

// Uses computes the def-use chains of a swept function. Edits do not update
// them, and the next call reuses their storage.
func (f *Func) Uses() *Uses {
	u := &f.uses
	u.end = f.CountUses(u.end)
	total := int32(0)
	for v, count := range u.end {
		u.end[v] = total
		total += count
	}
	u.uses = Cleared(u.uses, int(total))
	for _, b := range f.Order() {
		for _, list := range [...][]Value{f.blocks[b].Phis, f.blocks[b].Insts} {
			for _, v := range list {
				for i, arg := range f.At(v).Args {
					u.uses[u.end[arg]] = Use{v, int32(i)}
					u.end[arg]++
				}
			}
		}
	}
	return u
}

// CountUses returns how often each value is an operand, in the storage of counts.
func (f *Func) CountUses(counts []int32) []int32 {
	counts = Cleared(counts, f.NumValues())
	for _, b := range f.Order() {
		for _, list := range [...][]Value{f.blocks[b].Phis, f.blocks[b].Insts} {
			for _, v := range list {
				for _, arg := range f.At(v).Args {
					counts[arg]++
				}
			}
		}
	}
	return counts
}

// UseBlock returns where a use happens: for a phi, in the predecessor.
func (f *Func) UseBlock(use Use) Block {
	in := f.At(use.User)
	if in.Op == OpPhi {
		return f.blocks[in.Block].Preds[use.Index].Block
	}
	return in.Block
}
