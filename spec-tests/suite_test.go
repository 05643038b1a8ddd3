package spectests

import (
	"fmt"
	"testing"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/spec-tests/script"
	"github.com/ingot-wasm/ingot/wasm"
)

// variant is a way to compile. Tests always verify and check what it gives.
type variant struct {
	level   int
	cpu     string
	general bool
}

func (v variant) String() string {
	mode := "closed"
	if v.general {
		mode = "general"
	}
	return fmt.Sprintf("O%d,%s,%s", v.level, v.cpu, mode)
}

func (v variant) target() string {
	if v.cpu == "armv8.0" {
		return "linux/arm64"
	}
	return "linux/amd64"
}

func (v variant) config(t *testing.T) compile.Config {
	testenv.Runs(t, v.target())
	return compile.Config{Level: v.level, Target: v.target(), CPU: v.cpu, Verify: true}
}

// variants has every level on both x86-64 CPUs, each level in both modes, and
// fewer on AArch64, which is emulated. Under -short it has only the first.
func variants() []variant {
	all := []variant{
		{2, "x86-64-v3", false}, {2, "x86-64-v2", true},
		{1, "x86-64-v3", true}, {1, "x86-64-v2", false},
		{0, "x86-64-v3", false}, {0, "x86-64-v2", true},
		{2, "armv8.0", false}, {0, "armv8.0", true},
	}
	if testing.Short() {
		return all[:1]
	}
	return all
}

func TestSuiteV2(t *testing.T) { runScripts(t, testenv.SpecSuiteV2(t), wasm.V2) }

func TestExtendedConstants(t *testing.T) {
	runScripts(t, testenv.SpecSuite(t, "extended-const"), wasm.ExtendedConst)
}

func TestCases(t *testing.T) { runScripts(t, "testdata", wasm.V2) }

func runScripts(t *testing.T, dir string, features wasm.Features) {
	paths, err := script.Find([]string{dir})
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range variants() {
		t.Run(v.String(), func(t *testing.T) {
			var files []script.File
			opts := script.Options{Config: v.config(t), Features: features, General: v.general}
			err := script.RunFiles(t.Context(), opts, paths, func(file script.File) {
				files = append(files, file)
				for _, outcome := range file.Outcomes {
					if outcome.Status != script.Passed {
						t.Errorf("%s\n%s: %v", outcome.Describe(file.Path), file.Path, script.Count(file))
						break
					}
				}
			})
			if totals := script.Count(files...); err != nil || totals.Passed < len(paths) {
				t.Errorf("%v in %d files; error: %v", totals, len(paths), err)
			}
		})
	}
}
