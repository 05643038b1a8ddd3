package spectests

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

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
// fewer on AArch64, which is emulated.
func variants() []variant {
	return shortened([]variant{
		{2, "x86-64-v3", false}, {2, "x86-64-v2", true},
		{1, "x86-64-v3", true}, {1, "x86-64-v2", false},
		{0, "x86-64-v3", false}, {0, "x86-64-v2", true},
		{2, "armv8.0", false}, {0, "armv8.0", true},
	}...)
}

// shortened keeps only the first variant under -short.
func shortened(all ...variant) []variant {
	if testing.Short() {
		return all[:1]
	}
	return all
}

func TestSuiteV2(t *testing.T) {
	runScripts(t, variants(), script.Options{Features: wasm.V2}, find(t, testenv.SpecSuiteV2(t)))
}

func TestExtendedConstants(t *testing.T) {
	runScripts(t, variants(), script.Options{Features: wasm.ExtendedConst}, find(t, testenv.SpecSuite(t, "extended-const")))
}

func TestCases(t *testing.T) { runScripts(t, variants(), allFeatures, find(t, "testdata")) }

func TestSuiteV3(t *testing.T) {
	runScripts(t, shortened(
		variant{2, "x86-64-v3", false}, variant{2, "x86-64-v3", true}, variant{0, "x86-64-v3", false}, variant{0, "x86-64-v3", true},
		variant{2, "armv8.0", false},
	), allFeatures, suiteV3(t))
}

// The emulator is slow, and TestSuiteV2 has the other scripts' forerunners.
func TestSuiteV3UnoptimisedOnAArch64(t *testing.T) {
	if testing.Short() {
		t.Skip("-short keeps to the default level and CPU")
	}
	older := testenv.SpecSuiteV2(t)
	paths := slices.DeleteFunc(suiteV3(t), func(path string) bool {
		_, err := os.Stat(filepath.Join(older, filepath.Base(path)))
		return err == nil
	})
	runScripts(t, []variant{{0, "armv8.0", true}}, allFeatures, paths)
}

func TestSuiteV3VectorsWithoutAVX(t *testing.T) {
	paths := containing(t, suiteV3(t), `v128`, 67)
	runScripts(t, shortened(variant{2, "x86-64-v2", false}, variant{0, "x86-64-v2", true}), allFeatures, paths)
}

// usesHeap finds the scripts that make objects or exceptions, or convert references.
const usesHeap = `\b(struct\.new|array\.new|ref\.i31|any\.convert_extern|extern\.convert_any|throw)`

func TestCollectingAtEveryAllocation(t *testing.T) {
	opts := allFeatures
	opts.Config.GCStress = true
	runScripts(t, shortened(
		variant{2, "x86-64-v3", false}, variant{0, "x86-64-v3", true}, variant{2, "armv8.0", true}, variant{0, "armv8.0", false},
	), opts, slices.Concat(containing(t, suiteV3(t), usesHeap, 25), containing(t, find(t, "testdata"), usesHeap, 8)))
}

var allFeatures = script.Options{Features: wasm.Supported}

// suiteV3 returns the scripts of WebAssembly 3.0 and of the extensions that Ingot
// adds to it. The other scripts for threads expect errors that 3.0 has dropped.
func suiteV3(t *testing.T) (paths []string) {
	dir := testenv.Shared(t, "spec")
	for _, part := range []struct {
		pattern string
		count   int
	}{{"*.wast", 257}, {"legacy/*.wast", 4}, {"proposals/wide-arithmetic/*.wast", 1}, {"proposals/threads/atomic.wast", 1}} {
		names, err := fs.Glob(os.DirFS(dir), part.pattern)
		if err != nil || len(names) != part.count {
			t.Fatalf("%s has %d scripts like %s, want %d (error %v)", dir, len(names), part.pattern, part.count, err)
		}
		for _, name := range names {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

func find(t *testing.T, dir string) []string {
	paths, err := script.Find([]string{dir})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

// containing returns the scripts whose text matches a pattern.
func containing(t *testing.T, paths []string, pattern string, atLeast int) []string {
	wanted := regexp.MustCompile(pattern)
	paths = slices.DeleteFunc(paths, func(path string) bool {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return !wanted.Match(source)
	})
	if len(paths) < atLeast {
		t.Fatalf("%d scripts match %s, want at least %d", len(paths), pattern, atLeast)
	}
	return paths
}

// patience allows for an emulator that collects at every allocation, on a busy machine.
const patience = 2 * time.Minute

// runScripts wants every command of every script to pass, in each variant.
func runScripts(t *testing.T, variants []variant, base script.Options, paths []string) {
	for _, v := range variants {
		t.Run(v.String(), func(t *testing.T) {
			opts := script.Options{Config: v.config(t), Features: base.Features, General: v.general, Timeout: patience}
			opts.Config.GCStress = base.Config.GCStress
			var files []script.File
			err := script.RunFiles(t.Context(), opts, paths, func(file script.File) {
				files = append(files, file)
				for _, outcome := range file.Outcomes {
					if outcome.Status != script.Passed {
						t.Errorf("%s\n%s: %v", outcome.Describe(file.Path), file.Path, script.Count(file))
						break
					}
				}
			})
			totals := script.Count(files...)
			if err != nil || len(files) != len(paths) || totals.Passed < len(paths) {
				t.Errorf("%d of %d scripts ran; error: %v", len(files), len(paths), err)
			}
			t.Logf("%v in %d scripts", totals, len(files))
		})
	}
}
