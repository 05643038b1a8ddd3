package compare

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/runtime/image"
)

// commandText is a command whose body replaces "@". Memory holds "abcd" at 100.
const commandText = `(module
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_read" (func $fd_read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "path_open" (func $path_open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "path_unlink_file" (func $unlink (param i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "path_create_directory" (func $mkdir (param i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "clock_time_get" (func $clock (param i32 i64 i32) (result i32)))
  (import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "args_get" (func $args (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "environ_get" (func $environ (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (memory (export "memory") 1)
  (data (i32.const 100) "abcd")
  (func $vector (param $p i32) (param $n i32) (result i32)
    (i32.store (i32.const 0) (local.get $p)) (i32.store (i32.const 4) (local.get $n)) (i32.const 0))
  (func $write (param $fd i32) (param $p i32) (param $n i32)
    (drop (call $fd_write (local.get $fd) (call $vector (local.get $p) (local.get $n)) (i32.const 1) (i32.const 8))))
  ;; Writes the letter at $content to the file named by the letter at $name.
  (func $save (param $name i32) (param $content i32)
    (if (i32.eqz (call $path_open (i32.const 3) (i32.const 1) (local.get $name) (i32.const 1) (i32.const 9)
          (i64.const 64) (i64.const 0) (i32.const 0) (i32.const 12)))
      (then (call $write (i32.load (i32.const 12)) (local.get $content) (i32.const 1)))))
  (func $recur (call $write (i32.const 1) (i32.const 100) (i32.const 0)) (call $recur) (call $recur))
  (func (export "_start") @))`

// runCommands grants a directory with the file "a" and a link "d" to a file
// outside, and checks that neither file is changed.
func runCommands(t *testing.T, opts Options, ours, oracles string) (*Difference, error) {
	t.Helper()
	dir, outside := t.TempDir(), filepath.Join(t.TempDir(), "outside")
	inside := filepath.Join(dir, "a")
	err := errors.Join(os.WriteFile(inside, []byte("kept"), 0o666), os.WriteFile(outside, []byte("kept"), 0o666),
		os.Symlink(outside, filepath.Join(dir, "d")))
	if err != nil {
		t.Fatal(err)
	}
	d, err := commands(t.Context(), opts,
		load(t, strings.Replace(commandText, "@", ours, 1)), load(t, strings.Replace(commandText, "@", oracles, 1)),
		Invocation{
			Args: []string{"test", "x"}, Env: []string{"A=1", "B=2", "A=3"},
			Dirs: []image.Dir{{Host: dir, Guest: "/data"}}, Stdin: strings.NewReader("input"),
		})
	for _, path := range []string{inside, outside} {
		if content, err := os.ReadFile(path); string(content) != "kept" {
			t.Errorf("%s holds %q (error %v), want it unchanged", path, content, err)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("the granted directory holds %v, want it unchanged", entries)
	}
	return d, err
}

func TestCommandDifferences(t *testing.T) {
	const (
		a, b, c, d = "(i32.const 100)", "(i32.const 101)", "(i32.const 102)", "(i32.const 103)"
		one, two   = "(i32.const 1)", "(i32.const 2)"
	)
	call := func(name string, args ...string) string {
		return "(call $" + name + " " + strings.Join(args, " ") + ")"
	}
	inDir := func(name, file string) string { return "(drop " + call(name, "(i32.const 3)", file, one) + ")" }
	for _, test := range []struct{ name, ours, oracles, subject string }{
		{"stdout", call("write", one, a, two), call("write", one, a, one) + call("write", one, c, one), "stdout, at line 1 (byte 1)"},
		{"short stdout", call("write", one, a, one), call("write", one, a, two), "stdout, at line 1 (byte 1)"},
		{"stderr", call("write", two, a, one), call("write", two, b, one), "stderr, at line 1 (byte 0)"},
		{"stderr before a trap", call("write", two, a, one) + "unreachable", "unreachable", "stderr, at line 1 (byte 0)"},
		{"exit code", call("exit", one), call("exit", two), "exit code"},
		{"trap", "unreachable", "", "trap"},
		{"trap or its status", "unreachable", call("exit", "(i32.const 134)"), "trap"},
		{"other trap", "unreachable", "(drop (i32.load (i32.const -1)))", "trap"},
		{"file content", call("save", a, b), call("save", a, c), `file "/data/a", at line 1 (byte 0)`},
		{"new file", call("save", b, b), "", `file "/data/b"`},
		{"deleted file", "", inDir("unlink", a), `file "/data/a"`},
		{"file or directory", call("save", b, b), inDir("mkdir", b), `file "/data/b"`},
		{"link out of the grant", call("save", d, b), call("save", d, c), ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			difference, err := runCommands(t, testOptions, test.ours, test.oracles)
			checkSubject(t, difference, err, test.subject)
			difference, err = runCommands(t, testOptions, test.oracles, test.oracles)
			checkSubject(t, difference, err, "")
		})
	}
}

const printsItsWorld = `
    (drop (call $clock (i32.const 0) (i64.const 0) (i32.const 200)))
    (drop (call $clock (i32.const 1) (i64.const 0) (i32.const 208)))
    (drop (call $random (i32.const 216) (i32.const 13)))
    (drop (call $fd_read (i32.const 0) (call $vector (i32.const 232) (i32.const 16)) (i32.const 1) (i32.const 248)))
    (drop (call $args (i32.const 256) (i32.const 272)))
    (drop (call $environ (i32.const 288) (i32.const 304)))
    (if (i32.ne (i32.load (i32.const 248)) (i32.const 5)) (then (loop (br 0))))
    (call $write (i32.const 1) (i32.const 200) (i32.const 128))`

func TestCommandsGetTheSameWorld(t *testing.T) {
	opts := testOptions
	opts.Timeout = DefaultTimeout
	for _, opts.OracleCompiler = range []bool{false, true} {
		d, err := runCommands(t, opts, printsItsWorld, printsItsWorld)
		checkSubject(t, d, err, "")
	}
}

func TestCommandStackDepthIsLeftOpen(t *testing.T) {
	d, err := runCommands(t, testOptions, "(call $recur)", "(call $recur)")
	checkSubject(t, d, err, "")
	d, err = runCommands(t, testOptions, "", "(call $recur)")
	if _, ok := errors.AsType[*Inconclusive](err); !ok {
		t.Errorf("got %v, error %v; want no conclusion", d, err)
	}
}

func TestNestedGrantsShareOneCopy(t *testing.T) {
	dirs := []string{"/a/b", "/ab", "/a", "/a"}
	for i, want := range []struct {
		index  int
		inside string
	}{{2, "b"}, {1, "."}, {2, "."}, {2, "."}} {
		if index, inside := outermost(dirs, dirs[i]); index != want.index || inside != want.inside {
			t.Errorf("%s is %q in grant %d, want %+v", dirs[i], inside, index, want)
		}
	}
}
