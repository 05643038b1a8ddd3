package spectests

import (
	"context"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/exefile"
	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/spec-tests/compare"
	"github.com/ingot-wasm/ingot/wasm"
)

var (
	csmithCount = flag.Int("csmith.count", 6, "how many Csmith programs to compare")
	csmithSeed  = flag.Int("csmith.seed", 1, "the seed of the first")
)

const csmithHeaders = "/usr/include/csmith"

// TestCsmith compares random C programs, built for WASI and then by Ingot, with
// their native builds.
func TestCsmith(t *testing.T) {
	testenv.Program(t, "csmith")
	testenv.Program(t, "clang-19")
	testenv.Program(t, "wasm-ld-19")
	for _, needed := range []string{csmithHeaders, "/usr/lib/wasm32-wasi/libc.a"} {
		if _, err := os.Stat(needed); err != nil {
			testenv.Missing(t, "this test needs libcsmith-dev and wasi-libc: %v", err)
		}
	}
	var next, endless, unportable atomic.Int64
	next.Store(int64(*csmithSeed) - 1)
	t.Run("programs", func(t *testing.T) {
		for i := range *csmithCount {
			t.Run(strconv.Itoa(i), func(t *testing.T) {
				t.Parallel()
				for { // until a seed gives a program that can be compared
					switch compareCsmith(t, int(next.Add(1))) {
					case csmithEndless:
						endless.Add(1)
					case csmithUnportable:
						unportable.Add(1)
					default:
						return
					}
				}
			})
		}
	})
	t.Logf("compared %d programs; passed over %d that ran too long natively, and %d whose WASI build differs from the native one under wazero too",
		*csmithCount, endless.Load(), unportable.Load())
}

type csmithOutcome int

const (
	csmithCompared csmithOutcome = iota
	csmithEndless
	csmithUnportable // C leaves open some of what the two targets do differently
)

func compareCsmith(t *testing.T, seed int) csmithOutcome {
	dir := t.TempDir()
	tool := func(name string, args ...string) {
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("seed %d: %v: %v\n%s", seed, cmd, err, out)
		}
	}
	tool("csmith", "--seed", strconv.Itoa(seed), "--output", "program.c")
	tool("clang-19", "-w", "-I"+csmithHeaders, "program.c", "-o", "native")
	want, err := outputWithin(t.Context(), time.Second, filepath.Join(dir, "native"))
	if errors.Is(err, context.DeadlineExceeded) {
		return csmithEndless
	} else if err != nil {
		t.Fatalf("seed %d: the native build: %v", seed, err)
	}

	// Each of clang's levels gives differently shaped WebAssembly.
	level := []string{"-O0", "-O1", "-O2", "-Os"}[seed%4]
	tool("clang-19", "-w", "-I"+csmithHeaders, "--target=wasm32-wasi", level, "-Wl,-z,stack-size=1048576", "program.c", "-o", "program.wasm")
	binary, err := os.ReadFile(filepath.Join(dir, "program.wasm"))
	if err != nil {
		t.Fatal(err)
	}
	m, err := wasm.Load(binary, wasm.Supported)
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	cfg := compile.Config{Level: compile.DefaultLevel, Verify: true}
	executable, err := compile.Command(t.Context(), cfg, m, image.Settings{})
	if err == nil {
		err = exefile.Write(filepath.Join(dir, "ingot"), executable)
	}
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	const patience = 20 * time.Second
	got, err := outputWithin(t.Context(), patience, filepath.Join(dir, "ingot"))
	if got == want && err == nil {
		return csmithCompared
	}
	opts := compare.Options{Config: cfg, OracleCompiler: true, Timeout: patience}
	difference, oracleErr := compare.Command(t.Context(), opts, m, compare.Invocation{Args: []string{"program"}})
	if difference == nil && oracleErr == nil {
		return csmithUnportable
	}
	t.Errorf("seed %d, clang %s: printed %q (error: %v), want %q\nagainst wazero: %v (error: %v)", seed, level, got, err, want, difference, oracleErr)
	return csmithCompared
}

func outputWithin(ctx context.Context, limit time.Duration, path string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	out, err := exec.CommandContext(ctx, path).Output()
	if err != nil {
		err = errors.Join(ctx.Err(), err)
	}
	return string(out), err
}
