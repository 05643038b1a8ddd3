package tests

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/exefile"
	"github.com/ingot-wasm/ingot/internal/launch"
	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// timeLimit stops a generated program that hangs.
const timeLimit = 2 * time.Minute

var defaultConfig = compile.Config{Level: compile.DefaultLevel, Verify: true}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// build compiles a module, in either format, and returns the executable's path.
func build(t testing.TB, cfg compile.Config, source string, settings image.Settings) string {
	t.Helper()
	testenv.Runs(t, cfg.Target)
	m, err := text.Load("test", []byte(source), wasm.Supported)
	check(t, err)
	executable, err := compile.Command(t.Context(), cfg, m, settings)
	check(t, err)
	path := filepath.Join(t.TempDir(), "guest")
	check(t, exefile.Write(path, executable))
	return path
}

func command(t testing.TB, path string, args ...string) *exec.Cmd {
	return commandFor(t, "", path, args...)
}

func commandFor(t testing.TB, target, path string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), timeLimit)
	t.Cleanup(cancel)
	cmd, err := launch.Command(ctx, target, path, append([]string{path}, args...))
	check(t, err)
	return cmd
}

// runOn compiles a module for a target, and runs it.
func runOn(t testing.TB, target, source string, settings image.Settings, args ...string) outcome {
	t.Helper()
	cfg := defaultConfig
	cfg.Target = target
	return run(t, commandFor(t, target, build(t, cfg, source, settings), args...))
}

// outcome is how a program ended. Its status is -1 if a signal killed it.
type outcome struct {
	status         int
	stdout, stderr string
}

func run(t testing.TB, cmd *exec.Cmd) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		check(t, err)
	}
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}
