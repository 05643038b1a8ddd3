package abi

// FrameTableSymbol names the table that describes calls to the unwinder and the
// collector. It is a FrameTable, then Count entries in address order, then records.
const FrameTableSymbol = "ingot.frames"

// FrameTable starts that table.
type FrameTable struct {
	Count uint32
}

// FrameEntry describes the call that returns to Address. The calls after it, up to
// the next entry, are in the same function and have neither a landing nor roots.
type FrameEntry struct {
	Address int32  // relative to this field's address
	Landing int32  // where a throw continues, relative to Address; 0 if in the caller
	Record  uint32 // the offset of a FrameRecord from the table
}

// FrameRecord describes a frame during a call. Offsets are from the frame pointer.
type FrameRecord struct {
	// Saved has a bit for each callee-saved register that the frame holds, numbered
	// as instructions encode it. The lowest is at FirstSave, and the others follow
	// at intervals of SaveStep.
	Saved               uint32
	FirstSave, SaveStep int16
	// Roots are 32-bit slots, numbered upwards from RootBase. The first DenseRoots
	// of them hold references, and so do those whose ListedRoots numbers follow the
	// record, in 32 bits each.
	RootBase                int32
	DenseRoots, ListedRoots uint32
}

// FrameCache remembers where return addresses are in the table. Zero is empty.
type FrameCache struct {
	Lines [128]FrameCacheLine
}

// FrameCacheLine holds the Landing and Record of one return address.
type FrameCacheLine struct {
	ReturnAddress uintptr
	Landing       int32
	Record        uint32
}
