package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// targetLocks guard the counters of indirect calls.
var targetLocks [61]struct {
	guard mutex
	_     [56]byte // the rest of a cache line
}

// sharedCountTarget stands in for CountTarget. A race there could take a count
// below zero, whereas one on any other counter only loses some of it.
func sharedCountTarget(targets *abi.CallTargets, slot uint64) {
	guard := &targetLocks[uintptr(unsafe.Pointer(targets))%uintptr(len(targetLocks))].guard
	guard.lock()
	targets.Add(slot)
	guard.unlock()
}
