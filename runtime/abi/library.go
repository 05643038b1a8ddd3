package abi

// Symbols that the compiler defines for the runtime of an object file.
const (
	LibraryInfoSymbol  = "ingot.library"  // a LibraryInfo
	LibraryStartSymbol = "ingot.start"    // enters an instance, to instantiate and initialise it
	MessagesSymbol     = "ingot.messages" // NUL-terminated messages, by code, up to CodeHost
	GuestCodeSymbol    = "ingot.code"     // precedes the guest's code
	GuestCodeEndSymbol = "ingot.code_end" // follows it
)

// What else a call from C can return. Generated headers fix these numbers, and
// those of the traps, for good.
const (
	CodeExit           Trap = 64 // the guest called proc_exit
	CodeMissingImport  Trap = 65
	CodeBadGrant       Trap = 66
	CodeUnsupportedCPU Trap = 67
	CodeBadReference   Trap = 68
	CodeHost           Trap = 128 // the first that is left to imports
)

// C holds a managed reference by a handle, whose top bits are HandleMark. No address
// of a process has them on either target, so an externref can be a handle or a pointer.
const (
	HandleMark      = 0xa7d9
	HandleMarkShift = 48
)

// MaxHostDepth is how many calls of imports can be under way in one instance.
// It bounds what a guest can take of the host's stack, by having imports call back.
const MaxHostDepth = 128

// DefaultLibraryStackSize is the stack of each instance of an object file.
const DefaultLibraryStackSize = 1 << 20

// Library starts every instance of an object file, and is what C points to. The
// address of each imported C function follows it.
type Library struct {
	// GuestSP is where the next call from C starts its frames.
	GuestSP uintptr
	// HostSP is where the innermost call from C saved the host's registers.
	HostSP uintptr
	// HostFunc and HostArgs are the import about to be called, and its stack pointer.
	HostFunc, HostArgs uintptr
	// StackLimit is the lowest frame that may call.
	StackLimit uintptr
	HostDepth  uintptr
	System     uintptr // for WASI
	User       uintptr
	// Mapping holds the stack, the instance and the system.
	Mapping, MappingSize uintptr
	ExitStatus           uint32
}

// Offsets and sizes on every target. The stubs spell out the first four.
const (
	LibraryGuestSP    = 0
	LibraryHostSP     = 8
	LibraryHostFunc   = 16
	LibraryHostArgs   = 24
	LibraryStackLimit = 32
	LibraryHostDepth  = 40
	LibrarySystem     = 48
	LibraryUser       = 56
	SizeofLibrary     = 96 // a multiple of 16
)

// LibraryInfo describes the instances of an object file.
type LibraryInfo struct {
	InstanceSize uint64
	// StackSlack lies below the limit, for the frames that no check precedes.
	StackSlack uint64
	// Imports counts the C functions, which start at ImportsOffset in C's structure.
	Imports, ImportsOffset uint32
	// Offsets in the instance, or 0 for what the module lacks.
	WASIMemory, Heap, Elements, FirstMemory, FirstTable uint32
	Memories, Tables                                    uint32
}
