package runtime

import "unsafe"

// Waiters queue here and not in the kernel, whose futexes compare only 32 bits
// and give up a thread's place whenever a signal arrives.

// The results of a wait.
const (
	waitWoken = iota
	waitNotEqual
	waitTimedOut
)

// sleeper is a waiting thread. It lies on that thread's stack.
type sleeper struct {
	address        uintptr
	previous, next *sleeper
	queued         bool
	woken          latch
}

// waitQueue holds the sleepers on some addresses, oldest first. It fills a cache line.
type waitQueue struct {
	guard       mutex
	first, last *sleeper
	_           [40]byte
}

const waitQueueBits = 10

// waitQueues serves every memory in the process, since it goes by the host's addresses.
var waitQueues [1 << waitQueueBits]waitQueue

func queueOf(address uintptr) *waitQueue {
	const goldenRatio = 0x9e37_79b9_7f4a_7c15
	return &waitQueues[uint64(address)*goldenRatio>>(64-waitQueueBits)]
}

func (q *waitQueue) append(s *sleeper) {
	s.previous, s.queued = q.last, true
	if q.last == nil {
		q.first = s
	} else {
		q.last.next = s
	}
	q.last = s
}

func (q *waitQueue) remove(s *sleeper) {
	if s.previous == nil {
		q.first = s.next
	} else {
		s.previous.next = s.next
	}
	if s.next == nil {
		q.last = s.previous
	} else {
		s.next.previous = s.previous
	}
	s.next, s.queued = nil, false
}

// needStack runs out of stack now if the caller might later, while it holds a lock
// or is queued. A script goes on after that trap.
func needStack() {
	var room [512]byte
	clear(room[:])
}

// Wait32 is memory.atomic.wait32, at an address that is in bounds and aligned.
// The timeout is in nanoseconds, and a negative one never passes.
func Wait32(address uintptr, expected uint32, timeout int64) uint32 {
	needStack()
	q := queueOf(address)
	q.guard.lock()
	return q.wait(address, *(*uint32)(pointer(address)) == expected, timeout)
}

// Wait64 is memory.atomic.wait64.
func Wait64(address uintptr, expected uint64, timeout int64) uint32 {
	needStack()
	q := queueOf(address)
	q.guard.lock()
	return q.wait(address, *(*uint64)(pointer(address)) == expected, timeout)
}

// wait is called with the queue locked, as it was for the comparison.
func (q *waitQueue) wait(address uintptr, equal bool, timeout int64) uint32 {
	if !equal || timeout == 0 {
		q.guard.unlock()
		if equal {
			return waitTimedOut
		}
		return waitNotEqual
	}
	s := sleeper{address: address}
	q.append(&s)
	q.guard.unlock()
	if timeout > 0 {
		var deadline timespec
		syscall3(sysClockGettime, clockMonotonic, uintptr(unsafe.Pointer(&deadline)), 0)
		deadline.set(deadline.get() + uint64(timeout)) // each is below 2⁶³
		if s.woken.await(&deadline) != 0 {
			return waitWoken
		}
		if q.withdraw(&s) {
			return waitTimedOut
		}
	}
	s.woken.await(nil)
	return waitWoken
}

// withdraw fails if a notify has counted the sleeper, and is about to wake it.
func (q *waitQueue) withdraw(s *sleeper) bool {
	q.guard.lock()
	queued := s.queued
	if queued {
		q.remove(s)
	}
	q.guard.unlock()
	return queued
}

// Notify is memory.atomic.notify. It wakes the count sleepers that have waited
// longest at an address, and returns how many there were.
func Notify(address uintptr, count uint32) uint32 {
	needStack()
	var chosen *sleeper
	q, end, woken := queueOf(address), &chosen, uint32(0)
	q.guard.lock()
	for s := q.first; s != nil && woken < count; {
		next := s.next
		if s.address == address {
			q.remove(s)
			*end, end = s, &s.next
			woken++
		}
		s = next
	}
	q.guard.unlock()
	for chosen != nil {
		s := chosen
		chosen = s.next // s is gone once it is woken
		s.woken.open(1)
	}
	return woken
}
