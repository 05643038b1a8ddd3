package tests

import (
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/runtime/image"
)

const emptyCommand = `(module (memory (export "memory") 1) (func (export "_start")))`

func TestTrapReports(t *testing.T) { testenv.EachTarget(t, checkTrapReports) }

func checkTrapReports(t *testing.T, target string) {
	for _, c := range []struct{ cause, body string }{
		{"unreachable", `unreachable`},
		{"out of bounds memory access", `(drop (i32.load (i32.const 65533)))`},
		{"out of bounds memory access", `(i64.store offset=0xffffffff (i32.const -1) (i64.const 0))`},
		{"out of bounds memory access", `(memory.fill (i32.const 1) (i32.const 0) (i32.const 65536))`},
		{"out of bounds memory access", `(drop (memory.grow (i32.const 33))) (drop (i32.load8_u (i32.const 0x220000)))`},
		{"out of bounds table access", `(drop (table.get (i32.const 2)))`},
		{"undefined element", `(call_indirect (i32.const 2))`},
		{"uninitialized element", `(call_indirect (i32.const 1))`},
		{"indirect call type mismatch", `(drop (call_indirect (result i32) (i32.const 0)))`},
		{"integer divide by zero", `(drop (i32.div_u (i32.const 1) (i32.load (i32.const 0))))`},
		{"integer overflow", `(drop (i32.div_s (i32.const 0x80000000) (i32.const -1)))`},
		{"invalid conversion to integer", `(drop (i32.trunc_f32_s (f32.const nan)))`},
		{"call stack exhausted", `(call $culprit) (call $culprit)`},
		// The stack runs out in the runtime, whose frames are the deepest.
		{"call stack exhausted", `(drop (call $stat (i32.const 0) (i32.const 0))) (call $culprit) (call $culprit)`},
	} {
		got := runOn(t, target, `(module
			(import "wasi_snapshot_preview1" "fd_filestat_get" (func $stat (param i32 i32) (result i32)))
			(memory (export "memory") 1) (table 2 funcref) (elem (i32.const 0) $main)
			(func $culprit `+c.body+`) (func $main (export "_start") (call $culprit)))`, image.Settings{StackSize: 1 << 20})
		want := regexp.MustCompile(`(?s)^wasm trap: ` + c.cause + `\n    in culprit\n        at offset 0x.*\n    in main\n        at offset 0x\w+\n$`)
		if got.status != abi.ExitTrap || got.stdout != "" || !want.MatchString(got.stderr) {
			t.Errorf("%s: got %+v, want %s", c.body, got, want)
		}
	}
}

func TestTrapWhileInstantiating(t *testing.T) {
	got := run(t, command(t, build(t, defaultConfig, `(module (memory 1) (data (i32.const 65535) "ab") (func (export "_start")))`, image.Settings{})))
	if got.status != abi.ExitTrap || !strings.HasPrefix(got.stderr, "wasm trap: out of bounds memory access\n") {
		t.Errorf("got %+v", got)
	}
}

func TestTrapReportSurvivesClosingStderr(t *testing.T) {
	got := run(t, command(t, build(t, defaultConfig, `(module
		(import "wasi_snapshot_preview1" "fd_close" (func $close (param i32) (result i32)))
		(memory (export "memory") 1)
		(func $main (export "_start") (drop (call $close (i32.const 2))) unreachable))`, image.Settings{})))
	if got.stderr != "wasm trap: unreachable\n    in main\n        at offset 0x60\n" {
		t.Errorf("got %+v", got)
	}
}

func TestStackSizeIsASetting(t *testing.T) {
	const recurse = `(module (memory (export "memory") 1)
		(func $down (param i32)
			(if (local.get 0) (then (call $down (i32.sub (local.get 0) (i32.const 1))) (i32.store (i32.const 0) (local.get 0)))))
		(func (export "_start") (call $down (i32.const 100000))))`
	for size, want := range map[uint64]int{0: 0, 64 << 10: abi.ExitTrap} {
		if got := run(t, command(t, build(t, defaultConfig, recurse, image.Settings{StackSize: size}))); got.status != want {
			t.Errorf("with a stack of %d: %+v", size, got)
		}
	}
}

