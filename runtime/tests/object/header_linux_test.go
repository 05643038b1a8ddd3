package object

import (
	"bytes"
	"debug/elf"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot"
	"github.com/ingot-wasm/ingot/internal/cheader"
	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// With the prefix "static", or as both parts of an import, these meet keywords,
// the header's own names, its comments and each other's escapes.
var awkwardNames = []string{
	"", "a", "a_a", "a-a", "a_2Da", "export_a_2Da", "new", "free", "instance", "imports", "wasi", "trap_message", "v128",
	"static", "assert", "cast", "size", "t", "SIZE", "MAX", "1", "_", "ingot_header", "import", "é", "\x00", "\n#error", "*/", "/*", "??/", `\`, `"`,
}

// literal writes a name as the text format does.
func literal(name string) string {
	return `"` + strings.ReplaceAll(fmt.Sprintf("% x", " "+name)[2:], " ", `\`) + `"`
}

func TestAnyNameIsSafeAndDistinct(t *testing.T) {
	h := nativeHost(t)
	var source, host strings.Builder
	source.WriteString(`(module (import "wasi_snapshot_preview1" "sched_yield" (func (result i32)))`)
	for _, module := range awkwardNames {
		for _, name := range awkwardNames {
			fmt.Fprintf(&source, "(import %s %s (func (param v128)))", literal(module), literal(name))
		}
	}
	source.WriteString(`(import "a" "a" (func (param i32))) (table (export "*/ table") 0 funcref) (func (export "ref") (param funcref))`)
	for i, name := range awkwardNames {
		fmt.Fprintf(&source, "(func (export %s) (result i32) (i32.const %d))", literal(name), i)
	}
	source.WriteString(")")
	h.object("static", []byte(source.String()))
	h.objectFrom("lib", "lib.wat")

	m, err := text.Load("", []byte(source.String()), wasm.Supported)
	h.check(err)
	host.WriteString(`#include <assert.h>
		#include <string.h>
		#include "lib.h"
		#include "static.h"
		#include "static.h"
		int main(void) {
		static_imports never_called; static_instance *m; int32_t got;
		memset(&never_called, 1, sizeof never_called);
		memset(&never_called.wasi, 0, sizeof never_called.wasi);
		assert(static_new(&never_called, &m) == 0);`)
	exports := cheader.New(m, "static").Exports
	if len(exports) != len(awkwardNames) {
		t.Fatalf("C sees %d exports, want %d", len(exports), len(awkwardNames))
	}
	for i, export := range exports {
		fmt.Fprintf(&host, "assert(%s(m, &got) == 0 && got == %d);\n", export.Identifier, i)
	}
	h.write("main.c", []byte(host.String()+"return 0; }\n"))

	h.runInEveryDialect("static.o")
}

// runInEveryDialect builds and runs main.c as old and new C and C++.
func (h *host) runInEveryDialect(objects ...string) {
	for _, build := range [][]string{{"gcc", "c", "c99"}, {"clang-19", "c", "c23"}, {"g++", "c++", "c++11"}, {"g++", "c++", "c++20"}} {
		args := []string{"-pedantic", "-x", build[1], "-std=" + build[2], "main.c", "-x", "none"}
		h.succeed(testenv.Program(h, build[0]), slices.Concat(args, objects, strictC)...)
		h.succeed("./a.out")
	}
}

// Each global has a setter, whose name is no other's, nor that of anything for handles.
func TestHeadersWithHandlesCompile(t *testing.T) {
	h := nativeHost(t)
	var source, host strings.Builder
	source.WriteString(`(module (import "static" "ingot_ref" (func (param anyref))) (import "static_ingot" "object" (func (result exnref)))
		(memory 1 1 shared) (tag (export "*/ tag")) (func (export "make") (result i31ref) (ref.i31 (i32.const 1)))`)
	for _, name := range append(awkwardNames, "ingot_ref", "ingot_release", "ingot_notify", "ingot_set_a", "set_a") {
		fmt.Fprintf(&source, "(global (export %s) (mut anyref) (ref.null any))", literal(name))
	}
	source.WriteString(")")
	h.object("static", []byte(source.String()))
	for prefix, file := range map[string]string{"heap": "heap.wat", "ext": "externs.wat", "control": "control.wat", "mem": "memories.wat"} {
		h.objectFrom(prefix, file)
		fmt.Fprintf(&host, "#include \"%s.h\"\n", prefix)
	}

	m, err := text.Load("", []byte(source.String()), wasm.Supported)
	h.check(err)
	host.WriteString(`#include <assert.h>
		#include <string.h>
		#include "static.h"
		int main(void) {
		static_imports never_called; static_instance *m; static_ingot_ref ref;
		memset(&never_called, 1, sizeof never_called);
		assert(static_new(&never_called, &m) == 0 && static_ingot_notify(&ref, 1) == 0);`)
	api := cheader.New(m, "static")
	for _, export := range api.Exports[1:] {
		fmt.Fprintf(&host, "assert(%s(m, &ref) == 0 && !ref && static_make(m, &ref) == 0);\n", export.Identifier)
		fmt.Fprintf(&host, "assert(%s(m, static_ingot_hand_over(ref)) == 0);\n", api.Setter(export))
		fmt.Fprintf(&host, "assert(%s(m, &ref) == 0 && ref && static_ingot_release(m, ref) == 0);\n", export.Identifier)
	}
	h.write("main.c", []byte(host.String()+"return 0; }\n"))
	h.runInEveryDialect("static.o")
}

func TestWhatCannotCrossIsNamed(t *testing.T) {
	h := nativeHost(t)
	h.objectFrom("control", "control.wat")
	header := string(h.read(filepath.Join(h.dir, "control.h")))
	for _, want := range []string{`The tag "tag" is left out`, `The global "next" is left out`, `"typed" is left out`} {
		if !strings.Contains(header, want) {
			t.Errorf("the header lacks %s:\n%s", want, header)
		}
	}
	_, err := ingot.CompileObject(t.Context(), []byte(`(module (type (func))
		(import "env" "plain" (memory 1)) (import "env" "twice" (memory 1 1 shared)) (import "env" "twice" (memory 1 1 shared))
		(import "env" "typed" (func (param (ref 0)))))`), h.options)
	for _, want := range []string{"3 unresolved imports", "memory 1, but it is not shared", "an earlier memory has that name", `"typed": func ((ref 0))`} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %s", err, want)
		}
	}
}

func TestOnlyTheHeadersNamesAreGlobal(t *testing.T) {
	onEachTarget(t, bothChecks, func(h *host) {
		h.object("m", []byte(`(module (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
			(memory (export "memory") 1) (func $memcpy (export "f") (call $exit (i32.load (i32.const 0)))))`))
		file, err := elf.NewFile(bytes.NewReader(h.read(filepath.Join(h.dir, "m.o"))))
		h.check(err)
		symbols, err := file.Symbols()
		h.check(err)
		var globals []string
		for _, s := range symbols {
			if elf.ST_BIND(s.Info) != elf.STB_LOCAL {
				globals = append(globals, s.Name)
			}
		}
		if got, want := strings.Join(globals, " "), "m_memory m_f m_new m_free m_trap_message m_exit_status"; got != want {
			h.Errorf("the global symbols are %s, want %s", got, want)
		}
	})
}
