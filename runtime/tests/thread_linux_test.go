package tests

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/runtime/image"
)

// finished is what a threaded program prints when its $main returns.
const finished = "."

func threadFixture(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "threads", name+".wat"))
	check(t, err)
	return string(text)
}

// threaded makes a module of the prelude and fields that define $main and $child.
func threaded(t testing.TB, fields string) string {
	return "(module\n" + threadFixture(t, "prelude") + fields + "\n)"
}

// eachConfig runs a subtest for each target, without and with optimisation.
func eachConfig(t *testing.T, test func(t *testing.T, cfg compile.Config)) {
	testenv.EachTarget(t, func(t *testing.T, target string) {
		for _, level := range []int{0, 2} {
			t.Run(fmt.Sprint("O", level), func(t *testing.T) {
				test(t, compile.Config{Target: target, Level: level, Verify: true})
			})
		}
	})
}

func threadedCommand(t *testing.T, cfg compile.Config, fields string, settings image.Settings) *exec.Cmd {
	t.Helper()
	return commandFor(t, cfg.Target, build(t, cfg, threaded(t, fields), settings))
}

// underLimit makes cmd run after a ulimit command.
func underLimit(t *testing.T, limit string, cmd *exec.Cmd) *exec.Cmd {
	return command(t, "/bin/sh", append([]string{"-c", "ulimit " + limit + `; exec "$@"`, "sh", cmd.Path}, cmd.Args[1:]...)...)
}

func (o outcome) finishes(t *testing.T) {
	t.Helper()
	if o != (outcome{stdout: finished}) {
		t.Errorf("status %d, output %q and errors:\n%s", o.status, o.stdout, o.stderr)
	}
}

// A session is a running program that a test talks to a byte at a time.
type session struct {
	t      *testing.T
	cmd    *exec.Cmd
	stdin  io.Writer
	stdout io.Reader
	stderr strings.Builder
}

func startSession(t *testing.T, cmd *exec.Cmd) *session {
	t.Helper()
	s := &session{t: t, cmd: cmd}
	var err error
	s.stdin, err = cmd.StdinPipe()
	check(t, err)
	s.stdout, err = cmd.StdoutPipe()
	check(t, err)
	cmd.Stderr = &s.stderr
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the end of the test's context has killed it
	return s
}

func (s *session) send(text string) {
	s.t.Helper()
	_, err := io.WriteString(s.stdin, text)
	check(s.t, err)
}

func (s *session) expect(want string) {
	s.t.Helper()
	got := make([]byte, len(want))
	if n, err := io.ReadFull(s.stdout, got); err != nil {
		s.t.Fatalf("the output ends with %q, want %q: %+v", got[:n], want, s.end())
	}
	if string(got) != want {
		s.t.Fatalf("got %q, want %q", got, want)
	}
}

func (s *session) end() outcome {
	rest, err := io.ReadAll(s.stdout)
	check(s.t, err)
	_ = s.cmd.Wait() // the status says more
	return outcome{s.cmd.ProcessState.ExitCode(), string(rest), s.stderr.String()}
}

var schedulingLines = regexp.MustCompile(`(?m)^(State|\w+_ctxt_switches):.*`)

// settle waits until every thread is asleep and stays so, and returns Linux's numbers for them.
func (s *session) settle() (threads []int) {
	s.t.Helper()
	var before []string
	for deadline := time.Now().Add(timeLimit); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		tasks, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*", s.cmd.Process.Pid))
		check(s.t, err)
		var now []string
		threads = nil
		for _, task := range tasks {
			status, _ := os.ReadFile(task + "/status") // it may just have ended
			if lines := schedulingLines.FindAllString(string(status), -1); slices.Contains(lines, "State:\tS (sleeping)") {
				id, _ := strconv.Atoi(filepath.Base(task))
				now, threads = append(now, lines...), append(threads, id)
			} else if slices.Contains(lines, "State:\tZ (zombie)") && len(tasks) == 1 {
				s.t.Fatalf("the program has ended: %+v", s.end())
			}
		}
		if len(threads) == len(tasks) && slices.Equal(now, before) {
			return threads
		}
		before = now
	}
	s.t.Fatal("the program never came to rest")
	return nil
}

