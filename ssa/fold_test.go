package ssa_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/ssa/ssatest"
)

// variants returns the instructions of a scalar op that verify, each with the
// type of its operands.
func variants(op ssa.Op) map[*ssa.Inst]ssa.Type {
	found := map[*ssa.Inst]ssa.Type{}
	for result := ssa.I32; result <= ssa.F64; result++ {
		for from := ssa.I32; from <= ssa.F64; from++ {
			fields := []ssa.Inst{{}}
			switch op {
			case ssa.OpCmp:
				for cond := ssa.Eq; cond <= ssa.FNotGe; cond++ {
					fields = append(fields, ssa.Inst{Cond: cond})
				}
			case ssa.OpSignExtend:
				fields = []ssa.Inst{{Size: 1}, {Size: 2}, {Size: 4}}
			}
			for _, field := range fields {
				f := new(ssa.Func)
				var b ssa.Builder
				f.Reset("variant")
				x := b.Start(f, []ssa.Type{from}, nil)[0]
				in := f.At(b.Emit(op, result, []ssa.Value{x, x}[:min(len(f.Info(op).Sig)-2, 2)]...))
				in.Cond, in.Size = field.Cond, field.Size
				if b.Return(); f.Verify() == nil {
					found[in] = from
				}
			}
		}
	}
	return found
}

func isNaN(t ssa.Type, bits uint64) bool {
	return t == ssa.F32 && math.IsNaN(float64(math.Float32frombits(uint32(bits)))) ||
		t == ssa.F64 && math.IsNaN(math.Float64frombits(bits))
}

func TestFoldingAgreesWithTheInterpreter(t *testing.T) {
	var f ssa.Func
	for op := ssa.OpAdd; op <= ssa.OpTruncSatU; op++ {
		if op == ssa.OpSelect {
			continue
		}
		cases := variants(op)
		if len(cases) == 0 {
			t.Errorf("%s has no valid form", ssa.GenericOps[op].Name)
		}
		onBits := op == ssa.OpBitcast || op == ssa.OpFAbs || op == ssa.OpFNeg || op == ssa.OpFCopySign
		for in, from := range cases {
			f.Reset("fold")
			r := rand.New(rand.NewPCG(uint64(op), 0))
			for range 2000 {
				x, y := ssatest.Bits(r, from), ssatest.Bits(r, from)
				if len(in.Args) == 1 {
					y = x
				}
				var want ssa.Value
				if bits, undefined := ssatest.Compute(in, from, x, y); undefined == nil && (onBits || !isNaN(in.Type, bits)) {
					want = f.Const(in.Type, int64(bits))
				}
				if got := f.Fold(in, f.Const(from, int64(x)), f.Const(from, int64(y))); got != want {
					t.Fatalf("%s %s of %s %#x, %#x: got %+v, want %+v", f.Info(op).Name, in.Cond, from, x, y, f.At(got), f.At(want))
				}
			}
		}
	}
}

// Going through float64 would round these twice.
func TestIntegersRoundOnceToF32(t *testing.T) {
	var f ssa.Func
	f.Reset("fold")
	for _, c := range []struct {
		op      ssa.Op
		x, want uint64
	}{
		{ssa.OpConvertS, 1<<53 + 1<<29 + 1, 0x5a000001},
		{ssa.OpConvertU, 1<<63 + 1<<39 + 1, 0x5f000001},
		{ssa.OpConvertU, 1<<63 + 1<<39, 0x5f000000},
	} {
		x := f.Const(ssa.I64, int64(c.x))
		if got := f.Fold(&ssa.Inst{Op: c.op, Type: ssa.F32}, x, x); !f.IsConstBits(got, int64(c.want)) {
			t.Errorf("%s of %#x: got %#x, want %#x", f.Info(c.op).Name, c.x, f.At(got).Aux, c.want)
		}
	}
}
