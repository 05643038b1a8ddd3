package ssatest

import (
	"math"
	"math/rand/v2"

	"github.com/ingot-wasm/ingot/ssa"
)

// Bits returns a value for a scalar type, zero-extended, that is more often
// than not at some edge.
func Bits(r *rand.Rand, t ssa.Type) uint64 {
	var bits uint64
	switch power := uint64(1) << r.IntN(t.Bits()); r.IntN(10) {
	case 0, 1:
		bits = uint64(r.IntN(3))
	case 2, 3:
		bits = uint64(r.IntN(70) - 4)
	case 4:
		bits = power - uint64(r.IntN(3)) + 1
	case 5:
		bits = -power
	case 6:
		bits = 1<<(8<<r.IntN(4)-r.IntN(2)) - uint64(r.IntN(2))
	case 7:
		bits = uint64(8 * r.IntN(8))
	default:
		bits = r.Uint64() >> (r.IntN(2) * r.IntN(64))
	}
	if t.IsFloat() && r.IntN(4) > 0 {
		edges := [...]float64{math.NaN(), math.Inf(1), 0, 0.5, 2.5, 1 << 31, 1 << 32, 1 << 63, 1 << 64, float64(int64(bits))}
		bits = fromFloat(t, edges[min(r.IntN(2*len(edges)), len(edges)-1)]) ^ uint64(r.IntN(2))<<(t.Bits()-1)
	}
	return fit(word{low: bits}, t).low
}

// Arguments returns values for f's parameters.
func Arguments(r *rand.Rand, f *ssa.Func) []uint64 {
	var args []uint64
	for _, t := range f.Params {
		args = append(args, Bits(r, min(erased(t), ssa.F64)))
	}
	return args
}

var variableTypes = []ssa.Type{ssa.I32, ssa.I32, ssa.I32, ssa.I32, ssa.I64, ssa.I64, ssa.F32, ssa.F64, ssa.V128}

type generator struct {
	ssa.Builder
	r          *rand.Rand
	vars, refs []ssa.Var
	fuel       ssa.Var
	exits      []ssa.Block // the ends of the enclosing constructs
	loops      []ssa.Block // the headers of the enclosing loops
	labels     []ssa.Block // every block so far, if jumps into loops are wanted
	recent     []uint64    // seeds of expressions, to be repeated
}

func newGenerator(f *ssa.Func, seed uint64) *generator {
	g := &generator{r: rand.New(rand.NewPCG(seed, 0))}
	f.Reset("generated")
	for i, param := range g.Start(f, variableTypes, variableTypes) {
		g.vars = append(g.vars, g.NewVar(variableTypes[i]))
		if g.r.IntN(5) > 0 {
			g.Set(g.vars[i], param)
		}
	}
	return g
}

// GenerateExpressions fills f with one block that returns deep expressions.
func GenerateExpressions(f *ssa.Func, seed uint64) {
	g := newGenerator(f, seed)
	var results []ssa.Value
	for _, t := range variableTypes {
		results = append(results, g.expression(t, 2+g.r.IntN(4)))
	}
	g.Return(results...)
	g.Finish()
}

// Generate fills f with a random function that terminates and is defined for
// all arguments. It repeats expressions and addresses, as optimisations need,
// and may have irreducible loops.
func Generate(f *ssa.Func, seed uint64) {
	g := newGenerator(f, seed)
	g.fuel = g.NewVar(ssa.I32)
	g.Set(g.fuel, f.Const(ssa.I32, 12))
	for range numRefs {
		g.refs = append(g.refs, g.NewVar(ssa.Ref))
		g.Set(g.refs[len(g.refs)-1], g.Emit(ssa.OpRefAt, ssa.Ref, g.Get(pick(g.r, g.vars[:4]...))))
	}
	if g.r.IntN(2) == 0 {
		g.labels = []ssa.Block{}
	}
	g.block(1+g.r.IntN(4), func() {})
	g.Call(f.Addr("show"), ssa.HeapNone, nil, g.Get(g.refs[0]), g.Get(g.refs[1]))
	var results []ssa.Value
	for i, v := range g.vars {
		if results = append(results, g.Get(v)); g.r.IntN(4) == 0 {
			results[i] = f.Const(variableTypes[i], 0)
		}
	}
	g.Return(results...)
	g.Finish()
}

