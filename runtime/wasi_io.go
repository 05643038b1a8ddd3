package runtime

import "unsafe"

const (
	// maxVectors and maxTransfer are the most that Linux takes in one call. A
	// request for more is a short read or write.
	maxVectors  = 1024
	maxTransfer = 0x7fff_f000
	// pipeAtomic is what a pipe that polls as writable takes without blocking.
	pipeAtomic = 4096
)

const (
	seekStart = iota
	seekCurrent
	seekEnd
)

type guestVector struct {
	address, size uint32
}

type hostVector struct {
	address, size uintptr
}

func addressOfVectors(vectors []hostVector) uintptr {
	return uintptr(unsafe.Pointer(unsafe.SliceData(vectors)))
}

// gather checks the guest's vectors, and returns the host's for as many as hold
// up to limit bytes.
func (s *System) gather(vectors, count uint32, limit uintptr) ([]hostVector, Errno) {
	from := s.span(vectors, uint64(count)*uint64(unsafe.Sizeof(guestVector{})))
	if from == 0 {
		return nil, errnoFault
	}
	n := 0
	for _, vector := range unsafe.Slice((*guestVector)(pointer(from)), count) {
		address := s.span(vector.address, uint64(vector.size))
		if address == 0 && vector.size != 0 {
			return nil, errnoFault
		}
		if size := min(uintptr(vector.size), limit); size != 0 && n < maxVectors {
			s.vectors[n] = hostVector{address, size}
			limit -= size
			n++
		}
	}
	return s.vectors[:n], success
}

// advance drops the first n bytes of vectors.
func advance(vectors []hostVector, n uintptr) []hostVector {
	for i := range vectors {
		vector := &vectors[i]
		if n < vector.size {
			vector.address, vector.size = vector.address+n, vector.size-n
			return vectors[i:]
		}
		n -= vector.size
	}
	return nil
}

// nonblocking reports whether the guest asked not to wait for something that
// could make it wait.
func (d *descriptor) nonblocking() bool {
	return d.flags&flagNonblock != 0 && d.kind != kindRegular
}

// transfer makes a system call on the descriptor once it is ready for events.
// It waits or not as the guest asked, whichever mode the host's descriptor is in.
func (d *descriptor) transfer(events uint16, number, a, b, c uintptr) int64 {
	if d.nonblocking() {
		return d.transferNow(events, number, a, b, c)
	}
	for {
		if result := syscall(number, uintptr(d.host), a, b, c, 0, 0); result != -linuxEAGAIN {
			return result
		}
		ready(d.host, events, true)
	}
}

// transferNow is transferIfReady, which threads must take turns at.
func (d *descriptor) transferNow(events uint16, number, a, b, c uintptr) int64 {
	return d.transferIfReady(events, number, a, b, c)
}

func (d *descriptor) transferIfReady(events uint16, number, a, b, c uintptr) int64 {
	if !ready(d.host, events, false) {
		return -linuxEAGAIN
	}
	return syscall(number, uintptr(d.host), a, b, c, 0, 0)
}

// counted stores the result of a system call if it is a count, and else translates it.
func counted(result int64, to uintptr) Errno {
	if result < 0 {
		return errnoOf(result)
	}
	put32(to, uint32(result))
	return success
}

func (s *System) read(number uintptr, needed rights, fd, vectors, count uint32, offset uint64, sizeOut uint32) Errno {
	d, err := s.lookup(fd, needed)
	if err != success {
		return err
	}
	to := s.span(sizeOut, 4)
	buffers, err := s.gather(vectors, count, maxTransfer)
	if to == 0 || err != success {
		return errnoFault
	}
	return counted(d.transfer(pollIn, number, addressOfVectors(buffers), uintptr(len(buffers)), uintptr(offset)), to)
}

// write goes on after a short write unless the guest asked not to block, since
// many guests never look at the count.
func (s *System) write(d *descriptor, number uintptr, vectors, count uint32, offset uint64, sizeOut uint32) Errno {
	to, limit := s.span(sizeOut, 4), uintptr(maxTransfer)
	if d.nonblocking() && d.kind != kindDatagramSocket {
		limit = pipeAtomic
	}
	rest, err := s.gather(vectors, count, limit)
	if to == 0 || err != success {
		return errnoFault
	}
	total := int64(0)
	for len(rest) > 0 {
		n := d.transfer(pollOut, number, addressOfVectors(rest), uintptr(len(rest)), uintptr(offset)+uintptr(total))
		if n <= 0 {
			if total == 0 {
				total = n // after some progress, the error is for the next call to find
			}
			break
		}
		total += n
		rest = advance(rest, uintptr(n))
	}
	return counted(total, to)
}

// WasiFdRead reads at the descriptor's position.
func WasiFdRead(s *System, fd, vectors, count, sizeOut uint32) Errno {
	return s.read(sysReadv, rightRead, fd, vectors, count, 0, sizeOut)
}

// WasiFdPread reads at an offset.
func WasiFdPread(s *System, fd, vectors, count uint32, offset uint64, sizeOut uint32) Errno {
	return s.read(sysPreadv, rightRead|rightSeek, fd, vectors, count, offset, sizeOut)
}

// WasiFdWrite writes at the descriptor's position.
func WasiFdWrite(s *System, fd, vectors, count, sizeOut uint32) Errno {
	d, err := s.lookup(fd, rightWrite)
	if err != success {
		return err
	}
	return s.write(d, sysWritev, vectors, count, 0, sizeOut)
}

// WasiFdPwrite writes at an offset or, as on Linux, at the end of a file that appends.
func WasiFdPwrite(s *System, fd, vectors, count uint32, offset uint64, sizeOut uint32) Errno {
	d, err := s.lookup(fd, rightWrite|rightSeek)
	if err != success {
		return err
	}
	return s.write(d, sysPwritev, vectors, count, offset, sizeOut)
}

// WasiFdSeek moves the descriptor's position.
func WasiFdSeek(s *System, fd uint32, offset int64, whence, positionOut uint32) Errno {
	needed := rightSeek
	if offset == 0 && whence == seekCurrent {
		needed = rightTell
	}
	d, err := s.lookup(fd, needed)
	to := s.span(positionOut, 8)
	switch {
	case err != success:
		return err
	case to == 0:
		return errnoFault
	case whence > seekEnd:
		return errnoInvalid
	}
	position := syscall3(sysLseek, uintptr(d.host), uintptr(offset), uintptr(whence))
	if position >= 0 {
		put64(to, uint64(position))
	}
	return errnoOf(position)
}

// WasiFdTell gives the descriptor's position.
func WasiFdTell(s *System, fd, positionOut uint32) Errno {
	return WasiFdSeek(s, fd, 0, seekCurrent, positionOut)
}
