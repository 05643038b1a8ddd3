package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

const (
	signalSegfault = 11
	signalSetSize  = 8
)

type signalAction struct {
	handler, flags, restorer, mask uintptr
}

// signalInfo is the start of the kernel's siginfo_t.
type signalInfo struct {
	_       [2]int32
	code    int32 // positive when the kernel sent the signal
	address uintptr
}

// signalStack is where the handler runs, since the guest's stack may be full.
var signalStack [64 << 10]byte

// signalStackTop is aligned for a call.
func signalStackTop() uintptr { return (addressOf(signalStack[:]) + uintptr(len(signalStack))) &^ 15 }

func handleFaults() int64 {
	if result := useSignalStack(signalStack[:]); result < 0 {
		return result
	}
	return handle(signalSegfault, funcAddress(onFault), actionNoDefer)
}

func useSignalStack(room []byte) int64 {
	alternate := [3]uintptr{addressOf(room), 0, uintptr(len(room))}
	return syscall3(sysSigaltstack, uintptr(unsafe.Pointer(&alternate)), 0, 0)
}

// handle installs a handler. With actionNoDefer its signal stays unblocked while it
// runs, so it can unwind without returning to the kernel.
func handle(signal, handler, flags uintptr) int64 {
	action := signalAction{
		handler:  handler,
		flags:    actionWithInfo | actionHasRestorer | actionOnStack | flags,
		restorer: funcAddress(signalReturn),
	}
	if result := syscall(sysRtSigaction, signal, uintptr(unsafe.Pointer(&action)), 0, signalSetSize, 0, 0); result < 0 {
		return result
	}
	// A parent's signal mask survives exec.
	mask := uint64(1) << (signal - 1)
	return syscall(sysRtSigprocmask, maskUnblock, uintptr(unsafe.Pointer(&mask)), 0, signalSetSize, 0, 0)
}

func onSegfault(action *signalAction) int64 {
	return syscall(sysRtSigaction, signalSegfault, uintptr(unsafe.Pointer(action)), 0, signalSetSize, 0, 0)
}

// onFault makes a trap of a fault in the stack's guard, or by guest code in a
// memory's reservation. Any other is a bug of ours, and must not look like the guest's.
func onFault(_ int32, info *signalInfo, context *signalContext) {
	if info.code > 0 {
		var at registers
		context.read(&at)
		if info.address-(stack.bottom-stackGuardSize) < stackGuardSize {
			raise(abi.TrapStackExhausted, &at)
		}
		if inReservation(info.address) && codeIs(abi.CodeGuest, context.pc) {
			raise(abi.TrapMemoryBounds, &at)
		}
		warn("ingot runtime: unexpected fault at address 0x")
		warnNumber(uint64(info.address), 16)
		warn(", pc 0x")
		warnNumber(uint64(context.pc), 16)
		warn("\n")
	}
	crash()
}

// outOfRange is what the runtime's own bounds checks call when they fail.
func outOfRange() {
	warn("ingot runtime: index out of range\n")
	crash()
}

// crash ends the process as an unhandled fault does. An abort would give a
// shell the status of a trap.
func crash() {
	onSegfault(&signalAction{})
	syscall3(sysKill, uintptr(syscall3(sysGetpid, 0, 0, 0)), signalSegfault, 0)
	// Process 1 of a container is immune to its own signals.
	exit(128 + signalSegfault)
}
