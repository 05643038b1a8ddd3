package ssa

// Replace makes every use of old a use of with, and removes old. It takes
// constant time: operands and blocks still mention old until the next Sweep, so
// a pass that is under way reads operands through Resolve or ResolveArgs.
func (f *Func) Replace(old, with Value) {
	in := f.At(old)
	in.Op, in.Aux, in.Args, in.Access = OpForward, int64(with), nil, NoAccess
}

// Overwrite turns v into the instruction made last, which nothing may refer to
// yet, and takes back that one's id.
func (f *Func) Overwrite(v Value) {
	f.numValues--
	*f.At(v) = *f.At(f.numValues)
}

// Remove deletes an unused instruction. Its block lists it until the next Sweep.
func (f *Func) Remove(v Value) {
	in := f.At(v)
	in.Op, in.Args, in.Access = OpInvalid, nil, NoAccess
}

// IsGone reports whether in was removed or replaced.
func (in *Inst) IsGone() bool { return in.Op <= OpForward }

// Resolve returns what stands for v after any replacements.
func (f *Func) Resolve(v Value) Value {
	if f.At(v).Op != OpForward {
		return v
	}
	return f.follow(v)
}

func (f *Func) follow(v Value) Value {
	last := v
	for f.At(last).Op == OpForward {
		last = Value(f.At(last).Aux)
	}
	for v != last {
		in := f.At(v)
		v, in.Aux = Value(in.Aux), int64(last)
	}
	return last
}

// ResolveArgs brings an instruction's operands up to date.
func (f *Func) ResolveArgs(in *Inst) {
	for i, arg := range in.Args {
		if f.At(arg).Op == OpForward {
			in.Args[i] = f.follow(arg)
		}
	}
}

// Sweep completes every Replace and Remove. A pass that used them ends with it.
func (f *Func) Sweep() {
	for _, b := range f.blocks[Entry:f.numBlocks] {
		b.Phis, b.Insts = f.sweep(b.Phis), f.sweep(b.Insts)
	}
}

func (f *Func) sweep(list []Value) []Value {
	kept := list[:0]
	for _, v := range list {
		if in := f.At(v); !in.IsGone() {
			f.ResolveArgs(in)
			kept = append(kept, v)
		}
	}
	return kept
}

// InsertBeforeTerminator puts v last in b but for the terminator.
func (f *Func) InsertBeforeTerminator(b Block, v Value) {
	f.Append(b, v)
	list := f.blocks[b].Insts
	n := len(list)
	list[n-2], list[n-1] = v, list[n-2]
}

// RemoveUselessPhis replaces each phi that merges one value with itself, and
// sweeps. Replacing one can make its users useless, so they are looked at again.
func (f *Func) RemoveUselessPhis() {
	// A phi that must stay has two distinct operands as witnesses. It can only
	// become useless when one of those is replaced.
	work := f.worklist[:0]
	order := f.Order()
	for i := len(order) - 1; i >= 0; i-- {
		work = append(work, f.blocks[order[i]].Phis...)
	}
	kept := len(work)
	for _, b := range order {
		for _, phi := range f.blocks[b].Phis {
			if f.At(phi).Op == OpPhi {
				if _, second := f.simplifyPhi(phi); second == 0 {
					kept--
				}
			}
		}
	}
	if kept == len(work) {
		work = work[:0]
	} else {
		f.watchers.reset(f.NumValues())
	}
	for len(work) > 0 {
		phi := work[len(work)-1]
		work = work[:len(work)-1]
		if f.At(phi).Op != OpPhi {
			continue
		}
		first, second := f.simplifyPhi(phi)
		if second == 0 {
			work = f.watchers.appendTo(work, phi)
			continue
		}
		for _, witness := range [...]Value{first, second} {
			if f.At(witness).Op == OpPhi {
				f.watchers.add(witness, phi)
			}
		}
	}
	f.worklist = work
	f.Sweep()
}

// watchLists holds a list of values for each value.
type watchLists struct {
	heads []int32 // by value, into links; 0 ends a list
	links []watchLink
}

type watchLink struct {
	watcher Value
	next    int32
}

func (w *watchLists) reset(values int) {
	w.heads, w.links = Cleared(w.heads, values), append(w.links[:0], watchLink{})
}

func (w *watchLists) add(watched, watcher Value) {
	w.links = append(w.links, watchLink{watcher, w.heads[watched]})
	w.heads[watched] = int32(len(w.links) - 1)
}

func (w *watchLists) appendTo(list []Value, watched Value) []Value {
	for i := w.heads[watched]; i != 0; i = w.links[i].next {
		list = append(list, w.links[i].watcher)
	}
	return list
}

// simplifyPhi returns two distinct operands of phi other than itself, or
// replaces it and returns a zero second if it has none.
func (f *Func) simplifyPhi(phi Value) (first, second Value) {
	in := f.At(phi)
	for _, arg := range in.Args {
		switch arg = f.Resolve(arg); {
		case arg == phi || arg == first:
		case first == 0:
			first = arg
		default:
			return first, arg
		}
	}
	if first == 0 {
		first = f.Const(in.Type, 0)
	}
	f.Replace(phi, first)
	return first, 0
}
