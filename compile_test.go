package ingot

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/ingot-wasm/ingot/internal/compile"
)

var emptyCommand = []byte(`(module (func (export "_start")))`)

func TestModuleErrors(t *testing.T) {
	const prefix = "\x00asm\x01\x00\x00\x00\x01\x04\x01\x60\x00\x00\x03\x02\x01\x00"
	for module, want := range map[string]ModuleError{
		prefix + "\x0a\x05\x01\x03\x00\xff\x0b":                     {Problem: Malformed, Offset: 23},
		prefix + "\x0a\x05\x01\x03\x00\x6a\x0b":                     {Problem: Invalid, Offset: 23},
		prefix + "\x0a\x06\x01\x04\x00\xe2\x00\x0b":                 {Problem: Unsupported, Offset: 23}, // suspend
		prefix + "\x0a\x0a\x01\x08\x01\xff\xff\xff\xff\x07\x7f\x0b": {Problem: TooLarge, Offset: 22},
		"(module\n (func i32.frob))":                                {Problem: Malformed, Line: 2, Column: 8},
		"(module\n (func i32.add))":                                 {Problem: Invalid, Line: 2, Column: 8},
	} {
		_, err := Compile(t.Context(), []byte(module), Options{Name: "m"})
		got, ok := errors.AsType[*ModuleError](err)
		if !ok {
			t.Errorf("%q: got %v, want a ModuleError", module, err)
			continue
		}
		if want.message = got.message; *got != want || !strings.HasPrefix(err.Error(), "m:") {
			t.Errorf("%q: got %#v, want %#v", module, *got, want)
		}
	}
}

func TestLibraryWithImportsIsToldOfBoth(t *testing.T) {
	_, err := Compile(t.Context(), []byte(`(module (import "a" "b" (func)))`), Options{})
	_, entry := errors.AsType[*EntryError](err)
	_, imports := errors.AsType[*ImportError](err)
	if !entry || !imports {
		t.Errorf("got %v, want an EntryError and an ImportError", err)
	}
}

func TestThreadWithoutAnEntryIsAnEntryError(t *testing.T) {
	const spawns = `(import "wasi" "thread-spawn" (func (param i32) (result i32)))`
	for _, otherImport := range []string{"", `(import "a" "b" (func))`} {
		_, err := Compile(t.Context(), []byte(spawns+otherImport+`(func (export "_start"))`), Options{Name: "m"})
		got, ok := errors.AsType[*EntryError](err)
		if !ok || !strings.HasPrefix(got.Error(), "m: ") || !strings.Contains(got.Error(), "wasi_thread_start") {
			t.Errorf("with %q: got %v, want an EntryError that names the module and the export", otherImport, err)
		}
	}
}

func TestOptionErrors(t *testing.T) {
	for _, opts := range []Options{
		{Target: "plan9/mips"},
		{CPU: "pentium"},
		{Level: "fast"},
		{Level: "3"},
		{Workers: -1},
		{Env: []string{"A=\x00"}},
		{Dirs: []Dir{{Guest: "/"}}},
		{Debug: Debug{Disable: []string{"frob"}}},
		{Debug: Debug{PrintAfter: "select"}},
	} {
		_, err := Compile(t.Context(), emptyCommand, opts)
		if _, ok := errors.AsType[*OptionError](err); !ok {
			t.Errorf("%+v: got %v, want an OptionError", opts, err)
		}
	}
}

func TestInternalErrorsKeepTheirPlace(t *testing.T) {
	err := publicError("m", &compile.InternalError{Func: "f", Pass: "gcm", Cause: "oops"})
	if got, ok := errors.AsType[*InternalError](err); !ok || got.Func != "f" || got.Pass != "gcm" || !strings.Contains(got.Error(), "oops") {
		t.Errorf("got %#v", err)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if exe, err := Compile(ctx, emptyCommand, Options{}); exe != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %d bytes and %v", len(exe), err)
	}
}

// Builds share the compiled runtime, which must follow each one's options.
func TestConcurrentBuildsDoNotMix(t *testing.T) {
	levels := []Level{O0, O2, O0, ""}
	exes := make([][]byte, len(levels))
	var builds sync.WaitGroup
	for i, level := range levels {
		builds.Go(func() {
			var err error
			if exes[i], err = Compile(t.Context(), emptyCommand, Options{Level: level}); err != nil {
				t.Error(err)
			}
		})
	}
	builds.Wait()
	if !bytes.Equal(exes[0], exes[2]) || !bytes.Equal(exes[1], exes[3]) {
		t.Error("equal options gave different executables")
	}
	if bytes.Equal(exes[0], exes[1]) {
		t.Error("O0 and O2 gave the same executable")
	}
}
