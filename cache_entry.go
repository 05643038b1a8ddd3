package ingot

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ingot-wasm/ingot/internal/exefile"
)

// An entry is a file named by its key: an executable, then a checksum of the
// key and the executable, which the loader ignores. Its modification time is
// that of its last use.

const entryLifetime = 30 * 24 * time.Hour

// newChecksum starts the checksum of the entry at path. It guards against
// accidents and is paid for on every run, so a CRC is the right strength.
func newChecksum(path string) hash.Hash {
	sum := crc32.NewIEEE()
	sum.Write([]byte(filepath.Base(path)))
	return sum
}

func writeEntry(path string, exe []byte) error {
	sum := newChecksum(path)
	sum.Write(exe)
	// Whatever is there is damaged, and may not even be a file.
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return exefile.Write(path, sum.Sum(exe))
}

// useEntry reports whether the entry at path is intact, and if so renews it.
func useEntry(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Mode()&0o100 == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // it was only read
	sum := newChecksum(path)
	if _, err := io.CopyN(sum, file, info.Size()-crc32.Size); err != nil {
		return false
	}
	if stored, err := io.ReadAll(file); err != nil || !bytes.Equal(stored, sum.Sum(nil)) {
		return false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // a read-only cache still serves
	return true
}

// trim removes expired entries, and what killed processes left half written.
// It is only housekeeping, so a failure is no reason to stop a run.
func trim(dir string) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if !isKey(file.Name()) && !strings.HasPrefix(file.Name(), exefile.TempPrefix) {
			continue
		}
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > entryLifetime {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}

func isKey(name string) bool {
	digest, err := hex.DecodeString(name)
	return err == nil && len(digest) == sha256.Size
}
