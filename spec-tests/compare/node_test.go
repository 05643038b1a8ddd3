package compare

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/ingot-wasm/ingot/spec-tests/node/nodetest"
)

func nodeOptions(t *testing.T) Options {
	opts := testOptions
	opts.Node = nodetest.Pool(t)
	return opts
}

func TestLibraryDifferencesUnderNode(t *testing.T) {
	opts := nodeOptions(t)
	checkPlanted(t, opts, libraryDifferences)
	checkPlanted(t, opts, sharedExtensionDifferences)
	checkPlanted(t, opts, []planted{
		{"second memory", `(memory 1) (memory $m i64 1) (func (export "f") (i32.store8 $m (i64.const 9) (i32.const @)))`, "1", "2", "memory 1 at 0x9"},
		{"i31", `(func (export "f") (result anyref) (ref.i31 (i32.const @)))`, "-1", "-2", "result 0"},
		{"i31 argument", `(func (export "f") (param (ref i31)) (result i32) (@ (i31.get_u (local.get 0)) (i32.const 1)))`, "i32.add", "i32.sub", "result 0"},
		{"array or i31", `(type $a (array i8)) (func (export "f") (result eqref) (@ (i32.const 0)))`, "ref.i31", "array.new_default $a", "result 0"},
		{"host's reference", `(func (export "f") (param (ref extern)) (result anyref) (@))`, "ref.null any", "any.convert_extern (local.get 0)", "result 0"},
		{"object in a global", `(type $s (struct)) (global (mut anyref) (@)) (func (export "f"))`, "ref.null any", "struct.new $s", `global "<global 0>"`},
		{"wide", `(func (export "f") (result i64 i64) (@ (i64.const -1) (i64.const 2)))`, "i64.mul_wide_s", "i64.mul_wide_u", "result 1"},
		{"legacy", `(tag) (func (export "f") (try (do (throw 0)) (catch_all @)))`, "", "(rethrow 0)", "trap"},
	})
}

// sharedExtensionDifferences need only the extensions that both oracles have.
var sharedExtensionDifferences = []planted{
	{"uncaught exception", `(tag) (func (export "f") @)`, "unreachable", "(throw 0)", "trap"},
	{"exception", `(tag) (func (export "f") (param exnref) (result exnref) (try_table (catch_all_ref 0) @) (local.get 0))`, "", "(throw 0)", "result 0"},
	{"tail call", `(func $g (param i32) (result i32) (local.get 0)) (func (export "f") (result i32) (return_call $g (i32.const @)))`, "1", "2", "result 0"},
	{"typed reference", `(type $t (func)) (func $f (export "f") (type $t)) (func (export "g") (result (ref null $t)) (@))`, "ref.null $t", "ref.func $f", "result 0"},
	{"atomic", `(memory 1 1 shared) (func (export "f") (drop (i32.atomic.rmw.add (i32.const 8) (i32.const @))))`, "1", "2", "memory at 0x8"},
	{"imported tag", `(import "env" "t" (tag)) (func (export "f") @)`, "", "(throw 0)", "trap"},
}

func TestExtensionDifferencesUnderWazero(t *testing.T) {
	checkPlanted(t, testOptions, sharedExtensionDifferences)
}

func TestNodeTellsTrapsApart(t *testing.T) {
	const source = `(type $f (func)) (type $s (struct (field i32))) (type $a (array i8)) (type $refs (array funcref)) (type $bytes (array (mut i8)))
		(memory 1) (table 2 funcref) (elem (i32.const 1) $other) (data $d "") (elem $e func)
		(func $other (param i32)) (func (export "f") (@) (return))`
	var tests []planted
	for _, code := range []string{
		"i32.load (i32.const -1)", "table.get 0 (i32.const 2)", "call_indirect (i32.const 0)", "call_indirect (i32.const 1)",
		"call_indirect (i32.const 2)", "i32.div_u (i32.const 1) (i32.const 0)", "i32.rem_u (i32.const 1) (i32.const 0)",
		"i32.div_s (i32.const 0x80000000) (i32.const -1)", "i32.trunc_f32_s (f32.const nan)", "i32.trunc_f32_s (f32.const inf)",
		"ref.as_non_null (ref.null any)", "call_ref $f (ref.null $f)", "struct.get $s 0 (ref.null $s)", "array.len (ref.null $a)",
		"i31.get_s (ref.null i31)", "throw_ref (ref.null exn)", "ref.cast (ref $s) (ref.i31 (i32.const 0))",
		"array.get_u $a (array.new_fixed $a 0) (i32.const 0)", "array.new_default $refs (i32.const -1)",
		"array.new_data $a $d (i32.const 0) (i32.const 1)", "array.new_elem $refs $e (i32.const 0) (i32.const 1)",
		"array.init_data $bytes $d (array.new_fixed $bytes 0) (i32.const 1) (i32.const 1) (i32.const 0)",
		"i32.atomic.load (i32.const 1)", "memory.atomic.wait32 (i32.const 0) (i32.const 0) (i64.const 0)",
	} {
		tests = append(tests, planted{code, source, "unreachable", code, "trap"})
	}
	checkPlanted(t, nodeOptions(t), tests)
}

