package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// Flags of a signalAction, its two special handlers, and ways to change the mask.
const (
	actionWithInfo     = 0x4
	actionHasRestorer  = 0x0400_0000
	actionOnStack      = 0x0800_0000
	actionRestart      = 0x1000_0000
	actionNoDefer      = 0x4000_0000
	actionResetHandler = 0x8000_0000

	handlerDefault = 0
	handlerIgnore  = 1

	maskBlock   = 0
	maskUnblock = 1
	maskSet     = 2
)

// sharedFaults is an object's link in the process's chain of handlers.
var sharedFaults struct {
	lock      uintptr
	installed bool
	previous  signalAction
}

// shareFaults stands in for watchMemory. It installs the object's handler, once and for
// good: by the time the last instance goes, another handler may be passing faults to it.
func shareFaults() {
	if sharedFaults.installed {
		return
	}
	for swapWord(&sharedFaults.lock, 1) != 0 {
		syscall3(sysSchedYield, 0, 0, 0)
	}
	if !sharedFaults.installed {
		action := signalAction{
			handler:  funcAddress(onSharedFault),
			flags:    actionWithInfo | actionHasRestorer | actionOnStack | actionRestart,
			restorer: funcAddress(signalReturn),
		}
		// Linux reports the old action only after the new one is in force, which
		// another thread's fault may not wait for. So ask beforehand as well.
		previous := uintptr(unsafe.Pointer(&sharedFaults.previous))
		syscall(sysRtSigaction, signalSegfault, 0, previous, signalSetSize, 0, 0)
		sharedFaults.installed = syscall(sysRtSigaction, signalSegfault, uintptr(unsafe.Pointer(&action)), previous, signalSetSize, 0, 0) == 0
	}
	installed := sharedFaults.installed
	swapWord(&sharedFaults.lock, 0)
	if !installed {
		libraryOutOfMemory()
	}
}

// onSharedFault makes a trap of a fault by this object's guest code in a memory
// of the instance that it is running. It resumes at the trap's stub, and does not
// jump there, so that the kernel and any handler that called it can clean up.
func onSharedFault(_ uintptr, info *signalInfo, context *signalContext) {
	inGuest := addressOf(guestCode[:]) <= context.pc && context.pc < addressOf(guestCodeEnd[:])
	if info.code > 0 && inGuest && inMemoryOf(libraryOf(context.fp), info.address) {
		context.pc = funcAddress(trapMemoryBounds)
		return
	}
	passFault(info, context)
}

func inMemoryOf(m *abi.Library, address uintptr) bool {
	for i := range libraryInfo.Memories {
		if memory := libraryMemory(m, i); address-memory.Base < memory.Mapped {
			return true
		}
	}
	return false
}

// passFault does what Linux would have done without this object's handler.
func passFault(info *signalInfo, context *signalContext) {
	previous := &sharedFaults.previous
	handler, sent := previous.handler, info.code <= 0
	if handler == handlerIgnore && sent {
		return
	}
	if handler == handlerDefault || handler == handlerIgnore {
		// A fault will happen again on return, and end the process where it belongs.
		onSegfault(&signalAction{})
		if sent {
			syscall3(sysKill, uintptr(syscall3(sysGetpid, 0, 0, 0)), signalSegfault, 0)
		}
		return
	}
	if previous.flags&actionResetHandler != 0 {
		previous.handler = handlerDefault
	}
	var ours uintptr
	if previous.flags&actionNoDefer != 0 {
		changeMask(maskUnblock, 1<<(signalSegfault-1), &ours)
		changeMask(maskBlock, previous.mask, nil)
	} else {
		changeMask(maskBlock, previous.mask, &ours)
	}
	callHandler(handler, signalSegfault, info, context)
	changeMask(maskSet, ours, nil)
}

func changeMask(how, signals uintptr, old *uintptr) {
	syscall(sysRtSigprocmask, how, uintptr(unsafe.Pointer(&signals)), uintptr(unsafe.Pointer(old)), signalSetSize, 0, 0)
}
