package opt

import "github.com/ingot-wasm/ingot/ssa"

// minSharedOffsets is how many far-reaching offsets of one base make it worth
// keeping only the base.
const minSharedOffsets = 3

// RepeatOffsets recomputes base + constant in each block that uses it, when
// several such sums of one base would otherwise stay live.
//
// C compilers compute the address of every local in memory once, on entry. Each
// then needs a register or a slot, where one add, or an address mode, would do.
func (o *Optimizer) RepeatOffsets(f *ssa.Func) {
	isFar := func(arg ssa.Value, user ssa.Block) bool {
		in := f.At(arg)
		return in.Op == ssa.OpAdd && in.Block != user && f.At(in.Args[1]).IsConst()
	}
	o.marks, o.numbers = ssa.Cleared(o.marks, f.NumValues()), ssa.Cleared(o.numbers, f.NumValues())
	counted, offsets, worthwhile := o.marks, o.numbers, false
	for _, b := range f.Order() {
		for _, v := range f.Block(b).Insts {
			for _, arg := range f.At(v).Args {
				if !counted[arg] && isFar(arg, b) {
					base := f.At(arg).Args[0]
					counted[arg] = true
					offsets[base]++
					worthwhile = worthwhile || offsets[base] >= minSharedOffsets
				}
			}
		}
	}
	isShared := func(base ssa.Value) bool { return int(base) < len(offsets) && offsets[base] >= minSharedOffsets }
	if !worthwhile {
		return
	}
	for _, b := range f.Order() {
		data := f.Block(b)
		o.work = append(o.work[:0], data.Insts...)
		data.Insts = data.Insts[:0]
		for _, v := range o.work {
			args := f.At(v).Args
			for i, arg := range args {
				if counted[arg] && isFar(arg, b) && isShared(f.At(arg).Args[0]) {
					args[i] = f.Clone(arg)
					f.Append(b, args[i])
				}
			}
			f.Append(b, v)
		}
	}
	o.DeadCode(f)
}
