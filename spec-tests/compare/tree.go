package compare

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// The most that a granted directory may hold, since it is copied twice.
const (
	maxTreeEntries = 500_000
	maxTreeBytes   = 4 << 30
)

// listTree describes the directories, files and links under root, by relative
// path. It leaves out the directory skip.
func listTree(root string, skip fs.FileInfo) (map[string]fs.FileInfo, error) {
	entries, size := map[string]fs.FileInfo{}, int64(0)
	return entries, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		switch {
		case err != nil:
			return err
		case path == root && !info.IsDir():
			return errors.New("not a directory")
		case os.SameFile(info, skip):
			return fs.SkipDir
		case info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0:
			return nil
		}
		if size += info.Size(); size > maxTreeBytes || len(entries) == maxTreeEntries {
			return fmt.Errorf("it holds over %d GiB or %d entries; grant a smaller directory", maxTreeBytes>>30, maxTreeEntries)
		}
		name, err := filepath.Rel(root, path)
		entries[name] = info
		return err
	})
}

// copyTree copies a directory with its permissions and times of modification,
// but without scratch, which may lie inside it.
func copyTree(from, to, scratch string) error {
	skip, err := os.Stat(scratch)
	if err != nil {
		return err
	}
	entries, err := listTree(from, skip)
	if err != nil {
		return err
	}
	if err := os.Mkdir(to, 0o700); err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(entries))
	for _, name := range names {
		if err := copyEntry(filepath.Join(from, name), filepath.Join(to, name), entries[name]); err != nil {
			return err
		}
	}
	for _, name := range names { // only now, since filling a directory needs and changes these
		if info, path := entries[name], filepath.Join(to, name); info.Mode().Type() != fs.ModeSymlink {
			if err := errors.Join(os.Chmod(path, info.Mode().Perm()), os.Chtimes(path, info.ModTime(), info.ModTime())); err != nil {
				return err
			}
		}
	}
	return nil
}

func copyEntry(from, to string, info fs.FileInfo) error {
	switch info.Mode().Type() {
	case fs.ModeDir:
		return os.MkdirAll(to, 0o700)
	case fs.ModeSymlink:
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close() //nolint:errcheck // it was only read
	return saveFile(to, source)
}

// saveFile writes what a reader holds, or nothing if it is nil.
func saveFile(path string, content io.Reader) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if content != nil {
		_, err = io.Copy(file, content)
	}
	return errors.Join(err, file.Close())
}

// removeTree also removes copies of directories that were read-only. A failure
// leaves only temporary files.
func removeTree(root string) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(root)
}

// compareTrees compares the names, kinds and contents of what two directories hold.
func compareTrees(guest, ours, oracles string) (*Difference, error) {
	a, errA := listTree(ours, nil)
	b, errB := listTree(oracles, nil)
	for _, err := range []error{errA, errB} {
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // a guest can remove a nested grant
			return nil, err
		}
	}
	all := maps.Clone(a)
	maps.Copy(all, b)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		subject := fmt.Sprintf("file %q", filepath.Join(guest, name))
		pathA, pathB := filepath.Join(ours, name), filepath.Join(oracles, name)
		if got, want := describeEntry(pathA, a[name]), describeEntry(pathB, b[name]); got != want {
			return &Difference{Subject: subject, Ingot: got, Oracle: want}, nil
		}
		if all[name].Mode().IsRegular() {
			if d, err := compareFiles(subject, pathA, pathB, false); d != nil || err != nil {
				return d, err
			}
		}
	}
	return nil, nil
}

func describeEntry(path string, info fs.FileInfo) string {
	switch {
	case info == nil:
		return "absent"
	case info.IsDir():
		return "a directory"
	case info.Mode().IsRegular():
		return "a file"
	}
	target, err := os.Readlink(path)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("a link to %q", target)
}
