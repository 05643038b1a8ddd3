//go:build unix

package exefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContents(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", filepath.Base(path), got, err, want)
	}
}

func TestReplacesInOneStep(t *testing.T) {
	dir := t.TempDir()
	path, before := filepath.Join(dir, "app"), filepath.Join(dir, "before")
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	must(t, os.Link(path, before))

	must(t, Write(path, []byte("new")))
	wantContents(t, path, "new")
	wantContents(t, before, "old")
	if info, err := os.Stat(path); err != nil || info.Mode()&0o100 == 0 {
		t.Errorf("the new file is not executable: %v, %v", info, err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("files left behind: %v", entries)
	}
}

func TestWritesThroughLinks(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "app"), filepath.Join(dir, "link")
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	must(t, os.Symlink("app", link))
	must(t, Write(link, []byte("new")))
	wantContents(t, path, "new")
}

func TestKeepsPipes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	reader, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	must(t, Write(path, []byte("new")))
	got := make([]byte, 8)
	if n, err := reader.Read(got); err != nil || string(got[:n]) != "new" {
		t.Errorf("read %q, %v from the pipe", got[:n], err)
	}
	must(t, reader.Close())
}

func TestErrorsNameTheOutput(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "app")
	err := Write(path, nil)
	if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), TempPrefix) {
		t.Errorf("got %v", err)
	}
}
