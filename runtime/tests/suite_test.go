package tests

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/runtime/image"
)

// suiteCase is the JSON file beside a module of WebAssembly/wasi-testsuite.
type suiteCase struct {
	Args     []string
	Env      map[string]string
	Root     string
	ExitCode int `json:"exit_code"`
	Stdout   *string
}

func TestWASITestsuite(t *testing.T) { testenv.EachTarget(t, runWASITestsuite) }

func runWASITestsuite(t *testing.T, target string) {
	modules, err := filepath.Glob(filepath.Join(testenv.Shared(t, "wasi"), "*", "*.wasm"))
	check(t, err)
	if len(modules) != 72 {
		t.Errorf("found %d modules, want 72", len(modules))
	}
	for _, module := range modules {
		dir, name := filepath.Split(strings.TrimSuffix(module, ".wasm"))
		t.Run(filepath.Base(dir)+"/"+name, func(t *testing.T) {
			t.Parallel()
			var want suiteCase
			if data, err := os.ReadFile(dir + name + ".json"); !errors.Is(err, fs.ErrNotExist) {
				check(t, err)
				check(t, json.Unmarshal(data, &want))
			}
			var settings image.Settings
			for name, value := range want.Env {
				settings.Env = append(settings.Env, name+"="+value)
			}
			if want.Root != "" {
				settings.Dirs = []image.Dir{{Host: t.TempDir(), Guest: "/"}}
				check(t, os.CopyFS(settings.Dirs[0].Host, os.DirFS(dir+want.Root)))
			}
			source, err := os.ReadFile(module)
			check(t, err)
			got := runOn(t, target, string(source), settings, want.Args...)
			if got.status != want.ExitCode || want.Stdout != nil && got.stdout != *want.Stdout {
				t.Errorf("exit status %d, want %d\nstdout: %s\nstderr: %s", got.status, want.ExitCode, got.stdout, got.stderr)
			}
		})
	}
}
