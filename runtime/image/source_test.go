package image

import (
	"testing"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
)

// An executable translates only what it reaches, so nothing else would notice
// a rarely used function straying from the subset.
func TestWholeRuntimeIsInTheSubset(t *testing.T) {
	for _, machine := range []obj.Machine{obj.AMD64, obj.ARM64} {
		program, err := Runtime(machine)
		if err != nil {
			t.Fatal(err)
		}
		if !program.HasFunc("abi.Trap.Message") || program.HasFunc(abi.MainSymbol) {
			t.Error("want package abi's functions, and no external ones")
		}
		var f ssa.Func
		for _, symbol := range program.Funcs() {
			f.Reset(symbol)
			if err = program.Translate(symbol, &f); err == nil {
				err = f.Verify()
			}
			if err != nil {
				t.Errorf("%s: %v", symbol, err)
			}
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := load("arm64.go"); err != nil {
			b.Fatal(err)
		}
	}
}
