package ssa_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/ssa/ssatest"
)

const randomGraphs = 1500

// randomGraph makes blocks with arbitrary edges, and lets fill add to each.
func randomGraph(t *testing.T, seed uint64, fill func(*rand.Rand, *ssa.Builder)) *ssa.Func {
	r, f := rand.New(rand.NewPCG(seed, 0)), new(ssa.Func)
	var b ssa.Builder
	f.Reset("graph")
	test := b.Start(f, []ssa.Type{ssa.I32}, nil)[0]
	blocks := []ssa.Block{ssa.Entry}
	for range 1 + r.IntN(30) {
		blocks = append(blocks, f.NewBlock())
	}
	wildness := 1 + r.IntN(6)
	for i, block := range blocks {
		target := func() ssa.Block {
			if r.IntN(wildness) == 0 {
				return blocks[1+r.IntN(len(blocks)-1)]
			}
			return blocks[min(i+1+r.IntN(3), len(blocks)-1)]
		}
		if i > 0 {
			b.SetBlock(block)
		}
		if fill != nil {
			fill(r, &b)
		}
		switch n := r.IntN(12); {
		case i == len(blocks)-1 || n == 0:
			b.Return()
		case n < 5:
			b.Jump(target())
		case n < 11:
			b.Branch(test, target(), target())
		default:
			b.Switch(test, []ssa.Block{target(), target(), target(), target()})
		}
	}
	b.Finish()
	if err := f.Verify(); err != nil {
		t.Fatalf("seed %d: %v\n%s", seed, err, f)
	}
	return f
}

// reachable marks the blocks that paths from start lead to, through allowed blocks alone.
func reachable(f *ssa.Func, start ssa.Block, allowed func(ssa.Block) bool) []bool {
	seen := make([]bool, f.NumBlocks())
	var visit func(ssa.Block)
	visit = func(b ssa.Block) {
		if !seen[b] && allowed(b) {
			seen[b] = true
			for _, succ := range f.Block(b).Succs {
				visit(succ.Block)
			}
		}
	}
	visit(start)
	return seen
}

func TestDominatorsMatchTheirDefinition(t *testing.T) {
	for seed := range uint64(randomGraphs) {
		f := randomGraph(t, seed, nil)
		dom, order := f.Dominators(), f.Order()
		for _, a := range order {
			avoiding := reachable(f, ssa.Entry, func(b ssa.Block) bool { return b != a })
			for _, b := range order {
				if dom.Dominates(a, b) == avoiding[b] {
					t.Fatalf("seed %d: Dominates(b%d, b%d) is %t\n%s", seed, a, b, avoiding[b], f)
				}
				common := a
				for !dom.Dominates(common, b) {
					common = dom.Parent(common)
				}
				if got := dom.Common(a, b); got != common {
					t.Fatalf("seed %d: Common(b%d, b%d) is b%d, want b%d\n%s", seed, a, b, got, common, f)
				}
			}
			above := slices.DeleteFunc(slices.Clone(order), func(b ssa.Block) bool { return !dom.Dominates(b, a) })
			if first, _ := dom.Span(a); int(dom.Depth(a)) != len(above) || dom.Preorder()[first] != a ||
				a != ssa.Entry && dom.Parent(a) != above[len(above)-2] {
				t.Fatalf("seed %d: b%d is misplaced below %v\n%s", seed, a, above, f)
			}
		}
	}
}

func TestLoopsMatchTheirDefinition(t *testing.T) {
	natural, irreducible := 0, 0
	for seed := range uint64(randomGraphs) {
		f := randomGraph(t, seed, nil)
		dom, loops := f.Dominators(), f.Loops()
		for i, b := range loops.Order {
			if int(loops.Position(b)) != i || b != ssa.Entry && int(loops.Position(dom.Parent(b))) >= i {
				t.Fatalf("seed %d: b%d is out of order\n%s", seed, b, f)
			}
			for _, succ := range f.Block(b).Succs {
				if dom.Dominates(succ.Block, b) && !loops.IsHeader(succ.Block) {
					t.Fatalf("seed %d: b%d heads no loop\n%s", seed, succ.Block, f)
				}
			}
		}
		for loop := ssa.Loop(1); int(loop) < loops.Len(); loop++ {
			data := loops.At(loop)
			if loops.Blocks(loop)[0] != data.Header || data.Parent != 0 && data.Parent <= loop ||
				data.Depth != loops.At(data.Parent).Depth+1 || !loops.Contains(data.Parent, data.Header) {
				t.Fatalf("seed %d: loop %d is %+v\n%s", seed, loop, data, f)
			}
			if data.Irreducible {
				irreducible++
				continue
			}
			natural++
			for _, b := range loops.Order {
				returns := reachable(f, b, func(b ssa.Block) bool { return dom.Dominates(data.Header, b) })[data.Header]
				if loops.Contains(loop, b) != returns {
					t.Fatalf("seed %d: b%d in the loop of b%d: want %t\n%s", seed, b, data.Header, returns, f)
				}
			}
		}
	}
	if natural == 0 || irreducible == 0 {
		t.Errorf("saw %d natural and %d irreducible loops, want some of each", natural, irreducible)
	}
}

func TestFrequenciesAreFiniteAndConserved(t *testing.T) {
	for seed := range uint64(randomGraphs) {
		f := randomGraph(t, seed, nil)
		freq := f.Frequencies()
		for _, b := range f.Order() {
			var in, out float64
			for _, pred := range f.Block(b).Preds {
				in += float64(freq.Pred(pred))
			}
			for i := range f.Block(b).Succs {
				out += float64(freq.Probability(b, i))
			}
			own := float64(freq.Block(b))
			// Only where there is no loop is nothing clamped.
			if !(own > 0) || math.IsInf(own, 0) || out != 0 && math.Abs(out-1) > 1e-4 ||
				f.Loops().Len() == 1 && b != ssa.Entry && math.Abs(in/own-1) > 1e-4 {
				t.Fatalf("seed %d: b%d runs %g times, with %g coming in and odds that sum to %g\n%s", seed, b, own, in, out, f)
			}
		}
	}
}

