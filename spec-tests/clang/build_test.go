package clang

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ingot-wasm/ingot"
	"github.com/ingot-wasm/ingot/internal/exefile"
	"github.com/ingot-wasm/ingot/internal/launch"
	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/wasm"
)

// tool runs a compiler in testdata, and returns the path of its output.
func tool(t *testing.T, name string, args ...string) string {
	t.Helper()
	output := filepath.Join(t.TempDir(), "program")
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, name), append(args, "-o", output)...)
	cmd.Dir = "testdata"
	cmd.Env = append(os.Environ(), "PATH="+filepath.Dir(cmd.Path)) // clang runs any wasm-opt that it finds
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, out)
	}
	return output
}

func driverFor(source string) string {
	if strings.HasSuffix(source, ".cpp") {
		return "clang++-19"
	}
	return "clang-19"
}

// buildModule compiles a source for wasm32-wasi, unless the flags name another target.
func buildModule(t *testing.T, source string, flags ...string) string {
	t.Helper()
	testenv.Program(t, "wasm-ld-19")
	for _, library := range []string{"libc.a", "libc++.a", "libc++abi.a"} {
		if _, err := os.Stat("/usr/lib/wasm32-wasi/" + library); err != nil {
			testenv.Missing(t, "this test needs wasi-libc, libc++-19-dev-wasm32 and libc++abi-19-dev-wasm32: %v", err)
		}
	}
	common := []string{"--target=wasm32-wasi", "-Wall", "-Werror", "-Wl,-z,stack-size=1048576", source}
	return tool(t, driverFor(source), slices.Concat(common, flags)...)
}

func buildNative(t *testing.T, source string) string {
	t.Helper()
	return tool(t, driverFor(source), "-O1", "-ffp-contract=off", source)
}

// readUsing returns a module that must use some features.
func readUsing(t *testing.T, path string, features wasm.Features) []byte {
	t.Helper()
	binary, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	m, err := wasm.Load(binary, wasm.Supported)
	if err != nil {
		t.Fatal(err)
	}
	if !m.Uses().Has(features) {
		t.Fatalf("the module uses %v, want %v", m.Uses(), features)
	}
	return binary
}

// An executable is a file and its target, which is empty for the host.
type executable struct{ path, target string }

// eachBuild runs a subtest for each target and for the lowest and highest levels.
func eachBuild(t *testing.T, module []byte, opts ingot.Options, test func(*testing.T, executable)) {
	testenv.EachTarget(t, func(t *testing.T, target string) {
		for _, level := range []ingot.Level{ingot.O0, ingot.O2} {
			t.Run("O"+string(level), func(t *testing.T) {
				opts.Target, opts.Level, opts.Debug.Verify = target, level, true
				file, err := ingot.Compile(t.Context(), module, opts)
				if err != nil {
					t.Fatal(err)
				}
				path := filepath.Join(t.TempDir(), "program")
				if err := exefile.Write(path, file); err != nil {
					t.Fatal(err)
				}
				test(t, executable{path, target})
			})
		}
	})
}

type outcome struct {
	stdout, stderr string
	status         int
}

func (e executable) run(t *testing.T, args ...string) outcome {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd, err := launch.Command(ctx, e.target, e.path, append([]string{"program"}, args...))
	if err != nil {
		t.Fatal(err)
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); ctx.Err() != nil || err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatalf("running %s: %v", e.path, errors.Join(ctx.Err(), err))
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// nativeOutput returns what a source prints when it is built for the host.
func nativeOutput(t *testing.T, source string, args ...string) string {
	t.Helper()
	got := executable{path: buildNative(t, source)}.run(t, args...)
	if got.status != 0 || got.stdout == "" {
		t.Fatalf("the native build of %s: %+v", source, got)
	}
	return got.stdout
}

func (got outcome) prints(t *testing.T, want string) {
	t.Helper()
	if got != (outcome{stdout: want}) {
		t.Errorf("status %d, standard error %q, and printed:\n%s\nwant:\n%s", got.status, got.stderr, got.stdout, want)
	}
}

func (got outcome) traps(t *testing.T, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if got.status != ingot.ExitTrap || !strings.Contains(got.stderr, phrase) {
			t.Errorf("status %d and standard error %q, want a trap that mentions %q", got.status, got.stderr, phrase)
		}
	}
}
