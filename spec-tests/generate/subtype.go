package generate

import (
	"slices"
	"strconv"

	"github.com/ingot-wasm/ingot/wasm"
)

func heapOf(index int) wasm.HeapType { return wasm.HeapOf(uint32(index)) }

// heaps lists the defined types.
func (g *generator) heaps() []wasm.HeapType {
	heaps := make([]wasm.HeapType, len(g.defined))
	for i := range heaps {
		heaps[i] = heapOf(i)
	}
	return heaps
}

// definition is nil for an abstract type.
func (g *generator) definition(h wasm.HeapType) *wasm.Type {
	if index, ok := h.Index(); ok {
		return &g.defined[index]
	}
	return nil
}

// parent is the next type up, or zero at the top.
func (g *generator) parent(h wasm.HeapType) wasm.HeapType {
	switch t := g.definition(h); {
	case t != nil && t.HasSuper:
		return wasm.HeapOf(t.Super)
	case t != nil:
		return [...]wasm.HeapType{wasm.FormFunc: wasm.HeapFunc, wasm.FormStruct: wasm.HeapStruct, wasm.FormArray: wasm.HeapArray}[t.Form]
	case h == wasm.HeapStruct || h == wasm.HeapArray || h == wasm.HeapI31:
		return wasm.HeapEq
	case h == wasm.HeapEq:
		return wasm.HeapAny
	}
	return 0
}

// lineage lists a type and all above it.
func (g *generator) lineage(h wasm.HeapType) (heaps []wasm.HeapType) {
	for ; h != 0; h = g.parent(h) {
		heaps = append(heaps, h)
	}
	return heaps
}

func (g *generator) top(h wasm.HeapType) wasm.HeapType {
	for g.parent(h) != 0 {
		h = g.parent(h)
	}
	return h
}

// isSubheap goes by declarations. That two types are equivalent shows only when a program runs.
func (g *generator) isSubheap(h, super wasm.HeapType) bool {
	for h != 0 && h != super {
		h = g.parent(h)
	}
	return h == super
}

func (g *generator) matches(t, super wasm.ValType) bool {
	return t == super || t.IsRef() && super.IsRef() && (super.Nullable() || !t.Nullable()) && g.isSubheap(t.Heap(), super.Heap())
}

func (g *generator) allMatch(types, supers []wasm.ValType) bool {
	return slices.EqualFunc(types, supers, g.matches)
}

// nullable leaves a number or a vector as it is.
func nullable(t wasm.ValType) wasm.ValType { return wasm.RefType(t.Heap(), true) }

func nonNull(t wasm.ValType) wasm.ValType { return wasm.RefType(t.Heap(), false) }

// heapText names a defined type, so that a reducer can delete the ones before it.
func heapText(h wasm.HeapType) string {
	if index, ok := h.Index(); ok {
		return "$t" + strconv.Itoa(int(index))
	}
	return h.String()
}

func typeText(t wasm.ValType) string {
	switch _, defined := t.Heap().Index(); {
	case !defined:
		return t.String()
	case t.Nullable():
		return form("ref null", heapText(t.Heap()))
	}
	return form("ref", heapText(t.Heap()))
}

func signatureText(t wasm.FuncType) string {
	return typeList("param", t.Params) + " " + typeList("result", t.Results)
}

func definitionText(t wasm.Type) string {
	parts := []string{t.Form.String(), signatureText(t.FuncType)}
	for _, field := range t.Fields {
		text := typeText(field.Type)
		if field.Mutable {
			text = form("mut", text)
		}
		if t.Form == wasm.FormStruct {
			text = form("field", text)
		}
		parts = append(parts, text)
	}
	keyword := "sub final"
	if t.Open {
		keyword = "sub"
	}
	switch {
	case t.HasSuper:
		return form(keyword, heapText(wasm.HeapOf(t.Super)), form(parts...))
	case t.Open:
		return form(keyword, form(parts...))
	}
	return form(parts...)
}
