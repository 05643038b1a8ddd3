package compile

import (
	"slices"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/profile"
	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/ssa/fromwasm"
)

const (
	spawnImport  = `(import "wasi" "thread-spawn" (func $spawn (param i32) (result i32)))`
	sharedImport = `(import "env" "memory" (memory 1 1 shared))`
	threadStart  = `(func (export "wasi_thread_start") (param i32 i32))`
)

func TestBrokenThreadContracts(t *testing.T) {
	for fields, want := range map[string]string{
		spawnImport + sharedImport: `has no export "wasi_thread_start", a func (i32, i32) -> ()`,
		spawnImport + sharedImport + `(func (export "wasi_thread_start") (param i32))`: `is a func (i32) -> (), want func (i32, i32) -> ()`,
		spawnImport + sharedImport + `(export "wasi_thread_start" (memory 0))`:         `is a memory 1 1 shared, want func`,
		spawnImport + `(memory 1 1 shared)` + threadStart:                              `defines memory 0 itself`,
		spawnImport + sharedImport + `(memory 1)` + threadStart:                        `defines memory 1 itself`,
		spawnImport + `(import "env" "memory" (memory 1))` + threadStart:               `"env" "memory": memory 1, but it is not shared`,
		`(import "wasi" "thread-spawn" (func (param i64)))` + threadStart:              `but WASI defines it as func (i32) -> (i32)`,
		sharedImport + sharedImport:                                                    `an earlier memory has that name`,
	} {
		err := CheckCommand(load(t, `(module `+fields+`(func (export "_start")))`))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", fields, err, want)
		}
	}
}

func TestOnlyACommandThatSpawnsHasThreadsLinked(t *testing.T) {
	const closing = `(func (export "_start") (drop (call $close (i32.const 0))))`
	for fields, want := range map[string]bool{sharedImport: false, spawnImport + sharedImport + threadStart: true} {
		m := load(t, `(module (import "wasi_snapshot_preview1" "fd_close" (func $close (param i32) (result i32)))`+fields+closing+`)`)
		file, err := Command(t.Context(), Config{Level: DefaultLevel}, m, image.Settings{})
		if err != nil {
			t.Fatal(err)
		}
		if got := slices.Contains(symbolNames(t, file), "runtime.mutex.lock"); got != want {
			t.Errorf("%s: locks are linked: %t, want %t", fields, got, want)
		}
	}
}

// A stand-in would be lost if its name were misspelt, or if calls to the function were inlined.
func TestEveryStandInIsCalled(t *testing.T) {
	source := `(module` + spawnImport + sharedImport
	var calls string
	for _, name := range image.WASINames() {
		fn, _ := image.Import(image.WASIModule, name)
		source += `(import "wasi_snapshot_preview1" "` + name + `" (func $` + name
		for _, param := range fn.Type.Params {
			source += " (param " + param.String() + ")"
		}
		source += strings.Repeat(" (result i32)", len(fn.Type.Results)) + "))"
		calls += " $" + name
	}
	m := load(t, source+threadStart+`(table 64 funcref) (elem (i32.const 0)`+calls+`)
		(func (export "_start") (table.set (i32.const 0) (ref.null func)) (call_indirect (i32.const 1))))`)
	cfg := Config{Level: DefaultLevel, Instrument: &fromwasm.Instrumentation{Layout: profile.NewLayout(m), Path: "profile"}}
	file, err := Command(t.Context(), cfg, m, image.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	linked := symbolNames(t, file)
	for _, a := range threadAliases {
		if !slices.Contains(linked, a.code) || slices.Contains(linked, a.name) {
			t.Errorf("want %s linked in place of %s", a.code, a.name)
		}
	}
}
