package testenv

import (
	"path"
	"testing"

	"github.com/ingot-wasm/ingot/internal/launch"
)

// Runs ends a test unless this host can run a target's code, if only under an emulator.
func Runs(t testing.TB, target string) {
	t.Helper()
	if _, err := launch.Emulator(target); err != nil {
		Missing(t, "%v", err)
	}
}

// EachTarget runs a subtest for each target.
func EachTarget(t *testing.T, test func(t *testing.T, target string)) {
	for _, target := range []string{"linux/amd64", "linux/arm64"} {
		t.Run(path.Base(target), func(t *testing.T) {
			Runs(t, target)
			test(t, target)
		})
	}
}
