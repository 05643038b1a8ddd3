package tests

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/runtime/image"
)

const (
	onClock, onRead, onWrite = 0, 1, 2
	realtime, monotonic      = 0, 1
)

type subscription struct {
	UserData, Kind, Subject, Timeout, Precision, Absolute uint64
}

type event struct {
	UserData    uint64
	Errno, Kind uint16
	_           uint32
	Available   uint64
	Hangup      uint64
}

func after(delay time.Duration) subscription {
	return subscription{Kind: onClock, Subject: monotonic, Timeout: uint64(delay)}
}

// sendPoll numbers the subscriptions from 0, and has the events overwrite them.
func (g *guest) sendPoll(subscriptions ...subscription) {
	for i := range subscriptions {
		subscriptions[i].UserData = uint64(i)
	}
	_, err := binary.Encode(g.bytes(buffer, 48*len(subscriptions)), binary.LittleEndian, subscriptions)
	check(g.t, err)
	g.send("poll_oneoff", buffer, buffer, len(subscriptions), out)
}

func (g *guest) expectEvents(want ...event) {
	g.t.Helper()
	errno := g.receive()
	got := make([]event, g.u32(out))
	_, err := binary.Decode(g.bytes(buffer, 32*len(got)), binary.LittleEndian, got)
	if errno != 0 || err != nil || !slices.Equal(got, want) {
		g.t.Errorf("got error %d and events %+v, want %+v", errno, got, want)
	}
}

func (g *guest) now(clock int) uint64 {
	g.t.Helper()
	g.must("clock_time_get", clock, 0, out)
	return g.u64(out)
}

func TestClocks(t *testing.T) {
	g := startGuest(t, guestOptions{})
	before := uint64(time.Now().UnixNano())
	if got, later := g.now(realtime), uint64(time.Now().UnixNano()); got < before || got > later {
		t.Errorf("the wall clock reads %d, between %d and %d", got, before, later)
	}
	g.expect(eInvalid, "clock_time_get", 4, 0, out)
	g.expect(eInvalid, "clock_res_get", 4, out)
	for _, clock := range []int{realtime, monotonic} {
		deadline := g.now(clock) + uint64(20*time.Millisecond)
		g.sendPoll(after(time.Hour), subscription{Subject: uint64(clock), Timeout: deadline, Absolute: 1})
		g.interrupt()
		g.expectEvents(event{UserData: 1})
		if got := g.now(clock); got < deadline {
			t.Errorf("clock %d woke at %d, before %d", clock, got, deadline)
		}
	}
}

func TestPoll(t *testing.T) {
	stdin, feed := pipe(t, 0)
	_, stdout := pipe(t, 0)
	g := startGuest(t, guestOptions{stdin: stdin, stdout: stdout})
	input, never := subscription{Kind: onRead}, subscription{Timeout: 1<<64 - 1}
	g.expect(eInvalid, "poll_oneoff", buffer, buffer, 0, out)

	g.sendPoll(input, after(time.Millisecond), after(time.Hour))
	g.expectEvents(event{UserData: 1})
	g.sendPoll(input, subscription{Kind: onWrite, Subject: 1}, after(0))
	g.expectEvents(event{UserData: 1, Kind: onWrite, Available: 1}, event{UserData: 2})
	g.sendPoll(input, subscription{Kind: onRead, Subject: 99}, subscription{Subject: 9})
	g.expectEvents(event{UserData: 1, Kind: onRead, Errno: eBadFile}, event{UserData: 2, Errno: eInvalid})

	g.sendPoll(never, input)
	g.interrupt()
	say(t, feed, "abc")
	g.expectEvents(event{UserData: 1, Kind: onRead, Available: 3})
	g.read(0)
	check(t, feed.Close())
	g.sendPoll(input)
	g.expectEvents(event{Kind: onRead, Hangup: 1})
}

func TestReplay(t *testing.T) {
	g := startGuest(t, guestOptions{settings: image.Settings{Replay: true}})
	var want abi.Replay
	if wall, steady := g.now(realtime), g.now(monotonic); wall != want.Realtime() || steady != want.Monotonic() {
		t.Errorf("the clocks start at %d and %d", wall, steady)
	}
	g.sendPoll(after(2*time.Hour), after(time.Hour))
	g.expectEvents(event{UserData: 1})
	want.Sleep(uint64(time.Hour))
	if got := g.now(monotonic); got != want.Monotonic() {
		t.Errorf("after an hour the clock reads %d", got)
	}
	random := make([]byte, 100)
	want.Random(random)
	if g.must("random_get", buffer, len(random)); !bytes.Equal(g.bytes(buffer, len(random)), random) {
		t.Errorf("random bytes are %x, want %x", g.bytes(buffer, len(random)), random)
	}
}

func TestRandomBytesDifferBetweenRuns(t *testing.T) {
	var runs [2][]byte
	for i := range runs {
		g := startGuest(t, guestOptions{})
		g.must("random_get", buffer, memoryEnd-buffer)
		runs[i] = g.bytes(memoryEnd-16, 16)
	}
	if bytes.Equal(runs[0], runs[1]) {
		t.Errorf("both runs end with %x", runs[0])
	}
}
