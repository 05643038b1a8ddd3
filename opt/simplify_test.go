package opt

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/ssa/ssatest"
)

// A wrong reciprocal shows first at the largest dividends beside a multiple of
// the divisor, which random arguments would miss.
func TestDivisionByConstants(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	var o Optimizer
	var f ssa.Func
	for n := range int64(*seeds) {
		for _, typ := range []ssa.Type{ssa.I32, ssa.I64} {
			d, mask := n/2+1, typ.Mask()
			if n%2 == 0 {
				d = int64(ssatest.Bits(r, typ))
			}
			if r.IntN(4) == 0 {
				d = -d
			}
			if r.IntN(4) == 0 {
				mask >>= r.IntN(typ.Bits())
			}
			for op := ssa.OpDivS; op <= ssa.OpRemU && uint64(d)&typ.Mask() != 0; op++ {
				checkDivision(t, &o, &f, &ssa.Inst{Op: op, Type: typ}, d, mask)
			}
		}
	}
}

func checkDivision(t *testing.T, o *Optimizer, f *ssa.Func, division *ssa.Inst, d int64, mask uint64) {
	typ := division.Type
	var b ssa.Builder
	f.Reset("divide")
	params := b.Start(f, []ssa.Type{typ, typ}, nil)
	quotient := b.Binary(division.Op, b.Binary(ssa.OpAnd, params[0], f.Const(typ, int64(mask))), f.Const(typ, d))
	b.TrapIf(b.Cmp(ssa.Ne, quotient, params[1]), 1)
	b.Return()
	o.Simplify(f)
	if err := f.Verify(); err != nil {
		t.Fatal(err)
	}
	if slices.ContainsFunc(f.Block(ssa.Entry).Insts, func(v ssa.Value) bool { return f.At(v).Op == division.Op }) {
		t.Fatalf("still divides:\n%s", f)
	}
	divisor := uint64(d) & typ.Mask()
	magnitude := min(divisor, -divisor&typ.Mask())
	half := typ.Mask() >> 1
	for _, near := range []uint64{0, divisor, mask, mask - mask%divisor, half, half - half%magnitude, half%magnitude - half} {
		for _, x := range []uint64{(near - 1) & mask, near & mask, (near + 1) & mask} {
			want, undefined := ssatest.Compute(division, typ, x, divisor)
			if undefined != nil {
				continue
			}
			if trace, err := ssatest.Run(f, x, want); err != nil || trace != "return; memory 0\n" {
				t.Fatalf("%s of %#x by %d is not %#x: %s%v\n%s", f.Info(division.Op).Name, x, d, want, trace, err, f)
			}
		}
	}
}

// Rules need particular nestings of ops, which whole functions seldom have.
func TestRandomExpressionsKeepTheirValues(t *testing.T) {
	var o Optimizer
	var f ssa.Func
	for seed := range *seeds {
		ssatest.GenerateExpressions(&f, seed)
		checkPasses(t, &o, &f, []string{"Simplify"}, 8)
	}
}
