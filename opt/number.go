package opt

import "github.com/ingot-wasm/ingot/ssa"

// NumberMachineValues merges the equal pure instructions that selection makes.
//
// Simplify has merged all that is costly, so what remains is not worth a spill:
// no value is reused across a call, and a Cheap one only within its block.
func (o *Optimizer) NumberMachineValues(f *ssa.Func) {
	dom, calls := f.Dominators(), &o.versions
	o.table.reset(f)
	calls.start(f)
	o.numbers = ssa.Cleared(o.numbers, f.NumValues())
	versionOf, changed := o.numbers, false
	for _, b := range dom.Preorder() {
		data := f.Block(b)
		calls.enter(b, data.Preds)
		for _, v := range data.Insts {
			in := f.At(v)
			if in.Op == ssa.OpCall {
				calls.now[callBucket] = version(v)
			}
			if !isPure(f, in) {
				continue
			}
			if changed {
				f.ResolveArgs(in)
			}
			entry, now := o.table.entry(f, in), calls.now[callBucket]
			if home := f.At(*entry).Block; *entry != 0 && versionOf[*entry] == now &&
				(home == b || !f.Info(in.Op).Cheap && dom.Dominates(home, b)) {
				f.Replace(v, *entry)
				changed = true
			} else {
				*entry, versionOf[v] = v, now
			}
		}
		calls.leave(b)
	}
	if changed {
		f.Sweep()
	}
}
