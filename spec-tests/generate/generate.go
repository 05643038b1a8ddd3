// Package generate writes random WebAssembly programs that lean on the risks of
// an optimising compiler.
//
// A program is a valid library. Every call of it ends, and
// whatever it leaves in memory, integers or vectors is fully determined: a NaN
// is made canonical before its bits can be seen. Programs may trap.
//
// It is a testing tool, not an offered API: the program that a seed gives may
// change in any release.
package generate

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// Options says what a program may contain.
type Options struct {
	SIMD bool
	// Command adds a _start that calls the library and prints its state by WASI.
	Command bool
	// Features are the extensions to draw on, out of [Extensions]. Each program
	// uses some of them, and at least one.
	Features wasm.Features
}

// Program returns the text of the module that a seed stands for.
func Program(seed uint64, opts Options) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0x696e676f74))}
	g.chooseStyle(opts)
	g.printf("(module")
	if opts.Command {
		g.declareImports()
	}
	g.declareTypes()
	g.declareTags()
	g.declareMemories(opts)
	g.declareReferenceTables()
	g.declareGlobals()
	g.declareFunctions()
	g.declareHashes()
	if opts.Command {
		g.declareStart()
	}
	g.printf(")")
	return g.out.String()
}

// generator holds what the functions of one program share.
type generator struct {
	*rand.Rand
	out strings.Builder

	// The program's style. Each program leaves many features out, so that the
	// rest meet far more often than under one fixed distribution.
	types       []wasm.ValType // a type is listed once per share it has
	statements  []int          // indices into statementKinds, likewise
	expressions []int          // indices into expressionKinds, likewise
	risk        int            // per cent of the operations that could trap left free to
	simd        bool
	hints       int  // per cent of the branches that have one
	resumable   bool // functions open as those of Go's compiler do

	features wasm.Features
	converts bool // between the any and extern hierarchies

	defined    []wasm.Type
	references []wasm.ValType // the types of reference that variables have
	elders     int            // how many of the defined types have their elder yet
	tags       []tag
	memories   []*memory
	refTables  []refTable

	globals      []variable
	funcs        []*signature
	exported     []*signature
	table        []*signature // nil for an empty slot
	tableAddress wasm.ValType
	mutableTable bool
	// helpers precede the table. Only they may be referred to by values that travel,
	// and they never call such a value, so no call by reference recurs.
	helpers []*signature
}

// variable is a local or a global.
type variable struct {
	name    string
	typ     wasm.ValType
	mutable bool
}

// signature is a finished function, as its callers see it.
type signature struct {
	wasm.FuncType
	name string
	cost int // bound on the instructions that one call executes, roughly
	// defined is its type if that is one of generator.defined, and otherwise zero.
	defined wasm.HeapType
	throws  bool
}

func (g *generator) chooseStyle(opts Options) {
	g.chooseFeatures(opts)
	g.simd = opts.SIMD && g.chance(40) || g.has(wasm.RelaxedSIMD)
	g.types = []wasm.ValType{wasm.I32, wasm.I32}
	optional := []wasm.ValType{wasm.I32, wasm.I64, wasm.I64, wasm.F32, wasm.F64}
	for _, t := range optional {
		if g.chance(50) {
			g.types = append(g.types, t)
		}
	}
	if g.simd {
		g.types = append(g.types, wasm.V128, wasm.V128)
	}
	for i, kind := range statementKinds {
		if g.allows(kind.needs) {
			g.statements = g.addShares(g.statements, i, kind.shares)
		}
	}
	for i, kind := range expressionKinds {
		if g.allows(kind.needs) {
			g.expressions = g.addShares(g.expressions, i, kind.shares)
		}
	}
	g.risk = pick(g, 0, 0, 1, 3, 10, 30)
	if opts.Command { // its first trap is its last
		g.risk = min(g.risk, 1)
	}
	g.hints = pick(g, 0, 0, 0, 50)
	g.resumable, g.mutableTable = g.chance(10), g.chance(25)
}

// addShares lists a kind none, one or three times as often as usual. The first
// kind of each list is the plainest, and is never left out.
func (g *generator) addShares(list []int, kind, shares int) []int {
	scale := pick(g, 0, 1, 1, 3)
	if kind == 0 {
		scale = max(scale, 1)
	}
	for range shares * scale {
		list = append(list, kind)
	}
	return list
}

func (g *generator) printf(format string, args ...any) {
	fmt.Fprintf(&g.out, format+"\n", args...)
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

// between returns a number from low to high, both included.
func (g *generator) between(low, high int) int { return low + g.IntN(high-low+1) }

func (g *generator) risky() bool { return g.chance(g.risk) }

// anyType is a number or a vector.
func (g *generator) anyType() wasm.ValType { return pick(g, g.types...) }

// valueType may also be a reference.
func (g *generator) valueType() wasm.ValType {
	if len(g.references) > 0 && g.chance(min(15*len(g.references), 50)) {
		return pick(g, g.references...)
	}
	return g.anyType()
}

func (g *generator) someTypes(n int) []wasm.ValType {
	types := make([]wasm.ValType, n)
	for i := range types {
		types[i] = g.valueType()
	}
	return types
}

func pick[T any](r interface{ IntN(int) int }, choices ...T) T {
	return choices[r.IntN(len(choices))]
}

// pickWhere picks among the choices that suit, if there are any.
func pickWhere[T any](r interface{ IntN(int) int }, choices []T, suits func(T) bool) (choice T, ok bool) {
	seen := 0
	for _, c := range choices {
		if suits(c) {
			seen++
			if r.IntN(seen) == 0 {
				choice = c
			}
		}
	}
	return choice, seen > 0
}

// form writes a folded instruction.
func form(parts ...string) string { return "(" + strings.Join(parts, " ") + ")" }

// typed writes a folded instruction whose name begins with a type.
func typed(t wasm.ValType, op string, operands ...string) string {
	return "(" + t.String() + "." + op + " " + strings.Join(operands, " ") + ")"
}

func typeList(keyword string, types []wasm.ValType) string {
	if len(types) == 0 {
		return ""
	}
	parts := []string{keyword}
	for _, t := range types {
		parts = append(parts, typeText(t))
	}
	return form(parts...)
}

func result(t wasm.ValType) string { return form("result", typeText(t)) }

func get(local string) string        { return form("local.get", local) }
func set(local, value string) string { return form("local.set", local, value) }
func tee(local, value string) string { return form("local.tee", local, value) }
