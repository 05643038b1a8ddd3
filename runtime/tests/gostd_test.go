//go:build gostd

package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/runtime/image"
)

var verdictLine = regexp.MustCompile(`(?m)^\s*--- (PASS|FAIL|SKIP): (\S+)`)

func verdicts(output string) map[string]string {
	found := map[string]string{}
	for _, match := range verdictLine.FindAllStringSubmatch(output, -1) {
		found[match[2]] = match[1]
	}
	return found
}

func goTool(t *testing.T, env []string, args ...string) string {
	t.Helper()
	cmd := exec.Command(testenv.Program(t, "go"), args...)
	cmd.Env = append(os.Environ(), env...)
	got := run(t, cmd)
	if got.status != 0 {
		t.Fatalf("go %s: %s", args, got.stderr)
	}
	return strings.TrimSpace(got.stdout)
}

// TestGoStandardLibrary runs Go's own tests, built for wasip1, and requires that
// each one that passes under wazero passes under Ingot. It takes minutes, hence
// the build tag.
func TestGoStandardLibrary(t *testing.T) {
	wazero := filepath.Join(t.TempDir(), "wazero")
	goTool(t, nil, "build", "-o", wazero, "github.com/tetratelabs/wazero/cmd/wazero")
	goroot := goTool(t, nil, "env", "GOROOT")
	for _, pkg := range []string{"os", "io", "time", "strings", "math", "sort", "encoding/json"} {
		t.Run(pkg, func(t *testing.T) {
			module := filepath.Join(t.TempDir(), "test.wasm")
			goTool(t, []string{"GOOS=wasip1", "GOARCH=wasm"}, "test", "-c", "-o", module, pkg)
			source, err := os.ReadFile(module)
			check(t, err)
			// The tests read their own directory and others, as under Go's go_wasip1_wasm_exec.
			settings := image.Settings{Dirs: []image.Dir{{Host: "/"}}, InheritEnv: true}
			execute := func(path string, args ...string) outcome {
				cmd := command(t, path, append(args, "-test.v", "-test.short")...)
				cmd.Dir = filepath.Join(goroot, "src", pkg)
				cmd.Env = []string{"PWD=" + cmd.Dir, "GOROOT=" + goroot, "TMPDIR=" + t.TempDir()}
				return run(t, cmd)
			}
			ours := execute(build(t, compile.Config{Level: compile.DefaultLevel}, string(source), settings))
			theirs := execute(wazero, "run", "-mount=/:/", "-env-inherit", module)
			got, want := verdicts(ours.stdout), verdicts(theirs.stdout)
			passed := map[string]int{}
			for name, verdict := range want {
				if verdict == "PASS" {
					if passed["wazero"]++; got[name] != "PASS" {
						t.Errorf("%s passes under wazero, but here gives %q", name, got[name])
					}
				}
			}
			for _, verdict := range got {
				passed[verdict]++
			}
			t.Logf("Ingot: %d passed, %d failed, %d skipped; wazero: %d passed", passed["PASS"], passed["FAIL"], passed["SKIP"], passed["wazero"])
			if passed["wazero"] == 0 {
				t.Errorf("nothing passed under wazero: %+v", theirs)
			}
			if t.Failed() {
				t.Log(ours.stdout, ours.stderr)
			}
		})
	}
}
