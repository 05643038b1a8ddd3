package object

import (
	"flag"
	"fmt"
	"runtime"
	"testing"

	"github.com/ingot-wasm/ingot"
)

func TestHandles(t *testing.T) {
	onEachTarget(t, bothChecks[:1], func(h *host) {
		h.objectFrom("heap", "heap.wat")
		h.run("handles.c", "heap.o", "-DCHURN=10000")
		h.gcc("-shared", "-nostdlib", "-Wl,--no-undefined", "heap.o", "-o", "heap.so")
		h.run("heaps.c", "./heap.so", "-pthread")
	})
}

// Every allocation moves every young object, those in the frames below an import too.
func TestReferencesUnderStress(t *testing.T) {
	onEachTarget(t, bothChecks, func(h *host) {
		h.options.GCStress = true
		h.unoptimiseIfExplicit()
		h.objectFrom("heap", "heap.wat")
		h.run("handles.c", "heap.o", "-DCHURN=5")
		h.objectFrom("ext", "externs.wat")
		h.run("externs.c", "ext.o")
	})
}

// unoptimiseIfExplicit covers both levels, where the kind of check hardly matters.
func (h *host) unoptimiseIfExplicit() {
	if h.options.BoundsChecks == ingot.ExplicitChecks {
		h.options.Level = ingot.O0
	}
}

func TestFullHeapIsATrap(t *testing.T) {
	onEachTarget(t, bothChecks[:1], func(h *host) {
		h.options.MaxMemory = 4 << 20
		h.objectFrom("heap", "heap.wat")
		h.run("exhaustion.c", "heap.o")
	})
}

var instances = flag.Int("instances", 10000, "how many instances with heaps to make and free")

// Under qemu, /proc would describe the emulator.
func TestHeapsAndMemoriesDoNotLeak(t *testing.T) {
	t.Parallel()
	for _, checks := range bothChecks {
		t.Run(string(checks), func(t *testing.T) {
			h := newHost(t, runtime.GOARCH, checks)
			h.objectFrom("unmade", "unmade.wat")
			h.objectFrom("mem", "memories.wat")
			h.objectFrom("control", "control.wat")
			h.run("heap_leaks.c", "unmade.o", "mem.o", "control.o", fmt.Sprint("-DCYCLES=", *instances))
		})
	}
}
