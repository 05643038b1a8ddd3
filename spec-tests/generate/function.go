package generate

import (
	"cmp"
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
	addresses map[wasm.ValType][]string
	scoped    int
	recursive bool
	// favourites write statements that the enclosing construct wants to see.
	favourites []func() string

	exports, main bool
	churned       bool
	ring          *ring // if it is a member of one

	throws   int      // places so far from which an exception may escape
	trying   int      // enclosing bodies of a try
	tries    []string // labels of the enclosing legacy trys
	catching []string // those of them that are in a handler
}

// label is a forward branch target, and the values it takes.
type label struct {
	name  string
	types []wasm.ValType
}

func (g *generator) declareFunction(self *signature, size int, exported bool) {
	g.newFunction(self, size).declare(exported && exportable(self.FuncType))
}

// newFunction names a function, unless it has a name.
func (g *generator) newFunction(self *signature, size int) *function {
	self.name = cmp.Or(self.name, "$f"+strconv.Itoa(len(g.funcs)))
	f := &function{
		generator: g, self: self, size: size, repeats: 1,
		recent: map[wasm.ValType][]string{}, addresses: map[wasm.ValType][]string{},
	}
	for _, typ := range self.Params {
		f.locals = append(f.locals, variable{name: f.newName("p"), typ: typ, mutable: g.chance(50)})
	}
	return f
}

// declare writes a random body, and offers the function to those that follow.
func (f *function) declare(exported bool) {
	f.exports = exported
	f.print(f.body())
	if f.recursive {
		f.self.cost *= 1 + recursionLimit
	}
	f.funcs = append(f.funcs, f.self)
	if exported {
		f.exported = append(f.exported, f.self)
	}
}

func (f *function) print(body string) {
	header := []string{f.self.name}
	if f.exports {
		header = append(header, `(export "`+f.self.name[1:]+`")`)
	}
	if f.self.defined != 0 {
		header = append(header, form("type", f.self.typeName()))
	} else if f.has(wasm.FunctionReferences) {
		f.printf("(type %s %s)", f.self.typeName(), form("func", signatureText(f.self.FuncType)))
	}
	for _, v := range f.locals[:len(f.self.Params)] {
		header = append(header, form("param", v.name, typeText(v.typ)))
	}
	f.printf("(func %s %s\n%s\n%s)", strings.Join(header, " "), typeList("result", f.self.Results), strings.Join(f.declared, " "), body)
	f.self.throws = f.throws > 0
}

func (f *function) body() string {
	var opening, code []string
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
		v := variable{typ: f.valueType(), mutable: true}
		v.name = f.newLocal("v", v.typ)
		if !v.typ.Defaultable() {
			opening = append(opening, set(v.name, f.initialValue(v.typ)))
		} else if f.chance(85) {
			code = append(code, set(v.name, f.initialValue(v.typ)))
		}
		f.locals = append(f.locals, v)
	}
	if !f.resumable && f.chance(20) {
		code = append([]string{f.guarded(f.earlyReturn)}, code...)
	}
	code = append(opening, code...)
	var statements []string
	f.labels = []label{{name: "$body"}}
	if f.resumable {
		statements = append(statements, f.guarded(func() string { return f.dispatchOn(f.locals[0].name, f.between(2, 3+f.size/8)) }))
	}
	if f.main {
		statements = append(statements, f.showcase()...)
	}
	for f.size > 0 {
		statements = append(statements, f.guarded(f.statement))
	}
	f.labels = nil
	code = append(code, form("block $body", strings.Join(statements, "\n")), f.checksum())
	if f.risky() && len(f.funcs) > 0 && f.table == nil {
		code = append(code, "(unreachable)") // a helper that may never return
	}
	return strings.Join(append(code, f.ending()), "\n")
}

// ending gives the results, unless it throws or leaves them to a tail call.
func (f *function) ending() string {
	code := ""
	if len(f.tags) > 0 && !f.exports && f.chance(60) {
		code = f.throwStatement()
	}
	if f.ring != nil {
		code += f.passOn()
	}
	if f.has(wasm.TailCalls) && f.chance(50) {
		if call := f.tailCall(); call != "" {
			return code + call
		}
	}
	return code + f.values(f.self.Results)
}

// initialValue is mostly one that the compiler cannot know.
func (f *function) initialValue(t wasm.ValType) string {
	switch n := f.IntN(10); {
	case t.IsRef() && n < 7:
		size := f.size
		defer func() { f.size = size }()
		f.size = 0
		return f.allocate(t)
	case n < 4:
		return f.loadAt(t, f.IntN(hotBytes))
	case n < 6 && isInteger(t):
		return f.opaque(t, f.constant(t))
	}
	return f.leaf(t)
}

// opaque hides an integer from the compiler, by mixing in a word that stays zero.
func (g *generator) opaque(t wasm.ValType, x string) string {
	return typed(t, "xor", g.loadAt(t, zeroAddress), x)
}

// namedLocal declares a local on its first use.
func (f *function) namedLocal(name string, t wasm.ValType) string {
	if declaration := form("local", name, typeText(t)); !slices.Contains(f.declared, declaration) {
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
	f.declared = append(f.declared, fmt.Sprintf("(local %s %s)", name, typeText(t)))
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
