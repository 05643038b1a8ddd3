package main

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestRunPassesEverythingThrough(t *testing.T) {
	s := newShell(t)
	s.stdin = "typed"
	e := s.ingot("run", "--env", "A=b", "--dir", ".::/", s.probe(), "--env", "C=d")
	if want := "probe.wat\x00--env\x00C=d\x00|A=b\x00|/\x00|typed"; e.status != 2 || e.stdout != want || e.stderr != "" {
		t.Errorf("status %d, %q and %q; want 2 and %q", e.status, e.stdout, e.stderr, want)
	}
}

func TestRunUsesTheUsersCache(t *testing.T) {
	s := newShell(t)
	s.env = []string{beIngot, "HOME=" + s.dir}
	s.ingot("run", s.hello()).prints(greeting)
	if entries, err := os.ReadDir(s.path(".cache/ingot")); len(entries) != 1 {
		t.Errorf("the cache holds %v, %v; want one entry", entries, err)
	}
	s.env = []string{beIngot}
	s.ingot("run", s.hello()).says(exitFailure, "cache", "$HOME")
}

func TestRunNoticesAChangedModule(t *testing.T) {
	s := newShell(t)
	source, err := os.ReadFile(s.hello())
	s.check(err)
	s.write("m.wat", string(source))
	before, err := os.Stat(s.path("m.wat"))
	s.check(err)
	s.ingot("run", "m.wat").prints(greeting)

	// Its size and time stay the same.
	s.write("m.wat", strings.Replace(string(source), "Hello", "Howdy", 1))
	s.check(os.Chtimes(s.path("m.wat"), before.ModTime(), before.ModTime()))
	s.ingot("run", "m.wat").prints("Howdy from Ingot!\n")
}

func TestRunRebuildsADamagedEntry(t *testing.T) {
	s := newShell(t)
	s.ingot("run", s.hello()).prints(greeting)
	entries, _ := filepath.Glob(filepath.Join(s.cache, "*"))
	if len(entries) != 1 {
		t.Fatalf("the cache holds %v, want one entry", entries)
	}
	entry := entries[0]
	intact, err := os.ReadFile(entry)
	s.check(err)

	for _, damage := range []func() error{
		func() error { return os.Truncate(entry, 0) },
		func() error { return os.Truncate(entry, int64(len(intact)/2)) },
		func() error {
			return os.WriteFile(entry, []byte(strings.Replace(string(intact), "Hello", "Jello", 1)), 0)
		},
		func() error { return os.Chmod(entry, 0o600) },
		func() error { s.check(os.Remove(entry)); return os.Mkdir(entry, 0o700) },
		func() error { return os.RemoveAll(s.cache) },
	} {
		s.check(damage())
		s.ingot("run", s.hello()).prints(greeting)
	}
}

func TestRunsShareAColdCache(t *testing.T) {
	s := newShell(t)
	results := make([]ended, 6)
	var runs sync.WaitGroup
	for i := range results {
		runs.Go(func() { results[i] = s.ingot("run", s.hello()) })
	}
	runs.Wait()
	for _, e := range results {
		e.prints(greeting)
	}
}
