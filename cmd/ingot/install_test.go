package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The runtime's source must be inside the command, not found beside it.
func TestInstalledCommandNeedsNoCheckout(t *testing.T) {
	s := newShell(t)
	project := os.DirFS(s.project("."))
	s.check(fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name == ".git" || name == "bench"):
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		data, err := fs.ReadFile(project, name)
		s.write(filepath.Join("clone", name), string(data))
		return err
	}))
	s.goTool(s.path("clone"), []string{"GOBIN=" + s.path("bin")}, "install", "./cmd/ingot")
	s.write("hello.wat", s.read("clone/examples/hello.wat"))
	s.check(os.RemoveAll(s.path("clone")))

	s.exec("bin/ingot", "build", "hello.wat").prints("")
	s.exec("./hello").prints(greeting)
	s.exec("bin/ingot", "run", "hello.wat").prints(greeting)

	// Another build of Ingot must not be served that one's executable.
	s.ingot("run", "hello.wat").prints(greeting)
	if entries, err := os.ReadDir(s.cache); len(entries) != 2 {
		t.Errorf("the cache holds %v, %v; want an entry for each compiler", entries, err)
	}
	if e := s.exec("bin/ingot", "version"); !strings.HasPrefix(e.stdout, "ingot ") || e.status != 0 {
		t.Errorf("version: %+v", e)
	}
}
