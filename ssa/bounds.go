package ssa

// The modes of an OpTrapIf that tests an address of a memory. Its condition is
// address > limit, on I64s, and it traps as a guarded access does when it faults.
// A limit is below 1<<62. If it is loaded, the place never gets a smaller one.
const (
	// ExactBounds has the size of a memory for its limit. The number of bytes
	// to be accessed is added to an extended address, or else subtracted from
	// a size that is known to be no less.
	ExactBounds uint8 = iota + 1
	// Fence is followed, before anything can be seen, by a guarded access that
	// faults if the address is above the limit by at most 1<<Lane. Such an
	// address may therefore pass. Fences with one limit have one Lane.
	Fence
)
