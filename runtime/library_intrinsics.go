package runtime

import "github.com/ingot-wasm/ingot/runtime/abi"

// What the runtime of an object file takes from the compiler and from a target's
// stubs. Two more stubs have no caller here:
//
//   - callHost(m, ...) calls m.HostFunc with the same argument registers, on the
//     stack m.HostArgs. Meanwhile m.GuestSP is below the frames in use.
//   - checkedNew is libraryNew, but returns abi.CodeUnsupportedCPU to a
//     processor below the baseline.

//ingot:extern ingot.library
var libraryInfo abi.LibraryInfo

//ingot:extern ingot.messages
var libraryMessages [1]byte

//ingot:extern ingot.code
var guestCode [1]byte

//ingot:extern ingot.code_end
var guestCodeEnd [1]byte

// supportedCPU is checkedNew's note that it need not ask again.
var supportedCPU bool

// startLibrary instantiates the module, and initialises it if it is a reactor.
//
//ingot:extern ingot.start
func startLibrary(m *abi.Library) abi.Trap {
	nativeUnavailable("startLibrary", m)
	return 0
}

// enterGuest is where every call from C goes. It saves the host's registers at
// HostSP, moves to GuestSP, and starts the chain of frames there with an entryFrame.
//
//ingot:extern
func enterGuest() { nativeUnavailable("enterGuest") }

// leaveGuest makes an instance's innermost call from C return the code.
//
//ingot:extern
func leaveGuest(m *abi.Library, code abi.Trap) { nativeUnavailable("leaveGuest", m, code) }

// callerFrame returns the frame pointer of the function that calls it.
//
//ingot:extern
func callerFrame() uintptr {
	nativeUnavailable("callerFrame")
	return 0
}

// swapWord exchanges a word atomically, as both an acquire and a release.
//
//ingot:extern
func swapWord(word *uintptr, value uintptr) uintptr {
	nativeUnavailable("swapWord", word, value)
	return 0
}

// trapMemoryBounds is the stub for abi.TrapMemoryBounds.
//
//ingot:extern runtime.trap2
func trapMemoryBounds() { nativeUnavailable("trapMemoryBounds") }

// callHandler calls a C function that handles signals.
//
//ingot:extern
func callHandler(handler, signal uintptr, info *signalInfo, context *signalContext) {
	nativeUnavailable("callHandler", handler, signal, info, context)
}
