package runtime

// How a path is opened.
const (
	oflagCreate = 1 << iota
	oflagDirectory
	oflagExclusive
	oflagTruncate

	allOflags = 1<<iota - 1
)

const readWrite = rightRead | rightWrite

// WasiPathOpen opens a file or directory beneath a descriptor.
//
// Of the rights asked for, only reading and writing count. The new descriptor has
// every other right that its directory can pass on: programs are built against
// hosts that ignore those, and often ask for too few.
func WasiPathOpen(s *System, fd, lookup, path, size, oflags uint32, asked, _ rights, flags, fdOut uint32) Errno {
	needed := rightOpen
	if oflags&oflagCreate != 0 {
		needed |= rightCreateFile
	}
	if oflags&oflagTruncate != 0 {
		needed |= rightPathSetSize
	}
	parent, err := s.lookup(fd, needed)
	to := s.span(fdOut, 4)
	switch {
	case err != success:
		return err
	case to == 0:
		return errnoFault
	case oflags&^allOflags != 0, flags&^allFlags != 0, oflags&oflagCreate != 0 && oflags&oflagDirectory != 0:
		return errnoInvalid
	case asked&readWrite&^parent.inheriting != 0:
		return errnoNotCapable
	case parent.readOnly && accessFor(asked, oflags, flags)&rightWrite != 0:
		return errnoReadOnly
	}
	access := accessFor(asked, oflags, flags) & parent.inheriting
	end := endingFor(lookup)
	if oflags&oflagCreate != 0 && oflags&oflagExclusive != 0 {
		end = unfollowed // a link exists, even if its target does not
	}
	w := &s.walkers[0]
	if err = s.resolveFrom(w, parent, path, size, end); err != success {
		return err
	}
	host := syscall(sysOpenat, w.directory(), w.name(), hostOpenFlags(access, oflags)|hostFlags(flags), 0o666, 0, 0)
	if err = w.finish(host); err != success {
		return err
	}
	d := descriptor{flags: uint16(flags), inheriting: parent.inheriting, readOnly: parent.readOnly}
	return counted(s.offer(&d, host, parent.inheriting&^readWrite|access), to)
}

// accessFor chooses between reading and writing. If the guest asked for
// neither, the flags show what it means to do.
func accessFor(asked rights, oflags, flags uint32) rights {
	switch {
	case asked&readWrite != 0:
		return asked & readWrite
	case oflags&(oflagCreate|oflagTruncate) != 0, flags&flagAppend != 0:
		return readWrite
	}
	return rightRead
}

func hostOpenFlags(access rights, oflags uint32) uintptr {
	host := uintptr(openNoFollow | openNoCtty | openCloexec)
	switch access {
	case rightWrite:
		host |= openWriteOnly
	case readWrite:
		host |= openReadWrite
	}
	return host | when(oflags&oflagCreate, openCreate) | when(oflags&oflagDirectory, openDirectory) |
		when(oflags&oflagExclusive, openExclusive) | when(oflags&oflagTruncate, openTruncate)
}

// hostFlags translates the flags of a descriptor.
func hostFlags(flags uint32) uintptr {
	return when(flags&flagAppend, openAppend) | when(flags&flagNonblock, openNonblock) |
		when(flags&flagDataSync, openDataSync) | when(flags&(flagSync|flagReadSync), openSync)
}

// when is hostFlag if any of the guest's bits is set, and else 0.
func when(bits uint32, hostFlag uintptr) uintptr {
	return uintptr(min(bits, 1)) * hostFlag
}