// Each block shows the variables to a call and may assign to them. A walk along
// random edges then compares what the phis deliver with what was last assigned.
func TestVariablesReachTheirUses(t *testing.T) {
	const numVars = 3
	for seed := range uint64(randomGraphs) {
		assigned := map[ssa.Block][numVars]int64{}
		f := randomGraph(t, seed, func(r *rand.Rand, b *ssa.Builder) {
			var shown [numVars]ssa.Value
			var values [numVars]int64
			for i := range numVars {
				if b.Current() == ssa.Entry {
					b.NewVar(ssa.I32)
				}
				shown[i] = b.Get(ssa.Var(i))
				if r.IntN(2+3*i) == 0 {
					values[i] = int64(b.Current())
					b.Set(ssa.Var(i), b.F.Const(ssa.I32, values[i]))
				}
			}
			assigned[b.Current()] = values
			b.Call(b.F.Addr("show"), ssa.HeapNone, nil, shown[:]...)
		})
		r, phis := rand.New(rand.NewPCG(seed, 1)), map[ssa.Value]int64{}
		get := func(v ssa.Value) int64 {
			if bits, ok := f.ConstBits(v); ok {
				return bits
			}
			return phis[v]
		}
		var want [numVars]int64
		edge := ssa.Edge{Block: ssa.Entry}
		for range 300 {
			data := f.Block(edge.Block)
			var incoming []int64
			for _, phi := range data.Phis {
				incoming = append(incoming, get(f.At(phi).Args[edge.Index]))
			}
			for i, phi := range data.Phis {
				phis[phi] = incoming[i]
			}
			for i, arg := range f.At(data.Insts[len(data.Insts)-2]).Args[1:] {
				if get(arg) != want[i] {
					t.Fatalf("seed %d: in b%d variable %d is %d, want %d\n%s", seed, edge.Block, i, get(arg), want[i], f)
				}
				if value := assigned[edge.Block][i]; value != 0 {
					want[i] = value
				}
			}
			if len(data.Succs) > 0 {
				edge = data.Succs[r.IntN(len(data.Succs))]
			} else {
				edge, want = ssa.Edge{Block: ssa.Entry}, [numVars]int64{}
			}
		}
	}
}

func TestSplitsAndMergesKeepBehaviour(t *testing.T) {
	var f ssa.Func
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 2))
		ssatest.Generate(&f, seed)
		args := ssatest.Arguments(r, &f)
		want, _ := ssatest.Run(&f, args...)
		for range 10 {
			b := f.Order()[r.IntN(len(f.Order()))]
			switch data := f.Block(b); {
			case len(data.Succs) == 1 && f.Terminator(b).Op == ssa.OpJump && len(f.Block(data.Succs[0].Block).Preds) == 1:
				f.MergeSuccessor(b)
				f.Sweep()
			case len(data.Succs) > 0 && r.IntN(2) == 0:
				f.SplitEdge(b, r.IntN(len(data.Succs)))
			default:
				f.SplitBlock(b, f.LastSplit(b))
			}
			if err := f.Verify(); err != nil {
				t.Fatalf("seed %d: %v\n%s", seed, err, &f)
			}
		}
		if got, err := ssatest.Run(&f, args...); err != nil || got != want {
			t.Fatalf("seed %d: got %s%v, want %s", seed, got, err, want)
		}
	}
}

// Each variable is written once, along a chain of blocks that can all leave for one join.
func TestWideJoinsHaveFewOperands(t *testing.T) {
	const exits, variables = 3000, 300
	var f ssa.Func
	var b ssa.Builder
	f.Reset("wide")
	choice := b.Start(&f, ssa.I32.List(), ssa.I32.List())[0]
	for range variables {
		b.NewVar(ssa.I32)
	}
	join := f.NewBlock()
	sum := f.NewPhi(join, ssa.I32)
	for i := range int64(exits) {
		if i%(exits/variables) == 0 {
			b.Set(ssa.Var(i/(exits/variables)), f.Const(ssa.I32, 1))
		}
		next := f.NewBlock()
		b.Branch(b.Cmp(ssa.Eq, choice, f.Const(ssa.I32, i)), join, next)
		f.AppendArg(sum, f.Const(ssa.I32, 1000*i))
		b.Continue(next)
	}
	b.Trap(1)
	b.SetBlock(join)
	for v := range ssa.Var(variables) {
		sum = b.Binary(ssa.OpAdd, sum, b.Get(v))
	}
	b.Return(sum)
	b.Finish()
	if err := f.Verify(); err != nil {
		t.Fatal(err)
	}
	operands := int32(0)
	for _, uses := range f.CountUses(nil) {
		operands += uses
	}
	if operands > exits*variables/20 {
		t.Errorf("%d operands for %d edges and %d variables", operands, exits, variables)
	}
	for _, i := range []uint64{0, 15, 16, 255, 256, 1234, exits - 1} {
		want := fmt.Sprintf("return %#x;", 1000*i+i/(exits/variables)+1)
		if got, err := ssatest.Run(&f, i); err != nil || !strings.HasPrefix(got, want) {
			t.Errorf("exit %d: got %q, %v; want %s", i, got, err, want)
		}
	}
}
