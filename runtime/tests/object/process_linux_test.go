package object

import (
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"github.com/ingot-wasm/ingot"
	"github.com/ingot-wasm/ingot/internal/testenv"
)

func TestThreadsAndObjectsShareAProcess(t *testing.T) {
	onEachTarget(t, bothChecks, func(h *host) {
		h.objectFrom("one", "peek.wat")
		h.objectFrom("two", "peek.wat")
		h.run("threads.c", "one.o", "two.o", "-pthread")
	})
}

func TestForeignFaultsArePassedOn(t *testing.T) {
	onEachTarget(t, bothChecks[:1], func(h *host) {
		h.objectFrom("one", "peek.wat")
		h.objectFrom("two", "peek.wat")
		h.gcc(h.source("faults.c"), "one.o", "two.o")
		h.succeed("./a.out", "handler")
		h.succeed("./a.out", "later")
		for _, mode := range []string{"default", "sent", "result", "once", "ignored"} {
			got := h.execute("./a.out", mode)
			if got.stdout != "alive\n" || got.Sys().(syscall.WaitStatus).Signal() != syscall.SIGSEGV {
				h.Errorf("%s: want death by SIGSEGV after printing \"alive\", got %v and %q\n%s", mode, got.ProcessState, got.stdout, got.stderr)
			}
		}
	})
}

// qemu ignores the limit, so this is for the host's own target.
func TestExplicitChecksNeedNoHandlerOrReservation(t *testing.T) {
	h := newHost(t, runtime.GOARCH, ingot.ExplicitChecks)
	h.objectFrom("one", "peek.wat")
	h.options.BoundsChecks = ingot.GuardPages
	h.objectFrom("two", "peek.wat")
	h.run("capped.c", "one.o", "two.o")
}

// addReactor builds the guest in C, and makes the files that it is to find.
func (h *host) addReactor() {
	h.succeed(testenv.Program(h, "clang-19"), "--target=wasm32-wasi", "-mexec-model=reactor", "-O1", h.source("reactor.c"), "-o", "reactor.wasm")
	h.object("reactor", h.read(filepath.Join(h.dir, "reactor.wasm")))
	h.write("granted/file", []byte("file"))
	h.write("secret", []byte("secret"))
}

func TestReactorHasOnlyItsGrants(t *testing.T) {
	onEachTarget(t, bothChecks, func(h *host) {
		h.addReactor()
		h.run("wasi.c", "reactor.o")
	})
}

// Under qemu, /proc would describe the emulator.
func TestNothingLeaks(t *testing.T) {
	t.Parallel()
	for _, checks := range bothChecks {
		t.Run(string(checks), func(t *testing.T) {
			h := newHost(t, runtime.GOARCH, checks)
			h.addReactor()
			h.objectFrom("lib", "lib.wat")
			h.run("leaks.c", "reactor.o", "lib.o")
		})
	}
}
