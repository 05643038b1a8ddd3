package generate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// objectBytes is the length of the data that arrays are filled from.
const objectBytes = 80

// refTable is a table of one of the program's reference types. It has at least tableSize elements.
type refTable struct {
	name             string
	element, address wasm.ValType
}

func (g *generator) declareReferenceTables() {
	if len(g.references) == 0 {
		return
	}
	for i := range g.between(0, 2) {
		t := refTable{"$refs" + strconv.Itoa(i), pick(g, g.references...), g.addressType()}
		if heaps := g.functionHeaps(); len(heaps) > 0 && g.chance(30) {
			t.element = wasm.RefType(pick(g, heaps...), false)
		}
		first := g.firstElement(t.element.Heap())
		if first == "" {
			t.element = nullable(t.element)
		}
		g.printf("(table %s %s%d %d %s %s)", t.name, addressPrefix(t.address), tableSize, tableSize+g.between(0, 6), typeText(t.element), first)
		g.refTables = append(g.refTables, t)
	}
}

// firstElement is a table's initialiser, which can read no global. It is empty for null.
func (g *generator) firstElement(h wasm.HeapType) string {
	t := g.definition(h)
	switch {
	case t == nil && g.has(wasm.GC) && g.isSubheap(wasm.HeapI31, h):
		return form("ref.i31", g.constant(wasm.I32))
	case t == nil:
		return ""
	case t.Form == wasm.FormFunc:
		return g.elder(h)
	case slices.ContainsFunc(t.Fields, func(field wasm.Field) bool { return !field.Type.Defaultable() }):
		return ""
	}
	return g.newObject(h, func(t wasm.ValType) string {
		if t.IsRef() {
			return form("ref.null", heapText(t.Heap()))
		}
		return g.constant(t)
	}, i32(shortestArray))
}

// segments lists the types that have a passive segment: those of tables and of arrays.
func (g *generator) segments() (types []wasm.ValType) {
	for _, t := range g.refTables {
		types = append(types, t.element)
	}
	for _, t := range g.defined {
		if t.Form == wasm.FormArray && t.Fields[0].Type.IsRef() {
			types = append(types, t.Fields[0].Type)
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}

func segmentName(t wasm.ValType) string {
	return "$segment_" + strings.NewReplacer("(", "", ")", "", " ", "_", "$", "").Replace(typeText(t))
}

// declareSegments writes what tables and arrays are filled from.
func (g *generator) declareSegments() {
	items := func(t wasm.ValType, count int) (text string) {
		for range count {
			text += " " + form("item", g.constant(t))
		}
		return typeText(t) + text
	}
	for _, t := range g.refTables {
		g.printf("(elem (table %s) %s %s)", t.name, integer(t.address, g.Int64N(4)), items(t.element, g.between(0, 4)))
	}
	for _, t := range g.segments() {
		g.printf("(elem %s %s)", segmentName(t), items(t, segmentLength))
	}
	if g.has(wasm.GC) {
		g.printf(`(data $bytes "%s")`, g.dataString(objectBytes))
		g.printf("(type $filler (array i64)) (global $garbage (mut (ref null $filler)) (ref.null none))")
	}
}

const segmentLength = shortestArray + 1

func (f *function) tableRead(t wasm.ValType) string {
	table, ok := pickWhere(f, f.refTables, func(table refTable) bool { return f.matches(table.element, t) })
	if !ok {
		return ""
	}
	return form("table.get", table.name, f.widen(table.address, f.tableIndex(), true))
}

func (f *function) tableSize() string {
	t := pick(f, f.refTables...)
	if f.chance(50) {
		return narrow(t.address, form("table.size", t.name))
	}
	return narrow(t.address, form("table.grow", t.name, f.expression(t.element), f.widen(t.address, i32(pick(f, 0, 1, 1, 3, -1)), true)))
}

func (f *function) referenceTableWrite() string {
	if len(f.refTables) == 0 {
		return ""
	}
	t := pick(f, f.refTables...)
	some := func(address wasm.ValType) string {
		return f.widen(address, f.nudged(i32(f.IntN(tableSize/2+1))), true)
	}
	switch n := f.IntN(8); {
	case n == 0:
		return form("table.fill", t.name, some(t.address), f.expression(t.element), some(t.address))
	case n == 1:
		from, _ := pickWhere(f, f.refTables, func(from refTable) bool { return f.matches(from.element, t.element) })
		length := wasm.I32
		if from.address == t.address {
			length = t.address
		}
		return form("table.copy", t.name, from.name, some(t.address), some(from.address), some(length))
	case n == 2 && f.risky():
		return form("elem.drop", segmentName(t.element))
	case n == 2:
		return form("table.init", t.name, segmentName(t.element), some(t.address), f.nudged(i32(f.IntN(3))), i32(f.IntN(segmentLength-1)))
	case n == 3:
		return f.observe(wasm.I32, f.tableSize())
	}
	return form("table.set", t.name, f.widen(t.address, f.tableIndex(), true), f.expression(t.element))
}