func TestASentSignalIsNotATrap(t *testing.T) {
	g := startGuest(t, guestOptions{})
	g.must("sched_yield")
	check(t, g.cmd.Process.Signal(syscall.SIGSEGV))
	if status := g.wait(); status.Signal() != syscall.SIGSEGV {
		t.Errorf("wait status %#x, want death by SIGSEGV", status)
	}
}

func TestMissingGrant(t *testing.T) {
	path := build(t, defaultConfig, emptyCommand, image.Settings{Dirs: []image.Dir{{Host: "absent"}}})
	if got, want := run(t, command(t, path)), (outcome{abi.ExitStartup, "", path + ": cannot open directory absent: no such file or directory\n"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestLimitedAddressSpace(t *testing.T) {
	got := run(t, command(t, "/bin/sh", "-c", `ulimit -v 1000000; exec "$0"`, build(t, defaultConfig, emptyCommand, image.Settings{})))
	if got.status != abi.ExitTrap || !strings.Contains(got.stderr, "cannot reserve 8 GiB of address space") {
		t.Errorf("got %+v", got)
	}
}

func TestCPUBelowTheBaseline(t *testing.T) {
	qemu := testenv.Program(t, "qemu-x86_64")
	for _, c := range []struct{ baseline, cpu, refusal string }{
		{"x86-64-v3", "max", ""},
		{"x86-64-v3", "max,-bmi2", "x86-64-v3"},
		{"x86-64-v3", "max,-abm", "x86-64-v3"},
		{"x86-64-v3", "max,-xsave", "x86-64-v3"},
		{"x86-64-v3", "Nehalem", "x86-64-v3"},
		{"x86-64-v2", "Nehalem", ""},
		{"x86-64-v2", "core2duo", "x86-64-v2"},
	} {
		cfg := compile.Config{Target: "linux/amd64", CPU: c.baseline}
		got := run(t, command(t, qemu, "-cpu", c.cpu, build(t, cfg, emptyCommand, image.Settings{})))
		refused := got.status == abi.ExitStartup && strings.Contains(got.stderr, "needs an "+c.refusal+" processor")
		if c.refusal == "" && got.status != 0 || c.refusal != "" && !refused {
			t.Errorf("%s on %s: %+v", c.baseline, c.cpu, got)
		}
	}
}

func TestArgumentsAndEnvironment(t *testing.T) {
	t.Setenv("KEPT", "host")
	t.Setenv("OVERRIDDEN", "host")
	for _, inherit := range []bool{false, true} {
		g := startGuest(t, guestOptions{settings: image.Settings{Env: []string{"OVERRIDDEN=own", "KEP=own"}, InheritEnv: inherit}, args: []string{"", "--help", "\xff"}})
		if got, want := g.strings("args"), g.cmd.Path+"\x00\x00--help\x00\xff\x00"; got != want {
			t.Errorf("arguments are %q, want %q", got, want)
		}
		rest, ok := strings.CutPrefix(g.strings("environ"), "OVERRIDDEN=own\x00KEP=own\x00")
		if !ok || strings.Contains(rest, "OVERRIDDEN") || strings.Contains(rest, "KEPT=host\x00") != inherit || !inherit && rest != "" {
			t.Errorf("with inherit %v, own variables first: %v, and then %d bytes", inherit, ok, len(rest))
		}
	}
}

func TestLargeMemoriesAskForHugePages(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("this kernel has no transparent huge pages")
	}
	g := startGuest(t, guestOptions{})
	g.must("sched_yield")
	maps, err := os.ReadFile(g.proc("smaps"))
	check(t, err)
	_, mapping, _ := strings.Cut(string(maps), "\n60000000-")
	_, flags, _ := strings.Cut(mapping, "VmFlags:")
	if flags, _, _ = strings.Cut(flags, "\n"); !strings.Contains(flags, " hg") {
		t.Errorf("the memory's flags are %q", flags)
	}
}
