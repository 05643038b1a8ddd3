package reduce

import (
	"context"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/spec-tests/generate"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// validWith stands for a compiler that gets one instruction wrong.
func validWith(instruction string) func(string) bool {
	return func(source string) bool {
		if !strings.Contains(source, instruction) {
			return false
		}
		_, err := text.Load("reduced.wat", []byte(source), wasm.Supported)
		return err == nil
	}
}

func TestReducesGeneratedPrograms(t *testing.T) {
	faulty := validWith("i32.rotl")
	for seed, reduced := uint64(0), 0; reduced < 10; seed++ {
		source := generate.Program(seed, generate.Options{SIMD: true})
		if !faulty(source) {
			continue
		}
		reduced++
		if small := Program(t.Context(), source, faulty); !faulty(small) || len(small) > 500 {
			t.Errorf("seed %d: %d bytes became this, want a short module with the fault:\n%s", seed, len(source), small)
		}
	}
}

func TestReducesProgramsWithExtensions(t *testing.T) {
	for _, instruction := range []string{"br_on_cast_fail", "catch_ref", "(rethrow", "return_call_ref", "array.init_elem"} {
		faulty, seed := validWith(instruction), uint64(0)
		program := func() string { return generate.Program(seed, generate.Options{Features: generate.Extensions}) }
		for len(program()) > 25_000 || !faulty(program()) {
			seed++
		}
		if small := Program(t.Context(), program(), faulty); !faulty(small) || len(small) > 1500 {
			t.Errorf("seed %d became this, want a short module with %s:\n%s", seed, instruction, small)
		}
	}
}

func TestKeepsRelaxedOperands(t *testing.T) {
	const tamed = `(i8x16.relaxed_swizzle (local.get 0) (v128.and (local.get 0) (v128.const i64x2 7 7)))`
	small := Program(t.Context(), `(module (func (param v128) (drop `+tamed+`)))`, validWith("relaxed_swizzle"))
	if !strings.Contains(parse(small).String(), tamed) {
		t.Errorf("an operand was changed:\n%s", small)
	}
}

func TestKeepsNaNGuards(t *testing.T) {
	const guarded = `(select (local.tee $nan_f32 (f32.sqrt (f32.const 1))) (f32.const nan) (f32.eq (local.get $nan_f32) (local.get $nan_f32)))`
	source := `(module (memory 1) (func (local $nan_f32 f32) (f32.store (i32.const 0) ` + guarded + `)))`
	small := Program(t.Context(), source, func(s string) bool { return validWith("f32.sqrt")(s) && strings.Contains(s, "f32.store") })
	if !strings.Contains(parse(small).String(), guarded) {
		t.Errorf("the guard is gone:\n%s", small)
	}
}

func TestStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	source := generate.Program(1, generate.Options{})
	if got := Program(ctx, source, func(string) bool { return true }); parse(got).String() != parse(source).String() {
		t.Errorf("the program was changed:\n%s", got)
	}
}
