package runtime

import "unsafe"

// Linux's limits on paths.
const (
	maxName     = 255
	maxPath     = 4096
	maxSymlinks = 40
)

// ending says how the last component of a path is treated.
type ending uint8

const (
	// followed looks up a file, through a symbolic link if it is one.
	followed ending = iota
	// unfollowed looks up a file or a link. A trailing slash still follows it.
	unfollowed
	// entryName is a name to create, remove or rename. Linux never follows it
	// in those calls, so a trailing slash is left for Linux to judge.
	entryName
)

// walker resolves a path beneath a directory. It is what keeps the guest inside
// its grants.
//
// The kernel is only ever given one component, never "..", and is told not to
// follow it. The walker reads each symbolic link itself, and keeps open every
// directory that it passes through, so that ".." returns to the one it came from.
// Renaming things meanwhile therefore cannot lead it outside.
type walker struct {
	depth       int
	directories [maxPath / 2]int32 // the first is the starting point, which is not the walker's to close
	component   [maxName + 2]byte  // room for a slash and a NUL
	link        [maxPath]byte
	pending     [2 * maxPath]byte // ends with what is left of the path, so that a link can go in front
}

// directory and name are what a path resolved to, for a call that must not follow name.
func (w *walker) directory() uintptr { return uintptr(w.directories[w.depth]) }
func (w *walker) name() uintptr      { return addressOf(w.component[:]) }

// finish closes what resolve opened, and translates the result of the call it was for.
func (w *walker) finish(result int64) Errno {
	for w.depth > 0 {
		w.leave()
	}
	return errnoOf(result)
}

func (w *walker) leave() {
	closeHost(w.directory())
	w.depth--
}

func (w *walker) setName(name string) { w.component[copy(w.component[:], name)] = 0 }

func (w *walker) readLink() int64 {
	return syscall(sysReadlinkat, w.directory(), w.name(), addressOf(w.link[:]), maxPath, 0, 0)
}

// guestPath copies a path to the end of room, where no other thread can change it,
// and then checks it. It must be relative.
func (s *System) guestPath(room []byte, path, size uint32) ([]byte, Errno) {
	from := s.span(path, uint64(size))
	switch {
	case from == 0:
		return nil, errnoFault
	case size == 0:
		return nil, errnoNoEntry
	case size >= maxPath:
		return nil, errnoNameTooLong
	}
	text := room[len(room)-int(size):]
	Move(addressOf(text), from, uintptr(size))
	for _, b := range text {
		if b == 0 {
			return nil, errnoInvalid
		}
	}
	if text[0] == '/' {
		return nil, errnoPermission
	}
	return text, success
}

// resolve walks a guest's path from a descriptor. If it succeeds, the caller
// must call w.finish.
func (s *System) resolve(w *walker, fd uint32, needed rights, path, size uint32, end ending) Errno {
	d, err := s.lookup(fd, needed)
	if err != success {
		return err
	}
	return s.resolveFrom(w, d, path, size, end)
}

func (s *System) resolveFrom(w *walker, d *descriptor, path, size uint32, end ending) Errno {
	text, err := s.guestPath(w.pending[:], path, size)
	if err != success {
		return err
	}
	w.directories[0] = d.host
	if err = w.walk(len(w.pending)-len(text), end); err != success {
		w.finish(0)
	}
	return err
}

// walk resolves w.pending[start:], which neither is empty nor starts with a slash.
func (w *walker) walk(start int, end ending) Errno {
	for links := 0; ; {
		name, next := w.split(start)
		last, slash := next == len(w.pending), next > start+len(name)
		if len(name) > maxName {
			return errnoNameTooLong
		}
		w.setName(name)
		switch {
		case name == ".":
		case name == "..":
			if w.depth == 0 {
				return errnoPermission
			}
			w.leave()
		case last && slash && end == entryName:
			w.component[len(name)], w.component[len(name)+1] = '/', 0
			return success
		case last && !slash && end != followed:
			return success
		default:
			linkSize, err := w.step(slash)
			if err != success || linkSize == 0 && !slash {
				return err
			}
			if linkSize > 0 {
				if links++; links > maxSymlinks {
					return errnoLoop
				}
				if start += len(name) - linkSize; start < 0 {
					return errnoNameTooLong
				}
				copy(w.pending[start:], w.link[:linkSize])
				continue
			}
		}
		if last {
			w.setName(".")
			return success
		}
		start = next
	}
}

// split returns the component at start, and where the one after it begins.
func (w *walker) split(start int) (name string, next int) {
	next = start
	for next < len(w.pending) && w.pending[next] != '/' {
		next++
	}
	name = unsafe.String(&w.pending[start], next-start)
	for next < len(w.pending) && w.pending[next] == '/' {
		next++
	}
	return name, next
}

// step looks at the current component. If it is a symbolic link, step reads it and
// returns its size. Otherwise, with enter set, it must be a directory, and step goes in.
func (w *walker) step(enter bool) (linkSize int, err Errno) {
	if enter {
		if w.depth+1 == len(w.directories) {
			return 0, errnoNameTooLong
		}
		fd := syscall3(sysOpenat, w.directory(), w.name(), openPath|openDirectory|openNoFollow|openCloexec)
		if fd >= 0 {
			w.depth++
			w.directories[w.depth] = int32(fd)
			return 0, success
		}
		if fd != -linuxENOTDIR && fd != -linuxELOOP {
			return 0, errnoOf(fd)
		}
	}
	switch size := w.readLink(); {
	case size <= 0 && enter:
		return 0, errnoNotDirectory
	case size <= 0:
		return 0, success // whatever is wrong, the call that follows will find it
	case size == maxPath:
		return 0, errnoNameTooLong
	case w.link[0] == '/':
		return 0, errnoPermission
	default:
		return int(size), success
	}
}
