package tests

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/runtime/image"
)

// blocking defines $block, which never returns: by its argument it waits, sleeps
// in poll_oneoff, reads or spins.
const blocking = `
	(func $block (param $how i32)
		(call $signal (i32.const 256))
		(block $spin (block $read (block $poll (block $wait (br_table $wait $poll $read $spin (local.get $how)))
			(drop (memory.atomic.wait32 (global.get $never) (i32.const 0) (i64.const -1))) unreachable)
			(i64.store offset=24 (call $scratch) (i64.const 1_000_000_000_000))
			(drop (call $poll_oneoff (call $scratch) (i32.add (call $scratch) (i32.const 64)) (i32.const 1) (i32.add (call $scratch) (i32.const 128))))
			unreachable)
			(drop (call $get)) unreachable)
		(loop $forever (br $forever)))
	(func $awaitBlocked (param $n i32)
		(call $await (i32.const 256) (local.get $n))
		(drop (memory.atomic.wait32 (global.get $never) (i32.const 0) (i64.const 5_000_000))))`

var endings = []struct {
	name, code string
	status     int
	report     string // a pattern, up to the calls outside $end
}{
	{"unreachable", "unreachable", abi.ExitTrap, "wasm trap: unreachable in end"},
	{"fault", "(i32.store (i32.const -8) (i32.const 1))", abi.ExitTrap, "wasm trap: out of bounds memory access in end"},
	{"overflow", "(call $end) (call $end)", abi.ExitTrap, `wasm trap: call stack exhausted (in end |\.\.\. th.*? more times )*(in end|\.\.\. th.*? more times)`},
	{"exception", "(throw $tag)", abi.ExitTrap, "wasm trap: uncaught exception in end"},
	{"rethrow", "try (throw $tag) catch_all (rethrow 0) end", abi.ExitTrap, "wasm trap: uncaught exception in end"},
	{"exit", "(call $proc_exit (i32.const 42))", 42, ""},
}

func TestAnyThreadEndsTheProgram(t *testing.T) {
	const (
		inChild = `(func $child (param $n i32)
				(if (i32.lt_u (local.get $n) (i32.const 4)) (then (call $block (local.get $n))))
				(call $awaitBlocked (i32.const 5))
				(call $end))
			(func $main (call $spawnAll (i32.const 5)) (call $block (i32.const %d)))`
		inMain = `(func $child (param $n i32) (call $block (local.get $n)))
			(func $main (call $spawnAll (i32.const 4)) (call $awaitBlocked (i32.const 4)) (call $end))`
	)
	for i, ending := range endings {
		t.Run(ending.name, func(t *testing.T) {
			eachConfig(t, func(t *testing.T, cfg compile.Config) {
				for callers, program := range map[string]string{" in child in thread": fmt.Sprintf(inChild, i%4), " in main in begin": inMain} {
					if ending.report == "" {
						callers = ""
					}
					if program += blocking + "(func $end " + ending.code + ")"; strings.Contains(program, "$tag") {
						program += "(tag $tag)"
					}
					s := startSession(t, threadedCommand(t, cfg, program, image.Settings{StackSize: 1 << 20}))
					s.end().reports(t, ending.status, ending.report+callers)
				}
			})
		})
	}
	t.Run("return", func(t *testing.T) {
		eachConfig(t, func(t *testing.T, cfg compile.Config) {
			startSession(t, threadedCommand(t, cfg, inMain+blocking+"(func $end)", image.Settings{})).end().finishes(t)
		})
	})
}

func TestTimeoutEndsEveryThread(t *testing.T) {
	const program = blocking + `(func $child (param $n i32) (call $block (local.get $n)))
		(func $main (call $spawnAll (i32.const 4)) (call $block (i32.const 0)))`
	eachConfig(t, func(t *testing.T, cfg compile.Config) {
		s := startSession(t, threadedCommand(t, cfg, program, image.Settings{Timeout: 300 * time.Millisecond}))
		s.end().reports(t, abi.ExitTimeout, `wasm timeout: still running after 300 ms( in \S+)*`)
	})
}

func TestTrapInAThreadsStartFunction(t *testing.T) {
	const program = `(func $again (if (i32.atomic.rmw.add (i32.const 256) (i32.const 1)) (then unreachable)))
		(start $again) (func $child (param i32)) (func $main (drop (call $thread_spawn (i32.const 0))))`
	eachConfig(t, func(t *testing.T, cfg compile.Config) {
		run(t, threadedCommand(t, cfg, program, image.Settings{})).reports(t, abi.ExitTrap, "wasm trap: unreachable in again")
	})
}

func TestOneWholeReportFromManyThreads(t *testing.T) {
	// Two threads keep writing to standard error, and six trap together.
	const program = `
		(func $child (param $n i32)
			(call $signal (i32.const 256))
			(call $await (i32.const 256) (i32.const 8))
			(loop $chatter (if (i32.lt_u (local.get $n) (i32.const 2)) (then
				(call $put (i32.const 2) (i32.const 0x23))
				(call $signal (i32.const 260))
				(br $chatter))))
			(call $await (i32.const 260) (i32.const 20))
			unreachable)
		(func $main (call $spawnAll (i32.const 8)) (call $join (i32.const 8)))`
	eachConfig(t, func(t *testing.T, cfg compile.Config) {
		path := build(t, cfg, threaded(t, program), image.Settings{})
		for range 10 {
			run(t, commandFor(t, cfg.Target, path)).reports(t, abi.ExitTrap, "#{20,}wasm trap: unreachable in child in thread")
		}
	})
}
