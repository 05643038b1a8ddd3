package generate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

const (
	// hotBytes is the start of memory where most accesses fall, so that they alias.
	hotBytes = 256
	// zeroAddress is where hardly any access falls.
	zeroAddress = wasm.PageSize / 2
	// tableSize is a power of two, so that a mask keeps an index inside.
	tableSize    = 8
	passiveBytes = 32
	// giantSize is where a function gets so many locals that its frame spans
	// pages, its blocks span regions, and analyses run out of their budgets.
	giantSize = 1200
)

func (g *generator) dataString(n int) string {
	const digits = "0123456789abcdef"
	var s strings.Builder
	for range n {
		b := pick(g, 0, 0xff, pick(g, 0x7f, 0x80), g.IntN(256), g.IntN(256), g.IntN(256))
		s.Write([]byte{'\\', digits[b>>4], digits[b&15]})
	}
	return s.String()
}

// declareGlobals leaves some globals unexported, which frees the compiler to
// treat them specially. A function reports those.
func (g *generator) declareGlobals() {
	g.printf(`(global $sum (export "sum") (mut i64) (i64.const 0))`)
	g.printf(`(global $depth (mut i32) (i32.const 0))`)
	var hiddenTypes []wasm.ValType
	var hidden []string
	references := g.declareElders()
	for i := range g.between(1, 6) {
		v := variable{name: "$g" + strconv.Itoa(i), typ: g.valueType(), mutable: g.chance(75)}
		typ, export := typeText(v.typ), ""
		if v.mutable || g.chance(50) { // some mutable globals are never written
			typ = form("mut", typ)
		}
		switch {
		case v.typ.IsRef():
			references = append(references, v)
		case g.chance(50):
			export = fmt.Sprintf(`(export "g%d")`, i)
		default:
			hiddenTypes, hidden = append(hiddenTypes, v.typ), append(hidden, form("global.get", v.name))
		}
		g.printf("(global %s %s %s %s)", v.name, export, typ, g.constant(v.typ))
		g.globals = append(g.globals, v)
	}
	if len(g.references) > 0 {
		g.declareReachable(references)
		hiddenTypes, hidden = append(hiddenTypes, wasm.I64), append(hidden, "(call $reachable)")
	}
	g.printf(`(func (export "globals") %s %s)`, typeList("result", hiddenTypes), strings.Join(hidden, " "))
}

// declareFunctions writes helpers, then the table that holds them, then the
// functions that may use the table. Since each calls only what precedes it, and
// itself to a bounded depth, every call ends.
func (g *generator) declareFunctions() {
	g.declareLeaves()
	shared := g.functionType()
	for range g.between(1, 3) {
		t := shared
		if g.chance(30) {
			t = g.functionType()
		}
		g.declareFunction(g.helperSignature(t), pick(g, 2, 5, 10, 25), g.chance(20))
		g.helpers = g.funcs
	}
	g.declareRing()
	g.helpers = g.funcs
	g.declareTable()
	g.declareSegments()
	for range g.between(0, 1) {
		g.declareFunction(&signature{FuncType: g.functionType()}, pick(g, 10, 25, 60), g.chance(60))
	}
	size := pick(g, 25, 40, 60, 120)
	switch n := g.IntN(1000); {
	case n < 2:
		size = g.between(giantSize, 2*giantSize)
	case n < 15:
		size = g.between(400, giantSize-1) // several allocator regions
	}
	g.declareMain(size)
	g.declareLongRing()
	if g.risk == 0 && g.chance(10) {
		g.printf("(func $start (global.set $sum %s) (global.set $depth (i32.const 1))) (start $start)", g.loadAt(wasm.I64, 1))
	}
	if g.has(wasm.FunctionReferences) {
		g.printf("(elem declare func %s)", namesOf(g.funcs))
	}
}

// declareMain writes the largest function, which is always exported.
func (g *generator) declareMain(size int) {
	t := g.functionType()
	for _, types := range []*[]wasm.ValType{&t.Params, &t.Results} {
		*types = slices.Clone(*types)
		for i, typ := range *types {
			if typ.IsRef() && (typ != wasm.ExternRef || types == &t.Results) {
				(*types)[i] = g.anyType()
			}
		}
	}
	f := g.newFunction(&signature{FuncType: t}, size)
	f.main = true
	f.declare(true)
}

// exportable says whether a host can make a function's arguments and compare its results.
func exportable(t wasm.FuncType) bool {
	return !slices.ContainsFunc(t.Results, wasm.ValType.IsRef) &&
		!slices.ContainsFunc(t.Params, func(t wasm.ValType) bool { return t.IsRef() && t != wasm.ExternRef })
}

func namesOf(funcs []*signature) string {
	names := make([]string, len(funcs))
	for i, callee := range funcs {
		names[i] = callee.name
	}
	return strings.Join(names, " ")
}

func (g *generator) functionType() wasm.FuncType {
	params, results := g.between(1, 4), g.between(0, 2)
	if g.chance(15) {
		params = g.between(7, 24)
	}
	if g.chance(10) {
		results = g.between(3, 12)
	}
	t := wasm.FuncType{Params: g.someTypes(params), Results: g.someTypes(results)}
	if g.has(wasm.TailCalls) && len(g.funcs) > 0 && g.chance(70) {
		t.Results = pick(g, g.funcs...).Results // or it could call none in its tail
	}
	if g.resumable {
		t.Params[0] = wasm.I32
	}
	return t
}

func (g *generator) declareTable() {
	var elements []string
	for range tableSize {
		if g.risky() {
			g.table, elements = append(g.table, nil), append(elements, "(ref.null func)")
			continue
		}
		callee := pick(g, g.funcs...)
		g.table, elements = append(g.table, callee), append(elements, form("ref.func", callee.name))
	}
	if g.tableAddress = g.addressType(); g.owes64Bits() {
		g.tableAddress = wasm.I64
	}
	g.printf("(table $table %s %s%d %d funcref)", pick(g, "", "", `(export "table")`), addressPrefix(g.tableAddress), tableSize, pick(g, tableSize, 2*tableSize))
	g.printf("(elem %s%s funcref %s)", g.tableUse(), integer(g.tableAddress, 0), strings.Join(elements, " "))
	g.printf("(elem $elements func %s)", namesOf(g.funcs))
}

// tableUse names the table of functions where it is not the only one.
func (g *generator) tableUse() string {
	if g.features == wasm.V2 {
		return ""
	}
	return "(table $table) "
}
