package object

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot"
	"github.com/ingot-wasm/ingot/spec-tests/generate"
	"github.com/ingot-wasm/ingot/wasm"
)

var programs = flag.Int("programs", 20, "how many generated programs to compare")

// An object's code differs from an executable's in every access and indirect
// call. Package spectests compares the executables of such programs with other engines.
func TestGeneratedProgramsBehaveAsExecutables(t *testing.T) {
	t.Parallel()
	t.Run("2.0", func(t *testing.T) { nativeHost(t).compareWithExecutables(0) })
	t.Run("extensions", func(t *testing.T) { nativeHost(t).compareWithExecutables(generate.Extensions) })
}

func (h *host) compareWithExecutables(features wasm.Features) {
	var source, calls strings.Builder
	var objects []string
	for seed := range *programs {
		module := []byte(generate.Program(uint64(seed), generate.Options{SIMD: true, Command: true, Features: features}))
		h.options.GCStress = false
		exe, err := ingot.Compile(h.Context(), module, h.options.Options)
		h.check(err)
		h.write(fmt.Sprint("exe", seed), exe)
		h.check(os.Chmod(filepath.Join(h.dir, fmt.Sprint("exe", seed)), 0o777))
		for _, h.options.BoundsChecks = range bothChecks {
			h.options.GCStress = h.options.BoundsChecks == ingot.ExplicitChecks
			prefix := fmt.Sprint(h.options.BoundsChecks, seed)
			h.object(prefix, module)
			objects = append(objects, prefix+".o")
			fmt.Fprintf(&source, "#include \"%s.h\"\n", prefix)
			fmt.Fprintf(&calls, "RUN(%s)\n", prefix)
		}
	}
	h.write("main.c", []byte(source.String()+`#include <stdio.h>
		#include <string.h>
		#define RUN(p) if (argc == 2 && !strcmp(argv[1], #p)) { \
			p##_instance *m; \
			int trap = p##_new(&(p##_imports){.wasi.stdio = (int[]){0, 1, 2}}, &m); \
			if (!trap) trap = p##__start(m); \
			if (trap == INGOT_TRAP_EXIT) return p##_exit_status(m); \
			return trap ? fprintf(stderr, "wasm trap: %s\n", p##_trap_message(trap)), 134 : 0; }
		int main(int argc, char **argv) {`+calls.String()+"return 1; }\n"))
	h.gcc(append(objects, "main.c")...)

	for seed := range *programs {
		want := h.execute(fmt.Sprint("./exe", seed))
		for _, checks := range bothChecks {
			got := h.execute("./a.out", fmt.Sprint(checks, seed))
			if got.ExitCode() != want.ExitCode() || got.stdout != want.stdout || !strings.HasPrefix(want.stderr, got.stderr) {
				h.Errorf("seed %d, %s: %v, %d bytes, %q; the executable: %v, %d bytes, %q",
					seed, checks, got.ProcessState, len(got.stdout), got.stderr, want.ProcessState, len(want.stdout), want.stderr)
			}
		}
	}
}
