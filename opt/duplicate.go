package opt

import "github.com/ingot-wasm/ingot/ssa"

// duplicator gives edges their own copy of a block, and afterwards restores SSA
// form for all the copied values at once.
type duplicator struct {
	f         *ssa.Func
	budget    int
	index     []int32 // by value: its place in originals, from 1
	originals []original
	copies    []link[ssa.Value]
	uses      []link[ssa.Use]
	reaching  ssa.Reaching
}

// original is a copied value, with the heads of its lists of copies and uses.
type original struct {
	value             ssa.Value
	lastCopy, lastUse int32
}

// link is a list cell. Position 0 of a slice of them ends every list.
type link[T any] struct {
	item T
	next int32
}

// allSuccessors asks for a copy that keeps the block's terminator.
const allSuccessors = -1

func (d *duplicator) start(f *ssa.Func) {
	// Repairing one value can cost a visit to every block.
	const leastValues, blockVisits = 256, 1 << 22
	d.f, d.budget = f, max(leastValues, blockVisits/f.NumBlocks())
	d.index = d.index[:0]
}

// affords reports whether the budget allows for copies of b, and charges it.
func (d *duplicator) affords(b ssa.Block) bool {
	data := d.f.Block(b)
	d.budget -= len(data.Phis) + len(data.Insts) - 1
	return d.budget >= 0
}

// copyFor redirects one of b's predecessor edges to a new copy of b, which
// jumps along the successor edge only. b must not be a copy itself.
func (d *duplicator) copyFor(b ssa.Block, pred, only int) ssa.Block {
	f, data := d.f, d.f.Block(b)
	if len(d.index) == 0 {
		d.index, d.originals = ssa.Cleared(d.index, f.NumValues()), ssa.Cleared(d.originals, 1)
		d.copies, d.uses = ssa.Cleared(d.copies, 1), ssa.Cleared(d.uses, 1)
	}
	twin := f.NewBlock()
	for _, phi := range data.Phis {
		d.record(phi, f.NewPhi(twin, f.At(phi).Type, f.At(phi).Args[pred]))
	}
	for _, v := range data.Insts {
		if only != allSuccessors && v == data.Terminator() {
			f.Append(twin, f.New(ssa.OpJump, ssa.Void))
			break
		}
		clone := f.Clone(v)
		for i, arg := range f.At(v).Args {
			f.At(clone).Args[i] = d.inLatestCopy(b, arg)
		}
		f.Append(twin, clone)
		d.record(v, clone)
	}
	f.RedirectEdge(data.Preds[pred].Block, int(data.Preds[pred].Index), twin)
	if only != allSuccessors {
		d.copyEdge(b, only, twin)
		return twin
	}
	for i := range data.Succs {
		d.copyEdge(b, i, twin)
		f.SetHint(twin, i, data.Succs[i].Hint)
	}
	return twin
}

func (d *duplicator) copyEdge(b ssa.Block, succ int, twin ssa.Block) {
	edge := d.f.Block(b).Succs[succ]
	d.f.AddEdge(twin, edge.Block)
	for _, phi := range d.f.Block(edge.Block).Phis {
		d.f.AppendArg(phi, d.inLatestCopy(b, d.f.At(phi).Args[edge.Index]))
	}
}

func (d *duplicator) record(v, clone ssa.Value) {
	if d.index[v] == 0 {
		d.index[v] = int32(len(d.originals))
		d.originals = append(d.originals, original{value: v})
	}
	head := &d.originals[d.index[v]].lastCopy
	d.copies = append(d.copies, link[ssa.Value]{clone, *head})
	*head = int32(len(d.copies) - 1)
}

func (d *duplicator) inLatestCopy(b ssa.Block, v ssa.Value) ssa.Value {
	if d.f.At(v).Block != b {
		return v
	}
	return d.copies[d.originals[d.index[v]].lastCopy].item
}

// finish points each use of a copied value at the definition that reaches it,
// and reports whether anything was copied.
func (d *duplicator) finish() bool {
	if len(d.index) == 0 {
		return false
	}
	f := d.f
	f.RemoveUnreachable()
	if d.findUses() {
		d.reaching.Start(f)
		for _, o := range d.originals {
			if o.lastUse != 0 {
				d.repair(o)
			}
		}
	}
	f.RemoveUselessPhis()
	return true
}

// findUses lists the uses of originals outside their own blocks, and reports
// whether there are any.
func (d *duplicator) findUses() bool {
	f := d.f
	for _, b := range f.Order() {
		for _, list := range [...][]ssa.Value{f.Block(b).Phis, f.Block(b).Insts} {
			for _, v := range list {
				for i, arg := range f.At(v).Args {
					if int(arg) >= len(d.index) || d.index[arg] == 0 {
						continue
					}
					if use := (ssa.Use{User: v, Index: int32(i)}); f.UseBlock(use) != f.At(arg).Block {
						head := &d.originals[d.index[arg]].lastUse
						d.uses = append(d.uses, link[ssa.Use]{use, *head})
						*head = int32(len(d.uses) - 1)
					}
				}
			}
		}
	}
	return len(d.uses) > 1
}

func (d *duplicator) repair(o original) {
	f := d.f
	define := func(v ssa.Value) {
		if in := f.At(v); !in.IsGone() {
			d.reaching.Define(in.Block, v)
		}
	}
	d.reaching.Variable(f.At(o.value).Type)
	define(o.value)
	for i := o.lastCopy; i != 0; i = d.copies[i].next {
		define(d.copies[i].item)
	}
	for i := o.lastUse; i != 0; i = d.uses[i].next {
		use := d.uses[i].item
		f.At(use.User).Args[use.Index] = d.reaching.AtExit(f.UseBlock(use))
	}
}
