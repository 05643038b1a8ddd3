package tests

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/runtime/image"
)

var offsets = regexp.MustCompile(`\s+at offset 0x[0-9a-f]+( \(inlined\))?`)

// calls is a report on one line, without its offsets.
func (o outcome) calls() string {
	return strings.Join(strings.Fields(offsets.ReplaceAllString(o.stderr, "")), " ")
}

func (o outcome) reports(t *testing.T, status int, pattern string) {
	t.Helper()
	if o.status != status || !regexp.MustCompile("^"+pattern+"$").MatchString(o.calls()) {
		t.Errorf("status %d and %q, want %d and %s", o.status, o.calls(), status, pattern)
	}
}

func TestInlinedCallsHaveTheirOwnOffsets(t *testing.T) {
	// The offsets are those of the load, the call of $inner and the second call of $middle.
	const source = `(module (memory 1)
		(func $inner (param i32) (drop (i32.load (local.get 0))))
		(func $middle (param i32) (call $inner (local.get 0)))
		(func $outer (export "_start") (call $middle (i32.const 0)) (call $middle (i32.const -1))))`
	const want = "wasm trap: out of bounds memory access\n" +
		"    in inner\n        at offset 0x30 (inlined)\n    in middle\n        at offset 0x39 (inlined)\n    in outer\n        at offset 0x44\n"
	testenv.EachTarget(t, func(t *testing.T, target string) {
		if got := runOn(t, target, source, image.Settings{}); got.stderr != want {
			t.Errorf("got\n%swant\n%s", got.stderr, want)
		}
	})
}

// Calls through a table that changes cannot be inlined.
const indirectly = `(memory 1) (table (export "table") 2 funcref) (elem (i32.const 0) $a $b)
	(func $main (export "_start")
		(table.set (i32.const 0) (ref.func $a))
		(call_indirect (param i32) (i32.const 0) (i32.const 0)))`

func TestRecursionIsAbbreviated(t *testing.T) {
	// Both functions count their depth, and call the entry that next gives.
	recursion := func(next string) string {
		body := `(param i32) (drop (i32.div_u (i32.const 1) (i32.sub (local.get 0) (i32.const 1000))))
			(call_indirect (param i32) (i32.add (local.get 0) (i32.const 1)) ` + next + `))`
		return `(module ` + indirectly + `(func $a ` + body + `(func $b ` + body + `)`
	}
	const cause = "wasm trap: integer divide by zero "
	testenv.EachTarget(t, func(t *testing.T, target string) {
		for next, want := range map[string]string{
			`(i32.const 0)`: `in a in a \.\.\. that call repeats 999 more times in main`,
			`(i32.and (i32.add (local.get 0) (i32.const 1)) (i32.const 1))`: `in a in b in a \.\.\. those 2 calls repeat 499 more times in main`,
			// This sequence never has the same run three times over.
			`(i32.and (i32.popcnt (local.get 0)) (i32.const 1))`: `(in [ab] ){41}\.\.\. calls left out: 951 (in [ab] ){9}in main`,
		} {
			runOn(t, target, recursion(next), image.Settings{}).reports(t, abi.ExitTrap, cause+want)
		}
	})
}

func TestTimeout(t *testing.T) {
	testenv.EachTarget(t, func(t *testing.T, target string) {
		runOn(t, target, `(module (func $spin (export "_start") (loop (br 0))))`, image.Settings{Timeout: 50 * time.Millisecond}).
			reports(t, abi.ExitTimeout, "wasm timeout: still running after 50 ms( in spin)?") // a busy host may not have begun
		if got := runOn(t, target, emptyCommand, image.Settings{Timeout: time.Hour}); got != (outcome{}) {
			t.Errorf("a program that ends in time: %+v", got)
		}
	})
}

// The test sends the timer's signal itself, once the guest says that it is there.
func TestTimeoutFindsTheGuest(t *testing.T) {
	const sleep = `(i64.store (i32.const 88) (i64.const 1000000000000)) (i32.store (i32.const 80) (i32.const 1))
		(drop (call $poll (i32.const 64) (i32.const 128) (i32.const 1) (i32.const 8)))`
	const fill = `(loop (memory.fill (i32.const 0) (i32.const 0) (i32.const 60000)) (br 0))`
	testenv.EachTarget(t, func(t *testing.T, target string) {
		cfg := defaultConfig
		cfg.Target = target
		for _, body := range []string{`(loop (br 0))`, fill, sleep} {
			cmd := commandFor(t, target, build(t, cfg, `(module
				(import "wasi_snapshot_preview1" "poll_oneoff" (func $poll (param i32 i32 i32 i32) (result i32)))
				(import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
				(export "memory" (memory 0)) (data (i32.const 4) "\01")`+indirectly+`
				(func $a (param i32)
					(drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))
					(call_indirect (param i32) (i32.const 0) (i32.const 1)))
				(func $b (param i32) (call $finished) (call $inlined))
				(func $finished (i32.store (i32.const 200) (i32.const 0)))
				(func $inlined `+body+`))`, image.Settings{Timeout: time.Hour}))
			var stderr strings.Builder
			cmd.Stderr = &stderr
			stdout, err := cmd.StdoutPipe()
			check(t, err)
			check(t, cmd.Start())
			_, err = stdout.Read(make([]byte, 1))
			check(t, err)
			awaitProgress(t, cmd.Process.Pid)
			check(t, cmd.Process.Signal(syscall.SIGALRM))
			_ = cmd.Wait() // the status says more
			outcome{cmd.ProcessState.ExitCode(), "", stderr.String()}.
				reports(t, abi.ExitTimeout, "wasm timeout: still running after 3600000 ms in inlined in b in a in main")
		}
	})
}

// awaitProgress returns once a process sleeps, or has used several more ticks of processor time.
func awaitProgress(t *testing.T, pid int) {
	const stateField, userTimeField, enough = 0, 11, 3
	for last, ticks := "", 0; ticks <= enough; time.Sleep(5 * time.Millisecond) {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		check(t, err)
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if fields[stateField] == "S" || fields[stateField] == "Z" {
			return
		}
		if fields[userTimeField] != last {
			last, ticks = fields[userTimeField], ticks+1
		}
	}
}

func TestTimeoutEndsAReportThatNobodyReads(t *testing.T) {
	t.Parallel()
	unread, stderr, err := os.Pipe()
	check(t, err)
	cmd := command(t, build(t, defaultConfig, `(module
		(import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
		(memory (export "memory") 1) (data (i32.const 4) "\00\10")
		(func (export "_start") (loop (drop (call $write (i32.const 2) (i32.const 0) (i32.const 1) (i32.const 8))) (br 0))))`,
		image.Settings{Timeout: 100 * time.Millisecond}))
	cmd.Stderr = stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != abi.ExitTimeout {
		t.Errorf("got %v, want the status %d", err, abi.ExitTimeout)
	}
	check(t, unread.Close())
	check(t, stderr.Close())
}
