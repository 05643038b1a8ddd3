package machine

import (
	"math/rand/v2"
	"testing"

	"github.com/ingot-wasm/ingot/wasm"
)

// A command that reproduces a difference must pass on every bit of its arguments.
func TestLiteralsReadBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	values := []Value{{Type: wasm.FuncRef}, {Type: wasm.ExternRef}, NewValue(wasm.ExternRef, 1, 0), NewI31(0), NewI31(5), NewI31(1<<31 - 1)}
	for _, typ := range []wasm.ValType{wasm.I32, wasm.I64, wasm.F32, wasm.F64, wasm.V128} {
		for _, bits := range []uint64{0, 1, 1 << 31, 1 << 63, 0x7f800000, 0xffc00000, 0x7f800001, 0xfff << 52, 0x7ff8 << 48, 0x7ff<<52 | 1} {
			values = append(values, NewValue(typ, bits, ^bits), NewValue(typ, r.Uint64(), r.Uint64()))
		}
	}
	for _, want := range values {
		if got, err := ParseLiteral(want.Type, want.Literal()); got != want || err != nil {
			t.Errorf("%v was read back as %v (error %v)", want, got, err)
		}
	}
}

func TestBadLiterals(t *testing.T) {
	for _, typ := range wasm.ValTypes {
		for _, literal := range []string{"", "x", "1 2", "nan:canonical", "1) (i32.const 2"} {
			if v, err := ParseLiteral(typ, literal); err == nil {
				t.Errorf("%q was read as %v, want an error", literal, v)
			}
		}
	}
}
