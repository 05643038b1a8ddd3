package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// resumeTrail reports whether thrower is the frame where the exception in flight
// last landed. If not, it starts a new trail.
func resumeTrail(h *abi.Heap, thrower uintptr) bool {
	t, exception, collections := &h.Trail, uint64(h.Exception), h.Minors+h.Majors
	if t.Exception == exception && t.Collections == collections &&
		t.Frame == thrower && t.ReturnAddress == (*frame)(pointer(thrower)).returnAddress {
		return true
	}
	t.Exception, t.Collections, t.Count = exception, collections, 0
	return false
}

func extendTrail(t *abi.Trail, returnAddress uintptr) {
	if t.Count < abi.TrailLength {
		t.Calls[t.Count] = returnAddress
	}
	t.Count++
}

func pauseTrail(t *abi.Trail, landed uintptr) {
	t.Frame, t.ReturnAddress = landed, (*frame)(pointer(landed)).returnAddress
}

// uncaught traps, with a backtrace from Throw's frame, stub. If handlers have passed
// the exception on, it first makes new frames for the calls that it had left by then.
func uncaught(trap abi.Trap, t *abi.Trail, left uintptr, stub *frame) {
	t.Frame = 0
	if left == 0 {
		trapped(trap, stub)
	}
	var chain [abi.TrailLength]frame
	caller, detail := stub.caller, ""
	if left > abi.TrailLength {
		left, caller, detail = abi.TrailLength, 0, "... the outer calls are left out"
	}
	for ; left > 0; left-- {
		f := &chain[left-1]
		f.caller, f.returnAddress = caller, t.Calls[left-1]
		caller = uintptr(unsafe.Pointer(f))
	}
	at := registers{pc: chain[0].returnAddress - 1, fp: chain[0].caller}
	noteTrap(trap, &at, detail)
	unwind(trap)
}
