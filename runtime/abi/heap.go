package abi

// Heap is all the state of a garbage-collected heap. Its zero value is a heap that
// is not mapped yet, and in which the first allocation takes the slow path.
//
// A reference is 32 bits: 0 is null, an odd one is an i31, and any other is the
// offset of an object from Base.
type Heap struct {
	Base   uintptr // never changes once it is set
	Shapes uintptr // the program's table of Shape
	// Top is the newest object of the nursery, which fills down to NurseryStart.
	Top       uint32
	Exception uint32 // the one in flight

	// The rest is the runtime's. These are offsets from Base, and sizes:
	Nursery   uintptr // its size
	OldTop    uintptr // the end of the old objects
	Scanned   uintptr // the old objects from here on were never young, and are yet to be scanned
	Threshold uintptr // an OldTop above this calls for a major collection
	Limit     uintptr // of the nursery and the old space together
	Touched   uintptr // above both this and OldTop, the old space is zero
	Resident  uintptr // and above both this and OldTop, it takes no memory
	Settled   uintptr // during a major collection: the objects below this stay where they are
	Allocated uintptr // bytes of nursery handed out since the last major collection
	RootBytes uintptr // roughly, of the roots that the last collection visited
	// In stress mode: the one object of the nursery.
	Stressed, StressedSize uintptr
	// The collector's tables, which follow the old space in its mapping.
	Bitmap, Index, Stack uintptr
	Remembered           uintptr // how many entries of Index are in use between collections
	Pending              uintptr // and how many of Stack, while marking
	MappingSize          uintptr
	Minors, Majors       uint64 // collections so far

	Instances  List // that have roots
	Handles    List
	FreeHandle uint64 // the number of the first that is free, from 1

	Frames FrameCache
	Trail  Trail
}

// List is an array that grows, and may move when it does.
type List struct {
	Base, Count uintptr
}

// The fixed parts of a heap's address space.
const (
	// NurseryStart leaves room below the first huge page for a short program.
	NurseryStart = 2<<20 - SmallNursery
	OldStart     = 6 << 20

	SmallNursery = 256 << 10
	FullNursery  = OldStart - NurseryStart

	// LargeObject is the size above which an object starts in the old space.
	LargeObject = 32 << 10
)

// An object starts with a 32-bit header: the id of its type, scaled so that it is
// the offset of that type's Shape. An array goes on with its length in 32 bits.
const (
	ObjectAlignment = 8
	HeaderSize      = 4
	ArrayLength     = 4
	ArrayElements   = 8
	RefSize         = 4

	// A box, which has header 0, holds a pointer of the host's.
	BoxPointer = 8
	SizeofBox  = 16

	// An exception has the header of its tag's type, and that tag's address.
	ExceptionTag = 8
)

// Shape tells the collector an object's size, and where its references are.
type Shape struct {
	// Size is that of the object or, with ShapeArray added, of an element.
	Size uint32
	// Refs is 0 if there are none. For an object of up to MaskSpan bytes it is a
	// mask, whose bit i stands for offset i*RefSize. For a larger one it is the
	// offset, from the table of shapes, of as many masks as cover the object.
	Refs uint32
}

// See Shape.
const (
	ShapeArray = 1 << 31
	MaskSpan   = 32 * RefSize
)

// Roots describes a run of an instance's references.
type Roots struct {
	Kind   RootsKind
	Offset uint32 // in the instance: of the first cell, the Table or the Segment
	// First and Count select the cells, or the elements of the Segment.
	First, Count uint32
	// Dropped, unless 0, is the offset in the instance of a byte that is set once
	// the references can no longer be read.
	Dropped uint32
}

// RootsKind says what holds the references.
type RootsKind uint32

// The kinds.
const (
	RootsInCells RootsKind = iota // of globals, 16 bytes each
	RootsInTable
	RootsInSegment
)

// Offsets and sizes on every target.
const (
	HeapBase      = 0
	HeapShapes    = 8
	HeapTop       = 16
	HeapException = 20
	HeapFrames    = 224
	SizeofHeap    = HeapFrames + 2048 + SizeofTrail

	SizeofShape = 8
	SizeofRoots = 20
)
