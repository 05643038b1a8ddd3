// Package abi holds what compiled code and the runtime must agree on: the
// layout of shared structures, trap codes and the encoding of build-time
// settings. It imports nothing and keeps to the runtime's Go subset.
//
// It is a compiler internal, not an offered API: it may change in any release.
package abi

// PageSize is the size of a WebAssembly page.
const PageSize = 64 << 10

// FixedMemoryBase is where an executable's first memory lives, or else its heap.
// On amd64 the GS segment starts there too.
const FixedMemoryBase = 0x6000_0000

// Memory is a linear memory. Size and Max count bytes. Only growth changes
// anything but Size, and only in a movable memory.
type Memory struct {
	Base      uintptr
	Size, Max uint64
	Mapped    uintptr // bytes of address space from Base, guards included
}

// A guard follows the Max bytes that a 64-bit memory reserves. So code need only
// know that an address is at most 1<<FenceSlackBits above Max, if its offset is
// at most MaxFencedOffset: the access faults if it is out of bounds.
const (
	FenceSlackBits  = 28
	MaxFencedOffset = 1 << 28
)

// DefaultMaxPages64 is how far a 64-bit memory can grow unless the settings give
// a limit: 16 GiB. No limit allows more than MaxPages64, which is 128 TiB.
const (
	DefaultMaxPages64 = 1 << 18
	MaxPages64        = 1 << 31
)

// Table is a table of 8-byte references, of which 0 is null. Size and Max
// count elements. Base may move when the table grows.
type Table struct {
	Base      uintptr
	Size, Max uint64
}

// MaxTableSize is the most elements a table can hold, whatever its type allows.
const MaxTableSize = 1 << 27

// FuncRef is what a non-null function reference points to.
type FuncRef struct {
	Code, Context uintptr
	TypeID        uint64
}

// Segment is a passive segment. Size counts bytes of data, or elements.
type Segment struct {
	Base uintptr
	Size uint64
}

// FuncEntry is the position-independent description of a FuncRef.
type FuncEntry struct {
	Code   int32 // relative to this field's address
	TypeID uint32
}

// DataEntry is the position-independent description of an active data segment.
type DataEntry struct {
	Bytes  int32 // relative to this field's address
	Size   uint32
	Offset uint32 // of the destination, in the memory
}

// Offsets and sizes on every target, whatever the compiler's host.
const (
	MemoryBase   = 0
	MemorySize   = 8
	MemoryMax    = 16
	SizeofMemory = 32

	TableBase   = 0
	TableSize   = 8
	TableMax    = 16
	SizeofTable = 24

	FuncRefCode    = 0
	FuncRefContext = 8
	FuncRefTypeID  = 16
	SizeofFuncRef  = 24

	SegmentBase   = 0
	SegmentSize   = 8
	SizeofSegment = 16

	FuncEntryCode   = 0
	FuncEntryTypeID = 4
	SizeofFuncEntry = 8

	DataEntryBytes  = 0
	DataEntrySize   = 4
	DataEntryOffset = 8
	SizeofDataEntry = 12
)
