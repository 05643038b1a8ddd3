package main

import "testing"

// growing exits with how many pages, and how many thousands of elements, it could add.
const growing = `(module (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
	(memory (export "memory") 2) (table 0 funcref) (table 0 funcref)
	(func (export "_start") (local $n i32)
		(loop (br_if 0 (i32.and (i32.lt_u (memory.size) (i32.const 100)) (i32.ge_s (memory.grow (i32.const 1)) (i32.const 0)))))
		(loop (br_if 0 (i32.and (i32.lt_u (table.size 1) (i32.const 100000)) (i32.ge_s (table.grow 1 (ref.null func) (i32.const 1000)) (i32.const 0)))))
		(call $exit (i32.add (memory.size) (i32.div_u (table.size 1) (i32.const 1000))))))`

func TestMaxMemory(t *testing.T) {
	s := newShell(t)
	s.write("m.wat", growing)
	s.ingot("run", "m.wat").says(101 + 101)
	s.ingot("run", "--max-memory", "1M", "m.wat").says(16 + 65)
	s.ingot("run", "--max-memory", "64KiB", "m.wat").says(exitUsage, "memory starts at 131072 bytes, over the limit of 65536")
	s.write("table.wat", `(module (table 10000 funcref) (func (export "_start")))`)
	s.ingot("run", "--max-memory", "64K", "table.wat").says(exitUsage, "table 0 starts with 10000 elements")
}

func TestTimeoutAndStackSize(t *testing.T) {
	s := newShell(t)
	s.write("spin.wat", `(module (func $spin (export "_start") (loop (br 0))))`)
	s.ingot("run", "--timeout", "0.3s", "spin.wat").says(124, "still running after 300 ms\n")
	s.write("deep.wat", `(module (memory 1) (func (export "_start") (call $down (i32.const 100000)))
		(func $down (param i32) (if (local.get 0) (then (call $down (i32.sub (local.get 0) (i32.const 1))) (i32.store (i32.const 0) (i32.const 0))))))`)
	s.ingot("run", "deep.wat").prints("")
	s.ingot("run", "--stack-size", "64K", "deep.wat").says(134, "call stack exhausted")
}

func TestBadLimits(t *testing.T) {
	s := newShell(t)
	for flag, phrase := range map[string]string{
		"--timeout=-1s":     "want at least 1ms",
		"--timeout=5":       "--timeout",
		"--max-memory=lots": "want a size above zero",
		"--max-memory=0":    "want a size above zero",
		"--max-memory=1000": "at least one page",
		"--stack-size=1K":   "64 KiB to 16 GiB",
		"--stack-size=1T":   "64 KiB to 16 GiB",
		"--stack-size=1e30": "stack",
		"--dir=:ro":         "a path is empty",
	} {
		s.ingot("build", s.hello(), flag).says(exitUsage, phrase)
	}
	s.ingot("build", s.hello(), "--emit", "object", "--timeout", "1s").says(exitUsage, "cannot have a timeout")
	s.ingot("diff", "--dir", ".:ro", s.hello()).says(exitUsage, "cannot grant . read-only")
}

func TestReadOnlySuffix(t *testing.T) {
	for arg, want := range map[string]dirList{
		"a:ro":     {{Host: "a", Guest: "a", ReadOnly: true}},
		"a::/b:ro": {{Host: "a", Guest: "/b", ReadOnly: true}},
		"a::ro":    {{Host: "a", Guest: "ro"}},
		"a:ro::b":  {{Host: "a:ro", Guest: "b"}},
	} {
		var got dirList
		if err := got.Set(arg); err != nil || got[0] != want[0] {
			t.Errorf("%s is %+v, want %+v: %v", arg, got, want, err)
		}
	}
}
