package ssa

import "slices"

// RootSize is the room that a root takes in the frame.
const RootSize = 8

// Roots is a function's stack map: the slots of its Locals that hold references
// during each safepoint. Slots are numbered from Base upwards.
type Roots struct {
	Base int64
	// The first Dense slots hold one at every safepoint, and Listed gives the others.
	Dense  uint32
	Listed map[Value][]uint32
}

// HasRefs reports whether the type Ref occurs in f.
func (f *Func) HasRefs() bool {
	for v := range f.numValues {
		if f.At(v).Type == Ref {
			return true
		}
	}
	isIn := func(types []Type) bool { return slices.Contains(types, Ref) }
	return isIn(f.Params) || isIn(f.Results) || slices.ContainsFunc(f.pools.results, isIn)
}

// EraseRefs turns each Ref into an I32. None may be live across a safepoint, and
// whatever reads one from memory is made to stay on its side of them.
func (f *Func) EraseRefs() {
	for v := range f.numValues {
		switch in := f.At(v); {
		case in.Op == OpCall && in.Mode == Safepoint:
			in.Heap = HeapAll
		case in.Op == OpRefAt, in.Op == OpRefOffset, in.Op == OpBitcast && (in.Type == Ref || f.At(in.Args[0]).Type == Ref):
			f.Replace(v, in.Args[0])
		case in.Type != Ref:
		case in.Op == OpConst:
			f.Replace(v, f.Const(I32, in.Aux))
		case in.Op == OpLoad && in.Heap == HeapNone:
			in.Heap = HeapRoots
		}
	}
	erase := func(t *Type) {
		if *t == Ref {
			*t = I32
		}
	}
	for v := range f.numValues {
		erase(&f.At(v).Type)
	}
	for _, types := range append(slices.Clip(f.pools.results), f.Params, f.Results) {
		for i := range types {
			erase(&types[i])
		}
	}
	f.Sweep()
}
