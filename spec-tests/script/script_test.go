package script

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/spec-tests/machine"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

func testOptions() Options {
	return Options{Config: compile.Config{Level: compile.DefaultLevel, Verify: true}, Features: wasm.Supported, Timeout: DefaultTimeout}
}

// checkMarks wants each command to fail or be skipped exactly if its line says so.
func checkMarks(t *testing.T, source string, outcomes []Outcome) {
	t.Helper()
	lines := strings.Split(source, "\n")
	for i, line := range lines {
		if !strings.HasPrefix(line, "(") {
			continue
		}
		want := Passed
		if strings.HasSuffix(line, ";; fails") {
			want = Failed
		} else if strings.HasSuffix(line, ";; skipped") {
			want = Skipped
		}
		at := slices.IndexFunc(outcomes, func(o Outcome) bool { return o.Line == i+1 })
		if at < 0 {
			t.Fatalf("line %d has no outcome among %v", i+1, outcomes)
		}
		if outcomes[at].Status != want {
			t.Errorf("line %d: %s\nhas %s, want %s: %+v", i+1, line, outcomes[at].Status, want, outcomes[at])
		}
	}
}

func TestRejectsFalseAssertions(t *testing.T) {
	for _, path := range []string{"testdata/false.wast", "testdata/false-vectors.wast", "testdata/false-references.wast", "testdata/false-linking.wast"} {
		t.Run(path, func(t *testing.T) {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			opts := testOptions()
			for _, opts.General = range []bool{false, true} {
				checkMarks(t, string(source), Run(t.Context(), opts, path, source))
			}
		})
	}
}

func TestSkipsOnlyExtensions(t *testing.T) {
	const source = `
(module (memory 1 (pagesize 1)) (func (export "f"))) ;; skipped
(assert_return (invoke "f")) ;; skipped
(assert_invalid (module (memory 1 (pagesize 3))) "invalid custom page size") ;; skipped
(module (global i32 (i32.add (i32.const 1) (i32.const 2))))`
	opts := testOptions()
	checkMarks(t, source, Run(t.Context(), opts, "test.wast", []byte(source)))

	const strict = `
(module (func $f (export "f") (return_call $f))) ;; fails
(assert_invalid (module (memory 1) (memory 1)) "multiple memories")
(module (global i32 (i32.add (i32.const 1) (i32.const 2)))) ;; fails`
	opts.Features = wasm.V2
	checkMarks(t, strict, Run(t.Context(), opts, "test.wast", []byte(strict)))
}

func TestScriptOfVersion2IsPointedToItsFlag(t *testing.T) {
	for module, want := range map[string]bool{`(memory 1) (memory 1)`: true, `(memory 1)`: false} {
		outcome := Run(t.Context(), testOptions(), "test.wast", []byte(`(assert_invalid (module `+module+`) "multiple memories")`))[0]
		if outcome.Status != Failed || strings.Contains(outcome.Expected, "--features 2.0") != want {
			t.Errorf("%s: got %+v, want a failure; naming the flag: %t", module, outcome, want)
		}
	}
}

const counterScript = `
(module $counter (global $n (mut i32) (i32.const 0))
  (func (export "next") (result i32) (global.set $n (i32.add (global.get $n) (i32.const 1))) (global.get $n))
  (func (export "spin") (loop (br 0))))
(register "counter")
(module (import "counter" "next" (func $next (result i32))) (func (export "next") (result i32) (call $next)))
(assert_return (invoke "next") (i32.const 1))
`

func TestHangFailsOneCommand(t *testing.T) {
	const source = counterScript + `(invoke $counter "spin") ;; fails
(assert_return (invoke "next") (i32.const 2))`
	opts := testOptions()
	opts.Timeout = 2 * time.Second
	outcomes := Run(t.Context(), opts, "test.wast", []byte(source))
	checkMarks(t, source, outcomes)
	if got := outcomes[len(outcomes)-2].Got; !strings.Contains(got, "hang") {
		t.Errorf("got %q, want a hang", got)
	}
}

// runTampered runs a script, letting a test do before each command what only a
// broken compiler would.
func runTampered(t *testing.T, source string, tamper func(s *step, steps []*step)) []Outcome {
	script, err := text.ParseScript("test.wast", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	opts := testOptions()
	steps := plan(&opts, script)
	defer steps[0].subject.world.close()
	var outcomes []Outcome
	for _, s := range steps {
		tamper(s, steps)
		outcomes = append(outcomes, s.run(t.Context()))
	}
	checkMarks(t, source, outcomes)
	return outcomes
}

func TestCrashFailsOneCommand(t *testing.T) {
	const source = counterScript + `(assert_trap (invoke "next") "") ;; fails
(assert_return (invoke "next") (i32.const 2))`
	outcomes := runTampered(t, source, func(s *step, _ []*step) {
		if s.Kind == text.AssertTrap {
			if err := s.subject.world.process.Read(0, make([]byte, 1)); !died(err) {
				t.Fatalf("reading address 0 gave %v, want the process to die", err)
			}
		}
	})
	if got := outcomes[len(outcomes)-2].Got; !strings.Contains(got, "crash") {
		t.Errorf("got %q, want a crash", got)
	}
}

func TestCompilerFailureFailsOneModule(t *testing.T) {
	const source = counterScript + `(module (import "counter" "spin" (func)) (func (export "f"))) ;; fails
(invoke "f") ;; fails
(assert_return (invoke $counter "next") (i32.const 2))`
	var broken *member
	runTampered(t, source, func(_ *step, steps []*step) {
		broken = steps[len(steps)-3].subject
		broken.module.Funcs[1].Body = wasm.NewExpr(wasm.Instr{Op: wasm.OpCall, Index: 99})
	})
	if _, ok := broken.err.(machine.CompileError); !ok { //nolint:errorlint // it must not be wrapped
		t.Errorf("the module failed with %v, want the compiler's error", broken.err)
	}
}

func TestUnparsableScriptFails(t *testing.T) {
	outcomes := Run(t.Context(), testOptions(), "test.wast", []byte("(module)\n(assert_return"))
	if len(outcomes) != 1 || outcomes[0].Status != Failed || !strings.Contains(outcomes[0].Got, "test.wast:2:") {
		t.Errorf("got %+v, want one failure at line 2", outcomes)
	}
}
