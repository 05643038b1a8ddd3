package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// Throw continues at the innermost landing among its callers, with that frame's
// registers as a return would leave them. The guest has put the exception where
// it will look for it.
//
//ingot:extern
func Throw(cache *abi.FrameCache) { nativeUnavailable("Throw", cache) }

// findLanding is called by Throw with its frame, and the callee-saved registers by
// number. It restores those that each frame it passes has saved. If it comes to a
// host first, the exception is a trap.
func findLanding(cache *abi.FrameCache, stub *frame, saved *[32]uintptr) (fp, landing uintptr) {
	h := (*abi.Heap)(unsafe.Add(unsafe.Pointer(cache), -abi.HeapFrames))
	resumed := resumeTrail(h, stub.caller)
	left := h.Trail.Count
	var w frameWalker
	for w.start(cache, uintptr(unsafe.Pointer(stub))); w.step(); resumed = false {
		if !resumed { // or the trail has this frame, at the call that threw
			extendTrail(&h.Trail, w.callee.returnAddress)
		}
		if w.landing != 0 {
			pauseTrail(&h.Trail, w.fp)
			return w.fp, w.landing
		}
		for _, save := range w.saves() {
			saved[save.Register%32] = *(*uintptr)(pointer(w.fp + uintptr(save.Offset)))
		}
	}
	uncaught(abi.TrapUncaughtException, &h.Trail, left, stub)
	return 0, 0
}
