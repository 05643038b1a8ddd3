package compile

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

func load(t *testing.T, source string) *wasm.Module {
	t.Helper()
	m, err := text.Load("test.wat", []byte(source), wasm.Supported)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func symbolNames(t *testing.T, file []byte) (names []string) {
	t.Helper()
	f, err := elf.NewFile(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	symbols, err := f.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range symbols {
		names = append(names, s.Name)
	}
	return names
}

func TestOnlyWhatIsReachedIsLinked(t *testing.T) {
	m := load(t, `(module
		(import "wasi_snapshot_preview1" "sched_yield" (func $yield (result i32)))
		(import "wasi_snapshot_preview1" "fd_sync" (func $sync (param i32) (result i32)))
		(func $unused (drop (call $sync (i32.const 1))))
		(func $main (export "_start") (drop (call $yield))))`)
	file, err := Command(t.Context(), Config{Level: DefaultLevel}, m, image.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	names := symbolNames(t, file)
	for name, want := range map[string]bool{
		"main": true, "runtime.WasiSchedYield": true,
		"unused": false, "runtime.WasiFdSync": false, serveSymbol: false,
	} {
		if slices.Contains(names, name) != want {
			t.Errorf("%s is linked: %v, want %v", name, !want, want)
		}
	}
}

// Code that skipped validation breaks the translator's invariants, as a bug would.
func TestPanicsNameTheFunctionAndPass(t *testing.T) {
	var source, calls strings.Builder
	for i := range 40 {
		fmt.Fprintf(&source, "(func $f%d nop)", i)
		fmt.Fprintf(&calls, "(call $f%d)", i)
	}
	fmt.Fprintf(&source, `(func (export "_start") %s)`, &calls)
	m := load(t, source.String())
	const i32Add = 0x6a
	for i := 7; i < 40; i++ {
		m.Funcs[i].Body.Code[0] = i32Add
	}
	cfg := Config{Level: DefaultLevel, Disabled: Set([]string{inlining})}
	for cfg.Workers = range 9 {
		_, err := Command(t.Context(), cfg, m, image.Settings{})
		bug, ok := errors.AsType[*InternalError](err)
		if !ok || bug.Func != "f7" || bug.Pass != translation || !bytes.Contains(bug.Stack, []byte("fromwasm")) {
			t.Fatalf("%d workers: got %v, want an internal error in translating f7", cfg.Workers, err)
		}
	}
	if _, err := Command(t.Context(), cfg, load(t, source.String()), image.Settings{}); err != nil {
		t.Errorf("the next build: %v", err)
	}
}

func TestPanicsOutsideFunctionsAreCaught(t *testing.T) {
	m := load(t, `(module (func (export "_start")))`)
	m.Types = nil
	_, err := Command(t.Context(), Config{}, m, image.Settings{})
	if bug, ok := errors.AsType[*InternalError](err); !ok || bug.Pass != driver {
		t.Errorf("got %v, want an internal error", err)
	}
}

// Workers and the runtime's code are kept from build to build.
func TestEarlierBuildsLeaveNoTrace(t *testing.T) {
	build := func(source string) []byte {
		file, err := Command(t.Context(), Config{Level: 1, CPU: "x86-64-v2", Workers: 1}, load(t, source), image.Settings{})
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	const small = `(module (memory 1) (func (export "_start") (i32.store (i32.const 0) (i32.const 1))))`
	first := build(small)
	build(`(module
		(import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
		(memory 1)
		(func (export "_start") (loop (br_if 0 (call $random (i32.load (i32.const 0)) (i32.const 4))))))`)
	if !bytes.Equal(first, build(small)) {
		t.Error("the same module gave another executable")
	}
}

func TestServerKeepsWhatItsClientAsksFor(t *testing.T) {
	m := load(t, `(module (func (export "f") (result i32) (i32.const 1)))`)
	p, err := Server(t.Context(), Config{Level: DefaultLevel}, []*wasm.Module{m, m}, false)
	if err != nil {
		t.Fatal(err)
	}
	addresses := map[uint64]bool{}
	for _, u := range p.Units {
		for _, name := range []string{u.InitSymbol(), u.AdapterSymbol(0)} {
			address, ok := p.Address(name)
			if !ok || addresses[address] {
				t.Errorf("%s is at %#x, %v; want an address of its own", name, address, ok)
			}
			addresses[address] = true
		}
	}
}

func BenchmarkTinyServer(b *testing.B) {
	m, err := text.Load("", []byte(`(module (func (export "f")))`), wasm.Supported)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := Server(b.Context(), Config{Level: DefaultLevel}, []*wasm.Module{m}, true); err != nil {
			b.Fatal(err)
		}
	}
}
