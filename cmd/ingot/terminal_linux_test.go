package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// console is a program on a terminal of its own, and so the leader of a session.
type console struct {
	*shell
	cmd      *exec.Cmd
	keyboard io.Writer
	screen   *bufio.Reader
	shown    strings.Builder
}

func (s *shell) onTerminal(program string, args ...string) *console {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), 2*time.Minute)
	s.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = s.dir, append([]string{"TERM=xterm"}, s.env...)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 200})
	s.check(err)
	s.t.Cleanup(func() { s.check(terminal.Close()) })
	return &console{shell: s, cmd: cmd, keyboard: terminal, screen: bufio.NewReader(terminal)}
}

func (s *shell) ingotOnTerminal(args ...string) *console {
	s.t.Helper()
	self, err := os.Executable()
	s.check(err)
	return s.onTerminal(self, args...)
}

func (c *console) press(keys string) {
	c.t.Helper()
	_, err := io.WriteString(c.keyboard, keys)
	c.check(err)
}

func (c *console) await(text string) {
	c.t.Helper()
	for start := c.shown.Len(); !strings.HasSuffix(c.shown.String()[start:], text); {
		b, err := c.screen.ReadByte()
		if err != nil {
			c.t.Fatalf("%v before %q in %q", err, text, &c.shown)
		}
		c.shown.WriteByte(b)
	}
}

// end waits for the program, and returns all that it showed.
func (c *console) end(status int) string {
	c.t.Helper()
	_, _ = io.Copy(&c.shown, c.screen) // Linux reports the other end's closing as an error
	if err := c.cmd.Wait(); c.cmd.ProcessState.ExitCode() != status {
		c.t.Fatalf("got %v, want status %d, after %q", err, status, &c.shown)
	}
	return c.shown.String()
}

// descendants lists the other processes in the console's session.
func (c *console) descendants() (pids []int) {
	entries, err := os.ReadDir("/proc")
	c.check(err)
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && pid != c.cmd.Process.Pid {
			if session, err := unix.Getsid(pid); err == nil && session == c.cmd.Process.Pid {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

const erased = "\r\x1b[K"

func TestBuildShowsProgress(t *testing.T) {
	s := newShell(t)
	// The build lasts until its output is read.
	s.check(syscall.Mkfifo(s.path("slow"), 0o666))
	c := s.ingotOnTerminal("build", s.hello(), "-o", "slow")
	c.await("Compiling [")
	c.await("100%")
	if exe := s.read("slow"); !strings.HasPrefix(exe, "\x7fELF") {
		t.Errorf("the output starts with %.8q", exe)
	}
	if shown := c.end(0); !strings.HasSuffix(shown, erased) || strings.Contains(shown, "\n") {
		t.Errorf("something is left of %q", shown)
	}
}

func TestColour(t *testing.T) {
	s := newShell(t)
	s.env = append(s.env, "TERM=xterm")
	coloured := func() (errors, summary bool) {
		return strings.Contains(s.ingotOnTerminal("build").end(exitUsage), "\x1b["),
			strings.Contains(s.ingotOnTerminal("inspect", s.hello()).end(0), "\x1b[")
	}
	if errors, summary := coloured(); !errors || !summary {
		t.Errorf("on a terminal, colour in errors is %v and in the summary %v", errors, summary)
	}
	if piped := s.ingot("build").stderr + s.ingot("inspect", s.hello()).stdout; strings.Contains(piped, "\x1b") {
		t.Errorf("a pipe got %q", piped)
	}
	s.env = append(s.env, "NO_COLOR=1")
	if errors, summary := coloured(); errors || summary {
		t.Errorf("with NO_COLOR, colour in errors is %v and in the summary %v", errors, summary)
	}
}

func TestInterruptLeavesNothing(t *testing.T) {
	const endless = `(module (memory (export "memory") 1) (func (export "_start") (loop (br 0))))`
	spec := []string{"spec", "--timeout", "1h", "--junit", "report.xml", "endless.wast"}
	diff := []string{"diff", "--dir", "data", "endless.wat"}
	for name, test := range map[string]struct {
		args   []string
		signal os.Signal // to Ingot alone; without one, Ctrl-C reaches its children too
	}{
		"spec, Ctrl-C": {spec, nil}, "spec, SIGTERM": {spec, syscall.SIGTERM},
		"diff, Ctrl-C": {diff, nil}, "diff, SIGTERM": {diff, syscall.SIGTERM},
	} {
		t.Run(name, func(t *testing.T) {
			s, scratch := newShell(t), t.TempDir()
			s.env = append(s.env, "TMPDIR="+scratch)
			s.write("endless.wat", endless)
			s.write("endless.wast", endless+`(assert_return (invoke "_start"))`)
			s.write("data/file", "contents")
			c := s.ingotOnTerminal(test.args...)
			if test.args[0] == "spec" {
				c.await("Testing [")
			}
			for deadline := time.Now().Add(time.Minute); len(c.descendants()) == 0; time.Sleep(10 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatal("the guest never started")
				}
			}
			if test.signal == nil {
				c.press("\x03")
			} else {
				s.check(c.cmd.Process.Signal(test.signal))
			}
			if shown := c.end(exitInterrupted); !strings.HasSuffix(shown, "ingot: interrupted\r\n") || strings.Count(shown, "\n") != 1 {
				t.Errorf("it showed %q", shown)
			}
			files, _ := filepath.Glob(filepath.Join(s.dir, "*"))
			temporary, _ := filepath.Glob(filepath.Join(scratch, "*"))
			if children := c.descendants(); len(children) > 0 || len(files) != 3 || len(temporary) > 0 {
				t.Errorf("it left the processes %v, and the files %v and %v", children, files, temporary)
			}
		})
	}
}
