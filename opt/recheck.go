package opt

import "github.com/ingot-wasm/ingot/ssa"

// Recheck simplifies a second time, if a function has references. Each access to an
// object brings checks, which copied blocks make redundant; other code gains too little.
func (o *Optimizer) Recheck(f *ssa.Func) {
	if f.HasRefs() {
		o.Simplify(f)
		o.DeadCode(f)
		o.CleanGraph(f)
	}
}
