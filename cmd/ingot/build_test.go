package main

import (
	"debug/elf"
	"os"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/compile"
)

func TestBuildMakesAStaticExecutable(t *testing.T) {
	s := newShell(t)
	s.ingot("build", s.hello()).prints("")
	s.exec("./hello").prints(greeting)

	file, err := elf.Open(s.path("hello"))
	s.check(err)
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_INTERP || segment.Type == elf.PT_DYNAMIC {
			t.Errorf("the executable has a %v segment", segment.Type)
		}
	}
	s.check(file.Close())
}

func TestContentsDecideTheFormat(t *testing.T) {
	s := newShell(t)
	source, err := os.ReadFile(s.hello())
	s.check(err)
	s.write("from windows.wasm", strings.TrimSpace(strings.ReplaceAll(string(source), "\n", "\r\n")))
	s.ingot("build", "from windows.wasm").prints("")
	s.exec("./from windows").prints(greeting)

	s.stdin = string(source)
	s.ingot("build", "/dev/stdin", "-o", "piped").prints("")
	s.exec("./piped").prints(greeting)
}

func TestEveryWayOfCompilingBehavesAlike(t *testing.T) {
	s := newShell(t)
	ways := []string{"-O0", "-O1", "-O2", "--cpu=x86-64-v2", "--cpu=x86-64-v3", "--target=linux/amd64"}
	for _, name := range compile.OptionalNames() {
		ways = append(ways, "--disable="+name)
	}
	for _, way := range ways {
		s.ingot("build", s.probe(), "--verify", "--env", "A=b", way).prints("")
		s.exec("./probe").prints("./probe\x00|A=b\x00||")
	}
}

func TestArgumentsAndStatusAreTheGuests(t *testing.T) {
	s := newShell(t)
	s.ingot("build", s.probe()).prints("")
	s.stdin = "typed"
	e := s.exec("./probe", "--help", "", "two words")
	if want := "./probe\x00--help\x00\x00two words\x00|||typed"; e.status != 3 || e.stdout != want {
		t.Errorf("status %d and %q, want 3 and %q", e.status, e.stdout, want)
	}
}

func TestGrants(t *testing.T) {
	s := newShell(t)
	s.ingot("build", s.probe(), "-o", "granted", "--dir", "data::/in", "--dir", ".::/here", "--env", "A=1,2", "--env", "B=").prints("")
	s.ingot("build", s.probe(), "-o", "heir", "--inherit-env", "--env", "A=built").prints("")

	s.env = []string{"A=host", "C=host"}
	// The directory is looked up now, not when it was granted.
	s.exec("./granted").says(126, "data")
	s.write("data/file", "")
	s.exec("./granted").prints("./granted\x00|A=1,2\x00B=\x00|/in\x00/here\x00|")
	s.exec("./heir").prints("./heir\x00|A=built\x00C=host\x00||")
}

func TestTraps(t *testing.T) {
	s := newShell(t)
	s.ingot("run", s.project("examples/trap.wat")).says(134, "out of bounds memory access", "in peek\n")

	for cause, body := range map[string]string{
		"unreachable":                   `unreachable`,
		"integer divide by zero":        `(i32.div_u (i32.const 1) (i32.load (i32.const 0)))`,
		"integer overflow":              `(i32.div_s (i32.const 0x80000000) (i32.const -1))`,
		"invalid conversion to integer": `(i32.trunc_f32_s (f32.const nan))`,
		"out of bounds memory access":   `(i32.load offset=0xffffffff (i32.const -1))`,
		"undefined element":             `(call_indirect (result i32) (i32.const 1))`,
		"uninitialized element":         `(call_indirect (result i32) (i32.const 0))`,
		"call stack exhausted":          `(i32.add (call $culprit) (call $culprit))`,
	} {
		s.write("m.wat", `(module (memory 1) (table 1 funcref)
			(func $culprit (result i32) `+body+`)
			(func $main (export "_start") (drop (call $culprit))))`)
		for _, level := range []string{"-O0", "-O2"} {
			s.ingot("run", level, "m.wat").says(134, "wasm trap: "+cause+"\n", "in culprit\n")
		}
	}
}

func TestPrintingTheIR(t *testing.T) {
	s := newShell(t)
	dump := func(flags ...string) ended {
		return s.ingot(append([]string{"build", s.probe(), "--disable", "inline", "--print-after", "select"}, flags...)...)
	}
	all := dump("-j1")
	all.says(0, "print_group", "print_dirs")
	if parallel := dump("-j4"); parallel.stderr != all.stderr {
		t.Error("what is printed depends on the number of jobs")
	}
	one := dump("--print-func", "print_dirs")
	one.says(0, "print_dirs")
	if !strings.Contains(all.stderr, one.stderr) || strings.Contains(one.stderr, `; "print_group"`) {
		t.Errorf("--print-func did not select one function:\n%s", one.stderr)
	}
	dump("--print-func", "runtime.WasiFdWrite").says(0, "runtime.WasiFdWrite")
	dump("--print-func", "absent").says(exitUsage, `no function "absent"`)
}

func TestProfiles(t *testing.T) {
	s := newShell(t)
	s.ingot("build", s.hello(), "--cpuprofile", "cpu.prof", "--memprofile", "mem.prof").prints("")
	for _, name := range []string{"cpu.prof", "mem.prof"} {
		if !strings.HasPrefix(s.read(name), "\x1f\x8b") {
			t.Errorf("%s is not a compressed profile", name)
		}
	}
}

// A Go program has thousands of functions, so workers finish in any order.
func TestGoProgramIsDeterministicAndConfined(t *testing.T) {
	s := newShell(t)
	s.goTool(s.project("."), []string{"GOOS=wasip1", "GOARCH=wasm"}, "build", "-buildvcs=false", "-o", s.path("wordcount.wasm"), "./examples/wordcount")
	s.ingot("build", "wordcount.wasm", "--dir", "public::.", "-j1").prints("")
	s.write("copy.wasm", s.read("wordcount.wasm"))
	s.ingot("build", "copy.wasm", "--dir", "public::.", "-j7", "-o", "other").prints("")
	if s.read("wordcount") != s.read("other") {
		t.Error("the executable depends on the number of jobs, or on a file's name")
	}

	s.write("public/text", "one two\nthree\n")
	s.write("private", "secret\n")
	s.check(os.Symlink("../private", s.path("public/link")))
	s.exec("./wordcount", "text").prints("2 3 14 text\n")
	for _, outside := range []string{"private", "../private", s.path("private"), "link"} {
		s.exec("./wordcount", outside).says(1, "wordcount: open "+outside)
	}
}
