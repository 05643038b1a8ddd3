package object

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot"
	"github.com/ingot-wasm/ingot/internal/testenv"
)

func TestCallsAndTraps(t *testing.T) {
	onEachTarget(t, bothChecks, func(h *host) {
		h.objectFrom("lib", "lib.wat")
		h.run("calls.c", "lib.o")
	})
}

func TestExceptionsAndTailCalls(t *testing.T) {
	onEachTarget(t, bothChecks, func(h *host) {
		h.options.StackSize = 64 << 10
		h.unoptimiseIfExplicit()
		h.objectFrom("control", "control.wat")
		h.run("control.c", "control.o")
	})
}

func TestUnoptimisedInASharedLibrary(t *testing.T) {
	onEachTarget(t, bothChecks[:1], func(h *host) {
		h.options.Level = ingot.O0
		h.objectFrom("lib", "lib.wat")
		h.gcc("-shared", "-nostdlib", "-Wl,--no-undefined", "lib.o", "-o", "lib.so")
		h.run("calls.c", "./lib.so")
	})
}

// A frame is allocated before it is checked. Here the second would reach past the
// room that signals get, into the guard.
func TestHugeFramesExhaustTheStack(t *testing.T) {
	onEachTarget(t, bothChecks[:1], func(h *host) {
		const vectors = 45000
		var module strings.Builder
		module.WriteString(`(module (memory 11) (func $deep (export "deep") (result v128)`)
		for i := range vectors {
			fmt.Fprintf(&module, "(v128.load (i32.const %d))", 16*i)
		}
		module.WriteString("(v128.store (i32.const 0) (call $deep))" + strings.Repeat(" i32x4.add", vectors-1) + "))")
		h.options.Debug.Verify, h.options.Level = false, ingot.O0
		h.object("big", []byte(module.String()))
		h.write("main.c", []byte(`#include "big.h"
			int main(void) { big_instance *m; return big_new(NULL, &m) || big_deep(m, NULL) != INGOT_TRAP_STACK_EXHAUSTED; }`))
		h.gcc("main.c", "big.o")
		h.succeed("./a.out")
	})
}

func TestLimitsApplyToEachInstance(t *testing.T) {
	h := nativeHost(t)
	h.options.MaxMemory, h.options.StackSize = 3<<16, 64<<20
	h.objectFrom("roomy", "lib.wat")
	h.options.BoundsChecks, h.options.StackSize = ingot.ExplicitChecks, 64<<10
	h.objectFrom("tight", "lib.wat")
	h.run("limits.c", "roomy.o", "tight.o")
}

func TestInstantiationCanTrap(t *testing.T) {
	h := nativeHost(t)
	h.object("data", []byte(`(module (memory 1) (data (i32.const 65535) "ab"))`))
	h.object("start", []byte(`(module (memory 0) (func $f (drop (i32.load (i32.const 0)))) (start $f))`))
	h.object("table", []byte(`(module (table 1 funcref) (func $f) (elem (i32.const 1) $f))`))
	h.object("empty", []byte(`(module)`))
	h.write("main.c", []byte(`#include <stdio.h>
		#include "data.h"
		#include "start.h"
		#include "table.h"
		#include "empty.h"
		#define TRY(p) p##_instance *p; puts(p##_trap_message(p##_new(NULL, &p))); p##_free(p)
		int main(void) { TRY(data); TRY(start); TRY(table); TRY(empty); }`))
	h.gcc("main.c", "data.o", "start.o", "table.o", "empty.o")
	want := "out of bounds memory access\nout of bounds memory access\nout of bounds table access\nno trap\n"
	if got := h.succeed("./a.out"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOldProcessorIsRefused(t *testing.T) {
	h := newHost(t, "amd64", ingot.GuardPages)
	h.object("v3", []byte(`(module)`))
	h.options.CPU = "x86-64-v2"
	h.object("v2", []byte(`(module)`))
	h.write("main.c", []byte(`#include <stdio.h>
		#include "v2.h"
		#include "v3.h"
		#define TRY(p) p##_instance *p; puts(p##_trap_message(p##_new(NULL, &p))); p##_free(p)
		int main(void) { TRY(v2); TRY(v3); }`))
	h.gcc("-static", "main.c", "v2.o", "v3.o")
	const refused = "the processor is older than the object's --cpu\n"
	for cpu, want := range map[string]string{"core2duo": refused + refused, "Nehalem": "no trap\n" + refused, "max": "no trap\nno trap\n"} {
		if got := h.succeed(testenv.Program(t, "qemu-x86_64"), "-cpu", cpu, "./a.out"); got != want {
			t.Errorf("on %s: got %q, want %q", cpu, got, want)
		}
	}
}
