package compare

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/ingot-wasm/ingot/runtime/image"
)

// sandbox holds one side's files. Its standard streams are files too, so that
// reads and writes are never short on one side only.
type sandbox struct {
	root                  string
	dirs                  []image.Dir
	stdin, stdout, stderr *os.File
}

// newSandbox makes a sandbox in scratch, which already holds the file "stdin".
func newSandbox(scratch, name string, grants []image.Dir) (*sandbox, error) {
	root, err := filepath.Abs(filepath.Join(scratch, name))
	if err != nil {
		return nil, err
	}
	box := &sandbox{root: root}
	if err := os.Mkdir(root, 0o700); err != nil {
		return nil, err
	}
	if err := box.copyGrants(grants, scratch); err != nil {
		return nil, err
	}
	var errs [3]error
	box.stdin, errs[0] = os.Open(filepath.Join(scratch, "stdin"))
	box.stdout, errs[1] = os.Create(filepath.Join(root, "stdout"))
	box.stderr, errs[2] = os.Create(filepath.Join(root, "stderr"))
	if err := errors.Join(errs[:]...); err != nil {
		box.close()
		return nil, err
	}
	return box, nil
}

func (box *sandbox) close() {
	for _, file := range []*os.File{box.stdin, box.stdout, box.stderr} {
		_ = file.Close() // unbuffered, and about to be deleted
	}
}

// copyGrants copies each directory once: one that lies inside another stays a
// view of the same files.
func (box *sandbox) copyGrants(grants []image.Dir, scratch string) error {
	hosts := make([]string, len(grants))
	for i, grant := range grants {
		path, err := filepath.Abs(grant.Host)
		if err == nil {
			hosts[i], err = filepath.EvalSymlinks(path)
		}
		if err != nil {
			return fmt.Errorf("granting %q: %w", grant.Host, err)
		}
	}
	for i, grant := range grants {
		outer, inside := outermost(hosts, hosts[i])
		dest := filepath.Join(box.root, strconv.Itoa(outer))
		if outer == i {
			if err := copyTree(hosts[i], dest, scratch); err != nil {
				return fmt.Errorf("copying %q: %w", grant.Host, err)
			}
		}
		box.dirs = append(box.dirs, image.Dir{Host: filepath.Join(dest, inside), Guest: cmp.Or(grant.Guest, grant.Host)})
	}
	return nil
}

// outermost finds the first of the highest directories that hold dir, which is
// among them, and dir's path inside it.
func outermost(dirs []string, dir string) (index int, inside string) {
	index = -1
	for i, candidate := range dirs {
		rel, err := filepath.Rel(candidate, dir)
		if err == nil && filepath.IsLocal(rel) && (index < 0 || len(candidate) < len(dirs[index])) {
			index, inside = i, rel
		}
	}
	return index, inside
}
