package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// The first thread to trap, exit or see the timer ends the program. It alone then
// uses stack, lastTrap and atExit, as the only thread of another program would. It
// takes no lock, since a thread may be stopped anywhere.

// signalStop is SIGURG, which does nothing by default, nor here if it comes from outside.
const signalStop = 23

// programEnding is set once a thread has claimed the end.
var programEnding uintptr

func handleThreadSignals() int64 {
	result := min(handle(signalStop, funcAddress(onStop), 0), handle(signalSegfault, funcAddress(onThreadFault), actionNoDefer))
	if settings.Timeout != 0 {
		result = min(result, handle(signalAlarm, funcAddress(onThreadAlarm), actionNoDefer))
	}
	return result
}

// claimEnd returns only in the thread that is first to call it.
func claimEnd() *thread {
	t := currentThread()
	signals := blockSignals() // a handler must find both flags set, or neither
	if !t.ending && swapWord(&programEnding, 1) != 0 {
		t.stop()
	}
	t.ending, *t.slot() = true, notRunning
	stack.bottom, stack.top = t.stackBottom, t.stackTop
	changeMask(maskSet, signals, nil)
	return t
}

// stop never returns. It leaves the timer's signal to the thread that ends the program.
func (t *thread) stop() {
	blockSignals()
	swapWord(t.slot(), notRunning)
	var never latch
	never.await(nil)
}

func (t *thread) stopIfEnding() {
	if programEnding != 0 && !t.ending {
		t.stop()
	}
}

func onStop() { currentThread().stopIfEnding() }

// stopOthers keeps the other threads from writing into a report, or counting while
// a profile is saved. It gives up on any that Linux cannot interrupt for a second.
func stopOthers() {
	const rounds, pause = 2000, 500_000 // nanoseconds
	process := uintptr(syscall3(sysGetpid, 0, 0, 0))
	for range rounds {
		running := false
		for i := range threads.slots {
			if id := threads.slots[i]; id != 0 && id != notRunning {
				running = true
				syscall3(sysTgkill, process, id, signalStop)
			}
		}
		if !running {
			return
		}
		delay := timespec{nanoseconds: pause}
		syscall3(sysPpoll, 0, 0, uintptr(unsafe.Pointer(&delay)))
	}
}

func onThreadFault(signal int32, info *signalInfo, context *signalContext) {
	claimEnd()
	onFault(signal, info, context)
}

func onThreadAlarm(signal int32, info *signalInfo, context *signalContext) {
	if timedOut {
		exit(abi.ExitTimeout)
	}
	claimEnd()
	stopOthers()
	onAlarm(signal, info, context)
}

// threadTrap stands in for noteTrap, and does not return to have the stack unwound:
// nothing catches a trap. Lack of memory for a new instance is a failure to spawn.
func threadTrap(trap abi.Trap, at *registers, detail string) {
	if t := currentThread(); t.parent != nil && trap == abi.TrapOutOfMemory {
		t.exit()
	}
	t := claimEnd()
	lastTrap.trap, lastTrap.detail = trap, detail
	if at != nil {
		lastTrap.at = *at
	}
	switchStack((addressOf(t.signalStack[:])+uintptr(len(t.signalStack)))&^15, funcAddress(stopOthersAndReport))
}

func stopOthersAndReport() {
	stopOthers()
	reportTrap()
}

// threadFinish stands in for finish. The timer may call it before StartThreads has run.
func threadFinish(status int) {
	if threads.instanceSize != 0 {
		claimEnd()
		if atExit.hook != 0 {
			stopOthers()
		}
	}
	finishAlone(status)
}
