package main

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	binaryHeader = "\x00asm\x01\x00\x00\x00"
	// A function of type () -> (), exported as _start. Its code is left to add.
	binaryCommand = binaryHeader + "\x01\x04\x01\x60\x00\x00" + "\x03\x02\x01\x00" + "\x07\x0a\x01\x06_start\x00\x00"
)

func TestBadModulesLeaveTheOutputAlone(t *testing.T) {
	s := newShell(t)
	s.write("app", "precious")
	for _, test := range []struct {
		name, module string
		want         []string
	}{
		{"empty", "", []string{"empty"}},
		{"truncated", binaryCommand[:len(binaryCommand)-3], []string{"export section", "0x"}},
		{"invalid", binaryCommand + "\x0a\x05\x01\x03\x00\x6a\x0b", []string{"func 0 at 0x23", "i32.add"}},
		{"later", binaryCommand + "\x0a\x06\x01\x04\x00\xe0\x00\x0b", []string{"func 0 at 0x23", "stack switching"}},
		{"component", "\x00asm\x0d\x00\x01\x00", []string{"component"}},
		{"text", "(module\n  (func (i32.frob)))", []string{"in.wasm:2:10", "i32.frob"}},
		{"library", `(module (func (export "add")) (func (export "\1b[2J")))`, []string{`no export "_start"`, `"add" "\x1b[2J"`, "main function"}},
		{"reactor", `(module (func (export "_initialize")))`, []string{"WASI reactor"}},
		{"entry", `(module (func (export "_start") (param i32)))`, []string{"is a func (i32) -> (), want func () -> ()"}},
		{"imports", `(module
			(import "env" "log\1b" (func (param i32 f64) (result i64)))
			(import "env" "memory" (memory 1 2))
			(import "env" "table" (table 3 funcref))
			(import "env" "counter" (global (mut i32)))
			(import "wasi_snapshot_preview1" "sched_yield" (func (result i32)))
			(import "wasi_snapshot_preview1" "proc_exit" (func (param i64)))
			(func (export "_start")))`, []string{
			"5 unresolved imports",
			`"env" "log\x1b": func (i32, f64) -> (i64)`,
			`"env" "memory": memory 1 2`,
			`"env" "table": table 3 funcref`,
			`"env" "counter": global (mut i32)`,
			`"proc_exit": func (i64) -> (), but WASI defines it as func (i32) -> ()`,
		}},
	} {
		const file = "in.wasm"
		s.write(file, test.module)
		for _, e := range []ended{s.ingot("build", file, "-o", "app"), s.ingot("run", file)} {
			e.says(exitFailure, append(test.want, "ingot: in.wasm:")...)
			if strings.Contains(e.stderr, "\x1b") {
				t.Errorf("%s: a name reached the terminal unescaped: %q", test.name, e.stderr)
			}
		}
		s.check(os.Remove(s.path(file)))
	}
	if files, _ := os.ReadDir(s.dir); s.read("app") != "precious" || len(files) != 1 {
		t.Errorf("the output was changed, or files were left beside it: %v", files)
	}
}

func TestInterruptedBuild(t *testing.T) {
	s := newShell(t)
	s.write("app", "precious")
	self, err := os.Executable()
	s.check(err)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, self, "build", "/dev/stdin", "-o", "app")
	cmd.Dir, cmd.Env = s.dir, s.env
	stdin, err := cmd.StdinPipe()
	s.check(err)
	s.check(cmd.Start())
	// This is more than a pipe holds, so once it is written the command is reading.
	_, err = stdin.Write(make([]byte, 4<<20))
	s.check(err)
	s.check(cmd.Process.Signal(syscall.SIGTERM))
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted || s.read("app") != "precious" {
		t.Errorf("got %v and the output %q", err, s.read("app"))
	}
}

func TestBadFiles(t *testing.T) {
	s := newShell(t)
	const module = `(module (func (export "_start")))`
	s.write("plain", module)
	s.write("dir/huge.wasm", binaryHeader)
	s.check(os.Truncate(s.path("dir/huge.wasm"), 8<<30))

	s.ingot("build", "absent.wasm").says(exitFailure, "absent.wasm", "no such file")
	s.ingot("build", "dir", "-o", "app").says(exitFailure, "dir", "is a directory")
	s.ingot("build", "dir/huge.wasm").says(exitFailure, "8589934592 bytes", "limit")
	s.ingot("build", "plain", "-o", "absent/app").says(exitFailure, "cannot write absent/app")
	s.ingot("build", "plain", "-o", "dir").says(exitUsage, "is a directory")
	s.ingot("build", "plain").says(exitUsage, "would replace the module")
	if s.read("plain") != module {
		t.Error("the module was overwritten")
	}
}

func TestBadCommandLines(t *testing.T) {
	s := newShell(t)
	s.write("m.wat", `(module (func (export "_start")))`)
	for line, want := range map[string]string{
		"":                                 "Commands:",
		"biuld":                            `unknown command "biuld"`,
		"version 2":                        `unexpected argument "2"`,
		"build":                            "no module",
		"run":                              "no module",
		"build m.wat n.wat":                `unexpected argument "n.wat"`,
		"build m.wat --frob":               "--frob",
		"build m.wat --output=":            "name is empty",
		"build m.wat -O3":                  "level is 3, want 0 to 2",
		"build m.wat -j-1":                 "jobs is -1",
		"build m.wat --target plan9/mips":  "linux/amd64",
		"build m.wat --cpu pentium":        "x86-64-v2",
		"build m.wat --disable gcm,frob":   `cannot disable "frob"`,
		"build m.wat --print-after frob":   "the passes are",
		"build m.wat --disable select":     `cannot disable "select"`,
		"build m.wat --print-func main":    "without a pass",
		"build m.wat --env HOME":           "NAME=VALUE",
		"build m.wat --dir ::/guest":       "HOST::GUEST",
		"run --target plan9/mips m.wat -x": "linux/amd64",
	} {
		s.ingot(strings.Fields(line)...).says(exitUsage, want)
	}
}
