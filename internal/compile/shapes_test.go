package compile

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ingot-wasm/ingot/internal/exefile"
	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// The shapes are large enough to reach the work budgets, and the cheaper ways out.
func TestStressShapesExitWithTheirChecksums(t *testing.T) {
	if runtime.GOOS != "linux" {
		testenv.Missing(t, "executables need Linux")
	}
	cfg := Config{Level: DefaultLevel}
	python, script := testenv.Program(t, "python3"), filepath.Join(testenv.Root(t), "bench", "shapes.py")
	shapes := func(t *testing.T, args ...string) string {
		out, err := exec.CommandContext(t.Context(), python, append([]string{script}, args...)...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(out))
	}
	for line := range strings.Lines(shapes(t, "--list")) {
		shape, size, _ := strings.Cut(strings.TrimSpace(line), " ")
		t.Run(shape, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "shape")
			want := shapes(t, shape, size, path+".wasm")
			source, err := os.ReadFile(path + ".wasm")
			if err != nil {
				t.Fatal(err)
			}
			m, err := text.Load(shape, source, wasm.Supported)
			if err != nil {
				t.Fatal(err)
			}
			file, err := Command(t.Context(), cfg, m, image.Settings{})
			if err != nil {
				t.Fatal(err)
			}
			if err := exefile.Write(path, file); err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			run := exec.CommandContext(ctx, path)
			if err := run.Run(); strconv.Itoa(run.ProcessState.ExitCode()) != want {
				t.Errorf("got %v, want exit status %s", err, want)
			}
		})
	}
}
