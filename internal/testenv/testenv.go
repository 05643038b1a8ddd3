// Package testenv finds the outside suites and programs that tests use.
//
// A test whose suite or program is absent is skipped. With CI=true it fails
// instead, so that a green run there means that everything ran.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Missing ends a test that lacks something from outside the project.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "this test needs %s: %v", name, err)
	}
	return path
}

// Shared returns the path of a file or directory in the shared material, which
// is in $INGOT_SHARED, or else in the directory "shared" beside the project.
func Shared(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("INGOT_SHARED")
	if dir == "" {
		dir = filepath.Join(Root(t), "..", "shared")
	}
	return existing(t, filepath.Join(dir, name))
}

// Root returns the project's top directory.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := rootDir()
	if err != nil {
		t.Fatalf("finding the module's directory: %v", err)
	}
	return dir
}

// SpecSuiteV2 returns the directory of the WebAssembly 2.0 test suite, which
// the wazero module ships as .wast, and as .json with .wasm.
func SpecSuiteV2(t testing.TB) string { t.Helper(); return SpecSuite(t, "v2") }

// SpecSuite returns the directory of one of the suites in the wazero module,
// such as "extended-const" or "threads".
func SpecSuite(t testing.TB, name string) string {
	t.Helper()
	dir, err := wazeroDir()
	if err != nil || dir == "" {
		Missing(t, "the wazero module is not in the module cache; run go mod download (%v)", err)
	}
	return existing(t, filepath.Join(dir, "internal", "integration_test", "spectest", name, "testdata"))
}

var (
	rootDir   = moduleDir("github.com/ingot-wasm/ingot")
	wazeroDir = moduleDir("github.com/tetratelabs/wazero")

	// startDir is inside the module even after a test has changed directory.
	startDir, _ = os.Getwd()
)

func moduleDir(module string) func() (string, error) {
	return sync.OnceValues(func() (string, error) {
		list := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", module)
		list.Dir = startDir
		out, err := list.Output()
		return strings.TrimSpace(string(out)), err
	})
}

func existing(t testing.TB, path string) string {
	t.Helper()
	if _, err := os.Stat(path); err != nil {
		Missing(t, "this test needs outside material: %v", err)
	}
	return path
}
