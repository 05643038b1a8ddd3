package generate

import (
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// Where a command puts what it prints: the checksum follows all the bytes that
// accesses reach when they take no risk.
const (
	sumAddress    = 3 * hotBytes
	vectorAddress = 4 * hotBytes
)

func (g *generator) declareImports() {
	g.printf(`(import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))`)
}

// declareStart makes the program a command, which calls the exported functions
// and prints the state after each call.
func (g *generator) declareStart() {
	const rounds = 3
	f := &function{generator: g}
	var code []string
	for range rounds {
		for _, callee := range g.exported {
			parts := []string{"call", callee.name}
			for _, t := range callee.Params {
				arg := g.constant(t)
				if !t.IsRef() {
					arg = pick(g, arg, g.loadAt(t, g.IntN(hotBytes)))
				}
				parts = append(parts, arg)
			}
			f.locals = nil
			code = append(code, form(parts...))
			for i := len(callee.Results) - 1; i >= 0; i-- {
				v := variable{name: f.newLocal("r", callee.Results[i]), typ: callee.Results[i]}
				code, f.locals = append(code, form("local.set", v.name)), append(f.locals, v)
			}
			code = append(code, f.addToSum(f.locals), "(call $print)")
		}
	}
	g.printf("(func (export \"_start\") %s\n%s)", strings.Join(f.declared, " "), strings.Join(code, "\n"))
	g.declarePrint()
}

func (g *generator) declarePrint() {
	f := &function{generator: g}
	var code []string
	for _, global := range g.globals {
		v := variable{name: f.newLocal("r", global.typ), typ: global.typ}
		code, f.locals = append(code, set(v.name, form("global.get", global.name))), append(f.locals, v)
	}
	var elsewhere []string
	if len(g.references) > 0 {
		elsewhere = append(elsewhere, "(call $reachable)")
	}
	for _, m := range g.memories[1:] {
		for address := 0; address < 32; address += 8 {
			elsewhere = append(elsewhere, m.load(wasm.I64, m.number(address)))
		}
	}
	for _, x := range elsewhere {
		code = append(code, form("global.set $sum", f.mix("(global.get $sum)", wasm.I64, x)))
	}
	code = append(code, f.addToSum(f.locals), form("i64.store", i32(sumAddress), "(global.get $sum)"))
	for i, word := range []int{0, sumAddress + 8, wasm.PageSize - 32, 32} {
		code = append(code, form("i32.store", i32(vectorAddress+4*i), i32(word)))
	}
	code = append(code, form("drop", form("call $fd_write", i32(1), i32(vectorAddress), i32(2), i32(vectorAddress+16))))
	g.printf("(func $print %s\n%s)", strings.Join(f.declared, " "), strings.Join(code, "\n"))
}
