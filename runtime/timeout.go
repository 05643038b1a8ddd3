package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

const signalAlarm = 14

// timedOut is set once the time limit has passed.
var timedOut bool

// limitTime has the kernel interrupt the process when its time is up, so that no
// code has to ask. The timer then repeats, in case the report cannot be written.
func limitTime() int64 {
	const realTime, secondsToReport = 0, 1
	if settings.Timeout == 0 {
		return 0
	}
	if result := handle(signalAlarm, funcAddress(onAlarm), actionNoDefer); result < 0 {
		return result
	}
	timer := [4]uint64{secondsToReport, 0, settings.Timeout / 1000, settings.Timeout % 1000 * 1000}
	return syscall3(sysSetitimer, realTime, uintptr(unsafe.Pointer(&timer)), 0)
}

func onAlarm(_ int32, _ *signalInfo, context *signalContext) {
	if timedOut {
		exit(abi.ExitTimeout)
	}
	timedOut = true
	if lastTrap.trap != 0 {
		return // its report is under way
	}
	var at registers
	context.read(&at)
	warn("wasm timeout: still running after ")
	warnNumber(settings.Timeout, 10)
	warn(" ms\n")
	warnBacktrace(&at)
	finish(abi.ExitTimeout)
}