func (g *generator) start(b ssa.Block) {
	g.SetBlock(b)
	if g.labels != nil {
		g.labels = append(g.labels, b)
	}
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// block emits statements, then last, inside a construct that jumps can leave.
func (g *generator) block(depth int, last func()) {
	end := g.F.NewBlock()
	g.exits = append(g.exits, end)
	g.statements(depth)
	last()
	g.exits = g.exits[:len(g.exits)-1]
	g.Jump(end)
	g.start(end)
}

func (g *generator) statements(depth int) {
	for range g.r.IntN(3) + g.r.IntN(2+2*depth) {
		if depth > 0 && g.r.IntN(3) == 0 {
			g.control(depth - 1)
		} else if g.r.IntN(5) == 0 {
			g.refStatement()
		} else {
			g.statement()
		}
	}
}

func (g *generator) control(depth int) {
	if g.r.IntN(40) == 0 {
		g.mayTailCall()
	}
	switch g.r.IntN(9) {
	case 0, 1, 2:
		g.choice(depth)
	case 3, 4:
		g.loop(depth)
	case 5:
		g.block(depth, func() {})
	case 6:
		g.branchOut(g.condition(), pick(g.r, g.exits...))
	default:
		if len(g.labels) > 0 {
			g.repeat(pick(g.r, g.labels...))
		} else if len(g.loops) > 0 {
			g.repeat(pick(g.r, g.loops...))
		}
	}
}

func (g *generator) branchOut(cond ssa.Value, target ssa.Block) {
	next := g.F.NewBlock()
	g.Branch(cond, target, next)
	g.start(next)
}

// burn spends some fuel, and returns whether any is left.
func (g *generator) burn() ssa.Value {
	g.Set(g.fuel, g.Binary(ssa.OpSub, g.Get(g.fuel), g.F.Const(ssa.I32, 1)))
	return g.Cmp(ssa.GtS, g.Get(g.fuel), g.F.Const(ssa.I32, 0))
}

func (g *generator) repeat(target ssa.Block) {
	cond := g.burn()
	if g.r.IntN(2) == 0 {
		cond = g.Select(g.condition(), cond, g.F.Const(ssa.I32, 0))
	}
	g.branchOut(cond, target)
}

func (g *generator) loop(depth int) {
	header := g.F.NewBlock()
	g.Jump(header)
	g.start(header)
	g.loops = append(g.loops, header)
	if g.r.IntN(2) == 0 {
		g.statements(depth)
		g.repeat(header)
	} else {
		body, end := g.F.NewBlock(), g.F.NewBlock()
		g.statements(0)
		g.Branch(g.burn(), body, end)
		g.start(body)
		g.statements(depth)
		g.Jump(header)
		g.start(end)
	}
	g.loops = g.loops[:len(g.loops)-1]
}

// choice emits a branch or a switch. Some set a flag that is tested straight after.
func (g *generator) choice(depth int) {
	arms, end := []ssa.Block{g.F.NewBlock(), g.F.NewBlock()}, g.F.NewBlock()
	if g.r.IntN(4) > 0 {
		g.Branch(g.condition(), arms[0], arms[1])
	} else {
		arms = append(arms, g.F.NewBlock())
		index := g.Binary(ssa.OpAnd, g.expression(ssa.I32, 1), g.F.Const(ssa.I32, 7))
		g.Switch(index, []ssa.Block{arms[0], arms[1], pick(g.r, g.exits...), arms[0], end, arms[2]})
	}
	flagged := g.r.IntN(3) == 0
	for _, arm := range arms {
		g.start(arm)
		if g.r.IntN(3) > 0 {
			g.statements(depth)
		}
		if flagged && g.r.IntN(4) > 0 {
			g.Set(g.vars[0], g.F.Const(ssa.I32, g.r.Int64N(3)))
		}
		g.Jump(end)
	}
	g.start(end)
	if flagged {
		g.branchOut(g.Cmp(pick(g.r, ssa.Eq, ssa.Ne), g.Get(g.vars[0]), g.F.Const(ssa.I32, g.r.Int64N(2))), pick(g.r, g.exits...))
	}
}

func (g *generator) statement() {
	i := g.r.IntN(len(g.vars))
	t := variableTypes[i]
	switch n := g.r.IntN(40); {
	case n < 10:
		value := g.expression(t, 2)
		g.Store(g.address(t, true), value)
	case n < 11:
		mem := g.address(t, true)
		value := g.Load(ssa.OpLoad, t, mem)
		g.statement()
		g.Store(mem, value)
	case n < 13:
		heap := pick(g.r, ssa.HeapNone, ssa.HeapAll, memoryHeap, globalHeap)
		result := g.Call(g.F.Addr("callee"), heap, []ssa.Type{ssa.I32, t}, g.expression(t, 2))[1]
		g.mayThrow()
		g.Set(g.vars[i], result)
	case n < 14:
		g.TrapIf(g.condition(), uint32(g.r.IntN(3)))
	default:
		g.Set(g.vars[i], g.repeated(t, g.r.IntN(4)))
	}
}
