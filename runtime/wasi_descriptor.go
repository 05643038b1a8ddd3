package runtime

import "unsafe"

// The kinds of file.
const (
	kindUnknown = iota // pipes too
	kindBlockDevice
	kindCharacterDevice
	kindDirectory
	kindRegular
	kindDatagramSocket
	kindStreamSocket
	kindSymlink
)

// The flags of a descriptor.
const (
	flagAppend = 1 << iota
	flagDataSync
	flagNonblock
	flagReadSync
	flagSync

	syncFlags = flagDataSync | flagReadSync | flagSync
	allFlags  = flagAppend | flagNonblock | syncFlags
)

const (
	fcntlGetFlags = 3
	fcntlSetFlags = 4
)

// descriptor is an entry in the guest's table of open files.
type descriptor struct {
	open  bool
	kind  uint8
	flags uint16
	host  int32

	rights, inheriting rights
	dropped            rights // by the guest's own request
	// readOnly is apart from the rights, since wasi-libc would quietly ask for less
	// than its caller wants if it saw that some were missing.
	readOnly bool

	preopen string // the name under which a directory was granted
	listing listing
}

// fdstat is WASI's record of a descriptor.
type fdstat struct {
	kind               uint8
	flags              uint16
	rights, inheriting rights
}

// lookup finds a descriptor that has all the needed rights. The pointer is
// valid until the next call of add.
func (s *System) lookup(fd uint32, needed rights) (*descriptor, Errno) {
	if int(fd) >= len(s.descriptors) || !s.descriptors[fd].open {
		return nil, errnoBadFile
	}
	d := &s.descriptors[fd]
	if missing := needed &^ d.rights; missing != 0 {
		return nil, d.refusal(missing)
	}
	if d.readOnly && needed&changingRights != 0 {
		return nil, errnoReadOnly
	}
	return d, success
}

// add gives a host descriptor the lowest free number, and those of the allowed
// rights that apply to it. If it fails, it returns a negated Linux error number.
func (s *System) add(host int32, allowed rights) int64 {
	var stat linuxStat
	if result := syscall3(sysFstat, uintptr(host), uintptr(unsafe.Pointer(&stat)), 0); result < 0 {
		return result
	}
	fd := s.firstFree
	for fd < len(s.descriptors) && s.descriptors[fd].open {
		fd++
	}
	if fd == len(s.descriptors) {
		if !s.storage.reserve(uintptr(fd+1) * unsafe.Sizeof(descriptor{})) {
			return -linuxENOMEM
		}
		s.descriptors = unsafe.Slice((*descriptor)(pointer(s.storage.base)), fd+1)
	}
	s.firstFree = fd + 1
	d := &s.descriptors[fd]
	*d = descriptor{open: true, kind: stat.kind(), host: host, rights: fileRights & allowed}
	switch d.kind {
	case kindDirectory:
		d.rights = directoryRights & allowed
	case kindCharacterDevice:
		// This is how isatty tells a terminal from /dev/null.
		if isTerminal(host) {
			d.rights &^= rightSeek | rightTell
		}
	case kindStreamSocket:
		d.rights |= socketRights & allowed
		if isDatagramSocket(host) {
			d.kind = kindDatagramSocket
		}
	}
	return int64(fd)
}

func isTerminal(host int32) bool {
	const getAttributes = 0x5401 // TCGETS
	var attributes [64]byte
	return syscall3(sysIoctl, uintptr(host), getAttributes, addressOf(attributes[:])) == 0
}

// inherit passes on one of the three standard descriptors.
func (s *System) inherit(host int32) {
	flags := syscall3(sysFcntl, uintptr(host), fcntlGetFlags, 0)
	if flags < 0 {
		// Left closed, its number would go to the next file, and trap reports with it.
		mustStart("open ", "/dev/null", syscall3(sysOpenat, atWorkingDirectory, addressOfString("/dev/null\x00"), openReadWrite))
		flags = openReadWrite
	}
	fd := mustStart("use a standard stream", "", s.add(host, streamRights(flags)))
	if flags&openAppend != 0 {
		s.descriptors[fd].flags = flagAppend
	}
}

// streamRights are those of a standard stream that the host opened with these
// flags. A directory on standard input is not a grant.
func streamRights(flags int64) rights {
	allowed := fileRights | socketRights
	switch flags & openAccess {
	case 0:
		allowed &^= rightWrite
	case openWriteOnly:
		allowed &^= rightRead
	}
	return allowed
}

