package generate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// costLimit is the estimated running time past which a function gets no more
// calls or long loops.
const costLimit = 4000

// function is a function being written.
type function struct {
	*generator
	self     *signature
	locals   []variable // those that random code may use
	declared []string   // all but the parameters
	labels   []label    // those that random code may branch to
	names    int

	size    int // constructs still to write
	depth   int
	repeats int // how often the code being written may run in one call

	// recent holds expressions to write again, which makes work for value
	// numbering and PRE. Those written while scoped changed cannot be moved.
	recent    map[wasm.ValType][]string
	addresses []string
	scoped    int
	recursive bool
	// favourites write statements that the enclosing construct wants to see.
	favourites []func() string
}

// label is a forward branch target, and the values it takes.
type label struct {
	name  string
	types []wasm.ValType
}

func (g *generator) declareFunction(t wasm.FuncType, size int, exported bool) {
	name := "f" + strconv.Itoa(len(g.funcs))
	f := &function{
		generator: g, self: &signature{FuncType: t, name: "$" + name},
		size: size, repeats: 1, recent: map[wasm.ValType][]string{},
	}
	header := []string{f.self.name}
	if exported {
		header = append(header, `(export "`+name+`")`)
	}
	for _, typ := range t.Params {
		v := variable{name: f.newName("p"), typ: typ, mutable: g.chance(50)}
		f.locals, header = append(f.locals, v), append(header, form("param", v.name, typ.String()))
	}
	body := f.body()
	g.printf("(func %s %s\n%s\n%s)", strings.Join(header, " "), typeList("result", t.Results), strings.Join(f.declared, " "), body)
	if f.recursive {
		f.self.cost *= 1 + recursionLimit
	}
	g.funcs = append(g.funcs, f.self)
	if exported {
		g.exported = append(g.exported, f.self)
	}
}

func (f *function) body() string {
	var code []string
	count := f.between(1, 2+min(f.size/8, 6))
	switch {
	case f.size >= giantSize:
		count = f.between(300, 800)
	case f.size >= 25 && f.chance(25):
		count = f.between(14, 36) // more than there are registers
	}
	if f.resumable {
		f.locals[0].mutable = false
	}
	for range count {
		v := variable{typ: f.anyType(), mutable: true}
		v.name = f.newLocal("v", v.typ)
		if f.chance(85) {
			code = append(code, set(v.name, f.initialValue(v.typ)))
		}
		f.locals = append(f.locals, v)
	}
	if !f.resumable && f.chance(20) {
		code = append([]string{f.earlyReturn()}, code...)
	}
	var statements []string
	f.labels = []label{{name: "$body"}}
	if f.resumable {
		statements = append(statements, f.dispatchOn(f.locals[0].name, f.between(2, 3+f.size/8)))
	}
	for f.size > 0 {
		statements = append(statements, f.statement())
	}
	f.labels = nil
	code = append(code, form("block $body", strings.Join(statements, "\n")), f.checksum())
	if f.risky() && len(f.funcs) > 0 && f.table == nil {
		code = append(code, "(unreachable)") // a helper that may never return
	}
	return strings.Join(append(code, f.values(f.self.Results)), "\n")
}

// initialValue is mostly one that the compiler cannot know.
func (f *function) initialValue(t wasm.ValType) string {
	switch n := f.IntN(10); {
	case n < 4:
		return typed(t, "load", i32(f.IntN(hotBytes)))
	case n < 6 && isInteger(t):
		return opaque(t, f.constant(t))
	}
	return f.leaf(t)
}

// opaque hides an integer from the compiler, by mixing in a word that stays zero.
func opaque(t wasm.ValType, x string) string {
	return typed(t, "xor", typed(t, "load", i32(zeroAddress)), x)
}

// namedLocal declares a local on its first use.
func (f *function) namedLocal(name string, t wasm.ValType) string {
	if declaration := form("local", name, t.String()); !slices.Contains(f.declared, declaration) {
		f.declared = append(f.declared, declaration)
	}
	return name
}

func (f *function) newName(prefix string) string {
	f.names++
	return "$" + prefix + strconv.Itoa(f.names)
}

func (f *function) newLocal(prefix string, t wasm.ValType) string {
	name := f.newName(prefix)
	f.declared = append(f.declared, fmt.Sprintf("(local %s %s)", name, t))
	return name
}

// local picks a local of a type. It favours the newest, which is the counter
// of the innermost loop.
func (f *function) local(t wasm.ValType) (variable, bool) {
	if n := len(f.locals); n > 0 && f.locals[n-1].typ == t && f.chance(20) {
		return f.locals[n-1], true
	}
	return pickWhere(f, f.locals, func(v variable) bool { return v.typ == t })
}

// assignable picks a local that may be set. Every function has one.
func (f *function) assignable() variable {
	v, _ := pickWhere(f, f.locals, func(v variable) bool { return v.mutable })
	return v
}

// within writes code that may branch to a new label.
func (f *function) within(types []wasm.ValType, write func() string) (name, code string) {
	name = f.newName("b")
	f.labels = append(f.labels, label{name, types})
	code = write()
	f.labels = f.labels[:len(f.labels)-1]
	return name, code
}
