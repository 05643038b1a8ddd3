package generate

import (
	"strconv"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// expressionKind writes an expression of a type, or "" where it cannot.
type expressionKind struct {
	shares int
	write  func(*function, wasm.ValType) string
	needs  wasm.Features // any one of them
}

var expressionKinds []expressionKind

func init() { // not an initialiser, since the kinds refer back to the list
	expressionKinds = []expressionKind{
		{8, (*function).operator, wasm.V2},
		{8, (*function).idiom, wasm.V2},
		{4, (*function).load, wasm.V2},
		{4, (*function).repeated, wasm.V2},
		{2, (*function).selection, wasm.V2},
		{1, (*function).diamond, wasm.V2},
		{1, (*function).guardedTrap, wasm.V2},
		{1, (*function).valueBlock, wasm.V2},
		{1, (*function).assignment, wasm.V2},
		{2, (*function).callValue, wasm.V2},
		{1, (*function).stateQuery, wasm.V2},

		{3, (*function).tryValue, anyExceptions},
		{8, (*function).fieldRead, wasm.GC},
		{4, (*function).referenceQuery, anyReferences},
		{2, (*function).unknownCallValue, wasm.FunctionReferences},
		{10, (*function).atomicValue, wasm.Threads},
		{30, (*function).relaxed, wasm.RelaxedSIMD},
		{8, (*function).wideValue, wasm.WideArithmetic},
	}
}

const maxDepth = 9

func (f *function) expression(t wasm.ValType) string {
	f.self.cost += f.repeats
	if f.size <= 0 || f.chance(20+f.depth*80/maxDepth) {
		return f.leaf(t)
	}
	f.size--
	f.depth++
	scoped := f.scoped
	var code string
	if t.IsRef() {
		code = f.reference(t)
	} else {
		code = expressionKinds[pick(f, f.expressions...)].write(f, t)
	}
	if code == "" {
		code = f.operator(t)
	}
	f.depth--
	if f.scoped == scoped && len(code) < 300 {
		f.recent[t] = append(f.recent[t], code)
	}
	return code
}

func (f *function) values(types []wasm.ValType) string {
	parts := make([]string, len(types))
	for i, t := range types {
		parts[i] = f.expression(t)
	}
	return strings.Join(parts, " ")
}

func (f *function) leaf(t wasm.ValType) string {
	if t.IsRef() {
		return f.referenceLeaf(t)
	}
	if f.chance(75) {
		if v, ok := f.local(t); ok {
			return get(v.name)
		}
	}
	if f.chance(30) {
		if v, ok := pickWhere(f, f.globals, func(v variable) bool { return v.typ == t }); ok {
			return form("global.get", v.name)
		}
	}
	if t == wasm.I32 && f.chance(30) {
		if v, ok := f.local(wasm.I64); ok {
			return form("i32.wrap_i64", get(v.name)) // leaves rubbish in the upper half, if done lazily
		}
	}
	return f.constant(t)
}

func (f *function) repeated(t wasm.ValType) string {
	recent := f.recent[t]
	if len(recent) == 0 {
		return ""
	}
	return pick(f, recent[max(0, len(recent)-6):]...)
}

// condition is mostly a comparison that goes either way.
func (f *function) condition() string {
	if len(f.references) > 0 && f.chance(15) {
		return f.referenceQuery(wasm.I32)
	}
	t := f.anyType()
	switch n := f.IntN(10); {
	case n == 0:
		return f.expression(wasm.I32)
	case n == 1:
		return form("i32.eqz", f.condition())
	case n == 2 && f.size > 0:
		f.size--
		return typed(wasm.I32, pick(f, "and", "or", "xor"), f.condition(), f.condition())
	case n <= 4 || t == wasm.V128:
		return form("i32.and", f.expression(wasm.I32), i32(1<<pick(f, 0, 0, 1, 2, 7, 8, 15, 16, 31)))
	case n == 5 && isInteger(t): // could be done at the width of the load
		width := pick(f, 8, 8, 16)
		m := f.memory()
		load := typed(t, "load"+strconv.Itoa(width)+pick(f, "_s", "_u")+m.immediate, f.address(m))
		edge := pick[int64](f, 1<<(width-1), 1<<width, -1<<(width-1), 0) - f.Int64N(2)
		return f.comparison(t, load, integer(t, edge))
	}
	return f.comparison(t, f.expression(t), f.expression(t))
}

func (f *function) comparison(t wasm.ValType, x, y string) string {
	if isInteger(t) {
		return typed(t, pick(f, "eq", "ne", "lt_s", "lt_u", "le_s", "le_u", "gt_s", "gt_u", "ge_s", "ge_u"), x, y)
	}
	return typed(t, pick(f, "eq", "ne", "lt", "le", "gt", "ge"), x, y)
}

func (f *function) selection(t wasm.ValType) string {
	if t.IsRef() {
		return form("select", result(t), f.expression(t), f.expression(t), f.condition())
	}
	if t != wasm.V128 && f.chance(40) { // shaped like a minimum or maximum
		x, y := f.leaf(t), f.leaf(t)
		return form("select", x, y, f.comparison(t, pick(f, x, y), pick(f, x, y)))
	}
	return form("select", f.expression(t), f.expression(t), f.condition())
}

func (f *function) diamond(t wasm.ValType) string {
	return choose(t, f.condition(), f.expression(t), f.expression(t))
}

func choose(t wasm.ValType, condition, then, otherwise string) string {
	return form("if", result(t), condition, form("then", then), form("else", otherwise))
}

// guardedTrap writes an operation that would often trap if it were moved above
// the test that protects it.
func (f *function) guardedTrap(t wasm.ValType) string {
	if isInteger(t) && f.chance(50) {
		d := f.leaf(t)
		op := pick(f, "div_u", "div_s", "rem_u", "rem_s")
		return choose(t, typed(t, "eqz", d), f.leaf(t), typed(t, op, f.leaf(t), d))
	}
	if isInteger(t) && f.chance(30) {
		from := pick(f, wasm.F32, wasm.F64)
		x := f.leaf(from)
		small := typed(from, "lt", typed(from, "abs", x), typed(from, "const", "1e9"))
		return choose(t, small, typed(t, "trunc_"+from.String()+"_s", x), f.leaf(t))
	}
	m := f.memory()
	p := f.leaf(m.address)
	return choose(t, typed(m.address, "lt_u", p, m.number(wasm.PageSize-16)), m.load(t, p), f.leaf(t))
}

func (f *function) valueBlock(t wasm.ValType) string {
	f.scoped++
	name, code := f.within([]wasm.ValType{t}, func() string { return f.sequence(2) + f.expression(t) })
	return form("block", name, result(t), code)
}

func (f *function) assignment(t wasm.ValType) string {
	v, ok := f.local(t)
	if !ok || !v.mutable {
		return ""
	}
	return tee(v.name, f.expression(t))
}

func (f *function) stateQuery(t wasm.ValType) string {
	switch {
	case t != wasm.I32:
		return ""
	case f.table == nil || f.chance(50):
		return f.memoryQuery()
	case f.mutableTable && f.chance(30):
		return narrow(f.tableAddress, form("table.grow $table (ref.null func)", f.tableOperand(i32(pick(f, 0, 1, 3)))))
	}
	return pick(f, narrow(f.tableAddress, "(table.size $table)"), form("ref.is_null", form("table.get $table", f.tableOperand(f.tableIndex()))))
}
