package abi

// Trail remembers the calls that the latest exception has left. A handler that
// passes it on has unwound them, and the report of an uncaught one needs them.
type Trail struct {
	// An exception is known by its place, for as long as nothing is collected.
	Exception, Collections uint64
	// The frame where it landed, and that frame's return address.
	Frame, ReturnAddress uintptr
	// Count may exceed the room in Calls, which keeps the innermost.
	Count uintptr
	Calls [TrailLength]uintptr // return addresses
}

// The sizes of a Trail.
const (
	TrailLength = 32
	SizeofTrail = (5 + TrailLength) * 8
)
