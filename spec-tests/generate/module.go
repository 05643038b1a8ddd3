package generate

import (
	"fmt"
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

func (g *generator) declareMemory() {
	g.printf(`(memory (export "memory") 1 %d)`, g.between(1, 2))
	g.printf(`(data $passive "%s")`, g.dataString(passiveBytes))
	g.printf(`(data (i32.const 0) "%s")`, g.dataString(hotBytes))
	g.printf(`(data (i32.const %d) "%s")`, wasm.PageSize-16, g.dataString(16))
}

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
	for i := range g.between(1, 6) {
		v := variable{name: "$g" + strconv.Itoa(i), typ: g.anyType(), mutable: g.chance(75)}
		g.globals = append(g.globals, v)
		typ, export := v.typ.String(), ""
		if v.mutable || g.chance(50) { // some mutable globals are never written
			typ = form("mut", typ)
		}
		if g.chance(50) {
			export = fmt.Sprintf(`(export "g%d")`, i)
		} else {
			hiddenTypes, hidden = append(hiddenTypes, v.typ), append(hidden, form("global.get", v.name))
		}
		g.printf("(global %s %s %s %s)", v.name, export, typ, g.constant(v.typ))
	}
	g.printf(`(func (export "globals") %s %s)`, typeList("result", hiddenTypes), strings.Join(hidden, " "))
}

// declareFunctions writes helpers, then the table that holds them, then the
// functions that may use the table. Since each calls only what precedes it, and
// itself to a bounded depth, every call ends.
func (g *generator) declareFunctions() {
	shared := g.functionType()
	for range g.between(1, 3) {
		t := shared
		if g.chance(30) {
			t = g.functionType()
		}
		g.declareFunction(t, pick(g, 2, 5, 10, 25), g.chance(20))
	}
	g.declareTable()
	for range g.between(0, 1) {
		g.declareFunction(g.functionType(), pick(g, 10, 25, 60), g.chance(60))
	}
	size := pick(g, 25, 40, 60, 120)
	switch n := g.IntN(1000); {
	case n < 2:
		size = g.between(giantSize, 2*giantSize)
	case n < 15:
		size = g.between(400, giantSize-1) // several allocator regions
	}
	g.declareFunction(g.functionType(), size, true)
	if g.risk == 0 && g.chance(10) {
		g.printf("(func $start (global.set $sum (i64.load (i32.const 1))) (global.set $depth (i32.const 1))) (start $start)")
	}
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
	if g.resumable {
		t.Params[0] = wasm.I32
	}
	return t
}

func (g *generator) declareTable() {
	var elements, declared []string
	for range tableSize {
		if g.risky() {
			g.table, elements = append(g.table, nil), append(elements, "(ref.null func)")
			continue
		}
		callee := pick(g, g.funcs...)
		g.table, elements = append(g.table, callee), append(elements, form("ref.func", callee.name))
	}
	for _, callee := range g.funcs {
		declared = append(declared, callee.name)
	}
	g.printf("(table $table %s %d %d funcref)", pick(g, "", "", `(export "table")`), tableSize, pick(g, tableSize, 2*tableSize))
	g.printf("(elem (i32.const 0) funcref %s)", strings.Join(elements, " "))
	g.printf("(elem $elements func %s)", strings.Join(declared, " "))
}
