package generate

import (
	"slices"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// recursionLimit bounds how deeply functions call themselves.
const recursionLimit = 3

// call writes a call of a function whose results suit, if one can be afforded.
func (f *function) call(suits func(results []wasm.ValType) bool) (code string, callee *signature) {
	callee, ok := pickWhere(f, f.funcs, func(s *signature) bool {
		return suits(s.Results) && f.self.cost+f.repeats*s.cost < costLimit
	})
	if !ok {
		return "", nil
	}
	f.scoped++
	f.self.cost += f.repeats * callee.cost
	args := f.values(callee.Params)
	if f.resumable && f.chance(70) {
		args = i32(0) + f.values(callee.Params[1:])
	}
	slot := slices.Index(f.table, callee)
	if slot < 0 && (f.table == nil || !f.risky()) || f.chance(60) {
		return form("call", callee.name, args), callee
	}
	index := i32(slot)
	switch {
	case f.risky():
		index = i32(f.IntN(tableSize + 2))
	case f.risky() || f.tableHoldsOnly(callee.FuncType) && f.chance(70):
		index = f.tableIndex()
	case f.chance(50):
		other := f.IntN(tableSize)
		if f.table[other] != nil && f.table[other].Equal(callee.FuncType) {
			index = form("select", index, i32(other), f.condition())
		}
	}
	return form("call_indirect $table", typeList("param", callee.Params), typeList("result", callee.Results), args, index), callee
}

func (g *generator) tableHoldsOnly(t wasm.FuncType) bool {
	return !slices.ContainsFunc(g.table, func(s *signature) bool { return s == nil || !s.Equal(t) })
}

func (f *function) tableIndex() string {
	if f.risky() {
		return f.expression(wasm.I32)
	}
	return form("i32.and", f.expression(wasm.I32), i32(tableSize-1))
}

func (f *function) callValue(t wasm.ValType) string {
	code, callee := f.call(func(results []wasm.ValType) bool { return len(results) > 0 && results[0] == t })
	if callee == nil || len(callee.Results) == 1 {
		return code
	}
	return form("block", form("result", t.String()), code, f.consume(callee.Results[1:]))
}

func (f *function) callStatement() string {
	code, callee := f.call(func([]wasm.ValType) bool { return true })
	if callee == nil {
		return ""
	}
	return form("block", code, f.consume(callee.Results))
}

// consume takes values off the stack, into locals where it can.
func (f *function) consume(types []wasm.ValType) string {
	var parts []string
	for _, t := range slices.Backward(types) {
		if v, ok := pickWhere(f, f.locals, func(v variable) bool { return v.mutable && v.typ == t }); ok {
			parts = append(parts, form("local.set", v.name))
		} else {
			parts = append(parts, "(drop)")
		}
	}
	return strings.Join(parts, " ")
}

// recursion writes the function's one call of itself, outside any loop, so that
// calls form a chain and $depth bounds its length.
func (f *function) recursion() string {
	if f.recursive || f.repeats > 1 {
		return ""
	}
	f.recursive = true
	step := func(op string) string { return form("global.set $depth", form(op, "(global.get $depth)", i32(1))) }
	call := form("call", f.self.name, f.leaves(f.self.Params))
	return form("if", form("i32.lt_u", "(global.get $depth)", i32(recursionLimit)),
		form("then", step("i32.add"), call, f.consume(f.self.Results), step("i32.sub")))
}

func (f *function) leaves(types []wasm.ValType) string {
	parts := make([]string, len(types))
	for i, t := range types {
		parts[i] = f.leaf(t)
	}
	return strings.Join(parts, " ")
}

func (f *function) tableWrite() string {
	if f.table == nil || !f.mutableTable {
		return ""
	}
	ref := "(ref.null func)"
	if callee := pick(f, f.table...); callee != nil {
		ref = form("ref.func", callee.name)
	}
	if f.risky() {
		return "(elem.drop $elements)"
	}
	switch f.IntN(5) {
	case 0:
		return form("table.fill $table", i32(f.IntN(tableSize/2)), ref, i32(f.IntN(tableSize/2)))
	case 1:
		return form("table.copy", i32(f.IntN(tableSize/2)), i32(f.IntN(tableSize/2)), i32(f.IntN(tableSize/2)))
	case 2:
		return form("table.init $table $elements", f.tableIndex(), i32(0), i32(f.IntN(2)))
	}
	return form("table.set $table", f.tableIndex(), ref)
}
