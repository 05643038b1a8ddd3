package runtime

import "unsafe"

// filestat is WASI's record of a file.
type filestat struct {
	device, inode               uint64
	kind                        uint8
	links, size                 uint64
	accessed, modified, changed uint64
}

const sizeofFilestat = uint64(unsafe.Sizeof(filestat{}))

// kindOf translates the type that Linux gives a directory entry, which is also
// the top four bits of a mode.
func kindOf(linuxType uint8) uint8 {
	switch linuxType {
	case 2:
		return kindCharacterDevice
	case 4:
		return kindDirectory
	case 6:
		return kindBlockDevice
	case 8:
		return kindRegular
	case 10:
		return kindSymlink
	case 12:
		return kindStreamSocket
	}
	return kindUnknown
}

func (stat *linuxStat) kind() uint8 { return kindOf(uint8(stat.mode >> 12)) }

func (stat *linuxStat) put(to uintptr) {
	*(*filestat)(pointer(to)) = filestat{
		device: stat.dev, inode: stat.ino, kind: stat.kind(), links: uint64(stat.nlink), size: stat.size,
		accessed: stat.atime.get(), modified: stat.mtime.get(), changed: stat.ctime.get(),
	}
}

// WasiFdFilestatGet describes an open file.
func WasiFdFilestatGet(s *System, fd, statOut uint32) Errno {
	d, err := s.lookup(fd, rightStat)
	if err != success {
		return err
	}
	to := s.span(statOut, sizeofFilestat)
	if to == 0 {
		return errnoFault
	}
	var stat linuxStat
	result := syscall3(sysFstat, uintptr(d.host), uintptr(unsafe.Pointer(&stat)), 0)
	if result >= 0 {
		stat.put(to)
	}
	return errnoOf(result)
}

// onFile makes a system call whose first argument is the host's descriptor.
//
//go:uintptrescapes
func (s *System) onFile(fd uint32, needed rights, number, a, b, c uintptr) Errno {
	d, err := s.lookup(fd, needed)
	if err != success {
		return err
	}
	return errnoOf(syscall(number, uintptr(d.host), a, b, c, 0, 0))
}

// WasiFdFilestatSetSize truncates or extends a file.
func WasiFdFilestatSetSize(s *System, fd uint32, size uint64) Errno {
	return s.onFile(fd, rightSetSize, sysFtruncate, uintptr(size), 0, 0)
}

// WasiFdAllocate makes sure that a range of a file has storage.
func WasiFdAllocate(s *System, fd uint32, offset, size uint64) Errno {
	return s.onFile(fd, rightAllocate, sysFallocate, 0, uintptr(offset), uintptr(size))
}

// WasiFdSync waits until a file's data and metadata are stored.
func WasiFdSync(s *System, fd uint32) Errno { return s.onFile(fd, rightSync, sysFsync, 0, 0, 0) }

// WasiFdDatasync waits until a file's data are stored.
func WasiFdDatasync(s *System, fd uint32) Errno {
	return s.onFile(fd, rightDataSync, sysFdatasync, 0, 0, 0)
}

// WasiFdAdvise says how a range of a file will be used.
func WasiFdAdvise(s *System, fd uint32, offset, size uint64, advice uint32) Errno {
	// Linux has sequential and random the other way round.
	const linuxAdvice = "\x00\x02\x01\x03\x04\x05"
	if int(advice) >= len(linuxAdvice) {
		return errnoInvalid
	}
	return s.onFile(fd, rightAdvise, sysFadvise64, uintptr(offset), uintptr(size), uintptr(linuxAdvice[advice]))
}

// hostTimes fills in the argument of utimensat, and reports whether the flags are valid.
// They have two bits for each time: one to use the value given, and one to use the clock.
func (s *System) hostTimes(times *[2]timespec, accessed, modified uint64, flags uint32) bool {
	const (
		given, now = 1, 2

		linuxNow  = 1<<30 - 1
		linuxOmit = 1<<30 - 2
	)
	times[0].set(accessed)
	times[1].set(modified)
	for i := range times {
		switch flags & (given | now) {
		case 0:
			times[i].nanoseconds = linuxOmit
		case now:
			times[i].nanoseconds = linuxNow
			if s.replaying {
				times[i].set(s.replay.Realtime())
			}
		case given | now:
			return false
		}
		flags >>= 2
	}
	return flags == 0
}

// WasiFdFilestatSetTimes sets when an open file was accessed and modified.
func WasiFdFilestatSetTimes(s *System, fd uint32, accessed, modified uint64, flags uint32) Errno {
	var times [2]timespec
	if !s.hostTimes(&times, accessed, modified, flags) {
		return errnoInvalid
	}
	return s.onFile(fd, rightSetTimes, sysUtimensat, 0, uintptr(unsafe.Pointer(&times)), 0)
}
