package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// stackGuardSize is far more than the 4 KiB that a frame may skip unprobed.
const stackGuardSize = 1 << 20

// process holds what the kernel passed to the executable.
var process struct {
	args, env []uintptr // of NUL-terminated strings
	auxiliary uintptr   // pairs of a type and a value, up to type 0
}

// stack is the guest's. Its guard lies just below bottom.
var stack struct {
	bottom, top uintptr
}

// start is called by the entry stub, which has checked the CPU, with the stack
// pointer that the kernel gave it.
func start(sp uintptr) {
	const word = unsafe.Sizeof(sp)
	argc := *(*uintptr)(pointer(sp))
	process.args = wordsAt(sp+word, argc)
	env, count := sp+(argc+2)*word, uintptr(0)
	for *(*uintptr)(pointer(env + count*word)) != 0 {
		count++
	}
	process.env = wordsAt(env, count)
	process.auxiliary = env + (count+1)*word

	mustStart("set up the thread", "", prepareThread())
	mustStart("handle faults", "", handleFaults())
	mustStart("set the timer", "", limitTime())
	CommandSystem.open(&settings)

	size := alignUp(uintptr(settings.StackSize), maxPageSize)
	guard := mustStart("reserve the stack", "", mapMemory(0, stackGuardSize+size, protNone, mapStack))
	stack.bottom = guard + stackGuardSize
	stack.top = stack.bottom + size
	mustStart("allocate the stack", "", syscall3(sysMprotect, stack.bottom, size, protReadWrite))
	switchStack(stack.top, funcAddress(run))
}

func run() {
	if Protect(funcAddress(guestMain), 0, 0) != 0 {
		switchStack(signalStackTop(), funcAddress(reportTrap))
	}
	finish(0)
}

// mustStart returns a system call's result, or exits saying what it failed to do.
func mustStart(action, subject string, result int64) uintptr {
	if result >= 0 {
		return uintptr(result)
	}
	if len(process.args) > 0 {
		warn(stringAt(process.args[0]))
		warn(": ")
	}
	warn("cannot ")
	warn(action)
	warn(subject)
	warn(": ")
	warnError(-result)
	warn("\n")
	exit(abi.ExitStartup)
	return 0
}
