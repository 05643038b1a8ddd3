package runtime

import "unsafe"

// listing remembers how far the guest has read a directory.
//
// A cookie counts entries, because the host's offsets may be 64-bit hashes and
// wasi-libc's telldir keeps 32 bits. Each is mapped back to its offset, so that
// resuming costs nothing and holds its place while entries are removed.
type listing struct {
	offsets region // of each of the host's entries that the guest has passed: where the next starts
	known   uintptr
}

// dotEntries is how many entries come before the host's. They are "." and "..",
// which Linux may list anywhere, or not at all.
const dotEntries = 2

// dirent is WASI's record of a directory entry. The name follows it.
type dirent struct {
	next, inode uint64
	nameSize    uint32
	kind        uint8
}

// linuxDirent is the kernel's struct linux_dirent64, up to the start of its name.
type linuxDirent struct {
	inode    uint64
	next     uintptr
	size     uint16
	fileType uint8
	name     byte
}

// maxLinuxDirent is the size of an entry with the longest name.
const maxLinuxDirent = 280

// putEntry writes as much of an entry as fits, and returns what is left of the buffer.
func putEntry(to []byte, next uintptr, inode uint64, kind uint8, name string) []byte {
	entry := dirent{uint64(next), inode, uint32(len(name)), kind}
	to = to[copy(to, unsafe.Slice((*byte)(unsafe.Pointer(&entry)), unsafe.Sizeof(entry))):]
	return to[copy(to, name):]
}

// WasiFdReaddir lists a directory from a cookie. It fills the buffer, cutting the
// last entry short if need be, unless the directory ends first.
func WasiFdReaddir(s *System, fd, buffer, size uint32, cookie uint64, sizeOut uint32) Errno {
	d, err := s.lookup(fd, rightReadDirectory)
	if err != success {
		return err
	}
	return s.list(d, buffer, size, cookie, sizeOut)
}

func (s *System) list(d *descriptor, buffer, size uint32, cookie uint64, sizeOut uint32) Errno {
	start, to := s.span(buffer, uint64(size)), s.span(sizeOut, 4)
	if start == 0 || to == 0 {
		return errnoFault
	}
	rest := bytesAt(start, uintptr(size))
	if cookie == 0 {
		var stat linuxStat
		if result := syscall3(sysFstat, uintptr(d.host), uintptr(unsafe.Pointer(&stat)), 0); result < 0 {
			return errnoOf(result)
		}
		d.listing.known = 0
		rest = putEntry(rest, 1, stat.ino, kindDirectory, ".")
	}
	if cookie < dotEntries {
		rest = putEntry(rest, 2, 0, kindDirectory, "..") // the parent may lie outside the grant
	}
	unused := s.listHost(d, uintptr(max(cookie, dotEntries)-dotEntries), rest)
	if unused < 0 {
		return errnoOf(unused)
	}
	put32(to, size-uint32(unused))
	return success
}

// listHost writes the host's entries from number first. It returns how much of
// the buffer is left, or a negated Linux error number.
func (s *System) listHost(d *descriptor, first uintptr, to []byte) int64 {
	const mostRead = 32 << 10
	index, offset := min(first, d.listing.known), uintptr(0)
	if index > 0 {
		offset = wordsAt(d.listing.offsets.base, index)[index-1]
	}
	if result := syscall3(sysLseek, uintptr(d.host), offset, seekStart); result < 0 {
		return result
	}
	if !s.scratch.reserve(mostRead) {
		return -linuxENOMEM
	}
	for len(to) > 0 {
		// Whatever does not fit the guest's buffer will have to be read again.
		n := syscall3(sysGetdents64, uintptr(d.host), s.scratch.base, min(uintptr(len(to))+maxLinuxDirent, mostRead))
		if n == 0 {
			break
		}
		if n < 0 {
			return n
		}
		for at := s.scratch.base; at < s.scratch.base+uintptr(n) && len(to) > 0; {
			entry := (*linuxDirent)(pointer(at))
			at += uintptr(entry.size)
			name := stringAt(uintptr(unsafe.Pointer(&entry.name)))
			if name == "." || name == ".." {
				continue
			}
			if !d.listing.record(index, entry.next) {
				return -linuxENOMEM
			}
			if index++; index > first {
				to = putEntry(to, index+dotEntries, entry.inode, entry.kind(d.host), name)
			}
		}
	}
	return int64(len(to))
}

func (l *listing) record(index, next uintptr) bool {
	l.known = max(l.known, index+1)
	if !l.offsets.reserve(l.known * unsafe.Sizeof(next)) {
		l.known = index
		return false
	}
	wordsAt(l.offsets.base, l.known)[index] = next
	return true
}

// kind asks about the file itself on file systems whose entries do not say.
func (entry *linuxDirent) kind(directory int32) uint8 {
	if entry.fileType != 0 {
		return kindOf(entry.fileType)
	}
	var stat linuxStat // of no known kind, if the file has gone
	syscall(sysNewfstatat, uintptr(directory), uintptr(unsafe.Pointer(&entry.name)), uintptr(unsafe.Pointer(&stat)), atSymlinkNoFollow, 0, 0)
	return stat.kind()
}