// preopen grants the directory at a NUL-terminated path.
func (s *System) preopen(path uintptr, name string, readOnly bool) {
	host := mustStart("open directory ", stringAt(path), syscall3(sysOpenat, atWorkingDirectory, path, openDirectory|openCloexec))
	fd := mustStart("open directory ", stringAt(path), s.add(int32(host), directoryRights))
	d := &s.descriptors[fd]
	d.inheriting, d.preopen, d.readOnly = directoryRights|fileRights, name, readOnly
}

// release frees what a descriptor holds. The host's standard error stays open,
// for a trap report.
func (d *descriptor) release() Errno {
	d.listing.offsets.release()
	if d.host == stderr {
		return success
	}
	return errnoOf(closeHost(uintptr(d.host)))
}

func (s *System) free(fd uint32) {
	s.descriptors[fd].open, s.firstFree = false, min(s.firstFree, int(fd))
}

// WasiFdClose closes a descriptor.
func WasiFdClose(s *System, fd uint32) Errno {
	d, err := s.lookup(fd, 0)
	if err != success {
		return err
	}
	s.free(fd)
	return d.release()
}

// WasiFdRenumber moves a descriptor over another, which must be open.
func WasiFdRenumber(s *System, fd, to uint32) Errno {
	source, err := s.lookup(fd, 0)
	if err != success {
		return err
	}
	target, err := s.lookup(to, 0)
	if err != success || fd == to {
		return err
	}
	target.release() // as with dup2, a failure to close is not the caller's
	*target = *source
	s.free(fd)
	return success
}

// WasiFdFdstatGet describes a descriptor.
func WasiFdFdstatGet(s *System, fd, statOut uint32) Errno {
	d, err := s.lookup(fd, 0)
	if err != success {
		return err
	}
	to := s.span(statOut, uint64(unsafe.Sizeof(fdstat{})))
	if to == 0 {
		return errnoFault
	}
	*(*fdstat)(pointer(to)) = fdstat{d.kind, d.flags, d.rights, d.inheriting}
	return success
}

// WasiFdFdstatSetFlags sets whether a descriptor appends and whether it blocks.
// The second is not passed on to the host, where it would change the terminal or
// pipe for every process that shares it, and outlast this one. See transfer.
func WasiFdFdstatSetFlags(s *System, fd, flags uint32) Errno {
	d, err := s.lookup(fd, rightSetFlags)
	if err != success {
		return err
	}
	if flags&^allFlags != 0 {
		return errnoInvalid
	}
	changed := uint16(flags) ^ d.flags
	if changed&uint16(flags)&syncFlags != 0 {
		return errnoNotSupported // Linux fixes these when it opens the file
	}
	if changed&flagAppend != 0 {
		result := syscall3(sysFcntl, uintptr(d.host), fcntlGetFlags, 0)
		if result >= 0 {
			result = syscall3(sysFcntl, uintptr(d.host), fcntlSetFlags, uintptr(result)&^openAppend|hostFlags(flags&flagAppend))
		}
		if result < 0 {
			return errnoOf(result)
		}
	}
	d.flags = d.flags&syncFlags | uint16(flags)
	return success
}

// WasiFdPrestatGet says that a descriptor is a granted directory, and how long its name is.
func WasiFdPrestatGet(s *System, fd, statOut uint32) Errno {
	d, err := s.lookup(fd, 0)
	if err != success || d.preopen == "" {
		return errnoBadFile
	}
	to := s.span(statOut, 8)
	if to == 0 {
		return errnoFault
	}
	put32(to, 0) // the tag of a directory
	put32(to+4, uint32(len(d.preopen)))
	return success
}

// WasiFdPrestatDirName gives a granted directory's name, with no NUL.
func WasiFdPrestatDirName(s *System, fd, buffer, size uint32) Errno {
	d, err := s.lookup(fd, 0)
	if err != success || d.preopen == "" {
		return errnoBadFile
	}
	to := s.span(buffer, uint64(size))
	switch {
	case to == 0:
		return errnoFault
	case int(size) < len(d.preopen):
		return errnoNameTooLong
	}
	copy(bytesAt(to, uintptr(size)), d.preopen)
	return success
}
