package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/spec-tests/node/nodetest"
)

const waitsForEver = `(memory 1 1 shared) (func $wait (drop (memory.atomic.wait32 (i32.const 0) (i32.const 0) (i64.const -1))))`

var diffModules = map[string]string{
	"wait-app.wat":   waitsForEver + `(export "_start" (func $wait))`,
	"wait-lib.wat":   waitsForEver + `(export "wait" (func $wait))`,
	"wait-start.wat": waitsForEver + `(start $wait) (func (export "f"))`,
	"refs.wat":       `(func (export "get") (param (ref i31)) (result i32) (i31.get_s (local.get 0))) (func (export "call") (param (ref func)))`,
	"shared.wat":     `(import "env" "memory" (memory 1 1 shared)) (func (export "_start") (drop (i32.atomic.load (i32.const 1))))`,
	"spawn.wat": `(import "wasi" "thread-spawn" (func (param i32) (result i32)))
		(func (export "wasi_thread_start") (param i32 i32)) (func (export "_start"))`,
	"lib.wat":  `(func (export "div") (param i32 i32) (result i32) (i32.div_s (local.get 0) (local.get 1)))`,
	"app.wat":  `(func (export "_start") unreachable)`,
	"none.wat": `(memory 1)`,
	"gc.wat":   `(func (export "small") (param i32) (result anyref) (ref.i31 (local.get 0)))`,
	// wazero 1.12 takes the last byte of this select's type for an instruction.
	"select.wat": `(type $t (func)) (func (export "f") (drop (select (result (ref null $t)) (ref.null $t) (ref.null $t) (i32.const 0))))`,
	"deep.wat":   `(func $f (export "f") (call $f) (call $f))`,
	// It prints its standard output's inode number, which no two files share.
	"inode.wat": `(import "wasi_snapshot_preview1" "fd_filestat_get" (func $stat (param i32 i32) (result i32)))
		(import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
		(memory (export "memory") 1) (data (i32.const 0) "\48\00\00\00\08\00\00\00")
		(func (export "_start")
			(drop (call $stat (i32.const 1) (i32.const 64)))
			(drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8))))`,
}

type diffCase struct {
	args   string
	status int
	says   string
}

func TestDiffCommandLines(t *testing.T) {
	checkDiffCases(t, []diffCase{
		{"diff lib.wat", 0, "no difference in 6 calls"},
		{"diff lib.wat --rounds 3 --general", 0, "no difference in 3 calls"},
		{"diff lib.wat -O1 --invoke div -7 0", 0, "no difference in 1 calls (1 trapped)"},
		{"diff --invoke div lib.wat -7 0x2", 0, "no difference in 1 calls (0 trapped)"},
		{"diff --oracle compiler app.wat --not-ours", 0, "no difference in output"},
		{"diff --generate 3 --seed 9", 0, "3 programs"},
		{"diff -O1 inode.wat $x", exitFailure, "reproduce with:\n  ingot diff --optimize=1 inode.wat '$x'"},
		{"diff", exitUsage, "no input"},
		{"diff --oracle jit lib.wat", exitUsage, `"jit"`},
		{"diff --generate 0", exitUsage, "at least 1"},
		{"diff --generate 1 lib.wat", exitUsage, "unexpected argument"},
		{"diff lib.wat 1 2", exitUsage, "need --invoke"},
		{"diff lib.wat --invoke", exitUsage, "needs an argument"},
		{"diff lib.wat --invoke mul", exitUsage, `no function named "mul"`},
		{"diff lib.wat --invoke div 1", exitUsage, "takes 2 arguments, not 1"},
		{"diff lib.wat --invoke div 1 1.5", exitUsage, `argument 2 of "div": "1.5" is not a value of type i32`},
		{"diff refs.wat --invoke get null", exitUsage, `"null" is not a value of type (ref i31)`},
		{"diff refs.wat --invoke call null", exitUsage, "no value of type (ref func) can be written"},
		{"diff absent.wasm", exitInconclusive, "absent.wasm"},
		{"diff --dir absent app.wat", exitInconclusive, `"absent"`},
		{"diff none.wat", exitInconclusive, "exports no functions"},
		{"diff deep.wat", exitInconclusive, "ran out of stack"},
		{"diff --generate 3 --features tail-call,threads", 0, "3 programs"},
		{"diff --generate 3 --features gc,threads", exitUsage, "wazero cannot run generated programs with garbage collection (GC); --oracle node can"},
		{"diff --generate 3 --features 4.0", exitUsage, `unknown feature "4.0"`},
		{"diff --features 3.0 lib.wat", exitUsage, "what --generate writes"},
		{"diff select.wat", exitFailure, "the oracle may be wrong: wazero has only part of typed function references"},
		{"diff --timeout 200ms wait-app.wat", exitInconclusive, "wazero did not finish in 200ms"},
		{"diff --timeout 200ms wait-lib.wat --rounds 2", exitInconclusive, "every call ran out of stack or of time"},
		{"diff --timeout 200ms --oracle compiler wait-lib.wat --rounds 2", exitInconclusive, "every call ran out of stack or of time"},
		{"diff --timeout 200ms wait-start.wat", exitInconclusive, "did not finish the start function"},
		{"diff shared.wat", 0, "no difference in output"},
		{"diff spawn.wat", exitInconclusive, `"thread-spawn", which no oracle provides`},
		{"diff gc.wat", exitInconclusive, "uses garbage collection (GC), which wazero cannot run; --oracle node can"},
	})
}

func TestDiffWithNode(t *testing.T) {
	nodetest.Pool(t)
	checkDiffCases(t, []diffCase{
		{"diff --oracle node gc.wat", 0, "no difference in 6 calls"},
		{"diff --oracle node select.wat", 0, "no difference in 6 calls"},
		{"diff --oracle node shared.wat", 0, "no difference in output"},
		{"diff --oracle node refs.wat --invoke get -7", 0, "no difference in 1 calls (0 trapped)"},
		{"diff --oracle node app.wat", 0, "no difference in output"},
		{"diff --oracle node --generate 3 --features 3.0", 0, "3 programs"},
		{"diff --oracle node --gc-stress inode.wat", exitFailure, "reproduce with:\n  ingot diff --oracle=node --gc-stress inode.wat"},
		{"diff --oracle node --dir . app.wat", exitInconclusive, "none can be granted"},
	})
}

func checkDiffCases(t *testing.T, tests []diffCase) {
	for _, test := range tests {
		status, stdout, stderr := runWithFiles(t, diffModules, strings.Fields(test.args)...)
		if status != test.status || !strings.Contains(stdout+stderr, test.says) {
			t.Errorf("%s: got status %d and %q, want %d and %q", test.args, status, stdout+stderr, test.status, test.says)
		}
	}
}

func TestDiffQuotesForTheShell(t *testing.T) {
	bash := testenv.Program(t, "bash")
	for _, word := range []string{"plain", "", "a b", "it's", "$HOME*", "é", "\x1b[2J\n", "\xff"} {
		quoted := shellWord(word)
		out, err := exec.CommandContext(t.Context(), bash, "-c", "printf '[%s]' "+quoted).Output()
		if err != nil || string(out) != "["+word+"]" || strings.Contains(quoted, "\x1b") {
			t.Errorf("%q was quoted as %q, and read back as %q (error %v)", word, quoted, out, err)
		}
	}
}
