package tests

import (
	"bytes"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/runtime/image"
)

// heapProgram is a command that runs body. A node takes 16 bytes. $pause lets the
// test look at the process.
func heapProgram(body string) string {
	return `(module
  (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "\10\00\00\00\01\00\00\00")
  (type $node (struct (field $next (mut (ref null $node))) (field $value i64)))
  (type $slots (array (mut anyref)))
  (type $bytes (array (mut i8)))
  (global $kept (mut anyref) (ref.null any))
  (func $pause
    (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))
    (drop (call $read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8))))
  (func $list (param $n i32) (result (ref null $node)) (local $list (ref null $node))
    (loop $more
      (local.set $list (struct.new $node (local.get $list) (i64.const 1)))
      (br_if $more (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (local.get $list))
  (func $lists (param $n i32) (param $length i32)
    (loop $more
      (drop (call $list (local.get $length)))
      (br_if $more (local.tee $n (i32.sub (local.get $n) (i32.const 1))))))
  (func (export "_start") (local $i i32) (local $slots (ref null $slots)) (local $head (ref null $node)) (local $tail (ref null $node))
    ` + body + `))`
}

// residentAtPauses runs a program on the host's processor, and returns a field of
// its /proc status, in bytes, at each pause.
func residentAtPauses(t *testing.T, source, field string, settings image.Settings) (sizes []int) {
	cmd := command(t, build(t, defaultConfig, source, settings))
	stdin, err := cmd.StdinPipe()
	check(t, err)
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	for {
		if _, err := io.ReadFull(stdout, make([]byte, 1)); err != nil {
			check(t, cmd.Wait())
			return sizes
		}
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		check(t, err)
		_, rest, _ := bytes.Cut(status, []byte(field+":"))
		var kib int
		_, err = fmt.Sscan(string(rest), &kib)
		check(t, err)
		sizes = append(sizes, kib<<10)
		_, err = stdin.Write([]byte{0})
		check(t, err)
	}
}

// times repeats body, counting in $i.
func times(n int, body string) string {
	return fmt.Sprintf(`(local.set $i (i32.const 0))
      (loop $again %s (br_if $again (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const %d))))`, body, n)
}

// replacing keeps n things in an array, and replaces each 100 times, out of order.
func replacing(n int, thing string) string {
	return fmt.Sprintf(`(local.set $slots (array.new_default $slots (i32.const %d)))`, n) + times(100*n, fmt.Sprintf(
		`(array.set $slots (local.get $slots) (i32.rem_u (i32.mul (local.get $i) (i32.const 7)) (i32.const %d)) %s)`, n, thing))
}

func TestPeakMemoryFollowsLiveData(t *testing.T) {
	for _, live := range []int{1 << 20, 4 << 20, 8 << 20} {
		t.Run(fmt.Sprint(live>>20, "MiB"), func(t *testing.T) { checkPeakMemory(t, live) })
	}
}

func checkPeakMemory(t *testing.T, live int) {
	nodes := live / 16
	for name, body := range map[string]string{
		"short-lived": fmt.Sprintf(`(global.set $kept (call $list (i32.const %d))) (call $lists (i32.const %d) (i32.const 100))`, nodes, nodes),
		"generations": fmt.Sprintf(`(call $lists (i32.const 100) (i32.const %d))`, nodes),
		"replaced":    replacing(live/(4+16), `(struct.new_default $node)`),
		"large":       replacing(8, fmt.Sprintf(`(array.new $bytes (i32.const 1) (i32.const %d))`, live/8)),
		// A dead node in the old space keeps the whole nursery alive.
		"queue": `(local.set $head (local.tee $tail (struct.new_default $node)))` + times(100*nodes, fmt.Sprintf(`
      (struct.set $node $next (local.get $tail) (local.tee $tail (struct.new_default $node)))
      (if (i32.ge_u (local.get $i) (i32.const %d)) (then (local.set $head (struct.get $node $next (local.get $head)))))`, nodes)),
	} {
		t.Run(name, func(t *testing.T) {
			peak := residentAtPauses(t, heapProgram(body+`(call $pause)`), "VmHWM", image.Settings{})[0]
			t.Logf("the peak is %.1f MiB", float64(peak)/(1<<20))
			if peak < live || peak > 4*live+abi.FullNursery {
				t.Errorf("with %d bytes live, the peak is %d", live, peak)
			}
		})
	}
}

func TestHeapShrinks(t *testing.T) {
	const live = 32 << 20
	sizes := residentAtPauses(t, heapProgram(fmt.Sprintf(`
    (global.set $kept (call $list (i32.const %d))) (call $pause)
    (global.set $kept (ref.null any)) (call $lists (i32.const %d) (i32.const 100)) (call $pause)`, live/16, live/16)), "VmRSS", image.Settings{})
	if sizes[0] < live || sizes[1] > abi.FullNursery+4<<20 {
		t.Errorf("%d bytes are resident with the data, and %d long after it was dropped", sizes[0], sizes[1])
	}
}

func TestHeapKeepsWithinItsLimit(t *testing.T) {
	const limit, rest = 16 << 20, 1 << 20 // the collector's tables, and the process itself
	body := fmt.Sprintf(`(call $lists (i32.const 10) (i32.const %d)) (call $pause)`, limit/8*7/16)
	if peak := residentAtPauses(t, heapProgram(body), "VmHWM", image.Settings{MaxMemory: limit})[0]; peak > limit+rest {
		t.Errorf("under a limit of %d bytes, the peak is %d", limit, peak)
	}
}

