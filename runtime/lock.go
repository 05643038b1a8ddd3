package runtime

import "unsafe"

// Operations of futex, on words that no other process shares.
const (
	futexWake      = 0x81
	futexWaitUntil = 0x89 // FUTEX_WAIT_BITSET, whose timeout is a time on the monotonic clock
	futexAnyBits   = 0xffff_ffff

	linuxETIMEDOUT = 110
)

// sleepWhile sleeps if the low half of a word holds value. It may return for no
// reason. It reports whether the deadline, which may be nil, is still to come.
func sleepWhile(word *uintptr, value uintptr, deadline *timespec) bool {
	return enterKernel(sysFutex, uintptr(unsafe.Pointer(word)), futexWaitUntil, value,
		uintptr(unsafe.Pointer(deadline)), 0, futexAnyBits) != -linuxETIMEDOUT
}

func wakeOne(word *uintptr) {
	enterKernel(sysFutex, uintptr(unsafe.Pointer(word)), futexWake, 1, 0, 0, 0)
}

// mutex is a lock, open in its zero value.
type mutex struct{ state uintptr }

const (
	unlocked = iota
	locked
	contended // locked, and another thread may be asleep
)

// lock may overwrite contended with locked, but then restores it before it either
// sleeps or returns, so no sleeper is forgotten.
func (m *mutex) lock() {
	if swapWord(&m.state, locked) == unlocked {
		return
	}
	for swapWord(&m.state, contended) != unlocked {
		sleepWhile(&m.state, contended, nil)
	}
}

func (m *mutex) unlock() {
	if swapWord(&m.state, unlocked) == contended {
		wakeOne(&m.state)
	}
}

// latch passes one nonzero value, and all that was written before it, to one thread.
type latch struct{ value uintptr }

// open may wake an address that the receiver has already reused, which is
// harmless because every sleeper looks at its word again.
func (l *latch) open(value uintptr) {
	swapWord(&l.value, value)
	wakeOne(&l.value)
}

// await returns the value, or 0 if the deadline came first.
func (l *latch) await(deadline *timespec) uintptr {
	for {
		if value := swapWord(&l.value, 0); value != 0 || !sleepWhile(&l.value, 0, deadline) {
			return value
		}
	}
}
