package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot"
	"github.com/ingot-wasm/ingot/internal/profile"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// counts decodes a profile in the shell's directory.
func (s *shell) counts(file, source string) []uint64 {
	s.t.Helper()
	m, err := text.Load("", []byte(source), wasm.Supported)
	s.check(err)
	p, err := profile.Decode([]byte(s.read(file)), sha256.Sum256([]byte(source)), profile.NewLayout(m))
	s.check(err)
	return p.Counts
}

func TestExecutablesWriteTheFixturesCounts(t *testing.T) {
	s := newShell(t)
	source, err := os.ReadFile(s.project("internal/profile/testdata/counted.wat"))
	s.check(err)
	fixture, err := os.ReadFile(s.project("internal/profile/testdata/version1.profile"))
	s.check(err)
	s.write("m.wat", string(source))
	s.write("old", string(fixture))
	for _, flag := range []string{"-O0", "-O2", "--profile-use=old"} {
		s.ingot("run", flag, "--profile-generate", "m.wat").prints("")
		if got, want := s.counts(defaultProfile, string(source)), s.counts("old", string(source)); !slices.Equal(got, want) {
			t.Errorf("%s: got the counts %d, want %d", flag, got, want)
		}
		s.check(os.Remove(s.path(defaultProfile)))
	}
}

func TestEveryEndingSavesTheProfile(t *testing.T) {
	s := newShell(t)
	for ending, status := range map[string]int{
		"nop": 0, "(call $exit (i32.const 7))": 7, "unreachable": ingot.ExitTrap,
		"(drop (i32.load (i32.const -1)))": ingot.ExitTrap, "(call $forever)": ingot.ExitTrap,
	} {
		// Enough counters to fill the runtime's buffer more than once.
		const calls = 9000
		source := fmt.Sprintf(`(module
			(import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
			(memory 1) (func $counted) (func $forever (call $forever))
			(func (export "_start") %s %s))`, strings.Repeat("(call $counted)", calls), ending)
		s.write("m.wat", source)
		s.ingot("run", "-O0", "--profile-generate=out", "m.wat").says(status)
		if got := s.counts("out", source)[0]; got != calls {
			t.Errorf("%s: counted %d entries, want %d", ending, got, calls)
		}
	}
	const endless = `(module (func (export "_start") (loop (br 0))))`
	s.write("m.wat", endless)
	s.ingot("run", "--timeout", "1s", "--profile-generate=out", "m.wat").says(ingot.ExitTimeout)
	if got := s.counts("out", endless)[0]; got != 1 {
		t.Errorf("after a timeout: counted %d entries, want 1", got)
	}
}

func TestProfileGrantsNothing(t *testing.T) {
	s := newShell(t)
	s.write("descriptors.wat", `(module
		(import "wasi_snapshot_preview1" "fd_close" (func $close (param i32) (result i32)))
		(func (export "_start") (local $fd i32) (local.set $fd (i32.const 3))
			(loop (if (i32.eqz (call $close (local.get $fd))) (then unreachable))
				(br_if 0 (i32.ne (local.tee $fd (i32.add (local.get $fd) (i32.const 1))) (i32.const 64))))))`)
	s.ingot("run", "--profile-generate", "descriptors.wat").prints("")
	s.ingot("run", "--dir", ".", "descriptors.wat").says(ingot.ExitTrap)

	// A guest that links the profile's name elsewhere does not redirect the write.
	const linker = `(module
		(import "wasi_snapshot_preview1" "path_symlink" (func $link (param i32 i32 i32 i32 i32) (result i32)))
		(memory 1) (data (i32.const 0) "keptout")
		(func (export "_start")
			(if (call $link (i32.const 0) (i32.const 4) (i32.const 3) (i32.const 4) (i32.const 3)) (then unreachable))))`
	s.write("linker.wat", linker)
	s.write("granted/kept", "as it was")
	s.ingot("run", "--dir", "granted", "--profile-generate=granted/out", "linker.wat").prints("")
	if got := s.read("granted/kept"); got != "as it was" || s.counts("granted/out", linker)[0] != 1 {
		t.Errorf("the link's target holds %q; want it untouched, and a profile in place of the link", got)
	}
	if entries, err := os.ReadDir(s.path("granted")); err != nil || len(entries) != 2 {
		t.Errorf("the directory holds %v (%v), want no temporary file", entries, err)
	}
}

func TestUnwritableProfiles(t *testing.T) {
	s := newShell(t)
	s.check(os.Mkdir(s.path("directory"), 0o777))
	s.ingot("run", "--profile-generate=missing/p", s.hello()).says(ingot.ExitStartup, "cannot write the profile missing/p: no such file")
	s.ingot("run", "--profile-generate=directory", s.hello()).says(ingot.ExitStartup, "directory: it exists, and is not a regular file")
	s.ingot("build", "--profile-generate=directory/", s.hello()).says(exitUsage, "names a directory")
	s.ingot("build", "--profile-generate=", s.hello()).says(exitUsage, "name is empty")
	s.ingot("build", "--profile-generate", "--emit", "object", s.hello()).says(exitUsage, "only an executable")

	s.write("remover.wat", `(module
		(import "wasi_snapshot_preview1" "path_remove_directory" (func $remove (param i32 i32 i32) (result i32)))
		(memory 1) (data (i32.const 0) "directory")
		(func (export "_start") (drop (call $remove (i32.const 3) (i32.const 0) (i32.const 9)))))`)
	s.ingot("run", "--dir", ".", "--profile-generate=directory/p", "remover.wat").says(0, "cannot write the profile directory/p: no such file")
}

func TestProfileUse(t *testing.T) {
	s := newShell(t)
	s.ingot("build", s.hello(), "--profile-generate").prints("")
	s.exec(s.path("hello")).prints(greeting)
	s.ingot("build", s.hello(), "--profile-use", defaultProfile, "--profile-use", defaultProfile).prints("")
	s.ingot("build", s.hello(), "--profile-use", defaultProfile, "--emit", "object").prints("")
	s.ingot("run", "--profile-use", defaultProfile, s.hello()).prints(greeting)
	built, saved := s.read("hello"), s.read(defaultProfile)

	s.ingot("build", s.probe(), "-o", "hello", "--profile-use", defaultProfile).says(exitFailure, defaultProfile+": the profile is of another module")
	s.ingot("build", s.hello(), "--profile-use", "missing").says(exitFailure, "missing")
	s.ingot("build", s.hello(), "--profile-use", defaultProfile, "-o", defaultProfile).says(exitUsage, "would replace the profile")
	s.write(defaultProfile, saved[:len(saved)-1])
	s.ingot("build", s.hello(), "--profile-use", defaultProfile).says(exitFailure, "truncated")
	s.ingot("run", "--profile-use", defaultProfile, s.hello()).says(exitFailure, "truncated")
	if s.read("hello") != built {
		t.Error("a failed build changed the output")
	}
	s.check(os.Remove(s.path(defaultProfile)))
	s.exec(s.path("hello")).prints(greeting)
	if _, err := os.Stat(s.path(defaultProfile)); err == nil {
		t.Error("an executable built without --profile-generate wrote a profile")
	}
}
