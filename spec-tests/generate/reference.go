package generate

import (
	"slices"

	"github.com/ingot-wasm/ingot/wasm"
)

// reference writes an expression of a reference type, or "" for a new object.
func (f *function) reference(t wasm.ValType) string {
	choices := []func(wasm.ValType) string{
		f.leaf, f.leaf, f.leaf, f.allocate, f.allocate, f.selection, f.diamond, f.valueBlock,
		f.assignment, f.callValue, f.repeated, f.tableRead,
	}
	if f.has(wasm.FunctionReferences) {
		choices = append(choices, f.unknownCallValue)
	}
	if f.has(wasm.GC) {
		choices = append(choices, f.allocate, f.fieldRead, f.fieldRead, f.fieldRead, f.cast, f.cast, f.cast)
	}
	if f.converts {
		choices = append(choices, f.conversion, f.conversion)
	}
	if len(f.tags) > 0 {
		choices = append(choices, f.tryValue)
	}
	return pick(f, choices...)(t)
}

func (f *function) referenceLeaf(t wasm.ValType) string {
	suits := func(v variable) bool { return f.matches(v.typ, t) }
	if v, ok := pickWhere(f, f.locals, suits); ok && f.chance(80) {
		return get(v.name)
	}
	if v, ok := pickWhere(f, f.globals, suits); ok && f.chance(50) {
		return form("global.get", v.name)
	}
	return f.constant(t)
}

// heldType is a reference type, mostly that of a local.
func (f *function) heldType() wasm.ValType {
	if v, ok := pickWhere(f, f.locals, func(v variable) bool { return v.typ.IsRef() }); ok && f.chance(70) {
		return v.typ
	}
	if len(f.references) == 0 {
		return wasm.ExnRef
	}
	return pick(f, f.references...)
}

// object gives a reference to a defined type, which is null only if a risk is taken.
func (f *function) object(h wasm.HeapType) string {
	t := wasm.RefType(h, true)
	switch {
	case f.risky():
		return pick(f, f.expression, f.asNonNull)(t)
	case f.chance(15):
		return f.expression(nonNull(t))
	}
	return f.orElse(t, f.expression(t), f.elder(h))
}

func (f *function) asNonNull(t wasm.ValType) string {
	return form("ref.as_non_null", f.expression(nullable(t)))
}

// orElse replaces a null, in each of the ways there are to test for one.
func (f *function) orElse(t wasm.ValType, x, otherwise string) string {
	f.scoped++
	found, missing := f.newName("found"), f.newName("missing")
	switch f.IntN(4) {
	case 0:
		return form("block", found, result(nonNull(t)), form("br_on_non_null", found, x), otherwise)
	case 1:
		return form("block", found, result(t), form("block", missing, form("br", found, form("br_on_null", missing, x))), otherwise)
	}
	held := f.newLocal("x", t)
	return choose(t, form("ref.is_null", tee(held, x)), otherwise, pick(f, get(held), get(held), form("ref.as_non_null", get(held))))
}

// nullBranch branches on a null with other values beneath it.
func (f *function) nullBranch() string {
	t, passed := nullable(f.heldType()), f.someTypes(f.between(0, 2))
	name := f.newName("null")
	if f.chance(50) {
		inner := form("br_on_null", name, f.values(passed), f.expression(t)) + f.observeStack([]wasm.ValType{t}) + f.consume(passed)
		return form("block", form("block", name, typeList("result", passed), inner, f.statement(), f.values(passed)), f.observeStack(passed))
	}
	all := append(slices.Clone(passed), t)
	inner := form("br_on_non_null", name, f.values(passed), f.expression(t)) + f.consume(passed)
	return form("block", form("block", name, typeList("result", all), inner, f.statement(), f.values(all)), f.observeStack(all))
}

// cast narrows a reference of a type above t, mostly behind a test.
func (f *function) cast(t wasm.ValType) string {
	f.scoped++
	source := wasm.RefType(pick(f, f.lineage(t.Heap())...), true)
	target := t
	if t.Heap() != wasm.HeapExn {
		target = f.narrower(t)
	}
	held, name, other := f.newLocal("x", source), f.newName("cast"), f.newName("other")
	types := typeText(source) + " " + typeText(target)
	if f.risky() {
		return form("ref.cast", typeText(target), f.expression(source))
	}
	switch f.IntN(4) {
	case 0: // always succeeds
		return form("ref.cast", typeText(target), tee(held, f.expression(target)))
	case 1:
		return form("block", name, result(t), form("drop", form("br_on_cast", name, types, f.expression(source))), f.leaf(t))
	case 2:
		passed := form("br", name, form("br_on_cast_fail", other, types, f.expression(source)))
		return form("block", name, result(t), set(held, form("block", other, result(source), passed)), f.observe(source, get(held)), f.leaf(t))
	}
	test := form("ref.test", typeText(target), tee(held, f.expression(source)))
	return choose(t, test, form("ref.cast", typeText(target), get(held)), f.leaf(t))
}

func (f *function) conversion(t wasm.ValType) string {
	switch t.Heap() {
	case wasm.HeapExtern:
		return form("extern.convert_any", f.expression(wasm.RefType(wasm.HeapAny, t.Nullable())))
	case wasm.HeapAny:
		return form("any.convert_extern", f.expression(wasm.RefType(wasm.HeapExtern, t.Nullable())))
	}
	return ""
}

// referenceQuery gives an i32 that depends on a reference.
func (f *function) referenceQuery(want wasm.ValType) string {
	if want != wasm.I32 {
		return ""
	}
	t := f.heldType()
	switch n := f.IntN(10); {
	case n == 0 && len(f.refTables) > 0:
		return f.tableSize()
	case n <= 1 || !f.has(wasm.GC):
	case n <= 3 && f.matches(t, wasm.EqRef):
		return form("ref.eq", f.expression(t), f.leaf(pick(f, t, t, wasm.EqRef)))
	case n == 4:
		return form(pick(f, "i31.get_s", "i31.get_u"), f.smallInteger())
	case n == 5:
		h, _ := pickWhere(f, f.heaps(), func(h wasm.HeapType) bool { return f.definition(h).Form == wasm.FormArray })
		return form("array.len", f.object(h))
	default:
		return form("ref.test", typeText(wasm.RefType(f.relative(t.Heap()), f.chance(35))), f.expression(t))
	}
	return form("ref.is_null", f.expression(t))
}

func (f *function) smallInteger() string {
	if f.risky() {
		return f.expression(wasm.I31Ref)
	}
	return f.orElse(wasm.I31Ref, f.expression(wasm.I31Ref), form("ref.i31", f.leaf(wasm.I32)))
}

var bottoms = map[wasm.HeapType]wasm.HeapType{
	wasm.HeapAny: wasm.HeapNone, wasm.HeapFunc: wasm.HeapNoFunc, wasm.HeapExtern: wasm.HeapNoExtern, wasm.HeapExn: wasm.HeapNoExn,
}

// relative is any type of the same hierarchy.
func (g *generator) relative(h wasm.HeapType) wasm.HeapType {
	top := g.top(h)
	if g.chance(5) {
		return bottoms[top]
	}
	abstract := []wasm.HeapType{top, wasm.HeapEq, wasm.HeapI31, wasm.HeapStruct, wasm.HeapArray}
	h, _ = pickWhere(g, slices.Concat(abstract, g.heaps(), g.heaps()), func(h wasm.HeapType) bool { return g.top(h) == top })
	return h
}

func (f *function) observeReference() string {
	t := f.heldType()
	return f.observe(t, f.expression(t))
}
