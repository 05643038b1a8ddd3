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
	return f.callBy("call", suits)
}

func (f *function) affords(cost int) bool { return f.self.cost+f.repeats*cost < costLimit }

// callBy takes "call" or "return_call". It gives the callee as the call sees it.
func (f *function) callBy(verb string, suits func(results []wasm.ValType) bool) (code string, callee *signature) {
	callee, ok := pickWhere(f, f.funcs, func(s *signature) bool { return suits(s.Results) && f.affords(s.cost) })
	if !ok {
		return "", nil
	}
	f.scoped++
	f.self.cost += f.repeats * callee.cost
	slot := slices.Index(f.table, callee)
	if callee.throws {
		f.throws++
	}
	if super := f.asSupertype(callee); suits(super.Results) {
		callee = super
	}
	args := f.values(callee.Params)
	if f.resumable && f.chance(70) {
		args = i32(0) + f.values(callee.Params[1:])
	}
	if f.has(wasm.FunctionReferences) && f.chance(25) {
		return form(verb+"_ref", callee.typeName(), args, f.knownReference(callee)), callee
	}
	if slot < 0 && (f.table == nil || !f.risky()) || f.chance(60) {
		return form(verb, callee.name, args), callee
	}
	index := i32(slot)
	switch {
	case f.risky():
		index = i32(f.IntN(tableSize + 2))
	case f.risky() || f.tableHoldsOnly(callee) && f.chance(70):
		index = f.tableIndex()
	case f.chance(50):
		other := f.IntN(tableSize)
		if f.passesFor(f.table[other], callee) {
			index = form("select", index, i32(other), f.condition())
		}
	}
	return form(verb+"_indirect $table", callee.typeUse(), args, f.tableOperand(index)), callee
}

func (g *generator) tableHoldsOnly(like *signature) bool {
	return !slices.ContainsFunc(g.table, func(s *signature) bool { return !g.passesFor(s, like) })
}

// tableOperand makes an i32 into an index or length for the table of functions.
func (f *function) tableOperand(x string) string { return f.widen(f.tableAddress, x, true) }

func (f *function) tableIndex() string {
	if f.risky() {
		return f.expression(wasm.I32)
	}
	return form("i32.and", f.expression(wasm.I32), i32(tableSize-1))
}

func (f *function) callValue(t wasm.ValType) string {
	code, callee := f.call(f.startsWith(t))
	return f.firstResult(t, code, callee)
}

func (g *generator) startsWith(t wasm.ValType) func([]wasm.ValType) bool {
	return func(results []wasm.ValType) bool { return len(results) > 0 && g.matches(results[0], t) }
}

func (f *function) firstResult(t wasm.ValType, code string, callee *signature) string {
	if callee == nil || len(callee.Results) == 1 {
		return code
	}
	return form("block", result(t), code, f.consume(callee.Results[1:]))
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
		if v, ok := pickWhere(f, f.locals, func(v variable) bool { return v.mutable && f.matches(t, v.typ) }); ok {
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
	if f.recursive || f.repeats > 1 || f.ring != nil {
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
	some := func() string { return f.tableOperand(i32(f.IntN(tableSize / 2))) }
	switch f.IntN(5) {
	case 0:
		return form("table.fill $table", some(), ref, some())
	case 1:
		return form("table.copy"+strings.Repeat(" $table", 2*min(len(f.tableUse()), 1)), some(), some(), some())
	case 2:
		return form("table.init $table $elements", f.tableOperand(f.tableIndex()), i32(0), i32(f.IntN(2)))
	}
	return form("table.set $table", f.tableOperand(f.tableIndex()), ref)
}
