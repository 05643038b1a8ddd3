package profile

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// Version is that of the files that executables write. Decode reads every
// version up to it, and always will.
const Version = 1

const (
	magic        = "INGOTPRF"
	hashOffset   = len(magic) + 4
	headerSize   = hashOffset + sha256.Size
	checksumSize = 4
)

// Hash identifies a module: it is the SHA-256 of its file.
type Hash [sha256.Size]byte

// Header returns the bytes that start a profile of the module.
func Header(module Hash) []byte {
	return append(binary.LittleEndian.AppendUint32([]byte(magic), Version), module[:]...)
}

// Decode reads a profile of the module that has this hash and layout.
func Decode(data []byte, module Hash, layout *Layout) (*Profile, error) {
	if err := checkFrame(data); err != nil {
		return nil, err
	}
	if found := Hash(data[hashOffset:]); found != module {
		return nil, fmt.Errorf("the profile is of another module: it was made from a file with SHA-256 %x…, and this one has %x…; "+
			"any change to a module's bytes needs a new profile", found[:8], module[:8])
	}
	p := &Profile{layout, make([]uint64, layout.Len())}
	end := len(data) - checksumSize
	for at, next := headerSize, 0; at < end; next++ {
		skipped, n := binary.Uvarint(data[at:end])
		count, m := binary.Uvarint(data[at+max(n, 0) : end])
		switch {
		case n <= 0 || m <= 0:
			return nil, fmt.Errorf("the profile is damaged: the record at byte %d is not two 64-bit numbers", at)
		case skipped >= uint64(len(p.Counts)-next):
			return nil, fmt.Errorf("the profile is damaged: the record at byte %d is past the module's %d counters", at, len(p.Counts))
		}
		next += int(skipped)
		p.Counts[next], at = count, at+n+m
	}
	return p, nil
}

// checkFrame checks all that does not depend on the module.
func checkFrame(data []byte) error {
	if len(data) == 0 {
		return errors.New("the profile is empty")
	}
	if start := data[:min(len(data), len(magic))]; !bytes.HasPrefix([]byte(magic), start) {
		return fmt.Errorf("this is not an Ingot profile: it starts with %q, want %q", start, magic)
	}
	// A later version may change all that follows its number.
	if len(data) >= hashOffset {
		switch version := binary.LittleEndian.Uint32(data[len(magic):]); {
		case version > Version:
			return fmt.Errorf("the profile has version %d, and this Ingot reads up to version %d; use a newer Ingot, or make the profile again", version, Version)
		case version == 0:
			return fmt.Errorf("the profile is damaged: its version is 0, want 1 to %d", Version)
		}
	}
	if len(data) < headerSize+checksumSize {
		return fmt.Errorf("the profile is truncated: it has %d bytes, want at least %d", len(data), headerSize+checksumSize)
	}
	end := len(data) - checksumSize
	if found, want := binary.LittleEndian.Uint32(data[end:]), crc32.ChecksumIEEE(data[:end]); found != want {
		return fmt.Errorf("the profile is truncated or damaged: it ends in the checksum %08x, want %08x; it is a binary file, and must be copied as one", found, want)
	}
	return nil
}