// These programs check themselves, and trap if anything is wrong.
func TestThreadedPrograms(t *testing.T) {
	for _, name := range []string{"counters", "queue", "message_passing", "wait_results", "exact_counts", "growth", "instances"} {
		t.Run(name, func(t *testing.T) {
			eachConfig(t, func(t *testing.T, cfg compile.Config) {
				run(t, threadedCommand(t, cfg, threadFixture(t, name), image.Settings{})).finishes(t)
			})
		})
	}
}

func TestThreadsAgreeOnTheOrderOfStores(t *testing.T) {
	const alone = "i32.atomic.store"
	eachConfig(t, func(t *testing.T, cfg compile.Config) {
		stores := []string{alone + " atomic.fence", "i32.atomic.rmw.xchg drop"}
		// qemu lets an ldar pass an earlier stlr, which no AArch64 processor may.
		if cfg.Target == "linux/"+runtime.GOARCH {
			stores = append(stores, alone)
		}
		for _, store := range stores {
			t.Run(store, func(t *testing.T) {
				program := strings.Replace(threadFixture(t, "store_buffering"), alone, store, 1)
				run(t, threadedCommand(t, cfg, program, image.Settings{})).finishes(t)
			})
		}
	})
}

func TestWaitersKeepTheirOrderThroughSignals(t *testing.T) {
	// Each input byte but 0 spawns a waiter that prints it once woken; 0 wakes one.
	const program = `
		(func $child (param $name i32)
			(call $equal (memory.atomic.wait32 (i32.const 256) (i32.const 0)
				(select (i64.const -1) (i64.const 1_000_000_000_000) (i32.and (local.get $name) (i32.const 1)))) (i32.const 0))
			(call $put (i32.const 1) (local.get $name)))
		(func $main (local $byte i32)
			(loop $next
				(if (local.tee $byte (call $get))
					(then (call $spawn (local.get $byte)))
					(else (call $equal (memory.atomic.notify (i32.const 256) (i32.const 1)) (i32.const 1))))
				(br $next)))`
	const names = "abcdef"
	eachConfig(t, func(t *testing.T, cfg compile.Config) {
		s := startSession(t, threadedCommand(t, cfg, program, image.Settings{}))
		for _, name := range names {
			s.send(string(name))
			s.settle()
		}
		for _, thread := range slices.Backward(s.settle()) {
			check(t, syscall.Tgkill(s.cmd.Process.Pid, thread, syscall.SIGURG))
			s.settle()
		}
		for _, name := range names {
			s.send("\x00")
			s.expect(string(name))
		}
	})
}

func TestASharedMemoryEndsWhereAnotherThreadGrewIt(t *testing.T) {
	const program = `
		(func $child (param i32) (call $equal (memory.grow (i32.const 63)) (i32.const 2)))
		(func $main
			(call $spawn (i32.const 0))
			(call $join (i32.const 1))
			(i32.store8 (i32.const 0x40_ffff) (call $get))
			(call $put (i32.const 1) (i32.const 0x21))
			(i32.store8 (i32.const 0x41_0000) (i32.const 1)))`
	eachConfig(t, func(t *testing.T, cfg compile.Config) {
		s := startSession(t, threadedCommand(t, cfg, program, image.Settings{}))
		s.send("x")
		s.expect("!")
		s.end().reports(t, 134, "wasm trap: out of bounds memory access in main in begin")
	})
}

func TestASharedMemoryNeedsNoThreads(t *testing.T) {
	const body = `(data (i32.const 0) "\03")
		(func (export "_start")
			(call $exit (i32.add (i32.add (memory.grow (i32.const 2)) (i32.atomic.load (i32.const 0)))
				(i32.mul (memory.atomic.wait32 (i32.const 0x2fffc) (i32.const 0) (i64.const 1000)) (i32.const 10))))))`
	for _, memory := range []string{`(memory 1 3 shared)`, `(import "any" "name" (memory 1 3 shared))`} {
		eachConfig(t, func(t *testing.T, cfg compile.Config) {
			source := `(module (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32))) ` + memory + body
			if got := run(t, commandFor(t, cfg.Target, build(t, cfg, source, image.Settings{}))); got != (outcome{status: 24}) {
				t.Errorf("%s: got %+v, want the status 24", memory, got)
			}
		})
	}
}
