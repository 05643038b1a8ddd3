package runtime

import "unsafe"

func endingFor(lookup uint32) ending {
	const followSymlinks = 1
	if lookup&followSymlinks != 0 {
		return followed
	}
	return unfollowed
}

// onPath makes a system call whose first arguments are a directory and a name.
//
//go:uintptrescapes
func (s *System) onPath(fd uint32, needed rights, path, size uint32, end ending, number, a, b uintptr) Errno {
	w := &s.walkers[0]
	if err := s.resolve(w, fd, needed, path, size, end); err != success {
		return err
	}
	return w.finish(syscall(number, w.directory(), w.name(), a, b, 0, 0))
}

// WasiPathCreateDirectory makes a directory.
func WasiPathCreateDirectory(s *System, fd, path, size uint32) Errno {
	return s.onPath(fd, rightCreateDirectory, path, size, entryName, sysMkdirat, 0o777, 0)
}

// WasiPathRemoveDirectory removes an empty directory.
func WasiPathRemoveDirectory(s *System, fd, path, size uint32) Errno {
	return s.onPath(fd, rightRemoveDirectory, path, size, entryName, sysUnlinkat, atRemoveDirectory, 0)
}

// WasiPathUnlinkFile removes a name of anything but a directory.
func WasiPathUnlinkFile(s *System, fd, path, size uint32) Errno {
	return s.onPath(fd, rightUnlink, path, size, entryName, sysUnlinkat, 0, 0)
}

// WasiPathFilestatGet describes a file.
func WasiPathFilestatGet(s *System, fd, lookup, path, size, statOut uint32) Errno {
	to := s.span(statOut, sizeofFilestat)
	if to == 0 {
		return errnoFault
	}
	var stat linuxStat
	err := s.onPath(fd, rightPathStat, path, size, endingFor(lookup), sysNewfstatat, uintptr(unsafe.Pointer(&stat)), atSymlinkNoFollow)
	if err == success {
		stat.put(to)
	}
	return err
}

// WasiPathFilestatSetTimes sets when a file was accessed and modified.
func WasiPathFilestatSetTimes(s *System, fd, lookup, path, size uint32, accessed, modified uint64, flags uint32) Errno {
	var times [2]timespec
	if !s.hostTimes(&times, accessed, modified, flags) {
		return errnoInvalid
	}
	return s.onPath(fd, rightPathSetTimes, path, size, endingFor(lookup), sysUtimensat, uintptr(unsafe.Pointer(&times)), atSymlinkNoFollow)
}

// WasiPathReadlink gives as much of a symbolic link's target as fits the buffer.
func WasiPathReadlink(s *System, fd, path, size, buffer, bufferSize, sizeOut uint32) Errno {
	start, to := s.span(buffer, uint64(bufferSize)), s.span(sizeOut, 4)
	if start == 0 || to == 0 {
		return errnoFault
	}
	w := &s.walkers[0]
	if err := s.resolve(w, fd, rightReadLink, path, size, unfollowed); err != success {
		return err
	}
	n := w.readLink()
	if n >= 0 {
		put32(to, uint32(copy(bytesAt(start, uintptr(bufferSize)), w.link[:n])))
	}
	return w.finish(n)
}

// WasiPathSymlink makes a symbolic link. Its target must be relative. One that
// leads out of the grant can be made, but the guest cannot follow it.
func WasiPathSymlink(s *System, target, targetSize, fd, path, size uint32) Errno {
	text, err := s.guestPath(s.walkers[1].link[:], target, targetSize)
	if err != success {
		return err
	}
	w := &s.walkers[0]
	if err = s.resolve(w, fd, rightSymlink, path, size, entryName); err != success {
		return err
	}
	w.link[copy(w.link[:], text)] = 0
	return w.finish(syscall3(sysSymlinkat, addressOf(w.link[:]), w.directory(), w.name()))
}

// onSecondPath makes a system call from the path that the first walker has
// resolved to a new name, and finishes both.
func (s *System) onSecondPath(fd uint32, needed rights, path, size uint32, number uintptr) Errno {
	from, to := &s.walkers[0], &s.walkers[1]
	err := s.resolve(to, fd, needed, path, size, entryName)
	if err == success {
		err = to.finish(syscall(number, from.directory(), from.name(), to.directory(), to.name(), 0, 0))
	}
	from.finish(0)
	return err
}

// WasiPathLink gives a file another name.
func WasiPathLink(s *System, fd, lookup, path, size, newFd, newPath, newSize uint32) Errno {
	if err := s.resolve(&s.walkers[0], fd, rightLinkSource, path, size, endingFor(lookup)); err != success {
		return err
	}
	return s.onSecondPath(newFd, rightLinkTarget, newPath, newSize, sysLinkat)
}

// WasiPathRename moves a file or directory.
func WasiPathRename(s *System, fd, path, size, newFd, newPath, newSize uint32) Errno {
	if err := s.resolve(&s.walkers[0], fd, rightRenameSource, path, size, entryName); err != success {
		return err
	}
	return s.onSecondPath(newFd, rightRenameTarget, newPath, newSize, sysRenameat)
}
