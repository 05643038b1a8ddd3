package tests

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ingot-wasm/ingot"
	"github.com/ingot-wasm/ingot/internal/exefile"
	"github.com/ingot-wasm/ingot/internal/launch"
	"github.com/ingot-wasm/ingot/internal/testenv"
)

// timeLimit stops a program that hangs.
const timeLimit = 5 * time.Minute

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func limited(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), timeLimit)
	t.Cleanup(cancel)
	return ctx
}

// tool runs a program in testdata, and returns all that it prints. It must succeed.
func tool(t *testing.T, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(limited(t), testenv.Program(t, name), args...)
	cmd.Dir = "testdata"
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
	return string(out)
}

// clang compiles a file of testdata to a module with DWARF.
func clang(t *testing.T, file string, flags ...string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "module.wasm")
	// Clang runs wasm-opt if it finds it and optimises while linking, and that loses lines.
	tool(t, "clang-19", append(flags, "--target=wasm32-wasi", "-g", "-fno-exceptions", "-c", file, "-o", path+".o")...)
	link := []string{"--target=wasm32-wasi", path + ".o", "-o", path}
	for _, flag := range flags {
		if !strings.HasPrefix(flag, "-O") {
			link = append(link, flag)
		}
	}
	tool(t, "clang-19", link...)
	module, err := os.ReadFile(path)
	check(t, err)
	return module
}

// library is t.c without a C library, and so with little DWARF but its own.
func library(t *testing.T, flags ...string) []byte {
	return clang(t, "t.c", append(flags, "-O2", "-nostdlib", "-Wl,--no-entry,--export=sum")...)
}

// program is an executable, and the target that it is for.
type program struct {
	t            *testing.T
	path, target string
}

func build(t *testing.T, module []byte, opts ingot.Options) program {
	t.Helper()
	executable, err := ingot.Compile(t.Context(), module, opts)
	check(t, err)
	p := program{t, filepath.Join(t.TempDir(), "guest"), opts.Target}
	check(t, exefile.Write(p.path, executable))
	return p
}

// trapReport runs a program that must trap.
func (p program) trapReport() string {
	p.t.Helper()
	cmd, err := launch.Command(limited(p.t), p.target, p.path, []string{"guest"})
	check(p.t, err)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != ingot.ExitTrap {
		p.t.Fatalf("want a trap, got %v\n%s", err, out)
	}
	return string(out)
}

// debug runs a script of gdb's commands on a program that is at its first instruction.
func (p program) debug(script string) string {
	p.t.Helper()
	emulator, err := launch.Emulator(p.target)
	check(p.t, err)
	begin := "starti"
	if emulator != "" {
		begin = "target remote " + p.serve(emulator)
	}
	path := filepath.Join(p.t.TempDir(), "script")
	check(p.t, os.WriteFile(path, []byte(begin+"\n"+script+"\nkill\n"), 0o666))
	return tool(p.t, "gdb-multiarch", "-nx", "-q", "-batch", "-x", path, p.path)
}

// serve starts a program under an emulator, which waits for gdb at the socket returned.
func (p program) serve(emulator string) (socket string) {
	// The test's own directory may be too long for a socket's name.
	dir, err := os.MkdirTemp("", "gdb")
	check(p.t, err)
	socket = filepath.Join(dir, "socket")
	ctx := limited(p.t)
	cmd := exec.CommandContext(ctx, emulator, "-g", socket, p.path)
	check(p.t, cmd.Start())
	p.t.Cleanup(func() {
		_ = cmd.Wait() // gdb or the end of the test has killed it
		check(p.t, os.RemoveAll(dir))
	})
	for _, err := os.Stat(socket); err != nil; _, err = os.Stat(socket) {
		check(p.t, ctx.Err())
		time.Sleep(10 * time.Millisecond)
	}
	return socket
}

// expect requires the patterns to match one after another.
func expect(t *testing.T, text string, patterns ...string) {
	t.Helper()
	rest := text
	for _, pattern := range patterns {
		found := regexp.MustCompile(pattern).FindStringIndex(rest)
		if found == nil {
			t.Fatalf("%s is missing or out of order in:\n%s", pattern, text)
		}
		rest = rest[found[1]:]
	}
}
