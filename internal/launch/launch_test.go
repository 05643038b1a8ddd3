package launch

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestForeignTargetNeedsAnEmulator(t *testing.T) {
	dir := t.TempDir()
	want := filepath.Join(dir, "qemu-x86_64")
	if err := os.WriteFile(want, nil, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	if got, err := emulatorOn("linux", "arm64", "linux/amd64"); got != want || err != nil {
		t.Errorf("got %q (error %v), want %q", got, err, want)
	}
	for _, target := range []string{"", "linux/amd64"} {
		if got, err := emulatorOn("linux", "amd64", target); got != "" || err != nil {
			t.Errorf("got %q (error %v) for the host's own target, want none", got, err)
		}
	}
	for _, c := range []struct{ system, arch, target, want string }{
		{"linux", "amd64", "linux/arm64", "qemu-aarch64; install the package qemu-user"},
		{"linux", "riscv64", "", "no target linux/riscv64"},
		{"darwin", "arm64", "linux/arm64", "needs Linux"},
		{"windows", "amd64", "", "needs Linux"},
	} {
		if _, err := emulatorOn(c.system, c.arch, c.target); !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got error %v", c, err)
		}
	}
}
