// Package exefile saves executables so that nobody ever sees part of one.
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
func Write(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0)
	}
	// Write through a symbolic link, as the shell's > does. One that dangles is replaced.
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	temp := filepath.Join(filepath.Dir(target), TempPrefix+rand.Text())
	err := create(temp, data)
	if err == nil {
		err = os.Rename(temp, target)
	}
	if err != nil {
		_ = os.Remove(temp) // it may never have existed
		// The user knows nothing of the temporary name.
		return &fs.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	return nil
}

func create(path string, data []byte) error {
	// A child forked while the file is open would inherit the descriptor until
	// its own exec, and running the file meanwhile fails with ETXTBSY.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, data, 0o777)
}
