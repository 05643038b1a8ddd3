package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// The clocks, which WASI and Linux number alike.
const (
	clockRealtime = iota
	clockMonotonic
	clockProcessCPU
	clockThreadCPU
)

const nanosecondsPerSecond = 1_000_000_000

func (t *timespec) set(nanoseconds uint64) {
	t.seconds, t.nanoseconds = int64(nanoseconds/nanosecondsPerSecond), int64(nanoseconds%nanosecondsPerSecond)
}

func (t *timespec) get() uint64 {
	return uint64(t.seconds*nanosecondsPerSecond + t.nanoseconds)
}

// now reads a clock, in nanoseconds.
func (s *System) now(clock uint32) (uint64, Errno) {
	switch {
	case clock > clockThreadCPU:
		return 0, errnoInvalid
	case s.replaying && clock == clockRealtime:
		return s.replay.Realtime(), success
	case s.replaying:
		return s.replay.Monotonic(), success
	}
	var t timespec
	result := clockGettime(uintptr(clock), &t)
	return t.get(), errnoOf(result)
}

// WasiClockTimeGet reads a clock, as precisely as the host can.
func WasiClockTimeGet(s *System, clock uint32, _ uint64, timeOut uint32) Errno {
	to := s.span(timeOut, 8)
	if to == 0 {
		return errnoFault
	}
	time, err := s.now(clock)
	if err == success {
		put64(to, time)
	}
	return err
}

// WasiClockResGet gives a clock's resolution.
func WasiClockResGet(s *System, clock, resolutionOut uint32) Errno {
	to := s.span(resolutionOut, 8)
	switch {
	case to == 0:
		return errnoFault
	case clock > clockThreadCPU:
		return errnoInvalid
	}
	resolution := timespec{nanoseconds: abi.ReplayTick}
	if !s.replaying {
		if result := syscall3(sysClockGetres, uintptr(clock), uintptr(unsafe.Pointer(&resolution)), 0); result < 0 {
			return errnoOf(result)
		}
	}
	put64(to, resolution.get())
	return success
}
