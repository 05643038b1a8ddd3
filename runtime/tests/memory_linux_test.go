package tests

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// growsTo is code that traps unless a 64-bit memory can grow to so many pages and
// no further, and its last byte then works.
func growsTo(memory int, pages uint64) string {
	return fmt.Sprintf(`
		(drop (memory.grow %d (i64.sub (i64.const %d) (memory.size %[1]d))))
		(if (i64.ne (memory.grow %[1]d (i64.const 1)) (i64.const -1)) (then unreachable))
		(i32.store8 %[1]d (i64.const %[3]d) (i32.const 1))`, memory, pages, pages*abi.PageSize-1)
}

func TestHowFarMemoriesGrow(t *testing.T) {
	const pagesPerGiB = 1 << 30 / abi.PageSize
	testenv.EachTarget(t, func(t *testing.T, target string) {
		for name, c := range map[string]struct {
			memories, code string
			limit          uint64
		}{
			"by default":          {"(memory i64 1)", growsTo(0, 16*pagesPerGiB), 0},
			"declared lower":      {"(memory i64 1 5)", growsTo(0, 5), 0},
			"declared higher":     {"(memory i64 1 0x1000000000000)", growsTo(0, 16*pagesPerGiB), 0},
			"starting higher":     {"(memory i64 0x44000)", growsTo(0, 17*pagesPerGiB), 0},
			"with a higher limit": {"(memory i64 1)", growsTo(0, 20*pagesPerGiB), 20 << 30},
			"each to the limit":   {strings.Repeat("(memory i64 1)", 9), growsTo(0, 16) + growsTo(1, 16) + growsTo(8, 16), 1 << 20},
		} {
			module := fmt.Sprintf(`(module %s (func (export "_start") %s))`, c.memories, c.code)
			if got := runOn(t, target, module, image.Settings{MaxMemory: c.limit}); got.status != 0 {
				t.Errorf("%s: %+v", name, got)
			}
		}
	})
}

func TestMemoriesThatCannotStart(t *testing.T) {
	const largest = `(module (memory 1) (memory i64 0x1000000000000) (func (export "_start")))`
	if got := runOn(t, "", largest, image.Settings{}); got.status != abi.ExitTrap || !strings.Contains(got.stderr, "initial pages") {
		t.Errorf("got %+v", got)
	}
	m, err := text.Load("test", []byte(largest), wasm.Supported)
	check(t, err)
	const want = "memory 1 starts at 18446744073709551616 bytes, over the limit of 1048576"
	if err := (&image.Settings{MaxMemory: 1 << 20}).FitLimits(m); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func runWithin(t *testing.T, addressSpace uint64, module string) outcome {
	script := fmt.Sprintf(`ulimit -v %d; exec "$0"`, addressSpace>>10)
	return run(t, command(t, "/bin/sh", "-c", script, build(t, defaultConfig, module, image.Settings{})))
}

func TestMemory64MakesDoWithLessAddressSpace(t *testing.T) {
	module := `(module (memory i64 1) (func (export "_start") ` + growsTo(0, 2<<30/abi.PageSize) + `))`
	if got := runWithin(t, 3<<30, module); got.status != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyEightMemoriesReserveAddressSpace(t *testing.T) {
	module := "(module" + strings.Repeat("(memory 1)", wasm.MaxMemories) + `
		(func (export "_start") (drop (memory.grow 99 (i32.const 1))) (i32.store 99 (i32.const 70000) (i32.const 1))))`
	if got := runWithin(t, 65<<30, module); got.status != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestWASIUsesTheMemoryExportedAsMemory(t *testing.T) {
	testenv.EachTarget(t, func(t *testing.T, target string) {
		for export, want := range map[string]string{
			`"other" (memory 1)`: "zero", `"memory" (memory 1)`: "one.", `"memory" (memory 8)`: "last", `"memory" (func $write)`: "zero",
		} {
			// Each memory holds a vector that points at its own word.
			const vector = `(i32.const 0) "\10\00\00\00\04\00\00\00" "\00\00\00\00\00\00\00\00"`
			module := `(module
				(import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
				` + strings.Repeat("(memory 1 1)", 9) + `(export ` + export + `)
				(data (memory 0) ` + vector + ` "zero") (data (memory 1) ` + vector + ` "one.") (data (memory 8) ` + vector + ` "last")
				(func $counts (result i32) (i32.add (i32.load 0 (i32.const 8)) (i32.add (i32.load 1 (i32.const 8)) (i32.load 8 (i32.const 8)))))
				(func (export "_start")
					(if (call $counts) (then unreachable))
					(drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))
					(if (i32.ne (call $counts) (i32.const 4)) (then unreachable))))`
			if got := runOn(t, target, module, image.Settings{}); got.status != 0 || got.stdout != want {
				t.Errorf("with the export %s: got %+v, want %q", export, got, want)
			}
		}
	})
}
