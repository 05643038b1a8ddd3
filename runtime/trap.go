package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// lastTrap says more about the trap that Protect last returned.
var lastTrap struct {
	pc     uintptr // in the code that trapped, or 0
	detail string
}

// trapped is called by the trap stubs, with the frame that they pushed.
func trapped(trap abi.Trap, stub *frame) {
	raise(trap, stub.returnAddress-1)
}

func raise(trap abi.Trap, pc uintptr) {
	lastTrap.pc, lastTrap.detail = pc, ""
	unwind(trap)
}

func outOfMemory(detail string) {
	lastTrap.pc, lastTrap.detail = 0, detail
	unwind(abi.TrapOutOfMemory)
}

func reportTrap(trap abi.Trap) {
	warn("wasm trap: ")
	warn(trap.Message())
	if name := guestFunction(lastTrap.pc); name != "" {
		warn("\n    in ")
		warn(name)
	}
	if lastTrap.detail != "" {
		warn("\n    ")
		warn(lastTrap.detail)
	}
	warn("\n")
}

// guestFunction names the guest's function at pc. It is empty for other code.
func guestFunction(pc uintptr) string {
	table := uintptr(unsafe.Pointer(&names))
	entries := unsafe.Slice((*abi.NameEntry)(pointer(table+unsafe.Sizeof(names))), names.Count)
	var nearest, name uintptr
	for i := range entries {
		if start := relative(&entries[i].Start); nearest <= start && start <= pc {
			nearest, name = start, uintptr(entries[i].Name)
		}
	}
	if name == 0 {
		return ""
	}
	return stringAt(table + name)
}
