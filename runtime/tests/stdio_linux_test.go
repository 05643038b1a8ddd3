package tests

import (
	"fmt"
	"io"
	"os"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func adopt(t *testing.T, fds [2]int) (a, b *os.File) {
	a, b = os.NewFile(uintptr(fds[0]), "a"), os.NewFile(uintptr(fds[1]), "b")
	t.Cleanup(func() { _, _ = a.Close(), b.Close() }) // a test may have closed them
	return a, b
}

// pipe makes one that holds 4096 bytes, or one page. Unlike those of os.Pipe, it
// keeps its mode when it is passed to a child.
func pipe(t *testing.T, flags int) (r, w *os.File) {
	var fds [2]int
	check(t, unix.Pipe2(fds[:], unix.O_CLOEXEC|flags))
	_, err := unix.FcntlInt(uintptr(fds[0]), unix.F_SETPIPE_SZ, 4096)
	check(t, err)
	return adopt(t, fds)
}

func socketPair(t *testing.T) (a, b *os.File) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	check(t, err)
	return adopt(t, fds)
}

func say(t *testing.T, w io.Writer, text string) {
	t.Helper()
	_, err := io.WriteString(w, text)
	check(t, err)
}

// awaitState waits for the guest's process to be in a state, such as T for stopped.
func (g *guest) awaitState(want rune) {
	for state := rune(0); state != want; {
		stat, err := os.ReadFile(g.proc("stat"))
		check(g.t, err)
		_, err = fmt.Sscanf(string(stat), "%d %s %c", new(int), new(string), &state)
		check(g.t, err)
		if state == 'Z' {
			g.t.Fatal("the guest has ended")
		}
	}
}

// interrupt stops and continues the guest, as a shell's job control does.
func (g *guest) interrupt() {
	g.awaitState('S')
	check(g.t, g.cmd.Process.Signal(syscall.SIGSTOP))
	g.awaitState('T')
	check(g.t, g.cmd.Process.Signal(syscall.SIGCONT))
}

func TestBlockingStreamsWaitAndFinish(t *testing.T) {
	for _, hostFlags := range []int{0, unix.O_NONBLOCK} {
		stdin, feed := pipe(t, hostFlags)
		drain, stdout := pipe(t, hostFlags)
		g := startGuest(t, guestOptions{stdin: stdin, stdout: stdout})
		g.must("sched_yield")
		g.send("fd_read", 0, vectors{buffer, 9}, out)
		g.interrupt()
		say(t, feed, "late")
		if errno := g.receive(); errno != 0 || string(g.bytes(buffer, g.u32(out))) != "late" {
			t.Errorf("host flags %#x: read gives error %d and %d bytes", hostFlags, errno, g.u32(out))
		}

		memory := g.bytes(buffer, 40000)
		for i := range memory {
			memory[i] = byte(i % 251)
		}
		want := string(memory[10000:]) + string(memory[:10000])
		g.send("fd_write", 1, vectors{buffer + 10000, 30000, buffer, 10000}, out)
		got := make([]byte, len(want))
		for at := 0; at < len(got); at += 10000 {
			g.interrupt()
			_, err := io.ReadFull(drain, got[at:at+10000])
			check(t, err)
		}
		if errno := g.receive(); errno != 0 || g.u32(out) != len(want) || string(got) != want {
			t.Errorf("host flags %#x: write gives error %d and %d bytes, in order: %v", hostFlags, errno, g.u32(out), string(got) == want)
		}
	}
}

