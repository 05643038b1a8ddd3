package generate

import (
	"slices"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// declareTypes defines a forest of subtypes, in recursion groups, and chooses the
// types of reference that variables have. The first two types under GC are a
// struct and an array. A reference that cannot be null names an earlier type, so
// every type has a value.
func (g *generator) declareTypes() {
	var forms []wasm.Form
	if g.has(wasm.GC) {
		forms = []wasm.Form{wasm.FormStruct, wasm.FormArray}
		for range g.between(1, 6) {
			forms = append(forms, pick(g, wasm.FormStruct, wasm.FormStruct, wasm.FormStruct, wasm.FormArray, wasm.FormArray, wasm.FormFunc))
		}
	}
	if g.has(wasm.FunctionReferences) && (forms == nil || g.chance(40)) {
		forms = append(forms, wasm.FormFunc, wasm.FormFunc)
	}
	for len(g.defined) < len(forms) {
		first, visible := len(g.defined), len(g.defined)
		end := first + 1
		if g.has(wasm.GC) {
			end = min(first+pick(g, 1, 1, 2, 3), len(forms))
			visible = end
		}
		var group []string
		for i := first; i < end; i++ {
			g.defined = append(g.defined, g.newType(forms[i], visible))
			group = append(group, form("type", heapText(heapOf(i)), definitionText(g.defined[i])))
		}
		if len(group) > 1 {
			group = []string{form("rec", strings.Join(group, "\n"))}
		}
		g.printf("%s", group[0])
	}
	g.chooseReferences()
}

func (g *generator) chooseReferences() {
	if len(g.defined) > 0 {
		for range g.between(2, 3+len(g.defined)/3) {
			g.references = append(g.references, g.someReference(len(g.defined)))
		}
	}
	if g.has(wasm.Exceptions) && g.chance(70) {
		g.references = append(g.references, wasm.ExnRef)
	}
	if g.converts {
		g.references = append(g.references, wasm.ExternRef, wasm.AnyRef)
	}
}

// newType may name the first visible types, some of which are yet to be defined.
func (g *generator) newType(kind wasm.Form, visible int) wasm.Type {
	t := wasm.Type{Form: kind, Open: g.has(wasm.GC) && g.chance(75)}
	model, ok := pickWhere(g, g.heaps(), func(h wasm.HeapType) bool { return g.definition(h).Form == kind })
	switch {
	case ok && g.chance(12): // the same type again, unless its group tells them apart
		return *g.definition(model)
	case ok && g.definition(model).Open && g.chance(75):
		t = g.subtypeOf(model, t.Open)
	case kind == wasm.FormArray:
		t.Fields = []wasm.Field{{Type: g.storageType(visible), Mutable: g.chance(90)}}
	case kind == wasm.FormFunc:
		t.FuncType = g.functionType()
		for _, types := range [][]wasm.ValType{t.Params[1:], t.Results} {
			for i := range types {
				if g.chance(30) {
					types[i] = g.someReference(visible)
				}
			}
		}
	}
	if kind == wasm.FormStruct {
		for range pick(g, 0, 1, 1, 2, 2, 3, 4, 5, pick(g, 3, 3, 12, 40)) {
			t.Fields = append(t.Fields, wasm.Field{Type: g.storageType(visible), Mutable: g.chance(75)})
		}
	}
	return t
}

// subtypeOf narrows some of what is only read, and widens some parameters.
func (g *generator) subtypeOf(super wasm.HeapType, open bool) wasm.Type {
	t := *g.definition(super)
	t.Super, t.HasSuper = super.Index()
	t.Open, t.Fields, t.Params, t.Results = open, slices.Clone(t.Fields), slices.Clone(t.Params), slices.Clone(t.Results)
	for i, field := range t.Fields {
		if !field.Mutable {
			t.Fields[i].Type = g.narrower(field.Type)
		}
	}
	for i, typ := range t.Results {
		t.Results[i] = g.narrower(typ)
	}
	for i, typ := range t.Params {
		t.Params[i] = pick(g, typ, nullable(typ))
	}
	return t
}

func (g *generator) narrower(t wasm.ValType) wasm.ValType {
	if index, defined := t.Heap().Index(); !t.IsRef() || defined && int(index) >= len(g.defined) {
		return t
	}
	if h, ok := pickWhere(g, g.heaps(), func(h wasm.HeapType) bool { return g.isSubheap(h, t.Heap()) }); ok && g.chance(60) {
		return wasm.RefType(h, t.Nullable() && g.chance(50))
	}
	return t
}

func (g *generator) storageType(visible int) wasm.ValType {
	switch n := g.IntN(10); {
	case n < 4:
		return g.someReference(visible)
	case n < 6:
		return pick(g, wasm.I8, wasm.I16)
	}
	return g.anyType()
}

func (g *generator) someReference(visible int) wasm.ValType {
	if visible > 0 && g.chance(70) {
		i := g.IntN(visible)
		return wasm.RefType(heapOf(i), i >= len(g.defined) || g.chance(70))
	}
	types := []wasm.ValType{wasm.FuncRef}
	if g.has(wasm.GC) {
		types = append(types, wasm.AnyRef, wasm.AnyRef, wasm.EqRef, wasm.EqRef, wasm.StructRef, wasm.ArrayRef,
			wasm.I31Ref, nonNull(wasm.AnyRef), nonNull(wasm.EqRef), nonNull(wasm.I31Ref))
	}
	if g.converts {
		types = append(types, wasm.ExternRef, wasm.ExternRef, nonNull(wasm.ExternRef))
	}
	if g.has(wasm.Exceptions) {
		types = append(types, wasm.ExnRef, wasm.ExnRef)
	}
	return pick(g, types...)
}
