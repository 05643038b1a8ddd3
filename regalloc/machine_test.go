package regalloc

import (
	"math/rand/v2"
	"testing"

	"github.com/ingot-wasm/ingot/ssa"
)

// The test machine has few registers, and an op for each kind of constraint.
const (
	opConst = ssa.FirstMachineOp + iota
	opPlain
	opTied
	opEither
	opEarly
	opFixed
	opUse
)

var testOps = ssa.NewOpTable([]ssa.OpInfo{
	{Name: "make", Cheap: true},
	{Name: "plain", Constraints: ssa.Constraints{SlotArgs: 2}},
	{Name: "tied", Constraints: ssa.Constraints{Tie: ssa.TieFirst, SlotArgs: 2}},
	{Name: "either", Constraints: ssa.Constraints{Tie: ssa.TieEither}},
	{Name: "early", Constraints: ssa.Constraints{Early: true, Clobbers: ssa.Regs(1)}},
	{Name: "fixed", Constraints: ssa.Constraints{FixedArgs: [3]ssa.RegSet{1}, FixedResult: 2, Clobbers: 3}},
	{Name: "use", Effects: ssa.Writes},
})

var testMachine = &Machine{
	Names:       []string{"r0", "r1", "r2", "r3", "r4", "r5", "f0", "f1", "f2"},
	Allocatable: [...]ssa.RegSet{0x3f, 0x1c0},
	CalleeSaved: ssa.Regs(4, 5),
	Args:        [...][]ssa.Reg{{0, 1}, {6}},
	Results:     [...][]ssa.Reg{{0}, {6}},
	CallTarget:  2,
}

func parse(t *testing.T, text string) *ssa.Func {
	t.Helper()
	f, err := ssa.Parse(text, testOps)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func allocate(t *testing.T, f *ssa.Func, options Options) (*Allocator, *Allocation) {
	t.Helper()
	a := &Allocator{Machine: testMachine, Options: options}
	result := a.Allocate(f)
	if err := f.Verify(); err != nil {
		t.Fatal(err)
	}
	if err := Check(f, testMachine, result); err != nil {
		t.Fatalf("%v\n%s", err, result.Format(f, testMachine))
	}
	return a, result
}

// randomFunction has any graph at all, irreducible ones included, and more live
// values than the machine has registers.
func randomFunction(seed uint64, blocks, variables int) *ssa.Func {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	f := new(ssa.Func)
	f.Reset("random")
	f.Ops = testOps
	for range variables {
		g.types = append(g.types, []ssa.Type{ssa.I64, ssa.I64, ssa.I64, ssa.F64, ssa.V128}[g.IntN(5)])
	}
	g.types[0] = ssa.I64
	signature := g.types[:min(variables, 1+g.IntN(5))]
	params := g.Start(f, signature, signature)
	for i, t := range g.types {
		if g.NewVar(t); i < len(params) {
			g.Set(ssa.Var(i), params[i])
		} else {
			g.Set(ssa.Var(i), g.Emit(opConst, t, f.Const(ssa.I64, int64(i))))
		}
	}
	for range blocks {
		f.NewBlock()
	}
	for b := ssa.Entry; int(b) <= blocks; b++ {
		for range g.IntN(8) {
			g.instruction()
		}
		switch other := ssa.Block(2 + g.IntN(blocks)); g.IntN(8) {
		case 0:
			g.Jump(b + 1)
		case 1:
			exit := f.NewBlock()
			g.Branch(g.Emit(opPlain, ssa.I32, g.Get(0)), exit, b+1)
			g.SetBlock(exit)
			g.Return(g.values(signature)...)
		default:
			g.Branch(g.Emit(opPlain, ssa.I32, g.Get(0)), other, b+1)
		}
		g.SetBlock(b + 1)
	}
	for i := range g.types {
		g.Emit(opUse, ssa.Void, g.Get(ssa.Var(i)))
	}
	g.Return(g.values(signature)...)
	g.Finish()
	return f
}

type generator struct {
	*rand.Rand
	ssa.Builder
	types []ssa.Type
}

func (g *generator) variable(t ssa.Type) ssa.Var {
	for {
		if i := g.IntN(len(g.types)); g.types[i] == t {
			return ssa.Var(i)
		}
	}
}

func (g *generator) values(types []ssa.Type) (values []ssa.Value) {
	for _, t := range types {
		values = append(values, g.Get(g.variable(t)))
	}
	return values
}

func (g *generator) instruction() {
	t := g.types[g.IntN(len(g.types))]
	x, y := g.variable(t), g.variable(t)
	switch op := opPlain + ssa.Op(g.IntN(8)); {
	case op < opFixed || op == opFixed && t == ssa.I64:
		g.Set(x, g.Emit(op, t, g.Get(x), g.Get(y)))
	case op == opUse+1:
		types := g.types[:g.IntN(min(len(g.types), 6))]
		callee := []ssa.Value{g.F.Addr("callee"), g.Get(0)}[g.IntN(2)]
		for i, result := range g.Call(callee, ssa.HeapAll, types, g.values(types)...) {
			g.Set(g.variable(types[i]), result)
		}
	default:
		old := g.Get(x)
		g.Set(x, g.Get(y))
		g.Set(y, old)
	}
}