func TestHeapExhaustionIsATrap(t *testing.T) {
	testenv.EachTarget(t, func(t *testing.T, target string) {
		for _, limit := range []uint64{64 << 10, 4 << 20} {
			for _, c := range []struct {
				body   string
				status int
			}{
				{fmt.Sprintf(`(call $lists (i32.const 20) (i32.const %d))`, limit/8*7/16), 0},
				{fmt.Sprintf(`(call $lists (i32.const 1) (i32.const %d))`, limit/16), abi.ExitTrap},
				{times(20, fmt.Sprintf(`(drop (array.new_default $bytes (i32.const %d)))`, limit/8*7-8)), 0},
				{fmt.Sprintf(`(drop (array.new_default $bytes (i32.const %d)))`, limit), abi.ExitTrap},
			} {
				got := runOn(t, target, heapProgram(c.body), image.Settings{MaxMemory: limit})
				if full := strings.Contains(got.stderr, "wasm trap: out of memory\n"); got.status != c.status || full != (c.status != 0) {
					t.Errorf("under a limit of %d, %s gave %+v", limit, c.body, got)
				}
			}
		}
	})
}

// The literal's elements use up the work that the compiler spends on exact lifetimes.
func TestLargeLiteralKeepsNoLaterGarbageAlive(t *testing.T) {
	const elements, limit = 2000, 16 << 20
	const node = `(struct.new_default $node)`
	literal := fmt.Sprintf(`(global.set $kept (array.new_fixed $slots %d %s))`, elements, strings.Repeat(node, elements))
	megabyte := `(array.new_default $bytes (i32.const 1048576))` + strings.Repeat(`(global.set $kept `+node+`)`, 10) + `(global.set $kept)`
	program := heapProgram(literal + strings.Repeat(megabyte, 2*limit>>20))
	testenv.EachTarget(t, func(t *testing.T, target string) {
		if got := runOn(t, target, program, image.Settings{MaxMemory: limit}); got.status != 0 {
			t.Errorf("with 2 MiB alive under a limit of %d, got %+v", limit, got)
		}
	})
}

func TestFullHeapSaysWhereItWasAllocating(t *testing.T) {
	testenv.EachTarget(t, func(t *testing.T, target string) {
		got := runOn(t, target, heapProgram(`(call $lists (i32.const 1) (i32.const 100000))`), image.Settings{MaxMemory: 1 << 20})
		want := regexp.MustCompile(`^wasm trap: out of memory\n    in list\n.*\n    in lists\n.*\n    in _start\n.*\n    the heap is full\n$`)
		if !want.MatchString(got.stderr) {
			t.Errorf("got %s", got.stderr)
		}
	})
}

func TestHeapFitsLimitedAddressSpace(t *testing.T) {
	path := build(t, defaultConfig, `(module
  (type $bytes (array i8))
  (func (export "_start") (drop (array.new_default $bytes (i32.const 10000000)))))`, image.Settings{})
	if got := run(t, exec.CommandContext(t.Context(), "sh", "-c", `ulimit -v 200000 && exec "$0"`, path)); got.status != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestThrowingMapsTheHeapOnlyWhenItHappens(t *testing.T) {
	const source = `(module
  (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "\10\00\00\00\01\00\00\00")
  (tag $tag (param i64))
  (global $last (mut exnref) (ref.null exn))
  (func $pause
    (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))
    (drop (call $read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8))))
  (func (export "_start") (local $i i32)
    (call $pause)
    (loop $again
      (global.set $last (block $caught (result exnref) (try_table (catch_all_ref $caught) (throw $tag (i64.const 1))) (unreachable)))
      (br_if $again (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 2000000))))
    (call $pause)))`
	if mapped := residentAtPauses(t, source, "VmSize", image.Settings{}); mapped[1]-mapped[0] < 4<<30 {
		t.Errorf("%d bytes are mapped before the first throw, and %d after", mapped[0], mapped[1])
	}
	if peak := residentAtPauses(t, source, "VmHWM", image.Settings{}); peak[1]-peak[0] > 8<<20 {
		t.Errorf("48 MB of exceptions took the peak from %d bytes to %d", peak[0], peak[1])
	}
}

func TestOnlyModulesThatAllocateLinkTheCollector(t *testing.T) {
	for source, want := range map[string]bool{
		heapProgram(`(drop (call $list (i32.const 1)))`):                                                               true,
		`(module (table 1 externref) (memory 1) (func (export "_start") (table.set (i32.const 0) (ref.null extern))))`: false,
		`(module (func (export "_start") (drop (i31.get_u (ref.i31 (i32.const 1))))))`:                                 false,
	} {
		file, err := elf.Open(build(t, defaultConfig, source, image.Settings{}))
		check(t, err)
		symbols, err := file.Symbols()
		check(t, err)
		check(t, file.Close())
		for _, part := range []string{"runtime.HeapCreate", "runtime.Allocate", "runtime.collectMajor", "runtime.lookUpCall"} {
			if linked := slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == part }); linked != want {
				t.Errorf("whether %s is linked is %v for %s", part, linked, source)
			}
		}
	}
}
