package tests

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"testing"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/runtime/image"
)

func (s *session) addressSpace() int {
	s.settle()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	check(s.t, err)
	kibibytes, err := strconv.Atoi(string(regexp.MustCompile(`VmSize:\s*(\d+)`).FindSubmatch(status)[1]))
	check(s.t, err)
	return kibibytes << 10
}

// checkChurn spawns so many threads, one after another, which must each get a new id
// and leave nothing mapped.
func checkChurn(t *testing.T, target, child string, threads int) {
	const main = `(func $main (local $n i32) (local $id i32)
		(call $put (i32.const 1) (call $get))
		(drop (call $get))
		(loop $next
			(call $require (i32.lt_s (local.get $id) (local.tee $id (call $thread_spawn (local.get $n)))))
			(call $join (local.tee $n (i32.add (local.get $n) (i32.const 1))))
			(br_if $next (i32.lt_u (local.get $n) (i32.const %d))))
		(call $put (i32.const 1) (i32.const 0x21))
		(drop (call $get)))`
	cfg := defaultConfig
	cfg.Target = target
	settings := image.Settings{Dirs: []image.Dir{{Host: t.TempDir()}}, MaxMemory: 16 << 20}
	s := startSession(t, threadedCommand(t, cfg, child+fmt.Sprintf(main, threads), settings))
	s.send("a")
	s.expect("a")
	before := s.addressSpace()
	s.send("b")
	s.expect("!")
	allowed := 128 << 10 // for the directory's listing
	if target != "linux/"+runtime.GOARCH {
		allowed = threads * abi.DefaultStackSize / 4 // an emulator keeps arenas of its own
	}
	if kept := s.addressSpace() - before; kept > allowed {
		t.Errorf("%d threads left %d bytes mapped, want at most %d", threads, kept, allowed)
	}
	s.send("c")
	s.end().finishes(t)
}

func TestFinishedThreadsGiveEverythingBack(t *testing.T) {
	// Each uses a table, element segments, a heap and WASI's working space.
	const child = `
		(type $cell (struct (field i32)))
		(global $kept (mut (ref null $cell)) (ref.null $cell))
		(table 1 funcref) (elem $passive func $now)
		(func $child (param $n i32)
			(table.init $passive (i32.const 0) (i32.const 0) (i32.const 1))
			(drop (call_indirect (result i64) (i32.const 0)))
			(global.set $kept (struct.new $cell (local.get $n)))
			(call $succeed (call $fd_readdir (i32.const 3) (call $scratch) (i32.const 100) (i64.const 0) (i32.const 512)))
			(call $equal (struct.get $cell 0 (global.get $kept)) (local.get $n)))`
	testenv.EachTarget(t, func(t *testing.T, target string) { checkChurn(t, target, child, 500) })
}

func TestAHundredThousandThreadsInTurn(t *testing.T) {
	checkChurn(t, "linux/"+runtime.GOARCH, "(func $child (param i32))", 100_000)
}

// crowd spawns until that fails, checks how many threads it got, lets them end, and spawns again.
const crowd = `
	(func $child (param i32) (call $await (i32.const 256) (i32.const 1)))
	(func $main (local $n i32) (local $result i32)
		(loop $next
			(if (i32.gt_s (local.tee $result (call $thread_spawn (i32.const 0))) (i32.const 0))
				(then (local.set $n (i32.add (local.get $n) (i32.const 1))) (br $next))))
		(call $require (i32.lt_s (local.get $result) (i32.const 0)))
		(call $require (i32.and (i32.ge_u (local.get $n) (i32.const %d)) (i32.le_u (local.get $n) (i32.const %d))))
		(call $signal (i32.const 256))
		(call $join (local.get $n))
		(loop $retry (drop (call $sched_yield)) (br_if $retry (i32.lt_s (call $thread_spawn (i32.const 0)) (i32.const 0))))
		(call $join (i32.add (local.get $n) (i32.const 1))))`

func TestTheLimitOnLiveThreads(t *testing.T) {
	program := fmt.Sprintf(crowd, abi.MaxThreads-1, abi.MaxThreads-1)
	run(t, threadedCommand(t, defaultConfig, program, image.Settings{})).finishes(t)
}

func TestSpawningWithoutAddressSpace(t *testing.T) {
	// After the memory's 8 GiB there is room for four stacks or tables of 1 GiB, one of them the main thread's.
	const limit, largeTable = "-v 13107200", `(table 100_000_000 funcref) (func $use (table.set (i32.const 0) (ref.null func))) (start $use)`
	program := fmt.Sprintf(crowd, 3, 3)
	run(t, underLimit(t, limit, threadedCommand(t, defaultConfig, program, image.Settings{StackSize: 1 << 30}))).finishes(t)
	run(t, underLimit(t, limit, threadedCommand(t, defaultConfig, program+largeTable, image.Settings{}))).finishes(t)
}

func TestEachThreadCollectsItsOwnHeap(t *testing.T) {
	// Each thread keeps a list while it makes garbage, and spawns the next from the middle of that.
	const program = `
		(type $link (struct (field i32) (field (ref null $link))))
		(global $garbage (mut (ref null $link)) (ref.null $link))
		(func $child (param $depth i32) (local $list (ref null $link)) (local $i i32)
			(loop $grow
				(global.set $garbage (struct.new $link (local.get $i) (ref.null $link)))
				(if (i32.eqz (i32.and (local.get $i) (i32.const 1023)))
					(then (local.set $list (struct.new $link (i32.add (local.get $i) (local.get $depth)) (local.get $list)))))
				(if (i32.and (i32.eq (local.get $i) (i32.const 5000)) (i32.ne (local.get $depth) (i32.const 0)))
					(then (call $spawn (i32.sub (local.get $depth) (i32.const 1)))))
				(br_if $grow (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 0x40_0000))))
			(loop $check
				(local.set $i (i32.sub (local.get $i) (i32.const 1024)))
				(call $equal (struct.get $link 0 (local.get $list)) (i32.add (local.get $i) (local.get $depth)))
				(local.set $list (struct.get $link 1 (local.get $list)))
				(br_if $check (local.get $i))))
		(func $main (call $child (i32.const 3)) (call $join (i32.const 3)))`
	eachConfig(t, func(t *testing.T, cfg compile.Config) {
		run(t, threadedCommand(t, cfg, program, image.Settings{})).finishes(t)
	})
}
