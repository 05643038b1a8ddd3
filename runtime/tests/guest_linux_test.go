package tests

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ingot-wasm/ingot/runtime/image"
)

// A guest is an executable that makes whatever WASI calls a test asks for. For
// each, it reads its second page of memory from one pipe, calls the function
// that the page names, and writes the page back to another.
type guest struct {
	t                 *testing.T
	cmd               *exec.Cmd
	dir               string // holds root, and whatever must stay out of reach
	requests, replies *os.File
	page              [pageSize]byte
	free              int // where the next argument's bytes go
}

const (
	pageSize  = 1 << 16
	memoryEnd = 2 * pageSize

	// Addresses in the shared page. It starts with the function's number, later
	// its result, and then its arguments.
	arguments = pageSize + 0x100
	out       = pageSize + 0x3000 // for results
	buffer    = pageSize + 0x4000 // for data, up to memoryEnd

	root = 3 // the descriptor of the directory "root"
)

// WASI's numbers, spelt out again so that the tests do not share the runtime's mistakes.
const (
	eAgain, eBadFile, eExist, eFault, eInvalid, eIsDir, eLoop, eNameTooLong = 6, 8, 20, 21, 28, 31, 32, 37
	eNoEntry, eNotDir, eNotSocket, ePerm, ePipe, eSeek, eNotCapable         = 44, 54, 57, 63, 64, 70, 76

	mayRead, maySeek, mayTell, mayWrite, mayCreateFile = 1 << 1, 1 << 2, 1 << 5, 1 << 6, 1 << 10

	follow                                 = 1
	create, directory, exclusive, truncate = 1, 2, 4, 8
	appending, nonblocking                 = 1, 4
)

// callable lists what a guest can call: WASI, and then two instructions.
var callable = append(image.WASINames(), "memory.copy", "memory.fill")

func guestSource() string {
	var imports, calls strings.Builder
	for number, name := range callable {
		call, params := name, []string{"i32", "i32", "i32"}
		fn, imported := image.Import(image.WASIModule, name)
		if imported {
			call, params = "call $"+name, strings.Fields(strings.Trim(fmt.Sprint(fn.Type.Params), "[]"))
			fmt.Fprintf(&imports, "(import %q %q (func $%s (param %s) (result %s)))\n",
				image.WASIModule, name, name, strings.Join(params, " "), strings.Trim(fmt.Sprint(fn.Type.Results), "[]"))
		}
		for i, param := range params {
			call += fmt.Sprintf(" (%s.load (i32.const %d))", param, pageSize+8+8*i)
		}
		if len(fn.Type.Results) == 0 {
			call += ") (i32.const 0"
		}
		fmt.Fprintf(&calls, "(if (i32.eq (local.get 0) (i32.const %d)) (then (return (%s))))\n", number, call)
	}
	return `(module ` + imports.String() + `
	(memory (export "memory") 2)
	(data (i32.const 32) "requestsreplies")
	(func $dispatch (param i32) (result i32) ` + calls.String() + ` unreachable)
	(func $pipe (param $name i32) (param $size i32) (param $rights i64) (result i32)
		(if (call $path_open (i32.const 4) (i32.const 0) (local.get $name) (local.get $size) (i32.const 0)
			(local.get $rights) (i64.const 0) (i32.const 0) (i32.const 8)) (then unreachable))
		(i32.load (i32.const 8)))
	(func $from (param $start i32) (result i32)
		(i32.store (i32.const 0) (local.get $start))
		(i32.store (i32.const 4) (i32.sub (i32.const 0x20000) (local.get $start)))
		(i32.const 0))
	(func (export "_start") (local $in i32) (local $out i32) (local $at i32)
		(local.set $in (call $pipe (i32.const 32) (i32.const 8) (i64.const 2)))
		(local.set $out (call $pipe (i32.const 40) (i32.const 7) (i64.const 64)))
		(loop $serve
			(local.set $at (i32.const 0x10000))
			(loop $read
				(if (call $fd_read (local.get $in) (call $from (local.get $at)) (i32.const 1) (i32.const 8)) (then unreachable))
				(br_if 2 (i32.eqz (i32.load (i32.const 8))))
				(br_if $read (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.load (i32.const 8)))) (i32.const 0x20000))))
			(i32.store (i32.const 0x10000) (call $dispatch (i32.load (i32.const 0x10000))))
			(if (call $fd_write (local.get $out) (call $from (i32.const 0x10000)) (i32.const 1) (i32.const 8)) (then unreachable))
			(br $serve))))`
}

type guestOptions struct {
	target, cpu   string
	settings      image.Settings
	args          []string
	stdin, stdout *os.File
	readOnly      bool   // for root
	shell         string // a command that runs the guest as "$0"
}