func TestNonblockingStreamsLeaveTheHostAlone(t *testing.T) {
	stdin, feed := pipe(t, 0)
	_, stdout := pipe(t, 0)
	g := startGuest(t, guestOptions{stdin: stdin, stdout: stdout})
	for fd, file := range []*os.File{stdin, stdout} {
		g.must("fd_fdstat_set_flags", fd, nonblocking)
		g.must("fd_fdstat_get", fd, out)
		host, err := unix.FcntlInt(file.Fd(), unix.F_GETFL, 0)
		if err != nil || host&unix.O_NONBLOCK != 0 || g.bytes(out+2, 1)[0] != nonblocking {
			t.Errorf("descriptor %d has flags %#x on the host and %#x in the guest: %v", fd, host, g.bytes(out+2, 1), err)
		}
	}
	g.expect(eAgain, "fd_read", 0, vectors{buffer, 9}, out)
	say(t, feed, "now")
	check(t, feed.Close())
	if first, second := g.read(0), g.read(0); first != "now" || second != "" {
		t.Errorf("read %q and %q", first, second)
	}
	for range os.Getpagesize() / 4096 {
		if g.must("fd_write", 1, vectors{buffer, 10000}, out); g.u32(out) != 4096 {
			t.Errorf("wrote %d bytes, want a short write of 4096", g.u32(out))
		}
	}
	g.expect(eAgain, "fd_write", 1, vectors{buffer, 10000}, out)
}

func TestClosedPipe(t *testing.T) {
	drain, stdout := pipe(t, 0)
	check(t, drain.Close())
	g := startGuest(t, guestOptions{stdout: stdout})
	if g.send("fd_write", 1, g.data("x"), out); g.wait().Signal() != syscall.SIGPIPE {
		t.Errorf("wait status %#x, want death by SIGPIPE", g.wait())
	}
	g = startGuest(t, guestOptions{stdout: stdout, shell: `trap "" PIPE; exec "$0"`})
	g.expect(ePipe, "fd_write", 1, g.data("x"), out)
}

func TestClosedStreamsAreNotReusedForFiles(t *testing.T) {
	g := startGuest(t, guestOptions{shell: `exec "$0" <&- >&- 2>&-`})
	g.must("fd_write", 2, g.data("lost"), out)
	if target, err := os.Readlink(g.proc("fd/2")); err != nil || target != os.DevNull || g.read(0) != "" {
		t.Errorf("the host's standard error is %q: %v", target, err)
	}
}

func TestOnlyATerminalLooksLikeOne(t *testing.T) {
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	check(t, err)
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	check(t, err)
	_, piped := pipe(t, 0)
	for _, stdout := range []*os.File{terminal, null, piped} {
		g := startGuest(t, guestOptions{stdout: stdout})
		check(t, stdout.Close())
		g.must("fd_fdstat_get", 1, out)
		const characterDevice = 2
		if isatty := g.bytes(out, 1)[0] == characterDevice && g.u64(out+8)&(maySeek|mayTell) == 0; isatty != (stdout == terminal) {
			t.Errorf("isatty(%s) is %v", stdout.Name(), isatty)
		}
		if stdout != null {
			g.expect(eSeek, "fd_seek", 1, 0, 1, out)
		}
	}
}

func TestSockets(t *testing.T) {
	address := &unix.SockaddrUnix{Name: t.TempDir() + "/socket"}
	var fds [2]int
	for i := range fds {
		var err error
		fds[i], err = unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
		check(t, err)
	}
	listener, client := adopt(t, fds)
	check(t, unix.Bind(fds[0], address))
	check(t, unix.Listen(fds[0], 1))
	check(t, unix.Connect(fds[1], address))
	say(t, client, "ping")

	g := startGuest(t, guestOptions{stdin: listener})
	g.expect(eNotSocket, "sock_accept", root, 0, out)
	g.must("sock_accept", 0, nonblocking, out)
	connection := g.u32(out)
	for _, flags := range []int{1, 0} { // peek, then take
		if g.must("sock_recv", connection, vectors{buffer, 9}, flags, out, out+4); string(g.bytes(buffer, g.u32(out))) != "ping" {
			t.Errorf("received %q", g.bytes(buffer, g.u32(out)))
		}
	}
	g.expect(eAgain, "sock_recv", connection, vectors{buffer, 9}, 0, out, out+4)
	g.must("sock_send", connection, g.data("pong"), 0, out)
	g.must("sock_shutdown", connection, 2)
	if got, err := io.ReadAll(client); err != nil || string(got) != "pong" {
		t.Errorf("the client got %q: %v", got, err)
	}
}
