package generate

import (
	"slices"

	"github.com/ingot-wasm/ingot/wasm"
)

// typeName names a function's type, in a program with typed references.
func (s *signature) typeName() string {
	if s.defined != 0 {
		return heapText(s.defined)
	}
	return s.name + "_type"
}

// typeUse gives a function's type to an indirect call.
func (s *signature) typeUse() string {
	if s.defined != 0 {
		return form("type", s.typeName())
	}
	return signatureText(s.FuncType)
}

func (g *generator) functionHeaps() []wasm.HeapType {
	return slices.DeleteFunc(g.heaps(), func(h wasm.HeapType) bool { return g.definition(h).Form != wasm.FormFunc })
}

func (g *generator) signatureOf(h wasm.HeapType) *signature {
	return &signature{FuncType: g.definition(h).FuncType, defined: h}
}

// helperSignature has the type t, or one of the defined types.
func (g *generator) helperSignature(t wasm.FuncType) *signature {
	if heaps := g.functionHeaps(); len(heaps) > 0 && g.chance(60) {
		return g.signatureOf(pick(g, heaps...))
	}
	return &signature{FuncType: t}
}

func leafName(h wasm.HeapType) string { return heapText(h) + "_leaf" }

// declareLeaves gives each function type a small function, so that it has a value.
func (g *generator) declareLeaves() {
	for _, h := range g.functionHeaps() {
		self := g.signatureOf(h)
		self.name, self.cost = leafName(h), 5
		f := g.newFunction(self, 0)
		f.print(f.observe(wasm.I64, g.constant(wasm.I64)) + f.flush() + f.addToSum(f.locals[:min(len(f.locals), 3)]) + f.leaves(self.Results))
		g.funcs = append(g.funcs, self)
	}
	g.helpers = g.funcs
}

// passesFor says whether a table's entry can be called as like is.
func (g *generator) passesFor(entry, like *signature) bool {
	switch {
	case entry == nil:
		return false
	case like.defined != 0:
		return g.isSubheap(entry.defined, like.defined)
	}
	return entry.defined == 0 && entry.Equal(like.FuncType)
}

// asSupertype may show a function as having a type above its own.
func (g *generator) asSupertype(s *signature) *signature {
	if s.defined == 0 {
		return s
	}
	lineage := g.lineage(s.defined)
	super := g.signatureOf(pick(g, lineage[:len(lineage)-1]...))
	super.name = s.name
	return super
}

// knownReference gives a reference to the callee, which the compiler may or may not see through.
func (f *function) knownReference(callee *signature) string {
	reference, t := form("ref.func", callee.name), form("result", form("ref null", callee.typeName()))
	switch {
	case f.chance(40):
		return reference
	case f.risky():
		return form("select", t, reference, form("ref.null", callee.typeName()), f.leaf(wasm.I32))
	}
	return form("select", t, reference, form("ref.null", callee.typeName()), f.opaque(wasm.I32, i32(1)))
}

// unknownCall calls whatever function a reference has come to hold.
func (f *function) unknownCall(verb string, suits func([]wasm.ValType) bool) (code string, callee *signature) {
	h, ok := pickWhere(f, f.functionHeaps(), func(h wasm.HeapType) bool { return suits(f.definition(h).Results) })
	if !ok || f.table == nil {
		return "", nil
	}
	callee = f.signatureOf(h)
	for _, helper := range f.helpers {
		if f.passesFor(helper, callee) {
			callee.cost, callee.throws = max(callee.cost, helper.cost), callee.throws || helper.throws
		}
	}
	if !f.affords(callee.cost) {
		return "", nil
	}
	f.scoped++
	f.self.cost += f.repeats * callee.cost
	if callee.throws {
		f.throws++
	}
	args := f.values(callee.Params)
	table, ok := pickWhere(f, f.refTables, func(t refTable) bool {
		return f.matches(t.element, wasm.RefType(h, false)) || f.top(t.element.Heap()) == wasm.HeapFunc && f.risky()
	})
	if ok && f.chance(60) {
		return form(verb+"_indirect", table.name, callee.typeUse(), args, f.widen(table.address, f.tableIndex(), true)), callee
	}
	return form(verb+"_ref", callee.typeName(), args, f.object(h)), callee
}

func (f *function) unknownCallValue(t wasm.ValType) string {
	code, callee := f.unknownCall("call", f.startsWith(t))
	return f.firstResult(t, code, callee)
}

func (f *function) unknownCallStatement() string {
	code, callee := f.unknownCall("call", func([]wasm.ValType) bool { return true })
	if callee == nil {
		return ""
	}
	return form("block", code, f.observeStack(callee.Results))
}
