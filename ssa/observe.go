package ssa

import "iter"

// Values yields a block's phis, and then its instructions.
func (f *Func) Values(b Block) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for _, list := range [...][]Value{f.blocks[b].Phis, f.blocks[b].Insts} {
			for _, v := range list {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// Observe runs look, which must not edit f, and then forgets the analyses that
// it computed. Frequencies outlive edits to instructions, so a later pass that
// inherited them could decide otherwise than if nobody had looked.
func (f *Func) Observe(look func()) {
	valid := f.analyses.valid
	look()
	f.analyses.valid = valid
}
