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
	file    *sharedFile // only in a threaded command
}

// lookup finds a descriptor that has all the needed rights. The pointer is
// valid until the next lookup or new descriptor, and the host's descriptor until the
// WASI function returns.
func (s *System) lookup(fd uint32, needed rights) (*descriptor, Errno) { return s.find(fd, needed) }

// find is lookup where no other thread can use the table. It returns the entry itself.
func (s *System) find(fd uint32, needed rights) (*descriptor, Errno) {
	if int(fd) >= len(s.descriptors) || !s.descriptors[fd].open {
		return nil, errnoBadFile
	}
	d := &s.descriptors[fd]
	return d, d.permit(needed)
}

// add gives a host descriptor the lowest free number, and those of the allowed
// rights that apply to it. If it fails, it returns a negated Linux error number.
func (s *System) add(host int32, allowed rights) int64 {
	var d descriptor
	if result := d.describe(host, allowed); result < 0 {
		return result
	}
	return s.insert(&d)
}

// offer is add for a host descriptor that a WASI function has just opened, and which
// it closes if it fails. What else the guest is to find in the entry must be in d.
func (s *System) offer(d *descriptor, host int64, allowed rights) int64 {
	result := d.describe(int32(host), allowed)
	if result >= 0 {
		result = s.publish(d)
	}
	if result < 0 {
		closeHost(uintptr(host))
	}
	return result
}

// publish is to insert as lookup is to find.
func (s *System) publish(d *descriptor) int64 { return s.insert(d) }

func (s *System) insert(d *descriptor) int64 {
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
	s.descriptors[fd] = *d
	return int64(fd)
}

// describe fills in what depends on the kind of file.
func (d *descriptor) describe(host int32, allowed rights) int64 {
	var stat linuxStat
	if result := syscall3(sysFstat, uintptr(host), uintptr(unsafe.Pointer(&stat)), 0); result < 0 {
		return result
	}
	d.open, d.kind, d.host, d.rights = true, stat.kind(), host, fileRights&allowed
	if d.kind != kindDirectory {
		d.inheriting = 0
	}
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
	return 0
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

// remove moves an entry out of the table.
func (s *System) remove(fd uint32, to *descriptor) Errno {
	d, err := s.find(fd, 0)
	if err == success {
		*to = *d
		d.open, s.firstFree = false, min(s.firstFree, int(fd))
	}
	return err
}

// WasiFdClose closes a descriptor.
func WasiFdClose(s *System, fd uint32) Errno {
	var closed descriptor
	if err := s.remove(fd, &closed); err != success {
		return err
	}
	return closed.release()
}

// renumber moves one entry over another, and that one to replaced.
func (s *System) renumber(fd, to uint32, replaced *descriptor) Errno {
	if _, err := s.find(fd, 0); err != success {
		return err
	}
	target, err := s.find(to, 0)
	if err != success || fd == to {
		return err
	}
	*replaced = *target
	return s.remove(fd, target)
}

// WasiFdRenumber moves a descriptor over another, which must be open.
func WasiFdRenumber(s *System, fd, to uint32) Errno {
	var replaced descriptor
	err := s.renumber(fd, to, &replaced)
	if replaced.open {
		replaced.release() // as with dup2, a failure to close is not the caller's
	}
	return err
}
