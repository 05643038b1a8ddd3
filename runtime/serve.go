package runtime

import "unsafe"

// Request is one message to Serve. Numbers in replies are 8 bytes long.
type Request struct {
	Op, A, B, C uint64
}

// The operations of a Request.
const (
	ServeAllocate = iota + 1 // replies with the address of A zeroed bytes, or 0
	ServeRead                // replies with the B bytes at A
	ServeWrite               // stores the B bytes that follow at A
	ServeCall                // calls A(B, C) and replies with its trap, or 0
)

// Serve is the main function of the executables that scripts and comparisons
// run on. It obeys requests on standard input until that ends. All knowledge of
// modules stays with the client, which is the process that built the executable.
func Serve(_, _ uintptr) {
	var request Request
	for receive(uintptr(unsafe.Pointer(&request)), unsafe.Sizeof(request)) {
		a, b := uintptr(request.A), uintptr(request.B)
		switch request.Op {
		case ServeAllocate:
			reply(uint64(mapZeroed(a)))
		case ServeRead:
			send(a, b)
		case ServeWrite:
			if !receive(a, b) {
				exit(1)
			}
		case ServeCall:
			reply(uint64(Protect(a, b, uintptr(request.C))))
		default:
			exit(1)
		}
	}
}

func receive(address, n uintptr) bool {
	for n > 0 {
		count := syscall3(sysRead, 0, address, n)
		if count <= 0 {
			return false
		}
		address += uintptr(count)
		n -= uintptr(count)
	}
	return true
}

func send(address, n uintptr) {
	if !writeAll(1, bytesAt(address, n)) {
		exit(1)
	}
}

func reply(word uint64) {
	send(uintptr(unsafe.Pointer(&word)), unsafe.Sizeof(word))
}
