package amd64_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/spec-tests/compare"
	"github.com/ingot-wasm/ingot/spec-tests/generate"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

var cpus = []string{"x86-64-v2", "x86-64-v3"}

func load(t *testing.T, source string) *wasm.Module {
	t.Helper()
	m, err := text.Load("", []byte(source), wasm.Supported)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// execute compares calls with wazero's interpreter, on both CPUs. At level 0
// selection also meets the shapes that the optimiser would have removed.
func execute(t *testing.T, m *wasm.Module, calls []compare.Call) {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("this test runs linux/amd64 code")
	}
	for _, cpu := range cpus {
		for _, level := range []int{0, 2} {
			config := compile.Config{Level: level, CPU: cpu, Verify: true, Disabled: map[string]bool{"inline": true}}
			result, err := compare.Library(t.Context(), compare.Options{Config: config}, m, calls)
			switch {
			case err != nil:
				t.Errorf("%s -O%d: %v", cpu, level, err)
			case result.Difference != nil:
				t.Errorf("%s -O%d: %v", cpu, level, result.Difference)
			case result.Compared != len(calls) || result.Trapped == len(calls):
				t.Errorf("%s -O%d: of %d calls, %d were compared and %d trapped", cpu, level, len(calls), result.Compared, result.Trapped)
			}
		}
	}
}

// program builds a module of small functions, each exported under its own text.
// They all have the parameters $a, $b and $c, which are vectors, and one named
// after each scalar type.
type program struct {
	*rand.Rand
	funcs   strings.Builder
	results []string // by function
	seen    map[string]bool
}

func newProgram() *program {
	return &program{Rand: rand.New(rand.NewPCG(1, 2)), seen: map[string]bool{}}
}

// Addresses of any alignment: one among the data, and one clear of it.
const (
	source      = "(i32.and (local.get $i32) (i32.const 255))"
	destination = "(i32.or " + source + " (i32.const 512))"
)

const (
	params = "(param $a v128) (param $b v128) (param $c v128) (param $i32 i32) (param $i64 i64) (param $f32 f32) (param $f64 f64)"
	args   = "(local.get 0) (local.get 1) (local.get 2) (local.get 3) (local.get 4) (local.get 5) (local.get 6)"
)

func (p *program) add(result, body string) {
	if !p.seen[body] {
		fmt.Fprintf(&p.funcs, "(func $f%d (export %q) %s (result %s) (local $t v128) %s)\n", len(p.results), body, params, result, body)
		p.seen[body], p.results = true, append(p.results, result)
	}
}

// executeEach calls the functions one by one.
func (p *program) executeEach(t *testing.T, rounds int) {
	t.Helper()
	m := p.module(t)
	execute(t, m, compare.SeededCalls(m, 1, rounds))
}

// executeInBatches is far quicker, for functions that neither store nor trap.
// Each batch leaves its results in memory.
func (p *program) executeInBatches(t *testing.T, rounds int) {
	t.Helper()
	const batchSize, firstResult = 500, 1024
	for start := 0; start < len(p.results); start += batchSize {
		fmt.Fprintf(&p.funcs, `(func (export "batch %d") %s`, start, params)
		for i, result := range p.results[start:min(start+batchSize, len(p.results))] {
			fmt.Fprintf(&p.funcs, "(%s.store (i32.const %d) (call $f%d %s))\n", result, firstResult+16*i, start+i, args)
		}
		p.funcs.WriteString(")\n")
	}
	m := p.module(t)
	batches := *m
	batches.Exports = slices.DeleteFunc(slices.Clone(m.Exports), func(e wasm.Export) bool { return !strings.HasPrefix(e.Name, "batch") })
	if execute(t, m, compare.SeededCalls(&batches, 1, rounds)); t.Failed() {
		execute(t, m, compare.SeededCalls(m, 1, rounds)) // to name a function
	}
}

func (p *program) module(t *testing.T) *wasm.Module {
	var data strings.Builder
	for range 40 {
		for word, i := generate.Bits(p.Rand, wasm.I64)[0], 0; i < 8; i++ {
			fmt.Fprintf(&data, `\%02x`, byte(word>>(8*i)))
		}
	}
	return load(t, fmt.Sprintf(`(module (memory (export "memory") 1) (data (i32.const 0) "%s") (func $nothing) %s)`, &data, &p.funcs))
}

func (p *program) constant(t wasm.ValType) string {
	bits := generate.Bits(p.Rand, t)
	switch t {
	case wasm.V128:
		return fmt.Sprintf("(v128.const i64x2 %#x %#x)", bits[0], bits[1])
	case wasm.I32:
		return fmt.Sprintf("(i32.const %#x)", uint32(bits[0]))
	case wasm.I64:
		return fmt.Sprintf("(i64.const %#x)", bits[0])
	}
	return fmt.Sprintf("(%s.const %g)", t, p.NormFloat64())
}

func form(words ...string) string { return "(" + strings.Join(words, " ") + ")" }
