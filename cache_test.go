//go:build linux && amd64

package ingot

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// entry returns the cache's file for a module, and its identity.
func entry(t *testing.T, c Cache, module []byte, opts Options) (string, os.FileInfo) {
	t.Helper()
	cmd, err := c.Command(t.Context(), module, opts)
	if err != nil {
		t.Fatal(err)
	}
	info, err := os.Stat(cmd.Path)
	if err != nil {
		t.Fatal(err)
	}
	return cmd.Path, info
}

func TestCacheCompilesOnce(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	_, first := entry(t, c, emptyCommand, Options{})
	_, again := entry(t, c, emptyCommand, Options{Name: "other", Workers: 3})
	if !os.SameFile(first, again) {
		t.Error("the module was compiled again")
	}
}

func TestCacheKeepsOptionsApart(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	seen := map[string]bool{}
	for _, opts := range []Options{
		{},
		{CPU: "x86-64-v2"},
		{Level: O1},
		{Env: []string{"A=b C=d"}},
		{Env: []string{"A=b", "C=d"}},
		{InheritEnv: true},
		{Dirs: []Dir{{Host: "."}}},
		{Dirs: []Dir{{Host: ".", Guest: "/"}}},
		{Debug: Debug{Disable: []string{"gcm"}}},
	} {
		path, _ := entry(t, c, emptyCommand, opts)
		if seen[path] {
			t.Errorf("%+v shares an entry with other options", opts)
		}
		seen[path] = true
	}
}

func TestCacheRejectsAnotherKeysEntry(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	confined, _ := entry(t, c, emptyCommand, Options{})
	granted, planted := entry(t, c, emptyCommand, Options{InheritEnv: true})
	if err := os.Rename(granted, confined); err != nil {
		t.Fatal(err)
	}
	if _, used := entry(t, c, emptyCommand, Options{}); os.SameFile(used, planted) {
		t.Error("an entry built with other grants was used")
	}
}

func TestCachePrintsTheIREveryTime(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	for range 2 {
		var dump strings.Builder
		entry(t, c, emptyCommand, Options{Debug: Debug{PrintAfter: "select", Output: &dump}})
		if dump.Len() == 0 {
			t.Error("nothing was printed")
		}
	}
}

func TestCacheDropsOnlyItsOwnUnusedFiles(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	unused, _ := entry(t, c, emptyCommand, Options{Level: O0})
	used, _ := entry(t, c, emptyCommand, Options{Level: O1})
	foreign := filepath.Join(c.Dir, "notes")
	if err := os.WriteFile(foreign, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	long := time.Now().Add(-entryLifetime - time.Hour)
	for _, path := range []string{unused, used, foreign} {
		if err := os.Chtimes(path, long, long); err != nil {
			t.Fatal(err)
		}
	}
	entry(t, c, emptyCommand, Options{Level: O1})
	entry(t, c, emptyCommand, Options{Level: O2})
	for path, want := range map[string]bool{unused: false, used: true, foreign: true} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: %v; want it kept: %v", filepath.Base(path), err, want)
		}
	}
}
