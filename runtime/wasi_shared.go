package runtime

import "unsafe"

// Each thread has a System of its own for working space, and all use the
// descriptors of CommandSystem. That table is locked only to read or change an
// entry, never while a call may wait. A call works on a copy of the entry, and
// holds the file behind it, so closing or renumbering a descriptor takes effect at
// once while calls under way finish on the file that they were allowed to use.

var sharedTable struct {
	guard mutex
	spare *sharedFile
}

// sharedFile is a descriptor of the host's, which is closed when its last user goes.
type sharedFile struct {
	host  int32
	users int         // the table and the calls that hold it; guarded by the table
	next  *sharedFile // among the spare ones

	turn    mutex // for a use that takes more than one system call
	listing listing
}

const sizeofFilePointer = unsafe.Sizeof(uintptr(0))

// share gives an entry its file when it is first used, and reports whether it could.
func (d *descriptor) share() bool {
	if d.file != nil {
		return true
	}
	if sharedTable.spare == nil {
		base := mapZeroed(maxPageSize / 16)
		if base == 0 {
			return false
		}
		files := unsafe.Slice((*sharedFile)(pointer(base)), maxPageSize/16/unsafe.Sizeof(sharedFile{}))
		for i := range files {
			files[i].next, sharedTable.spare = sharedTable.spare, &files[i]
		}
	}
	d.file, sharedTable.spare = sharedTable.spare, sharedTable.spare.next
	*d.file = sharedFile{host: d.host, users: 1}
	return true
}

// drop ends one use of a file.
func (f *sharedFile) drop() Errno {
	sharedTable.guard.lock()
	if f.users--; f.users > 0 {
		sharedTable.guard.unlock()
		return success
	}
	last := descriptor{host: f.host, listing: f.listing}
	f.next, sharedTable.spare = sharedTable.spare, f
	sharedTable.guard.unlock()
	return last.release()
}

// sharedLookup stands in for System.lookup.
func sharedLookup(s *System, fd uint32, needed rights) (*descriptor, Errno) {
	t := threadOf(s)
	if !t.held.reserve(t.heldSize + sizeofFilePointer) {
		return nil, errnoNoMemory
	}
	sharedTable.guard.lock()
	d, err := CommandSystem.find(fd, needed)
	if err == success && !d.share() {
		err = errnoNoMemory
	}
	if err == success {
		d.file.users++
		t.borrowed = *d
		*(**sharedFile)(pointer(t.held.base + t.heldSize)) = d.file
		t.heldSize += sizeofFilePointer
	}
	sharedTable.guard.unlock()
	return &t.borrowed, err
}

// LeaveSystem follows every WASI call of a threaded command, and drops what it held.
func LeaveSystem(s *System) {
	for t := threadOf(s); t.heldSize > 0; {
		t.heldSize -= sizeofFilePointer
		(*(**sharedFile)(pointer(t.held.base + t.heldSize))).drop()
	}
}

// sharedPublish stands in for System.publish.
func sharedPublish(_ *System, d *descriptor) int64 {
	sharedTable.guard.lock()
	fd := CommandSystem.insert(d)
	sharedTable.guard.unlock()
	return fd
}

// sharedTransferNow stands in for descriptor.transferNow. Were two threads both to
// find the file ready, the second might block.
func sharedTransferNow(d *descriptor, events uint16, number, a, b, c uintptr) int64 {
	d.file.turn.lock()
	result := d.transferIfReady(events, number, a, b, c)
	d.file.turn.unlock()
	return result
}

// discard gives up the table's use of an entry that is no longer in it.
func (d *descriptor) discard() Errno {
	if d.file == nil {
		return d.release()
	}
	return d.file.drop()
}

// The rest stand in for the WASI functions that change an entry.

func sharedFdClose(_ *System, fd uint32) Errno {
	var closed descriptor
	sharedTable.guard.lock()
	err := CommandSystem.remove(fd, &closed)
	sharedTable.guard.unlock()
	if err != success {
		return err
	}
	return closed.discard()
}

func sharedFdRenumber(_ *System, fd, to uint32) Errno {
	var replaced descriptor
	sharedTable.guard.lock()
	err := CommandSystem.renumber(fd, to, &replaced)
	sharedTable.guard.unlock()
	if replaced.open {
		replaced.discard()
	}
	return err
}

func sharedFdFdstatSetFlags(_ *System, fd, flags uint32) Errno {
	sharedTable.guard.lock()
	err := CommandSystem.setFlags(fd, flags)
	sharedTable.guard.unlock()
	return err
}

func sharedFdFdstatSetRights(_ *System, fd uint32, base, inheriting rights) Errno {
	sharedTable.guard.lock()
	err := CommandSystem.setRights(fd, base, inheriting)
	sharedTable.guard.unlock()
	return err
}

func sharedFdReaddir(s *System, fd, buffer, size uint32, cookie uint64, sizeOut uint32) Errno {
	d, err := s.lookup(fd, rightReadDirectory)
	if err != success {
		return err
	}
	d.file.turn.lock()
	d.listing = d.file.listing
	err = s.list(d, buffer, size, cookie, sizeOut)
	d.file.listing = d.listing
	d.file.turn.unlock()
	return err
}
