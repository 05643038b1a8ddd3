package runtime

import "unsafe"

// A guest cannot make a socket, but may be given one as a standard stream, as
// inetd and systemd do.

// linuxMessage is the kernel's struct msghdr.
type linuxMessage struct {
	_              [2]uintptr
	vectors, count uintptr
	_              [2]uintptr
	flags          uint32
}

func isDatagramSocket(host int32) bool {
	const socketLevel, socketType, datagram = 1, 3, 2
	kind, size := int32(0), int32(4)
	syscall(sysGetsockopt, uintptr(host), socketLevel, socketType, uintptr(unsafe.Pointer(&kind)), uintptr(unsafe.Pointer(&size)), 0)
	return kind == datagram
}

func (s *System) socket(fd uint32, needed rights) (*descriptor, Errno) {
	d, err := s.lookup(fd, 0)
	switch {
	case err != success:
		return nil, err
	case d.kind != kindStreamSocket && d.kind != kindDatagramSocket:
		return nil, errnoNotSocket
	}
	return d, d.permit(needed)
}

// WasiSockAccept takes a connection from a listening socket.
func WasiSockAccept(s *System, fd, flags, fdOut uint32) Errno {
	d, err := s.socket(fd, rightAccept)
	to := s.span(fdOut, 4)
	switch {
	case err != success:
		return err
	case to == 0:
		return errnoFault
	case flags&^flagNonblock != 0:
		return errnoInvalid
	}
	host := d.transfer(pollIn, sysAccept4, 0, 0, openCloexec)
	if host < 0 {
		return errnoOf(host)
	}
	accepted := descriptor{flags: uint16(flags)}
	return counted(s.offer(&accepted, host, fileRights|socketRights), to)
}

// WasiSockRecv receives from a socket.
func WasiSockRecv(s *System, fd, vectors, count, flags, sizeOut, flagsOut uint32) Errno {
	const (
		peek, waitAll = 1, 2

		linuxPeek, linuxTruncated, linuxDontWait, linuxWaitAll = 0x2, 0x20, 0x40, 0x100
	)
	d, err := s.socket(fd, rightRead)
	if err != success {
		return err
	}
	to, flagsTo := s.span(sizeOut, 4), s.span(flagsOut, 2)
	buffers, err := s.gather(vectors, count, maxTransfer)
	switch {
	case to == 0 || flagsTo == 0 || err != success:
		return errnoFault
	case flags&^(peek|waitAll) != 0:
		return errnoInvalid
	}
	message := linuxMessage{vectors: addressOfVectors(buffers), count: uintptr(len(buffers))}
	how := when(flags&peek, linuxPeek) | when(flags&waitAll, linuxWaitAll) | when(uint32(d.flags&flagNonblock), linuxDontWait)
	n := d.transfer(pollIn, sysRecvmsg, uintptr(unsafe.Pointer(&message)), how, 0)
	if n >= 0 {
		*(*uint16)(pointer(flagsTo)) = uint16(when(message.flags&linuxTruncated, 1))
	}
	return counted(n, to)
}

// WasiSockSend sends on a socket. WASI defines no flags for it.
func WasiSockSend(s *System, fd, vectors, count, flags, sizeOut uint32) Errno {
	d, err := s.socket(fd, rightWrite)
	if err != success {
		return err
	}
	if flags != 0 {
		return errnoInvalid
	}
	return s.write(d, sysWritev, vectors, count, 0, sizeOut)
}

// WasiSockShutdown stops a socket's receiving (1), sending (2) or both (3).
func WasiSockShutdown(s *System, fd, how uint32) Errno {
	d, err := s.socket(fd, rightShutdown)
	if err != success {
		return err
	}
	if how < 1 || how > 3 {
		return errnoInvalid
	}
	return errnoOf(syscall3(sysShutdown, uintptr(d.host), uintptr(how-1), 0))
}
