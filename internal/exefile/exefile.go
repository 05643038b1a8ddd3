// Package exefile saves outputs so that nobody ever sees part of one.
package exefile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// TempPrefix starts the name of a file that is still being written.
const TempPrefix = ".ingot-"

// Write makes path an executable file holding data. It replaces an existing
// file in one step, even one that is running, and leaves it as it was on any
// error. A device or a pipe, such as /dev/null, is written to instead.
func Write(path string, data []byte) error { return WriteAll(File{path, data, 0o777}) }

// File is something to save.
type File struct {
	Path string
	Data []byte
	Mode fs.FileMode // before the umask
}

// WriteAll is Write for files that belong together. It replaces none of them
// until all are written.
func WriteAll(files ...File) error {
	type move struct{ path, temp, target string }
	var moves []move
	fail := func(path string, err error) error {
		for _, m := range moves {
			_ = os.Remove(m.temp) // it may never have existed
		}
		// The user knows nothing of the temporary name.
		return &fs.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	for _, file := range files {
		target := file.Path
		if info, err := os.Stat(target); err == nil && !info.Mode().IsRegular() {
			if err := os.WriteFile(target, file.Data, 0); err != nil {
				return fail(file.Path, err)
			}
			continue
		}
		// Write through a symbolic link, as the shell's > does. One that dangles is replaced.
		if resolved, err := filepath.EvalSymlinks(target); err == nil {
			target = resolved
		}
		temp := filepath.Join(filepath.Dir(target), TempPrefix+rand.Text())
		moves = append(moves, move{file.Path, temp, target})
		if err := create(temp, file); err != nil {
			return fail(file.Path, err)
		}
	}
	for _, m := range moves {
		if err := os.Rename(m.temp, m.target); err != nil {
			return fail(m.path, err)
		}
	}
	return nil
}

func create(path string, file File) error {
	// A child forked while the file is open would inherit the descriptor until
	// its own exec, and running the file meanwhile fails with ETXTBSY.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, file.Data, file.Mode)
}
