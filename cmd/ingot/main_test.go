package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ingot-wasm/ingot/internal/testenv"
)

// beIngot, in its environment, makes the test binary behave as the command.
const beIngot = "INGOT_TEST_BE_INGOT=1"

func TestMain(m *testing.M) {
	if slices.Contains(os.Environ(), beIngot) {
		main()
	}
	os.Exit(m.Run())
}

// shell runs processes as a user would, in a directory and with a cache of its
// own. PATH is empty, so nothing can lean on another tool.
type shell struct {
	t          *testing.T
	dir, cache string
	env        []string
	stdin      string
}

func newShell(t *testing.T) *shell {
	t.Parallel()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("runs linux/amd64 executables")
	}
	s := &shell{t: t, dir: t.TempDir(), cache: t.TempDir()}
	s.env = []string{"PATH=", cacheVariable + "=" + s.cache, beIngot}
	return s
}

// ended is what a process left behind.
type ended struct {
	t              *testing.T
	command        string
	status         int
	stdout, stderr string
}

func (s *shell) ingot(args ...string) ended {
	s.t.Helper()
	self, err := os.Executable()
	s.check(err)
	return s.exec(self, args...)
}

func (s *shell) exec(program string, args ...string) ended {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), 5*time.Minute)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(s.stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		s.t.Fatal(err)
	}
	return ended{s.t, fmt.Sprint(filepath.Base(program), args), cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// goTool runs the go command in dir, with the user's own environment and more.
func (s *shell) goTool(dir string, env []string, args ...string) {
	s.t.Helper()
	tool := shell{t: s.t, dir: dir, env: append(os.Environ(), env...)}
	if e := tool.exec(testenv.Program(s.t, "go"), args...); e.status != 0 {
		s.t.Fatalf("%s: %s", e.command, e.stderr)
	}
}

// prints requires a quiet success with exactly this output.
func (e ended) prints(stdout string) {
	e.t.Helper()
	if e.status != 0 || e.stdout != stdout || e.stderr != "" {
		e.t.Fatalf("%s: status %d, output %q, messages %q; want 0 and only the output %q", e.command, e.status, e.stdout, e.stderr, stdout)
	}
}

// says requires this status, and each phrase on standard error.
func (e ended) says(status int, phrases ...string) {
	e.t.Helper()
	if e.status != status {
		e.t.Errorf("%s: status %d, want %d\n%s", e.command, e.status, status, e.stderr)
	}
	for _, phrase := range phrases {
		if !strings.Contains(e.stderr, phrase) {
			e.t.Errorf("%s: the message lacks %q:\n%s", e.command, phrase, e.stderr)
		}
	}
}

func (s *shell) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *shell) path(name string) string { return filepath.Join(s.dir, name) }

func (s *shell) write(name, contents string) {
	s.t.Helper()
	s.check(os.MkdirAll(filepath.Dir(s.path(name)), 0o777))
	s.check(os.WriteFile(s.path(name), []byte(contents), 0o666))
}

func (s *shell) read(name string) string {
	s.t.Helper()
	data, err := os.ReadFile(s.path(name))
	s.check(err)
	return string(data)
}

// project returns the path of a file in the repository.
func (s *shell) project(name string) string { return filepath.Join(testenv.Root(s.t), name) }

func (s *shell) hello() string { return s.project("examples/hello.wat") }
func (s *shell) probe() string { return s.project("cmd/ingot/testdata/probe.wat") }

const greeting = "Hello from Ingot!\n"
