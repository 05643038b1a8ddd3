package abi

// CodeMap describes an executable's code, for faults and backtraces. Count entries
// follow it in address order, then their records, then NUL-terminated strings that
// are safe to print.
//
// A record is made of unsigned LEB128 numbers, but for its strings:
//
//	flags
//	a count of rules, each: the distance from the last, a rule
//
// and then, if it has CodeNamed:
//
//	a count of strings, each a 32-bit offset from the CodeMap; they are numbered from 1
//	a count of frames, each: its name, its parent, the file and the line that call it
//	a count of rows, each: twice the distance from the last, plus 1 if a frame and
//	    a file follow; then the change in the line, with the sign in the low bit
//
// Frame 0 is the function, and the others are inlined. With file 0, a line is an
// offset in the module.
type CodeMap struct {
	Version uint32
	Count   uint32
}

// CodeEntry describes the code from Start up to the Start of the next.
type CodeEntry struct {
	Start  int32  // relative to this field's address
	Record uint32 // offset from the CodeMap
}

// The flags of a record.
const (
	CodeGuest = 1 << iota // a fault in a memory's reservation is a trap
	CodeNamed             // it belongs in a backtrace
)

// A rule says where the return address is. Unless that is in a frame record, the
// frame pointer is still the caller's.
const (
	ReturnInFrame = iota
	ReturnInLinkRegister
	ReturnOnStack // plus the number of words above the stack pointer
)
