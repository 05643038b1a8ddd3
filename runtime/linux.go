package runtime

import "unsafe"

// Linux's error numbers.
const (
	linuxENOENT  = 2
	linuxEINTR   = 4
	linuxEAGAIN  = 11
	linuxENOMEM  = 12
	linuxEACCES  = 13
	linuxENOTDIR = 20
	linuxEMFILE  = 24
	linuxENOSYS  = 38
	linuxELOOP   = 40
)

// Flags of openat, and of the other calls that take a directory and a name.
const (
	openWriteOnly = 0x1
	openReadWrite = 0x2
	openAccess    = 0x3
	openCreate    = 0x40
	openExclusive = 0x80
	openNoCtty    = 0x100
	openTruncate  = 0x200
	openAppend    = 0x400
	openNonblock  = 0x800
	openDataSync  = 0x1000
	openSync      = 0x101000
	openCloexec   = 0x80000
	openPath      = 0x200000

	atWorkingDirectory = ^uintptr(99) // -100
	atSymlinkNoFollow  = 0x100
	atRemoveDirectory  = 0x200
)

// Arguments of mmap and its relatives.
const (
	protNone      = 0
	protReadWrite = 3

	mapPrivateZeroed  = 0x4022 // private, anonymous, no swap reserved
	mapStack          = 0x20000
	mapFixedNoReplace = 0x100000
	remapMayMove      = 1

	adviseHugePages = 14
	adviseCollapse  = 25

	// maxPageSize is a multiple of the page size on every target.
	maxPageSize = 64 << 10
)

// Events of ppoll.
const (
	pollIn     = 0x1
	pollOut    = 0x4
	pollError  = 0x8
	pollHangup = 0x10
)

const stderr = 2

type timespec struct {
	seconds, nanoseconds int64
}

type pollFD struct {
	fd               int32
	events, returned uint16
}

// syscall makes a system call, again if a signal interrupts it. A failure is a
// negated Linux error number.
//
//go:uintptrescapes
func syscall(number, a, b, c, d, e, f uintptr) int64 {
	for {
		if result := enterKernel(number, a, b, c, d, e, f); result != -linuxEINTR {
			return result
		}
	}
}

//go:uintptrescapes
func syscall3(number, a, b, c uintptr) int64 {
	return syscall(number, a, b, c, 0, 0, 0)
}

// closeHost is never repeated: Linux releases the descriptor even if interrupted.
func closeHost(fd uintptr) int64 {
	if result := enterKernel(sysClose, fd, 0, 0, 0, 0, 0); result != -linuxEINTR {
		return result
	}
	return 0
}

func exit(status int) {
	syscall3(sysExitGroup, uintptr(status), 0, 0)
}

// ready reports whether a descriptor is ready for the events. With wait set,
// it returns only when it is.
func ready(fd int32, events uint16, wait bool) bool {
	var now timespec
	poll := pollFD{fd: fd, events: events}
	if wait {
		return syscall3(sysPpoll, uintptr(unsafe.Pointer(&poll)), 1, 0) != 0
	}
	return syscall3(sysPpoll, uintptr(unsafe.Pointer(&poll)), 1, uintptr(unsafe.Pointer(&now))) != 0
}

// writeAll reports whether all of p was written.
func writeAll(fd int32, p []byte) bool {
	for len(p) > 0 {
		n := syscall3(sysWrite, uintptr(fd), addressOf(p), uintptr(len(p)))
		switch {
		case n == -linuxEAGAIN:
			ready(fd, pollOut, true)
		case n <= 0:
			return false
		default:
			p = p[n:]
		}
	}
	return true
}
