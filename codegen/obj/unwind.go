package obj

// Unwind says how to find a function's caller from any of its instructions. Its
// zero value describes a function that never touches the stack.
type Unwind struct {
	Steps []Step // in address order
	Saves []Save

	// Calls are those that have a landing or roots, in address order.
	Calls []Call
	// Roots are words of the frame, numbered upwards from RootBase, which counts from
	// the frame pointer. The first DenseRoots hold references during every call that
	// may collect.
	RootBase   int32
	DenseRoots uint32
}

// Call says what a call's frame holds for the unwinder and the collector.
type Call struct {
	Return  uint32   // the offset after the instruction
	Landing uint32   // where an exception arrives, or 0 to leave it to the caller
	Roots   []uint32 // besides the dense ones
}

// Step gives the state of the code from Offset on.
type Step struct {
	Offset uint32
	FrameState
}

// FrameState is how much of a frame exists. Its zero value is the state on entry.
type FrameState struct {
	// Depth is how far the stack pointer has dropped since entry, in bytes. It
	// matters only while the frame is Unlinked or LinkPushed.
	Depth int32
	Kind  FrameKind
	// Saved is set while every register of Unwind.Saves is in its slot.
	Saved bool
}

// FrameKind says where the return address and the caller's frame pointer are.
type FrameKind uint8

// The kinds of frame.
const (
	// Unlinked leaves both where the call did.
	Unlinked FrameKind = iota
	// LinkPushed is Unlinked, with the link register at the stack pointer.
	LinkPushed
	// Linked has both in the record at the frame pointer.
	Linked
	// Relinked has them in the record that that record points to, on another stack.
	Relinked
	// Outermost has no caller.
	Outermost
)

// Save is where a function keeps one of its caller's general registers.
type Save struct {
	Reg uint8 // as instructions encode it
	// Offset is from the stack pointer that the caller had before its call.
	Offset int16
}
