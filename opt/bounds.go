package opt

import "github.com/ingot-wasm/ingot/ssa"

// maxChecksCompared bounds the search among earlier checks of one root.
const maxChecksCompared = 8

// ElideBounds removes the checks of addresses that other checks cover: see
// ssa.ExactBounds and ssa.Fence.
//
// Walking the dominator tree, it records the range that each check proves
// around a value. Memories never shrink, so those facts survive calls and
// memory.grow. A check takes the place of an earlier, weaker one only if nothing
// can be seen between them: trapping sooner could otherwise suppress a store.
//
// Run it after value numbering, which unifies equal addresses, and after
// rotation, which puts a loop's first accesses in its header.
func (o *Optimizer) ElideBounds(f *ssa.Func) {
	if !hasBoundsChecks(f) {
		return
	}
	e := boundsElider{f: f, dom: f.Dominators(), latest: map[boundsKey]*provenRange{}}
	for _, b := range e.dom.Preorder() {
		e.visitBlock(b)
	}
	hoistFences(f)
	o.DeadCode(f)
}

func hasBoundsChecks(f *ssa.Func) bool {
	for v := range ssa.Value(f.NumValues()) {
		if isBoundsCheck(f.At(v)) {
			return true
		}
	}
	return false
}

func isBoundsCheck(in *ssa.Inst) bool { return in.Op == ssa.OpTrapIf && in.Mode != 0 }

// mayBeSeen reports whether a bounds check must not trap ahead of in.
func mayBeSeen(f *ssa.Func, in *ssa.Inst) bool {
	return !isBoundsCheck(in) && !f.Info(in.Op).Effects.Removable()
}

type boundsElider struct {
	f      *ssa.Func
	dom    *ssa.Dominators
	latest map[boundsKey]*provenRange
	// stretch numbers the runs of instructions in which nothing can be seen.
	stretch int
	out     []ssa.Value
}

// provenRange is a check that stays.
type provenRange struct {
	boundsCheck
	at       ssa.Value // the instruction, which may take on a later one's condition
	limit    ssa.Value // as it is known there
	stretch  int
	shadowed *provenRange
}

func (e *boundsElider) visitBlock(b ssa.Block) {
	f, data := e.f, e.f.Block(b)
	var stronger map[ssa.Value]*provenRange
	e.stretch++
	kept := data.Insts[:0]
	for _, v := range data.Insts {
		if in := f.At(v); mayBeSeen(f, in) {
			e.stretch++
		} else if check, ok := parseBoundsCheck(f, in); ok {
			earlier, strengthened := e.cover(check, v)
			if strengthened {
				if stronger == nil {
					stronger = map[ssa.Value]*provenRange{}
				}
				stronger[earlier.at] = earlier
			}
			if earlier != nil || check.alwaysPasses(f) {
				f.Remove(v)
				continue
			}
			e.latest[check.key] = &provenRange{check, v, check.bound, e.stretch, e.latest[check.key]}
		}
		kept = append(kept, v)
	}
	data.Insts = kept
	if stronger != nil {
		e.restate(b, stronger)
	}
}

// cover finds an earlier check that does the work of this one, or can be
// strengthened to do it.
func (e *boundsElider) cover(check boundsCheck, at ssa.Value) (earlier *provenRange, strengthened bool) {
	block, first := e.f.At(at).Block, e.latest[check.key]
	for first != nil && !e.dom.Dominates(e.f.At(first.at).Block, block) {
		first = first.shadowed
	}
	e.latest[check.key] = first
	earlier = first
	for i := 0; earlier != nil && i < maxChecksCompared; earlier, i = earlier.shadowed, i+1 {
		if earlier.covers(check) {
			earlier.needed = max(earlier.needed, check.needed)
			return earlier, false
		}
	}
	if first == nil || first.stretch != e.stretch || !check.covers(first.boundsCheck) {
		return nil, false
	}
	check.needed = max(check.needed, first.needed)
	first.boundsCheck = check
	return first, true
}

// restate computes the new condition of each strengthened check where it stands.
func (e *boundsElider) restate(b ssa.Block, stronger map[ssa.Value]*provenRange) {
	f, data := e.f, e.f.Block(b)
	e.out, data.Insts = append(e.out[:0], data.Insts...), data.Insts[:0]
	for _, v := range e.out {
		if r := stronger[v]; r != nil {
			f.At(v).Args[0] = copyExpression(f, r.cond, func(copied ssa.Value) { f.Append(b, copied) }, func(part ssa.Value) ssa.Value {
				switch part {
				case r.key.root:
					return part
				case r.bound:
					return r.limit
				}
				return 0
			})
		}
		f.Append(b, v)
	}
}

// copyExpression copies a shallow expression, down to constants and to the
// values that standIn replaces.
func copyExpression(f *ssa.Func, v ssa.Value, place func(ssa.Value), standIn func(ssa.Value) ssa.Value) ssa.Value {
	if f.At(v).IsConst() {
		return v
	}
	if other := standIn(v); other != 0 {
		return other
	}
	copied := f.Clone(v)
	for i, arg := range f.At(v).Args {
		f.At(copied).Args[i] = copyExpression(f, arg, place, standIn)
	}
	if simpler := foldCopy(f, f.At(copied)); simpler != 0 {
		f.Remove(copied)
		return simpler
	}
	place(copied)
	return copied
}

// foldCopy simplifies what a loop's first index, often zero, leaves of an
// instruction, or returns 0. Simplify has already run.
func foldCopy(f *ssa.Func, in *ssa.Inst) ssa.Value {
	switch {
	case f.Info(in.Op).Fold == nil:
		return 0
	case in.Op == ssa.OpAdd && f.IsConstBits(in.Args[0], 0):
		return in.Args[1]
	case in.Op == ssa.OpAdd && f.IsConstBits(in.Args[1], 0):
		return in.Args[0]
	}
	return f.Fold(in, in.Args[0], in.Args[len(in.Args)-1])
}
