// Package golden runs tests whose input and expected output share a txtar file.
// With -update, go test rewrites the expected output instead of comparing it.
package golden

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the expected output of golden tests")

// Case is one file. Its opening comment states the fact that it tests, and may
// hold settings as lines of the form "name: value".
type Case struct {
	t       *testing.T
	path    string
	archive *txtar.Archive
}

// Run calls test, as a subtest, for each file that matches pattern.
func Run(t *testing.T, pattern string, test func(*testing.T, *Case)) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files match %s (error: %v)", pattern, err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			test(t, &Case{t, path, archive})
		})
	}
}

// Setting returns the words of a setting, or none if the case lacks it.
func (c *Case) Setting(name string) []string {
	for line := range strings.Lines(string(c.archive.Comment)) {
		if value, ok := strings.CutPrefix(line, name+":"); ok {
			return strings.Fields(value)
		}
	}
	return nil
}

// Section returns the text of a section, which must exist.
func (c *Case) Section(name string) string {
	c.t.Helper()
	return string(c.file(name).Data)
}

// Check compares got with a section.
func (c *Case) Check(name, got string) {
	c.t.Helper()
	diff := cmp.Diff(c.Section(name), got)
	if diff == "" {
		return
	}
	if !*update {
		c.t.Errorf("%s: %s differs (-want +got):\n%s", c.path, name, diff)
		return
	}
	c.file(name).Data = []byte(got)
	if err := os.WriteFile(c.path, txtar.Format(c.archive), 0o666); err != nil {
		c.t.Fatal(err)
	}
}

func (c *Case) file(name string) *txtar.File {
	c.t.Helper()
	i := slices.IndexFunc(c.archive.Files, func(f txtar.File) bool { return f.Name == name })
	if i < 0 {
		c.t.Fatalf("%s has no section %q", c.path, name)
	}
	return &c.archive.Files[i]
}
