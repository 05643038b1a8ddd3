package tests

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot"
	"github.com/ingot-wasm/ingot/internal/testenv"
)

// eachBuild gives run the report of a module that traps, however it is compiled.
func eachBuild(t *testing.T, module []byte, run func(t *testing.T, report string)) {
	t.Parallel()
	testenv.EachTarget(t, func(t *testing.T, target string) {
		for name, opts := range map[string]ingot.Options{
			"O0": {Level: ingot.O0}, "O2": {Level: ingot.O2}, "O2 without inlining": {Debug: ingot.Debug{Disable: []string{"inline"}}},
		} {
			opts.Target = target
			t.Run(name, func(t *testing.T) { run(t, build(t, module, opts).trapReport()) })
		}
	})
}

var reportedCall = regexp.MustCompile(`(?m)^    (?:in (.*)\n.*?( \(inlined\))?|(\.\.\..*))$`)

// wantCalls matches a pattern against "cause: innermost middle outermost". A call
// that was inlined has a * after it.
func wantCalls(t *testing.T, module, pattern string) {
	eachBuild(t, []byte(module), func(t *testing.T, report string) {
		got, _, _ := strings.Cut(strings.TrimPrefix(report, "wasm trap: "), "\n")
		got += ":"
		for _, call := range reportedCall.FindAllStringSubmatch(report, -1) {
			got += " " + call[1] + call[3] + strings.Repeat("*", min(len(call[2]), 1))
		}
		if !regexp.MustCompile("^" + strings.ReplaceAll(pattern, " ", `\*? `) + "$").MatchString(got) {
			t.Errorf("want %s, got:\n%s", pattern, report)
		}
	})
}

// A function that made a tail call has left the stack, unless its callee was
// inlined into it. Its own caller is still there, whatever the stack arguments.
func TestReportsAfterTailCalls(t *testing.T) {
	wantCalls(t, `(module (memory 1)
		(func $divide (param i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32) (result i32)
			(i32.div_u (local.get 11) (i32.load (local.get 0))))
		(func $ping (param i32) (result i32)
			(if (local.get 0) (then (return_call $pong (i32.sub (local.get 0) (i32.const 1)))))
			(return_call $divide (local.get 0) (i32.const 1) (i32.const 2) (i32.const 3) (i32.const 4) (i32.const 5)
				(i32.const 6) (i32.const 7) (i32.const 8) (i32.const 9) (i32.const 10) (i32.const 11)))
		(func $pong (param i32) (result i32) (return_call $ping (local.get 0)))
		(func $caller (i32.store (i32.const 4) (call $ping (i32.const 1000))))
		(func (export "_start") (call $caller) (call $caller)))`,
		`integer divide by zero: divide(\* ping)? caller _start`)
}

func TestReportsShowWhereAnExceptionWasThrown(t *testing.T) {
	wantCalls(t, `(module (memory 1) (tag $e (param i32))
		(func $thrower (if (i32.eqz (i32.load (i32.const 0))) (then (throw $e (i32.const 1)))))
		(func $middle (call $thrower) (i32.store (i32.const 4) (i32.const 1)))
		(func (export "_start") (call $middle) (call $middle)))`,
		`uncaught exception: thrower middle _start`)
}

func TestReportsPassHandlersForOtherTags(t *testing.T) {
	wantCalls(t, `(module (memory 1) (tag $e (param i32)) (tag $other)
		(func $thrower
			(if (i32.load (i32.const 4)) (then (throw $other)))
			(if (i32.eqz (i32.load (i32.const 0))) (then (throw $e (i32.const 1)))))
		(func $middle (block $caught (try_table (catch $other $caught) (call $thrower))))
		(func (export "_start") (call $middle) (call $middle)))`,
		`uncaught exception: thrower middle _start`)
}

// cleaningUp throws beneath a number of calls that catch all and throw it again.
func cleaningUp(depth int) string {
	return fmt.Sprintf(`(module (memory 1) (tag $e)
		(func $thrower (param i32) (if (local.get 0) (then (call $thrower (i32.const 0)))) (throw $e))
		(func $guarded (param i32)
			try
				(if (local.get 0) (then (call $guarded (i32.sub (local.get 0) (i32.const 1)))) (else (call $thrower (i32.const 1))))
			catch_all
				(i32.store (i32.const 0) (local.get 0))
				rethrow 0
			end)
		(func (export "_start") (call $guarded (i32.const %d))))`, depth-1)
}

func TestReportsPassCleanups(t *testing.T) {
	wantCalls(t, cleaningUp(3), `uncaught exception: thrower thrower guarded guarded guarded _start`)
}

func TestReportsAfterManyCleanupsSayWhatIsMissing(t *testing.T) {
	wantCalls(t, cleaningUp(100), `uncaught exception: thrower thrower guarded guarded ... that call repeats 28 more times ... the outer calls are left out`)
}

func TestReportsTellExceptionsApart(t *testing.T) {
	wantCalls(t, `(module (memory 1) (tag $e)
		(func $thrower (param i32) (if (local.get 0) (then (call $thrower (i32.const 0)))) (throw $e))
		(func $middle (block $caught (try_table (catch $e $caught) (call $thrower (i32.const 1)))) (throw $e))
		(func (export "_start") (call $middle)))`,
		`uncaught exception: middle _start`)
}

func TestReportsShowWhereAnExceptionWasThrownAgain(t *testing.T) {
	wantCalls(t, `(module (memory 1) (tag $e)
		(func $thrower (if (i32.eqz (i32.load (i32.const 0))) (then (throw $e))))
		(func $again (param exnref) (if (i32.load (i32.const 0)) (then (call $again (local.get 0)))) (throw_ref (local.get 0)))
		(func (export "_start")
			(call $again (block $caught (result exnref) (try_table (catch_all_ref $caught) (call $thrower)) (return)))))`,
		`uncaught exception: again _start`)
}

func TestReportsForgetCaughtExceptions(t *testing.T) {
	wantCalls(t, `(module (memory 1) (tag $e) (type $s (struct (field i32))) (global $none (mut (ref null $s)) (ref.null $s))
		(func $thrower (if (i32.eqz (i32.load (i32.const 0))) (then (throw $e))))
		(func $read (i32.store (i32.const 0) (struct.get $s 0 (global.get $none))))
		(func $middle (block $caught (try_table (catch $e $caught) (call $thrower) (return))) (call $read))
		(func (export "_start") (call $middle) (global.set $none (struct.new $s (i32.const 1))) (call $middle)))`,
		`null structure reference: read middle _start`)
}

func TestReportsGiveSourceLinesAfterClangsTailCalls(t *testing.T) {
	module := clang(t, "tail.c", "-O2", "-mtail-call")
	eachBuild(t, module, func(t *testing.T, report string) {
		expect(t, report, `^`+outOfBounds+`\s+in peek\s+at tail.c:1 \(inlined\)\s+in last\s+at tail.c:2`+
			`( \(inlined\)\s+in step\s+at tail.c:4.*)?\s+in main\s+at tail.c:8`)
	})
}
