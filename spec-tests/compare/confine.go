package compare

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"github.com/tetratelabs/wazero/experimental/sys"
	wazerosys "github.com/tetratelabs/wazero/sys"
)

// confinedFS keeps the oracle inside its copy of a directory. By itself wazero
// follows symbolic links anywhere, and so could change the user's own files.
// Nothing else writes to the copy, so a path checked first cannot change.
type confinedFS struct {
	sys.FS
	root *os.Root
}

// escapes reports whether resolving a path leaves the root. That is the one
// failure of an os.Root's which does not come from the system.
func (c confinedFS) escapes(path string, followLast bool) bool {
	stat := c.root.Lstat
	if followLast {
		stat = c.root.Stat
	}
	_, err := stat("./" + path)
	_, fromSystem := errors.AsType[syscall.Errno](err)
	return err != nil && !fromSystem
}

func (c confinedFS) OpenFile(path string, flag sys.Oflag, perm fs.FileMode) (sys.File, sys.Errno) {
	if c.escapes(path, flag&sys.O_NOFOLLOW == 0) {
		return nil, sys.EPERM
	}
	return c.FS.OpenFile(path, flag, perm)
}

func (c confinedFS) Stat(path string) (wazerosys.Stat_t, sys.Errno) {
	if c.escapes(path, true) {
		return wazerosys.Stat_t{}, sys.EPERM
	}
	return c.FS.Stat(path)
}

func (c confinedFS) Lstat(path string) (wazerosys.Stat_t, sys.Errno) {
	if c.escapes(path, false) {
		return wazerosys.Stat_t{}, sys.EPERM
	}
	return c.FS.Lstat(path)
}

func (c confinedFS) Readlink(path string) (string, sys.Errno) {
	if c.escapes(path, false) {
		return "", sys.EPERM
	}
	return c.FS.Readlink(path)
}

func unless(escapes bool, change func() sys.Errno) sys.Errno {
	if escapes {
		return sys.EPERM
	}
	return change()
}

func (c confinedFS) Mkdir(path string, perm fs.FileMode) sys.Errno {
	return unless(c.escapes(path, false), func() sys.Errno { return c.FS.Mkdir(path, perm) })
}

func (c confinedFS) Chmod(path string, perm fs.FileMode) sys.Errno {
	return unless(c.escapes(path, true), func() sys.Errno { return c.FS.Chmod(path, perm) })
}

func (c confinedFS) Rename(from, to string) sys.Errno {
	return unless(c.escapes(from, false) || c.escapes(to, false), func() sys.Errno { return c.FS.Rename(from, to) })
}

func (c confinedFS) Rmdir(path string) sys.Errno {
	return unless(c.escapes(path, false), func() sys.Errno { return c.FS.Rmdir(path) })
}

func (c confinedFS) Unlink(path string) sys.Errno {
	return unless(c.escapes(path, false), func() sys.Errno { return c.FS.Unlink(path) })
}

func (c confinedFS) Link(from, to string) sys.Errno {
	return unless(c.escapes(from, false) || c.escapes(to, false), func() sys.Errno { return c.FS.Link(from, to) })
}

func (c confinedFS) Symlink(target, path string) sys.Errno {
	return unless(c.escapes(path, false), func() sys.Errno { return c.FS.Symlink(target, path) })
}

func (c confinedFS) Utimens(path string, accessed, modified int64) sys.Errno {
	return unless(c.escapes(path, true), func() sys.Errno { return c.FS.Utimens(path, accessed, modified) })
}
