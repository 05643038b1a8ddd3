package generate

import (
	"slices"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// statementKind writes code that leaves the stack as it was, or "" where it cannot.
type statementKind struct {
	shares int
	write  func(*function) string
	needs  wasm.Features // any one of them
}

var statementKinds []statementKind

func init() { // not an initialiser, since the kinds refer back to the list
	statementKinds = []statementKind{
		{8, (*function).setLocal, wasm.V2},
		{2, (*function).setGlobal, wasm.V2},
		{2, (*function).rotateLocals, wasm.V2},
		{1, (*function).discard, wasm.V2},
		{4, (*function).store, wasm.V2},
		{2, (*function).update, wasm.V2},
		{2, (*function).burst, wasm.V2},
		{2, (*function).contended, wasm.V2},
		{5, (*function).output, wasm.V2},
		{1, (*function).bulkMemory, wasm.V2},
		{1, (*function).tableWrite, wasm.V2},
		{4, (*function).callStatement, wasm.V2},
		{1, (*function).recursion, wasm.V2},
		{4, (*function).conditional, wasm.V2},
		{2, (*function).partialRedundancy, wasm.V2},
		{1, (*function).correlatedBranches, wasm.V2},
		{2, (*function).block, wasm.V2},
		{3, (*function).branch, wasm.V2},
		{1, (*function).switchStatement, wasm.V2},
		{5, (*function).loop, wasm.V2},
		{1, (*function).invariantTrap, wasm.V2},
		{2, (*function).dispatch, wasm.V2},
		{1, (*function).relay, wasm.V2},
		{1, (*function).subtractFrom, wasm.V2},

		{4, (*function).tailCallStatement, wasm.TailCalls},
		{9, (*function).tryStatement, anyExceptions},
		{4, (*function).throwStatement, anyExceptions},
		{2, (*function).retry, wasm.Exceptions},
		{4, (*function).observeReference, anyReferences},
		{4, (*function).referenceTableWrite, anyReferences},
		{2, (*function).nullBranch, wasm.FunctionReferences},
		{4, (*function).unknownCallStatement, wasm.FunctionReferences},
		{7, (*function).fieldWrite, wasm.GC},
		{6, (*function).bulkArray, wasm.GC},
		{3, (*function).aliasedFields, wasm.GC},
		{4, (*function).oldToYoung, wasm.GC},
		{1, (*function).churn, wasm.GC},
		{4, (*function).edgeWalk, anyMemories},
		{2, (*function).wrapWalk, anyMemories},
		{2, (*function).strideWalk, anyMemories},
		{2, (*function).bulkMemory, anyMemories},
		{10, (*function).atomicStatement, wasm.Threads},
		{5, (*function).relaxedStatement, wasm.RelaxedSIMD},
		{5, (*function).wideStatement, wasm.WideArithmetic},
	}
}

func (f *function) statement() string {
	f.size--
	f.scoped++
	if len(f.favourites) > 0 && f.chance(45) {
		return pick(f, f.favourites...)()
	}
	if f.size < 0 || f.depth >= maxDepth-3 {
		return f.setLocal()
	}
	f.depth++
	code := statementKinds[pick(f, f.statements...)].write(f)
	f.depth--
	if code == "" {
		return f.setLocal()
	}
	return code
}

// sequence writes from one to most statements.
func (f *function) sequence(most int) string {
	var code strings.Builder
	for range f.between(1, most) {
		code.WriteString(f.statement() + "\n")
		if f.size <= 0 {
			break
		}
	}
	return code.String()
}

func (f *function) setLocal() string {
	v := f.assignable()
	value := f.expression(v.typ)
	if isInteger(v.typ) && f.chance(50) { // keeps earlier values from being dead
		value = typed(v.typ, pick(f, "add", "xor", "sub"), get(v.name), value)
	}
	return set(v.name, value)
}

func (f *function) output() string {
	t := f.anyType()
	return f.observe(t, pick(f, f.expression, f.idiom)(t))
}

func (f *function) setGlobal() string {
	v := pick(f, f.globals...)
	if !v.mutable {
		return ""
	}
	return form("global.set", v.name, f.expression(v.typ))
}

// rotateLocals permutes locals through the stack, which makes cycles of phis.
func (f *function) rotateLocals() string {
	t := f.assignable().typ
	var names []string
	for _, v := range f.locals {
		if v.mutable && v.typ == t && len(names) < 6 && f.chance(60) {
			names = append(names, v.name)
		}
	}
	parts := []string{"block"}
	for _, name := range names {
		parts = append(parts, get(name))
	}
	f.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	for _, name := range names {
		parts = append(parts, form("local.set", name))
	}
	return form(parts...)
}

// discard writes a value that is needed only for the trap it may cause.
func (f *function) discard() string { return form("drop", f.expression(f.anyType())) }

func (f *function) conditional() string {
	parts := []string{"if", f.condition(), form("then", f.arm())}
	if f.chance(50) {
		parts = append(parts, form("else", f.arm()))
	}
	return f.hint() + form(parts...)
}

// hint goes before a branch. Being random, it misleads all that goes by frequency.
func (g *generator) hint() string {
	if !g.chance(g.hints) {
		return ""
	}
	return form("@metadata.code.branch_hint", pick(g, `"\00"`, `"\01"`))
}

// arm writes statements that may end in a jump, and even in dead code after it.
func (f *function) arm() string {
	code := f.sequence(3)
	if !f.chance(12) {
		return code
	}
	switch {
	case f.risky():
		code += "(unreachable)"
	case len(f.labels) == 0 || f.chance(25):
		code += form("return", f.values(f.self.Results))
	default:
		target := pick(f, f.labels...)
		code += form("br", target.name, f.values(target.types))
	}
	if f.chance(20) {
		code += f.statement()
	}
	return code
}

// partialRedundancy computes something on one path and again after the join,
// where the other path may have changed what it reads.
func (f *function) partialRedundancy() string {
	v := f.assignable()
	scoped := f.scoped
	value := f.operator(v.typ)
	if f.chance(30) {
		value = f.load(v.typ)
	}
	if f.scoped != scoped {
		return set(v.name, value)
	}
	other := f.assignable()
	change := pick(f, set(other.name, f.constant(other.typ)), f.statement(), "")
	first := form("drop", value)
	if w, ok := f.local(v.typ); ok && w.mutable {
		first = set(w.name, value)
	}
	return form("if", f.condition(), form("then", first), form("else", change)) + set(v.name, value)
}

// correlatedBranches tests something that an earlier branch decided, or nearly.
func (f *function) correlatedBranches() string {
	if f.chance(50) {
		t := pick(f, wasm.I32, wasm.I64)
		x, y := f.leaf(t), f.leaf(t)
		inner := form("if", f.comparison(t, pick(f, x, x, y), pick(f, y, y, x, f.constant(t))), form("then", f.statement()))
		return form("if", f.comparison(t, x, y), pick(f, form("then", inner), "(then)"+form("else", inner)))
	}
	flag := f.newLocal("c", wasm.I32)
	first := form("if", f.condition(), form("then", f.statement(), set(flag, i32(f.IntN(2)))),
		form("else", set(flag, pick(f, i32(0), i32(1), f.leaf(wasm.I32)))))
	return first + form("if", get(flag), form("then", f.statement()), form("else", f.statement()))
}

// block may take and give several values.
func (f *function) block() string {
	params, results := f.someTypes(pick(f, 0, 0, 1, 2)), f.someTypes(pick(f, 0, 0, 1, 2, 4))
	args := f.values(params)
	name, code := f.within(results, func() string { return f.consume(params) + f.sequence(4) + f.values(results) })
	return form("block", args, form("block", name, typeList("param", params), typeList("result", results), code), f.consume(results))
}

func (f *function) branch() string {
	if len(f.labels) == 0 {
		return ""
	}
	target := f.labels[max(f.IntN(len(f.labels)), f.IntN(len(f.labels)))]
	if target.name == "$body" && f.size > 20 && f.depth <= 1 {
		return "" // too much would seldom run
	}
	if len(target.types) == 0 {
		return f.hint() + form("br_if", target.name, f.condition())
	}
	return form("block", form("br_if", target.name, f.values(target.types), f.condition()), f.consume(target.types))
}

// switchStatement writes a br_table whose cases may fall through, and may be
// passed a value.
func (f *function) switchStatement() string {
	types := f.someTypes(pick(f, 0, 0, 1, 2))
	cases := make([]string, f.between(2, 5))
	for i := range cases {
		cases[i] = f.newName("case")
	}
	jump := []string{"br_table"}
	for range pick(f, 1, 2, 3, 5, 7, 8, 9, 15, 20) {
		jump = append(jump, pick(f, cases...))
	}
	index := f.expression(wasm.I32)
	if f.chance(70) {
		index = form("i32.and", index, i32(pick(f, 1, 3, 7, 7, 15, 31)))
	}
	name, code := f.within(nil, func() string {
		exit := f.labels[len(f.labels)-1].name
		code := form(slices.Concat(jump, []string{f.values(types), index})...)
		for i, name := range cases {
			code = form("block", name, typeList("result", types), code) + f.consume(types) + f.statement()
			switch {
			case i == len(cases)-1:
			case f.chance(60):
				code += form("br", exit)
			default:
				code += f.values(types)
			}
		}
		return code
	})
	return form("block", name, code)
}
