package runtime

import "unsafe"

// fdstat is WASI's record of a descriptor.
type fdstat struct {
	kind               uint8
	flags              uint16
	rights, inheriting rights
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
func WasiFdFdstatSetFlags(s *System, fd, flags uint32) Errno { return s.setFlags(fd, flags) }

func (s *System) setFlags(fd, flags uint32) Errno {
	d, err := s.find(fd, rightSetFlags)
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
