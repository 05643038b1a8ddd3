package generate

import (
	"slices"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// hashBudget is how many objects and exceptions one hash visits. It makes cycles harmless.
const hashBudget = 10

// hasher writes a function that folds what a reference leads to into $seen, and returns that.
type hasher struct{ *function }

// declareHashes writes, for each hierarchy of references, $hash_TOP and the $walk_TOP behind it.
func (g *generator) declareHashes() {
	if !g.allows(anyReferences) {
		return
	}
	g.printf("(global $budget (mut i32) (i32.const 0))")
	for _, kind := range []struct {
		top     wasm.HeapType
		present bool
		walk    func(hasher) string
	}{
		{wasm.HeapAny, g.has(wasm.GC), hasher.objects},
		{wasm.HeapFunc, g.has(wasm.FunctionReferences), hasher.functions},
		{wasm.HeapExtern, g.converts, hasher.externs},
		{wasm.HeapExn, g.has(wasm.Exceptions), hasher.exceptions},
	} {
		if !kind.present {
			continue
		}
		h, header := hasher{&function{generator: g}}, form("param $r", typeText(wasm.RefType(kind.top, true)))+" (result i64)"
		h.namedLocal("$seen", wasm.I64)
		body := kind.walk(h)
		g.printf("(func $hash_%s %s (global.set $budget %s) (call $walk_%[1]s (local.get $r)))", kind.top, header, i32(hashBudget))
		g.printf(`(func $walk_%s %s %s
(if (ref.is_null (local.get $r)) (then (return (i64.const -1))))
(global.set $budget (i32.sub (global.get $budget) (i32.const 1)))
(block $done (br_if $done (i32.lt_s (global.get $budget) (i32.const 0)))
%s) (local.get $seen))`, kind.top, header, strings.Join(h.declared, " "), body)
	}
}

func (h hasher) add(t wasm.ValType, x string) string {
	if t.IsRef() {
		t, x = wasm.I64, form("call $walk_"+h.top(t.Heap()).String(), x)
	}
	return h.observe(t, x)
}

// when runs code, and then leaves, if the reference has a type. The code gets it so typed.
func (h hasher) when(heap wasm.HeapType, code func(object string) string) string {
	t := wasm.RefType(heap, false)
	local := h.newLocal("o", nullable(t))
	found := set(local, form("ref.cast", typeText(t), "(local.get $r)")) + set("$seen", integer(wasm.I64, int64(heap))) + code(get(local))
	return form("if", form("ref.test", typeText(t), "(local.get $r)"), form("then", found, "(br $done)")) + "\n"
}

// objects tries subtypes before their supertypes, which precede them.
func (h hasher) objects() string {
	code := h.when(wasm.HeapI31, func(small string) string { return h.add(wasm.I32, form("i31.get_s", small)) })
	for _, heap := range slices.Backward(h.heaps()) {
		if h.isObject(heap) {
			code += h.when(heap, func(object string) string { return h.contents(heap, object) })
		}
	}
	return code
}

func (h hasher) contents(heap wasm.HeapType, object string) (code string) {
	t := h.definition(heap)
	if t.Form == wasm.FormStruct {
		for i, field := range t.Fields {
			code += h.add(field.Type.Unpacked(), h.readSlot(slot{field, heap, i, false}, object, ""))
		}
		return code
	}
	// From the end downwards, skipping the middle of a long array.
	i, s := h.namedLocal("$i", wasm.I32), slot{t.Fields[0], heap, 0, true}
	length := form("array.len", object)
	skip := form("i32.and", form("i32.gt_u", get(i), i32(6)), form("i32.lt_u", form("i32.add", get(i), i32(4)), length))
	next := set(i, form("select", i32(6), form("i32.sub", get(i), i32(1)), skip))
	return h.add(wasm.I32, tee(i, length)) +
		form("loop $next", form("if", get(i), form("then", next, h.add(s.Type.Unpacked(), h.readSlot(s, object, get(i))), "(br $next)")))
}

// functions can tell only their types apart.
func (h hasher) functions() (code string) {
	for _, heap := range h.functionHeaps() {
		if h.has(wasm.GC) {
			code += h.add(wasm.I32, form("ref.test", typeText(wasm.RefType(heap, false)), "(local.get $r)"))
		}
	}
	return code
}

func (h hasher) externs() string { return h.add(wasm.AnyRef, "(any.convert_extern (local.get $r))") }

// exceptions throws one to see its tag and payload.
func (h hasher) exceptions() string {
	var clauses []string
	for _, t := range h.tags {
		clauses = append(clauses, form("catch", t.name, t.name))
	}
	code := form("try_table", strings.Join(clauses, " "), "(throw_ref (local.get $r))")
	for i, t := range h.tags {
		code = form("block", t.name, typeList("result", t.payload), code, "(br $done)") + h.add(wasm.I32, i32(i+1))
		for _, typ := range slices.Backward(t.payload) {
			local := h.newLocal("x", nullable(typ))
			code += form("local.set", local) + h.add(typ, get(local))
		}
	}
	return code
}

// declareReachable writes a hash of all that the globals and tables lead to.
func (g *generator) declareReachable(globals []variable) {
	f := &function{generator: g}
	f.namedLocal("$seen", wasm.I64)
	var code []string
	for _, v := range globals {
		code = append(code, f.observe(v.typ, form("global.get", v.name)))
	}
	for _, t := range g.refTables {
		i := f.newLocal("i", t.address)
		step := tee(i, typed(t.address, "add", get(i), integer(t.address, 1)))
		code = append(code, form("loop $next", f.observe(t.element, form("table.get", t.name, get(i))),
			form("br_if $next", typed(t.address, "lt_u", step, form("table.size", t.name)))))
	}
	g.printf("(func $reachable (result i64) %s\n%s (local.get $seen))", strings.Join(f.declared, " "), strings.Join(code, "\n"))
}
