package compare

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/spec-tests/generate"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

var testOptions = Options{Config: compile.Config{Level: compile.DefaultLevel, Verify: true}}

func load(t *testing.T, source string) *wasm.Module {
	t.Helper()
	m, err := text.Load("test.wat", []byte(source), wasm.Supported)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// runPlanted compares a module with ours in place of "@" with one that has oracles.
func runPlanted(t *testing.T, opts Options, source, ours, oracles string) (LibraryResult, error) {
	t.Helper()
	var sides [2]*wasm.Module
	for i, part := range []string{ours, oracles} {
		var err error
		if sides[i], err = Isolate(load(t, strings.ReplaceAll(source, "@", part))); err != nil {
			t.Fatal(err)
		}
	}
	return (&library{opts: opts}).run(t.Context(), sides[0], sides[1], SeededCalls(sides[0], 1, 2))
}

// planted is a module with two ways to fill its "@", and what they differ in.
type planted struct{ name, source, ours, oracles, subject string }

const store = `(memory 20) (func (export "f") @)`

var libraryDifferences = []planted{
	{"i32", `(func (export "f") (result i32 i32) (i32.const 0) (i32.const @))`, "1", "2", "result 1"},
	{"upper half", `(func (export "f") (result i64) (i64.const @))`, "0x100000001", "1", "result 0"},
	{"signed zero", `(func (export "f") (result f64) (f64.const @))`, "0", "-0", "result 0"},
	{"NaN and number", `(func (export "f") (result f32) (f32.const @))`, "nan", "inf", "result 0"},
	{"signalling NaN", `(func (export "f") (result f32) (f32.const @))`, "nan:0x1", "nan", "result 0"},
	{"NaN payload", `(func (export "f") (result f32) (f32.const @))`, "-nan", "nan:0x400001", ""},
	{"vector", `(func (export "f") (result v128) (v128.const i32x4 0 0 0 @))`, "-1", "-2", "result 0"},
	{"vector global", `(global (mut v128) (v128.const i64x2 0 @)) (func (export "f"))`, "1", "2", `global "<global 0>"`},
	{"reference", `(func $f (export "f") (result funcref) (@))`, "ref.func $f", "ref.null func", "result 0"},
	{"extra trap", `(func (export "f") @)`, "unreachable", "nop", "trap"},
	{"missing trap", `(func (export "f") @)`, "nop", "unreachable", "trap"},
	{"other trap", `(memory 0) (func (export "f") (drop (@)))`, "unreachable", "i32.load (i32.const 0)", "trap"},
	{"table traps", `(table 1 funcref) (func (export "f") (call_indirect (i32.const @)))`, "0", "0", ""},
	{"memory", store, "(i32.store8 (i32.const 0x13ffff) (i32.const 1))", "", "memory at 0x13ffff"},
	{"memory before a trap", store, "(i32.store8 (i32.const 3) (i32.const 1)) unreachable", "unreachable", "memory at 0x3"},
	{"memory size", store, "(drop (memory.grow (i32.const 1)))", "", "memory size"},
	{"integers like NaNs", `(memory 1) (func (export "f") (i64.store (i32.const 8) (i64.const @)))`, "-1", "-2", "memory at 0x8"},
	{"NaN in memory", `(memory 1) (func (export "f") (f64.store (i32.const 8) (f64.const @)))`, "nan", "-nan", ""},
	{"global", `(global (mut i32) (i32.const 0)) (func (export "f") (global.set 0 (i32.const @)))`, "1", "2", `global "<global 0>"`},
	{"data", `(memory 1) (data (i32.const 5) "@") (func (export "f"))`, "a", "b", "memory at 0x5"},
	{"start", `(func $f (export "f") @) (start $f)`, "unreachable", "", "instantiation"},
	{"extended constant", `(global (export "g") i32 (i32.add (i32.const 1) (i32.const @))) (func (export "f"))`, "1", "2", `global "g"`},
	{"imports", `(import "env" "g" (func $g)) (import "env" "m" (memory 1)) (func (export "f") @)`, "(call $g)", "unreachable", ""},
}

func TestLibraryDifferences(t *testing.T) { checkPlanted(t, testOptions, libraryDifferences) }

func checkPlanted(t *testing.T, opts Options, tests []planted) {
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result, err := runPlanted(t, opts, test.source, test.ours, test.oracles)
			checkSubject(t, result.Difference, err, test.subject)
			if result, err := runPlanted(t, opts, test.source, test.oracles, test.oracles); result.Difference != nil || err != nil {
				t.Errorf("with nothing planted: %v, error %v", result.Difference, err)
			}
		})
	}
}

