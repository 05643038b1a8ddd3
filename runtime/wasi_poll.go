package runtime

import "unsafe"

// What a subscription waits for.
const (
	onClock = iota
	onReadable
	onWritable
)

// subscription is WASI's record of something to wait for.
type subscription struct {
	userData   uint64
	kind       uint8
	_          [7]byte
	subject    uint32 // a clock or a descriptor
	timeout, _ uint64
	flags      uint16
}

// event is WASI's record of something that happened.
type event struct {
	userData  uint64
	err       uint16
	kind      uint8
	available uint64
	flags     uint16
}

// waiter is a subscription as the host understands it. The guest's may lie where
// the events are to go, so it is read only once.
type waiter struct {
	event event
	delay uint64  // until it is due whatever happens
	poll  *pollFD // if it waits for a descriptor
}

const forever = ^uint64(0)

// WasiPollOneoff waits until at least one subscription has an event.
func WasiPollOneoff(s *System, subscriptions, eventsOut, count, countOut uint32) Errno {
	from := s.span(subscriptions, uint64(count)*uint64(unsafe.Sizeof(subscription{})))
	events, to := s.span(eventsOut, uint64(count)*uint64(unsafe.Sizeof(event{}))), s.span(countOut, 4)
	waitersSize := uintptr(count) * unsafe.Sizeof(waiter{})
	switch {
	case count == 0:
		return errnoInvalid
	case from == 0 || events == 0 || to == 0:
		return errnoFault
	case !s.scratch.reserve(waitersSize + uintptr(count)*unsafe.Sizeof(pollFD{})):
		return errnoNoMemory
	}
	asked := unsafe.Slice((*subscription)(pointer(from)), count)
	waiters := unsafe.Slice((*waiter)(pointer(s.scratch.base)), count)
	polls, polled := unsafe.Slice((*pollFD)(pointer(s.scratch.base+waitersSize)), count), 0
	delay := forever
	for i := range waiters {
		copied := asked[i] // which no other thread can change
		if copied.kind > onWritable {
			return errnoInvalid
		}
		w := &waiters[i]
		s.subscribe(w, &copied, &polls[polled])
		if w.poll != nil {
			polled++
		}
		delay = min(delay, w.delay)
	}
	waited, err := s.wait(polls[:polled], delay)
	if err != success {
		return err
	}
	happened := uintptr(0)
	for i := range waiters {
		if w := &waiters[i]; w.happened(waited) {
			*(*event)(pointer(events + happened*unsafe.Sizeof(event{}))) = w.event
			happened++
		}
	}
	put32(to, uint32(happened))
	return success
}

// subscribe fills in a waiter, and poll if it needs one. An error is an event that is due now.
func (s *System) subscribe(w *waiter, asked *subscription, poll *pollFD) {
	*w = waiter{event: event{userData: asked.userData, kind: asked.kind}}
	if asked.kind == onClock {
		delay, err := s.delayUntil(asked)
		w.delay, w.event.err = delay, uint16(err)
		return
	}
	needed, events := rightPoll|rightRead, uint16(pollIn)
	if asked.kind == onWritable {
		needed, events = rightPoll|rightWrite, pollOut
	}
	d, err := s.lookup(asked.subject, needed)
	if err != success {
		w.event.err = uint16(err)
		return
	}
	*poll = pollFD{fd: d.host, events: events}
	w.delay, w.poll = forever, poll
}

func (s *System) delayUntil(asked *subscription) (uint64, Errno) {
	const absolute = 1
	switch {
	case asked.subject > clockMonotonic: // a thread that waits uses no processor time
		return 0, errnoInvalid
	case asked.flags&absolute == 0:
		return asked.timeout, success
	}
	now, err := s.now(asked.subject)
	return asked.timeout - min(now, asked.timeout), err
}

// wait returns when a descriptor is ready or the delay is over, with how long that took.
func (s *System) wait(polls []pollFD, delay uint64) (uint64, Errno) {
	var left timespec // which Linux counts down, so that an interrupted wait resumes
	if len(polls) > 0 || !s.replaying {
		left.set(delay)
		n := syscall3(sysPpoll, uintptr(unsafe.Pointer(unsafe.SliceData(polls))), uintptr(len(polls)), uintptr(unsafe.Pointer(&left)))
		if n != 0 {
			if s.replaying {
				return 0, errnoOf(n) // real time must not show
			}
			return delay - min(left.get(), delay), errnoOf(n)
		}
	}
	s.replay.Sleep(delay)
	return delay, success
}

// happened completes the waiter's event if it has one.
func (w *waiter) happened(waited uint64) bool {
	const hangup, bytesToRead = 1, 0x541b // FIONREAD
	if w.poll == nil {
		return w.delay <= waited
	}
	if w.poll.returned == 0 {
		return false
	}
	if w.poll.returned&(pollHangup|pollError) != 0 {
		w.event.flags = hangup
	}
	available := uint32(1) // all that is known, unless Linux says more
	if w.event.kind == onReadable {
		syscall3(sysIoctl, uintptr(w.poll.fd), bytesToRead, uintptr(unsafe.Pointer(&available)))
	}
	w.event.available = uint64(available)
	return true
}