func startGuest(t *testing.T, options guestOptions) *guest {
	t.Helper()
	g := &guest{t: t, dir: t.TempDir(), free: arguments}
	g.files("root/", "pipes/")
	for name, file := range map[string]**os.File{"requests": &g.requests, "replies": &g.replies} {
		check(t, syscall.Mkfifo(g.path("pipes/"+name), 0o600))
		opened, err := os.OpenFile(g.path("pipes/"+name), os.O_RDWR, 0)
		check(t, err)
		check(t, opened.SetDeadline(time.Now().Add(timeLimit)))
		*file = opened
	}
	cfg := defaultConfig
	cfg.Target, cfg.CPU = options.target, options.cpu
	options.settings.Dirs = []image.Dir{{Host: "root", Guest: ".", ReadOnly: options.readOnly}, {Host: "pipes"}}
	path := build(t, cfg, forThread(t, guestSource()), options.settings)
	g.cmd = commandFor(t, options.target, path, options.args...)
	if options.shell != "" {
		g.cmd = command(t, "/bin/sh", "-c", options.shell, path)
	}
	g.cmd.Dir, g.cmd.Stderr = g.dir, os.Stderr
	if options.stdin != nil {
		g.cmd.Stdin = options.stdin
	}
	if options.stdout != nil {
		g.cmd.Stdout = options.stdout
	}
	check(t, g.cmd.Start())
	t.Cleanup(func() {
		g.wait() // the end of the test's context has killed it
		check(t, g.requests.Close())
		check(t, g.replies.Close())
	})
	return g
}

func (g *guest) wait() syscall.WaitStatus {
	_ = g.cmd.Wait() // the status says more
	return g.cmd.ProcessState.Sys().(syscall.WaitStatus)
}

func (g *guest) path(name string) string { return filepath.Join(g.dir, name) }
func (g *guest) proc(name string) string { return fmt.Sprintf("/proc/%d/%s", g.cmd.Process.Pid, name) }

// files makes "directory/", "link -> target" or a file that holds its own path.
func (g *guest) files(specs ...string) {
	g.t.Helper()
	for _, spec := range specs {
		if link, target, ok := strings.Cut(spec, " -> "); ok {
			check(g.t, os.Symlink(target, g.path(link)))
		} else if strings.HasSuffix(spec, "/") {
			check(g.t, os.MkdirAll(g.path(spec), 0o777))
		} else {
			check(g.t, os.WriteFile(g.path(spec), []byte(spec), 0o666))
		}
	}
}

func (g *guest) bytes(address, n int) []byte { return g.page[address-pageSize:][:n] }
func (g *guest) u32(address int) int         { return int(binary.LittleEndian.Uint32(g.bytes(address, 4))) }
func (g *guest) u64(address int) uint64      { return binary.LittleEndian.Uint64(g.bytes(address, 8)) }

// vectors is an argument that holds pairs of an address and a size.
type vectors []uint32

// send starts a call. A string or vectors stands for an address and a length.
func (g *guest) send(name string, args ...any) {
	g.t.Helper()
	words := []uint64{uint64(slices.Index(callable, name))}
	for _, arg := range args {
		switch arg := arg.(type) {
		case int:
			words = append(words, uint64(arg))
		case uint64:
			words = append(words, arg)
		case string:
			words = append(words, uint64(g.free), uint64(len(arg)))
			g.free += copy(g.bytes(g.free, len(arg)), arg)
		case vectors:
			words = append(words, uint64(g.free), uint64(len(arg)/2))
			n, err := binary.Encode(g.bytes(g.free, 4*len(arg)), binary.LittleEndian, []uint32(arg))
			check(g.t, err)
			g.free += n
		default:
			g.t.Fatalf("argument of type %T", arg)
		}
	}
	g.free = arguments
	_, err := binary.Encode(g.page[:], binary.LittleEndian, words)
	check(g.t, err)
	_, err = g.requests.Write(g.page[:])
	check(g.t, err)
}

// receive waits for a call to end, and returns its error number.
func (g *guest) receive() int {
	g.t.Helper()
	_, err := io.ReadFull(g.replies, g.page[:])
	check(g.t, err)
	return g.u32(pageSize)
}

func (g *guest) expect(want int, name string, args ...any) {
	g.t.Helper()
	g.send(name, args...)
	if got := g.receive(); got != want {
		g.t.Errorf("%s%.40v gives error %d, want %d", name, args, got, want)
	}
}

func (g *guest) must(name string, args ...any) {
	g.t.Helper()
	g.send(name, args...)
	if got := g.receive(); got != 0 {
		g.t.Fatalf("%s%v gives error %d", name, args, got)
	}
}

func (g *guest) open(dir int, path string, oflags, rights int) int {
	g.t.Helper()
	g.must("path_open", dir, follow, path, oflags, rights, 0, 0, out)
	return g.u32(out)
}

func (g *guest) read(fd int) string {
	g.t.Helper()
	g.must("fd_read", fd, vectors{buffer, 1000}, out)
	return string(g.bytes(buffer, g.u32(out)))
}

// data puts text in the buffer, and returns a vector of it.
func (g *guest) data(text string) vectors {
	return vectors{buffer, uint32(copy(g.bytes(buffer, len(text)), text))}
}

// strings returns the NUL-terminated strings of "args" or "environ".
func (g *guest) strings(which string) string {
	g.t.Helper()
	g.must(which+"_sizes_get", out, out+4)
	size := g.u32(out + 4)
	g.must(which+"_get", out, buffer)
	return string(g.bytes(buffer, size))
}
