package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// lastTrap says more about the trap that Protect last returned.
var lastTrap struct {
	trap   abi.Trap
	at     registers
	detail string
}

// trapped is called by the trap stubs, with the frame record that they pushed.
func trapped(trap abi.Trap, stub *frame) {
	at := registers{pc: stub.returnAddress - 1, sp: uintptr(unsafe.Pointer(stub)) + unsafe.Sizeof(*stub), fp: stub.caller}
	raise(trap, &at)
}

// raise stops the guest. At is nil if none of its code is running.
func raise(trap abi.Trap, at *registers) {
	noteTrap(trap, at, "")
	unwind(trap)
}

func outOfMemory(detail string) {
	noteTrap(abi.TrapOutOfMemory, nil, detail)
	unwind(abi.TrapOutOfMemory)
}

// noteTrap must precede every unwind, since a threaded command ends here.
func noteTrap(trap abi.Trap, at *registers, detail string) {
	lastTrap.trap, lastTrap.at.pc, lastTrap.detail = trap, 0, detail
	if at != nil {
		lastTrap.at = *at
	}
}

// reportTrap ends the process. It runs on the signal stack, to leave the frames
// that it lists as they were.
func reportTrap() {
	warn("wasm trap: ")
	warn(lastTrap.trap.Message())
	warn("\n")
	if lastTrap.at.pc != 0 {
		warnBacktrace(&lastTrap.at)
	}
	if lastTrap.detail != "" {
		warn("    ")
		warn(lastTrap.detail)
		warn("\n")
	}
	finish(abi.ExitTrap)
}
