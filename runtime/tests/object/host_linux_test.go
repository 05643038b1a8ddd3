package object

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/ingot-wasm/ingot"
	"github.com/ingot-wasm/ingot/internal/testenv"
)

// timeLimit stops a program that hangs.
const timeLimit = 5 * time.Minute

var strictC = []string{"-O2", "-Wall", "-Wextra", "-Werror", "-Wl,--fatal-warnings,-z,text", "-I."}

// gnuNames gives each architecture's name among GNU's tools and qemu's.
var gnuNames = map[string]string{"amd64": "x86_64", "arm64": "aarch64"}

var bothChecks = []ingot.BoundsChecks{ingot.GuardPages, ingot.ExplicitChecks}

// host is a directory in which C programs are built and run.
type host struct {
	*testing.T
	dir, arch string
	options   ingot.ObjectOptions
}

func newHost(t *testing.T, arch string, checks ingot.BoundsChecks) *host {
	t.Parallel()
	options := ingot.Options{Target: "linux/" + arch, Debug: ingot.Debug{Verify: true}}
	return &host{t, t.TempDir(), arch, ingot.ObjectOptions{Options: options, BoundsChecks: checks}}
}

func nativeHost(t *testing.T) *host { return newHost(t, runtime.GOARCH, ingot.GuardPages) }

// onEachTarget runs a test for both targets, with each of the given checks.
func onEachTarget(t *testing.T, checks []ingot.BoundsChecks, test func(*host)) {
	t.Parallel()
	for arch := range gnuNames {
		for _, check := range checks {
			t.Run(arch+"/"+string(check), func(t *testing.T) { test(newHost(t, arch, check)) })
		}
	}
}

func (h *host) check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *host) write(name string, data []byte) {
	h.Helper()
	path := filepath.Join(h.dir, name)
	h.check(os.MkdirAll(filepath.Dir(path), 0o777))
	h.check(os.WriteFile(path, data, 0o666))
}

// source returns the absolute path of a file, given relative to testdata.
func (h *host) source(name string) string {
	path, err := filepath.Abs(filepath.Join("testdata", name))
	h.check(err)
	return path
}

func (h *host) read(path string) []byte {
	h.Helper()
	data, err := os.ReadFile(path)
	h.check(err)
	return data
}

// object writes PREFIX.o and PREFIX.h for a module.
func (h *host) object(prefix string, module []byte) {
	h.Helper()
	h.options.Prefix = prefix
	object, err := ingot.CompileObject(h.Context(), module, h.options)
	h.check(err)
	h.write(prefix+".o", object.File)
	h.write(prefix+".h", object.Header)
}

func (h *host) objectFrom(prefix, file string) { h.Helper(); h.object(prefix, h.read(h.source(file))) }

func (h *host) gcc(args ...string) {
	h.Helper()
	h.succeed(testenv.Program(h, gnuNames[h.arch]+"-linux-gnu-gcc"), append(args, strictC...)...)
}

// outcome is how a program ended.
type outcome struct {
	*os.ProcessState
	stdout, stderr string
}

func (h *host) execute(program string, args ...string) outcome {
	h.Helper()
	if strings.HasPrefix(program, "./") && h.arch != runtime.GOARCH {
		args = append([]string{"-L", "/usr/" + gnuNames[h.arch] + "-linux-gnu", program}, args...)
		program = testenv.Program(h, "qemu-"+gnuNames[h.arch])
	}
	ctx, cancel := context.WithTimeout(h.Context(), timeLimit)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = h.dir, &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		h.check(err)
	}
	return outcome{cmd.ProcessState, stdout.String(), stderr.String()}
}

// succeed runs a program that must exit with 0, and returns its output.
func (h *host) succeed(program string, args ...string) string {
	h.Helper()
	got := h.execute(program, args...)
	if !got.Success() {
		h.Fatalf("%s %s: %v\n%s%s", filepath.Base(program), strings.Join(args, " "), got.ProcessState, got.stdout, got.stderr)
	}
	return got.stdout
}

// run builds and runs a host from testdata, which must succeed silently.
func (h *host) run(file string, objects ...string) {
	h.Helper()
	h.gcc(append([]string{h.source(file)}, objects...)...)
	if output := h.succeed("./a.out"); output != "" {
		h.Errorf("%s printed %q", file, output)
	}
}
