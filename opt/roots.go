package opt

import (
	"cmp"
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// PlaceRoots keeps each reference that lives across a safepoint in a slot of the
// frame meanwhile, records the slots in f.Roots, and turns references into integers.
//
// What is read back from a slot is a new value. So whatever later passes derive from
// a reference, they cannot carry it over a move of its object, and they need know
// nothing of the collector.
//
// A reference is stored where it is defined or before each safepoint, and read back
// after each safepoint or before each use, whichever runs least often.
func (o *Optimizer) PlaceRoots(f *ssa.Func) {
	if !f.HasRefs() {
		return
	}
	if r := &o.rooter; r.start(f) {
		for v := range ssa.Value(len(r.positions)) {
			if in := f.At(v); in.Type == ssa.Ref && in.Block != 0 && len(r.uses.Of(v)) > 0 {
				r.root(v)
			}
		}
		r.assignSlots()
		r.insert()
		o.DeadCode(f) // the reads that nothing turned out to want
	}
	f.EraseRefs()
}

type rooter struct {
	refLives
	reaching ssa.Reaching
	roots    []root
	accesses []rootAccess
	reads    []ssa.Value // by crossing, of the reference in hand
	out      []ssa.Value
}

// root is a reference that needs a slot.
type root struct {
	life
	slot      uint32
	crossings []int32 // into safepoints
}

// rootAccess is a new instruction, and where it goes.
type rootAccess struct {
	value ssa.Value
	root  int32
	// It precedes the instruction at position, after the accesses of earlier phases.
	position, phase int32
}

const (
	afterSafepoint = iota
	afterDefinition
	beforeUse
	beforeSafepoint
)

// A reference is read back after each safepoint only if they are about as few as its uses.
const crossingsPerUse, spareCrossings = 4, 8

func (r *rooter) start(f *ssa.Func) bool {
	r.roots, r.accesses = r.roots[:0], r.accesses[:0]
	if !r.survey(f) {
		return false
	}
	r.reaching.Start(f)
	return true
}

func (r *rooter) root(v ssa.Value) {
	life := r.explore(v)
	if !life.dense && len(r.crossings) == 0 {
		return
	}
	r.roots = append(r.roots, root{life: life, crossings: slices.Clone(r.crossings)})
	f, freq := r.f, r.f.Frequencies()
	var crossing, using float32
	for _, i := range r.crossings {
		crossing += freq.Block(f.At(r.safepoints[i]).Block)
	}
	for i, use := range r.places {
		if !r.isFresh(v, use, life) && (i == 0 || !r.isQuiet(r.places[i-1], use)) {
			using += freq.Block(use.block)
		}
	}
	defining := freq.Block(f.At(v).Block)
	switch few := !life.dense && len(r.crossings) <= crossingsPerUse*len(r.places)+spareCrossings; {
	case few && crossing+crossing < defining+min(crossing, using):
		r.readAfterSafepoints(v, true)
	case few && crossing < using:
		r.writeAtDefinition(v)
		r.readAfterSafepoints(v, false)
	default:
		r.writeAtDefinition(v)
		r.readBeforeUses(v, life)
	}
}

// access makes an instruction on the newest root's slot.
func (r *rooter) access(position, phase int32, op ssa.Op, t ssa.Type, args ...ssa.Value) ssa.Value {
	v := r.f.New(op, t, args...)
	r.f.At(v).Heap = ssa.HeapRoots
	r.accesses = append(r.accesses, rootAccess{v, int32(len(r.roots) - 1), position, phase})
	return v
}

func (r *rooter) writeAtDefinition(v ssa.Value) {
	r.access(r.positions[v]+1, afterDefinition, ssa.OpSetRoot, ssa.Void, v)
	if r.roots[len(r.roots)-1].dense {
		r.access(firstPosition+1, afterSafepoint, ssa.OpSetRoot, ssa.Void, r.f.Const(ssa.Ref, 0))
	}
}

func (r *rooter) readBeforeUses(v ssa.Value, life life) {
	current := v
	for i, use := range r.places {
		if r.isFresh(v, use, life) {
			current = v
		} else if i == 0 || !r.isQuiet(r.places[i-1], use) {
			current = r.access(use.position, beforeUse, ssa.OpGetRoot, ssa.Ref)
		}
		r.f.At(use.User).Args[use.Index] = current
	}
}

// readAfterSafepoints gives v a new version after each, and first writes the old one if asked.
func (r *rooter) readAfterSafepoints(v ssa.Value, write bool) {
	f := r.f
	r.reaching.Variable(ssa.Ref)
	r.reaching.Define(f.At(v).Block, v)
	r.reads = r.reads[:0]
	for _, i := range r.crossings {
		call := r.safepoints[i]
		read := r.access(r.positions[call]+1, afterSafepoint, ssa.OpGetRoot, ssa.Ref)
		r.reaching.Define(f.At(call).Block, read)
		r.reads = append(r.reads, read)
	}
	for _, use := range r.places {
		version, _ := r.versionAt(v, use.block, use.position)
		f.At(use.User).Args[use.Index] = version
	}
	for i := 0; write && i < len(r.crossings); i++ {
		call := r.safepoints[r.crossings[i]]
		if version, inSlot := r.versionAt(v, f.At(call).Block, r.positions[call]); !inSlot {
			r.access(r.positions[call], beforeSafepoint, ssa.OpSetRoot, ssa.Void, version)
		}
	}
}

// versionAt returns what stands for v before a position in b, and whether it was just read.
func (r *rooter) versionAt(v ssa.Value, b ssa.Block, position int32) (version ssa.Value, inSlot bool) {
	next, _ := slices.BinarySearch(r.crossings, r.safepointsBefore(position))
	switch {
	case next > 0 && r.f.At(r.safepoints[r.crossings[next-1]]).Block == b:
		return r.reads[next-1], true
	case b == r.f.At(v).Block:
		return v, false
	}
	return r.reaching.AtEntry(b), false
}

// assignSlots lets roots share a slot when their lives do not meet, and makes the stack map.
func (r *rooter) assignSlots() {
	f := r.f
	f.Roots = ssa.Roots{Base: f.Locals, Listed: map[ssa.Value][]uint32{}}
	var starting []*root
	for i := range r.roots {
		if root := &r.roots[i]; root.dense {
			root.slot = f.Roots.Dense
			f.Roots.Dense++
		} else {
			starting = append(starting, root)
		}
	}
	ending := slices.Clone(starting)
	slices.SortStableFunc(starting, func(x, y *root) int { return cmp.Compare(x.first, y.first) })
	slices.SortStableFunc(ending, func(x, y *root) int { return cmp.Compare(x.last, y.last) })
	var free []uint32
	slots := f.Roots.Dense
	for _, root := range starting {
		for ; ending[0].last < root.first; ending = ending[1:] {
			free = append(free, ending[0].slot)
		}
		if len(free) == 0 {
			free, slots = append(free, slots), slots+1
		}
		root.slot, free = free[len(free)-1], free[:len(free)-1]
		for _, i := range root.crossings {
			f.Roots.Listed[r.safepoints[i]] = append(f.Roots.Listed[r.safepoints[i]], root.slot)
		}
	}
	f.Locals += (int64(slots)*ssa.RootSize + 15) &^ 15
}

// insert puts the accesses in their blocks.
func (r *rooter) insert() {
	f, pending := r.f, r.accesses
	slices.SortStableFunc(pending, func(x, y rootAccess) int { return int(cmp.Or(x.position-y.position, x.phase-y.phase)) })
	for _, b := range f.Loops().Order {
		data := f.Block(b)
		r.out = r.out[:0]
		for _, v := range data.Insts {
			for ; len(pending) > 0 && pending[0].position <= r.positions[v]; pending = pending[1:] {
				in := f.At(pending[0].value)
				in.Block, in.Aux = b, f.Roots.Base+int64(r.roots[pending[0].root].slot)*ssa.RootSize
				r.out = append(r.out, pending[0].value)
			}
			r.out = append(r.out, v)
		}
		data.Insts = append(data.Insts[:0], r.out...)
	}
}
