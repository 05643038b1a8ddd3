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

// frame is what a frame pointer points to.
type frame struct {
	caller, returnAddress uintptr
}

// signalStack is where the handler runs, since the guest's stack may be full.
var signalStack [64 << 10]byte

func handleFaults() int64 {
	const (
		withInfo    = 0x4
		hasRestorer = 0x0400_0000
		onStack     = 0x0800_0000
		// With the signal left unblocked, the handler can unwind without
		// returning to the kernel.
		noDefer = 0x4000_0000
		unblock = 1
	)
	alternate := [3]uintptr{addressOf(signalStack[:]), 0, uintptr(len(signalStack))}
	if result := syscall3(sysSigaltstack, uintptr(unsafe.Pointer(&alternate)), 0, 0); result < 0 {
		return result
	}
	// A parent's signal mask survives exec.
	mask := uint64(1) << (signalSegfault - 1)
	if result := syscall(sysRtSigprocmask, unblock, uintptr(unsafe.Pointer(&mask)), 0, signalSetSize, 0, 0); result < 0 {
		return result
	}
	return onSegfault(&signalAction{
		handler:  funcAddress(onFault),
		flags:    withInfo | hasRestorer | onStack | noDefer,
		restorer: funcAddress(signalReturn),
	})
}

func onSegfault(action *signalAction) int64 {
	return syscall(sysRtSigaction, signalSegfault, uintptr(unsafe.Pointer(action)), 0, signalSetSize, 0, 0)
}

// onFault makes a trap of a fault in the stack's guard, or by guest code in a
// memory's reservation. Any other is a bug of ours, and must not look like the guest's.
func onFault(_ int32, info *signalInfo, context *signalContext) {
	if info.code > 0 {
		if info.address-(stack.bottom-stackGuardSize) < stackGuardSize {
			raise(abi.TrapStackExhausted, innermostGuest(context.pc, context.fp))
		}
		if inReservation(info.address) && guestFunction(context.pc) != "" {
			raise(abi.TrapMemoryBounds, context.pc)
		}
		warn("ingot runtime: unexpected fault at address 0x")
		warnNumber(uint64(info.address), 16)
		warn(", pc 0x")
		warnNumber(uint64(context.pc), 16)
		warn("\n")
	}
	crash()
}

// innermostGuest finds the guest's code that is, or that called, the code at pc.
func innermostGuest(pc, fp uintptr) uintptr {
	const deepestRuntimeCalls = 16
	for range deepestRuntimeCalls {
		if guestFunction(pc) != "" || fp < stack.bottom || fp > stack.top-unsafe.Sizeof(frame{}) {
			break
		}
		f := (*frame)(pointer(fp))
		pc, fp = f.returnAddress-1, f.caller
	}
	return pc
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
