package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/runtime/image"
)

// A threaded command reaches its descriptors through other code, so the tests of
// WASI run again with their guest on a spawned thread.
func TestInASpawnedThread(t *testing.T) {
	for name, test := range map[string]func(*testing.T){
		"readdir": TestReaddir, "numbers": TestDescriptorNumbers, "preopens": TestPreopenNames, "vectors": TestVectors,
		"arguments": TestArgumentsAndEnvironment, "readonly": TestReadOnlyGrant, "outside": TestNoPathLeavesTheGrant,
		"inside": TestPathsInsideTheGrant, "rights": TestRights, "pointers": TestEveryPointerIsChecked,
		"blocking": TestBlockingStreamsWaitAndFinish, "nonblocking": TestNonblockingStreamsLeaveTheHostAlone,
		"pipe": TestClosedPipe, "sockets": TestSockets, "clocks": TestClocks, "poll": TestPoll,
	} {
		t.Run(name, test)
	}
}

// forThread moves a guest's work to a spawned thread, if it is for TestInASpawnedThread.
func forThread(t *testing.T, source string) string {
	if !strings.HasPrefix(t.Name(), "TestInASpawnedThread/") {
		return source
	}
	for _, change := range [][2]string{
		{`(memory (export "memory") 2)`, `(import "wasi" "thread-spawn" (func $spawn (param i32) (result i32)))
			(memory (export "memory") (import "env" "memory") 2 2 shared)`},
		{`(func (export "_start")`, `(func (export "_start")
				(drop (call $spawn (i32.const 0)))
				(drop (memory.atomic.wait32 (i32.const 64) (i32.const 0) (i64.const -1))))
			(func (export "wasi_thread_start") (param i32 i32) (call $serve) (call $proc_exit (i32.const 0)))
			(func $serve`},
	} {
		if !strings.Contains(source, change[0]) {
			t.Fatalf("the guest no longer has %s", change[0])
		}
		source = strings.Replace(source, change[0], change[1], 1)
	}
	return source
}

func TestThreadsKeepTheirFilesApart(t *testing.T) {
	eachConfig(t, func(t *testing.T, cfg compile.Config) {
		cmd := threadedCommand(t, cfg, threadFixture(t, "files"), image.Settings{Dirs: []image.Dir{{Host: t.TempDir()}}})
		run(t, underLimit(t, "-n 32", cmd)).finishes(t) // which a leak would pass
	})
}

func TestAPathThatChangesStaysInTheGrant(t *testing.T) {
	dir := t.TempDir()
	check(t, os.MkdirAll(filepath.Join(dir, "grant/..x"), 0o777))
	check(t, os.WriteFile(filepath.Join(dir, "grant/..x/file"), []byte("inside"), 0o666))
	check(t, os.WriteFile(filepath.Join(dir, "file"), []byte("outside"), 0o666))
	settings := image.Settings{Dirs: []image.Dir{{Host: filepath.Join(dir, "grant")}}}
	eachConfig(t, func(t *testing.T, cfg compile.Config) {
		run(t, threadedCommand(t, cfg, threadFixture(t, "changing_path"), settings)).finishes(t)
	})
}

func TestRenumberingLeavesAGrantReadOnly(t *testing.T) {
	eachConfig(t, func(t *testing.T, cfg compile.Config) {
		dirs := []image.Dir{{Host: t.TempDir()}, {Host: t.TempDir(), ReadOnly: true}}
		run(t, underLimit(t, "-n 32", threadedCommand(t, cfg, threadFixture(t, "changing_grant"), image.Settings{Dirs: dirs}))).finishes(t)
		for i, want := range []int{1, 0} {
			if entries, err := os.ReadDir(dirs[i].Host); err != nil || len(entries) != want {
				t.Errorf("%+v holds %v, want %d files: %v", dirs[i], entries, want, err)
			}
		}
	})
}

func TestABlockedCallKeepsItsFileAndBlocksNobody(t *testing.T) {
	// A thread polls standard input. Meanwhile another closes it, and opens a file that gets its number.
	const program = `
		(func $child (param i32)
			(i32.store8 offset=8 (i32.const 1024) (i32.const 1))
			(call $succeed (call $poll_oneoff (i32.const 1024) (i32.const 2048) (i32.const 1) (call $count)))
			(call $equal (i32.load16_u offset=8 (i32.const 2048)) (i32.const 0))
			(call $equal (i32.load offset=16 (i32.const 2048)) (i32.const 3)))
		(func $main
			(i32.store16 (i32.const 512) (i32.const 0x6667))
			(call $spawn (i32.const 0))
			(loop $shut
				(drop (memory.atomic.wait32 (global.get $never) (i32.const 0) (i64.const 50_000_000)))
				(br_if $shut (i32.lt_s (call $open (i32.const 3) (i32.const 512) (i32.const 1) (i32.const 0) (i64.const 2)) (i32.const 0))))
			(call $succeed (call $fd_close (i32.const 0)))
			(call $equal (call $fd_close (i32.const 0)) (i32.const 8))
			(call $equal (call $open (i32.const 3) (i32.const 513) (i32.const 1) (i32.const 1) (i64.const 0x42)) (i32.const 0))
			(call $put (i32.const 1) (i32.const 0x21))
			(call $join (i32.const 1)))`
	eachConfig(t, func(t *testing.T, cfg compile.Config) {
		dir := t.TempDir()
		s := startSession(t, threadedCommand(t, cfg, program, image.Settings{Dirs: []image.Dir{{Host: dir}}}))
		s.settle()
		check(t, os.WriteFile(filepath.Join(dir, "g"), nil, 0o666))
		s.expect("!")
		s.send("abc")
		s.end().finishes(t)
	})
}
