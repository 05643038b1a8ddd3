package abi

// FrameTableSymbol names the table that describes calls to the unwinder and the
// collector. It is a FrameTable, then Count entries in address order, then records.
const FrameTableSymbol = "ingot.frames"

// FrameTable starts that table.
type FrameTable struct {
	Count uint32
}

// FrameEntry describes the call that returns to Address. The calls after it, up to
// the next entry, share its record but for the listed roots, and have no landing.
type FrameEntry struct {
	Address int32  // relative to this field's address
	Landing int32  // where a throw continues, relative to Address; 0 if in the caller
	Record  uint32 // the offset of a FrameRecord from the table
}

// FrameRecord describes a frame during a call. Offsets are from the frame pointer.
type FrameRecord struct {
	// Saves counts the FrameSaves that follow the record.
	Saves uint32
	// Roots are words of the frame, numbered upwards from RootBase. The first
	// DenseRoots of them hold references, and so do those whose ListedRoots numbers
	// follow the saves, in 32 bits each.
	RootBase                int32
	DenseRoots, ListedRoots uint32
}

// FrameSave is where a frame holds one of its caller's registers.
type FrameSave struct {
	Register uint16 // as instructions encode it
	Offset   int16
}

// FrameCache remembers where return addresses are in the table. Zero is empty.
type FrameCache struct {
	Lines [128]FrameCacheLine
}

// FrameCacheLine holds what the table says of one return address. The low bit of
// Record is set if its listed roots apply.
type FrameCacheLine struct {
	ReturnAddress uintptr
	Landing       int32
	Record        uint32
}