// checkSubject wants no difference for an empty subject.
func checkSubject(t *testing.T, d *Difference, err error, subject string) {
	t.Helper()
	if err != nil || (d == nil) != (subject == "") || d != nil && d.Subject != subject {
		t.Errorf("got %v, error %v; want a difference in %q", d, err, subject)
	}
}

func TestHangIsADifference(t *testing.T) {
	opts := testOptions
	opts.Timeout = time.Second
	result, err := runPlanted(t, opts, `(func (export "f") @)`, "(loop (br 0))", "")
	checkSubject(t, result.Difference, err, "trap")
}

func TestDifferenceSaysWhetherOneCallShowsIt(t *testing.T) {
	const source = `(global (mut i32) (i32.const 0))
		(func (export "f") (result i32) (@ (global.get 0) (i32.const 0)) (global.set 0 (i32.const 1)))`
	for ours, alone := range map[string]bool{"i32.mul": false, "i32.eq": true} {
		result, err := runPlanted(t, testOptions, source, ours, "i32.add")
		if err != nil || result.Difference == nil || result.Difference.Alone != alone {
			t.Errorf("%s: got %+v, error %v; want Alone to be %t", ours, result.Difference, err, alone)
		}
	}
}

func TestStackDepthIsLeftOpen(t *testing.T) {
	const source = `(global (mut i32) (i32.const 0)) (func (export "ends"))
		(func $f (export "f") (global.set 0 (i32.add (global.get 0) (i32.const 1))) (call $f) (call $f))`
	result, err := runPlanted(t, testOptions, source, "", "")
	if want := (LibraryResult{Compared: 2, Unfinished: 2}); err != nil || result != want {
		t.Errorf("got %+v, error %v; want %+v", result, err, want)
	}
}

func TestNothingComparedIsNotAgreement(t *testing.T) {
	opts := testOptions
	opts.Timeout = 500 * time.Millisecond
	for name, source := range map[string]string{
		"wazero refuses": `(table 0x8000001 funcref) (func (export "f"))`,
		"endless":        `(func (export "f") (loop (br 0)))`,
		"start traps":    `(func $f (export "f") unreachable) (start $f)`,
	} {
		result, err := runPlanted(t, opts, source, "", "")
		if _, ok := errors.AsType[*Inconclusive](err); !ok {
			t.Errorf("%s: got %+v, error %v; want no conclusion", name, result, err)
		}
	}
}

// A miscompile is planted by giving Ingot's side a changed program.
func TestReducesAMiscompile(t *testing.T) {
	checkReduction(t, testOptions, wasm.V2, "i32.shr_s", "i32.shr_u")
}

func TestReducesAMiscompileOfAnExtension(t *testing.T) {
	checkReduction(t, nodeOptions(t), wasm.GC|wasm.Exceptions|wasm.LegacyExceptions, "struct.get_u", "struct.get_s")
}

func checkReduction(t *testing.T, opts Options, features wasm.Features, right, wrong string) {
	try := func(f Finding) *Difference {
		oracles, err := text.Load("test.wat", []byte(f.Text), wasm.Supported)
		if err != nil || !strings.Contains(f.Text, right) {
			return nil
		}
		l := &library{opts: opts, determined: true}
		l.opts.Timeout = 100 * time.Millisecond
		ours := load(t, strings.ReplaceAll(f.Text, right, wrong))
		result, _ := l.run(t.Context(), ours, oracles, SeededCalls(ours, f.Seed, Rounds))
		return result.Difference
	}
	for seed := range uint64(200) {
		f := Finding{Seed: seed, Text: generate.Program(seed, generate.Options{Features: features})}
		if f.Difference = try(f); f.Difference == nil || f.Difference.kind() != "behaviour" {
			continue
		}
		if small := reduceFinding(t.Context(), f, try); !strings.Contains(small.Text, right) || len(small.Text) > len(f.Text)/5 {
			t.Errorf("seed %d: %d bytes became this, want a short program that differs:\n%s", seed, len(f.Text), small.Text)
		}
		return
	}
	t.Error("no program showed the planted fault")
}
