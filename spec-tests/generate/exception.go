package generate

import (
	"strconv"

	"github.com/ingot-wasm/ingot/wasm"
)

// tag is a kind of exception.
type tag struct {
	name    string
	payload []wasm.ValType
}

func (g *generator) declareTags() {
	if !g.allows(anyExceptions) {
		return
	}
	for i := range g.between(1, 3) {
		t := tag{"$e" + strconv.Itoa(i), g.someTypes(pick(g, 0, 1, 1, 1, 2, 2, 3, 4, pick(g, 5, 16)))}
		if i > 0 && g.chance(25) { // only its identity tells it apart
			t.payload = g.tags[0].payload
		}
		g.printf("(tag %s %s)", t.name, typeList("param", t.payload))
		g.tags = append(g.tags, t)
	}
}

// usesTryTable chooses between the two forms of try, which a program may mix.
func (g *generator) usesTryTable() bool {
	return g.has(wasm.Exceptions) && (!g.has(wasm.LegacyExceptions) || g.chance(50))
}

func (f *function) throwTag(t tag) string { return form("throw", t.name, f.values(t.payload)) }

// throwStatement throws on some runs.
func (f *function) throwStatement() string {
	f.scoped++
	f.throws++
	condition, code := f.condition(), ""
	if f.trying == 0 {
		code = f.flush()
	}
	switch {
	case len(f.catching) > 0 && f.chance(60):
		code += form("rethrow", pick(f, f.catching...))
	case f.has(wasm.Exceptions) && f.risky():
		code += form("throw_ref", f.expression(wasm.ExnRef))
	case f.has(wasm.Exceptions) && f.chance(30):
		held := f.newLocal("x", wasm.ExnRef)
		code += form("if", form("i32.eqz", form("ref.is_null", tee(held, f.expression(wasm.ExnRef)))), form("then", form("throw_ref", get(held))))
	default:
		code += f.throwTag(pick(f, f.tags...))
	}
	return f.hint() + form("if", condition, form("then", code))
}

// newException throws and catches one.
func (f *function) newException() string {
	name := f.newName("made")
	return form("block", name, result(wasm.ExnRef), form("try_table", form("catch_all_ref", name), f.throwTag(pick(f, f.tags...))), "(unreachable)")
}

// guarded writes one of a function's outermost statements. It mostly catches what
// that may throw, or else little of an exported function would run.
func (f *function) guarded(write func() string) string {
	before := f.throws
	code := write()
	if f.throws == before || !f.exports && f.chance(60) || f.exports && f.risky() {
		return code
	}
	f.throws = before
	return f.catchingAll(code)
}

func (f *function) catchingAll(code string) string {
	note := f.observe(wasm.I32, i32(f.IntN(100)))
	if !f.usesTryTable() {
		return form("try", form("do", code), form("catch_all", note))
	}
	done, caught := f.newName("done"), f.newName("caught")
	return form("block", done, form("block", caught, form("try_table", form("catch_all", caught), code), form("br", done)), note)
}
