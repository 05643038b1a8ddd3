package opt

import (
	"testing"

	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/ssa/ssatest"
)

func TestRootsSurviveCollections(t *testing.T) {
	var o Optimizer
	var f ssa.Func
	rooted := 0
	for seed := range *seeds {
		ssatest.Generate(&f, seed)
		checkPasses(t, &o, &f, []string{"Simplify", "CleanGraph", "PlaceRoots", "MoveCode", "NumberMachineValues"}, 4)
		if f.HasRefs() {
			t.Fatalf("seed %d: a reference is left in\n%s", seed, &f)
		}
		if len(f.Roots.Listed) > 0 {
			rooted++
		}
	}
	if rooted < int(*seeds)/5 {
		t.Errorf("only %d of %d functions had roots", rooted, *seeds)
	}
}

// Every reference here is live across all later safepoints, so exact maps would be quadratic.
func TestManyLongLivedRootsAreDense(t *testing.T) {
	const n = 1500
	var f ssa.Func
	var b ssa.Builder
	f.Reset("many")
	b.Start(&f, nil, nil)
	var refs []ssa.Value
	for i := range int64(n) {
		refs = append(refs, b.Call(f.Addr("allocate"), ssa.HeapAll, ssa.Ref.List(), f.Const(ssa.I64, i))[0])
		b.MarkSafepoint()
		next := f.NewBlock()
		b.Jump(next)
		b.SetBlock(next)
	}
	b.Call(f.Addr("show"), ssa.HeapAll, nil, refs...)
	b.Return()
	b.Finish()
	checkPasses(t, new(Optimizer), &f, []string{"PlaceRoots"}, 1)
	listed := 0
	for _, slots := range f.Roots.Listed {
		listed += len(slots)
	}
	if f.Roots.Dense == 0 || listed > 100*n || f.NumValues() > 10*n {
		t.Errorf("%d dense roots, %d listed and %d values, for %d references", f.Roots.Dense, listed, f.NumValues(), n)
	}
}