func TestNodeTrapsWhileInstantiating(t *testing.T) {
	opts := nodeOptions(t)
	for _, segment := range []string{`(data (i32.const 65536) "x")`, `(elem (i32.const 1) $f)`} {
		_, err := runPlanted(t, opts, `(memory 1) (table 1 funcref) (func $f (export "f")) @`, segment, segment)
		if err == nil || !strings.Contains(err.Error(), "on both sides") {
			t.Errorf("%s: got error %v, want the same trap on both sides", segment, err)
		}
	}
}

func TestWazeroNamesWhatItLacks(t *testing.T) {
	for code, feature := range map[string]string{
		"(type (struct))": "garbage collection", "(memory 1) (memory 1)": "multiple memories", "(memory i64 1)": "64-bit",
		"(func (try (do)))": "legacy exception", "(func unreachable i64.add128 return)": "wide arithmetic",
		"(func unreachable f32x4.relaxed_min return)": "relaxed SIMD", "(elem exnref)": "only part of exception handling",
	} {
		_, err := runPlanted(t, testOptions, code+`(func (export "f"))`, "", "")
		if _, ok := errors.AsType[*Inconclusive](err); !ok || !strings.Contains(err.Error(), feature) || !strings.Contains(err.Error(), "--oracle node") {
			t.Errorf("%s: got error %v, want one that names %s and node", code, err, feature)
		}
	}
}

func TestNodeGoesOnAfterAnUnfinishedCall(t *testing.T) {
	opts := nodeOptions(t)
	opts.Timeout = 2 * time.Second
	const source = `(func (export "endless") (loop (br 0))) (func $f (export "deep") (call $f)) (func (export "ends"))`
	result, err := runPlanted(t, opts, source, "", "")
	if want := (LibraryResult{Compared: 2, Unfinished: 4}); err != nil || result != want {
		t.Errorf("got %+v, error %v; want %+v", result, err, want)
	}
}

func TestCommandsUnderNode(t *testing.T) {
	opts := nodeOptions(t)
	opts.Timeout = DefaultTimeout
	run := func(ours, oracles string) (*Difference, error) {
		inv := Invocation{Args: []string{"test", "é"}, Env: []string{"A=1", "A=3"}, Stdin: strings.NewReader("input")}
		return commands(t.Context(), opts, load(t, strings.Replace(commandText, "@", ours, 1)), load(t, strings.Replace(commandText, "@", oracles, 1)), inv)
	}
	for _, test := range []struct{ ours, oracles, subject string }{
		{"", "(call $write (i32.const 1) (i32.const 100) (i32.const 1))", "stdout, at line 1 (byte 0)"},
		{"", "(call $write (i32.const 2) (i32.const 100) (i32.const 1))", "stderr, at line 1 (byte 0)"},
		{"", "(call $exit (i32.const 7))", "exit code"},
		{"", "(try (do (call $exit (i32.const 7))) (catch_all))", "exit code"},
		{"", "unreachable", "trap"},
		{printsItsWorld, printsItsWorld, ""},
	} {
		d, err := run(test.ours, test.oracles)
		checkSubject(t, d, err, test.subject)
		d, err = run(test.oracles, test.oracles)
		checkSubject(t, d, err, "")
	}
}
