package tests

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/profile"
	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/ssa/fromwasm"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// mandelbrot is what bench/wasm3/threads.c computes. The conversions keep Go from fusing operations.
func mandelbrot(size int) (total int) {
	for row := range size {
		for column := range size {
			re, im := float64(3*float64(column))/float64(size)-2, float64(3*float64(row))/float64(size)-1.5
			x, y, n := 0.0, 0.0, 0
			for ; n < 1000 && float64(x*x)+float64(y*y) <= 4; n++ {
				x, y = float64(x*x)-float64(y*y)+re, float64(2*x*y)+im
			}
			total += n
		}
	}
	return total
}

// The program keeps a subtotal in thread-local storage, and its stack pointer in a global.
func TestThreadsFromClang(t *testing.T) {
	module := filepath.Join(t.TempDir(), "threads.wasm")
	if got := run(t, command(t, testenv.Program(t, "clang-19"), "--target=wasm32", "-O2", "-nostdlib", "-matomics", "-mbulk-memory",
		"-Wl,--shared-memory,--import-memory,--export-memory,--max-memory=16777216",
		filepath.Join(testenv.Root(t), "bench", "wasm3", "threads.c"), "-o", module)); got.status != 0 {
		t.Fatal(got.stderr)
	}
	source, err := os.ReadFile(module)
	check(t, err)
	want := outcome{stdout: fmt.Sprintln(mandelbrot(150))}
	eachConfig(t, func(t *testing.T, cfg compile.Config) {
		path := build(t, cfg, string(source), image.Settings{})
		for _, threads := range []string{"1", "2", "17"} {
			if got := run(t, commandFor(t, cfg.Target, path, threads, "150")); got != want {
				t.Errorf("on %s threads got %+v, want %+v", threads, got, want)
			}
		}
	})
}

func TestAProfileCountsEveryThread(t *testing.T) {
	// Three threads take turns, so no count is lost. A fourth is still running when a fifth exits.
	source := threaded(t, `
		(table 1 funcref) (elem (i32.const 0) $counted)
		(func $counted (export "counted"))
		(func $child (param $n i32) (local $i i32)
			(loop $spin (br_if $spin (i32.eq (local.get $n) (i32.const 3))))
			(if (i32.eq (local.get $n) (i32.const 4)) (then (call $proc_exit (i32.const 5))))
			(loop $next
				(call_indirect (i32.const 0))
				(br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 100)))))
		(func $main (local $n i32)
			(loop $next
				(call $spawn (local.get $n))
				(call $join (local.tee $n (i32.add (local.get $n) (i32.const 1))))
				(br_if $next (i32.lt_u (local.get $n) (i32.const 3))))
			(call $spawn (i32.const 3))
			(call $spawn (i32.const 4))
			(call $join (i32.const 5)))`)
	m, err := text.Load("test", []byte(source), wasm.Supported)
	check(t, err)
	counted, _ := m.Export("counted")
	eachConfig(t, func(t *testing.T, cfg compile.Config) {
		plan := &fromwasm.Instrumentation{Layout: profile.NewLayout(m), Module: sha256.Sum256([]byte(source)), Path: filepath.Join(t.TempDir(), "profile")}
		cfg.Instrument = plan
		if got := run(t, commandFor(t, cfg.Target, build(t, cfg, source, image.Settings{}))); got != (outcome{status: 5}) {
			t.Fatalf("got %+v, want the status 5", got)
		}
		data, err := os.ReadFile(plan.Path)
		check(t, err)
		p, err := profile.Decode(data, plan.Module, plan.Layout)
		check(t, err)
		if calls := p.Counts[plan.Layout.Entry(counted.Index)]; calls != 300 {
			t.Errorf("the profile has %d calls, want 300", calls)
		}
	})
}
