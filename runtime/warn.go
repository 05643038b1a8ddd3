package runtime

import "unsafe"

func warn(text string) {
	writeAll(stderr, unsafe.Slice(unsafe.StringData(text), len(text)))
}

func warnNumber(n, base uint64) {
	var digits [20]byte
	i := len(digits)
	for {
		i--
		digits[i] = "0123456789abcdef"[n%base]
		if n /= base; n == 0 {
			break
		}
	}
	writeAll(stderr, digits[i:])
}

// warnError describes the Linux errors that start-up is likely to meet.
func warnError(number int64) {
	switch number {
	case linuxENOENT:
		warn("no such file or directory")
	case linuxENOMEM:
		warn("out of memory")
	case linuxEACCES:
		warn("permission denied")
	case linuxENOTDIR:
		warn("not a directory")
	case linuxEMFILE:
		warn("too many open files")
	case linuxENOSYS:
		warn("the kernel lacks a system call")
	case linuxELOOP:
		warn("too many levels of symbolic links")
	default:
		warn("Linux error ")
		warnNumber(uint64(number), 10)
	}
}
