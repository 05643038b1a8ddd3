package main

import (
	"testing"

	"github.com/ingot-wasm/ingot"
)

// keeping holds 2 MiB in a list, beside a linear memory of as much.
const keeping = `(module (memory 32) (type $node (struct (field (ref null $node)) (field i64)))
	(func (export "_start") (local $list (ref null $node)) (local $n i32)
		(loop $more
			(local.set $list (struct.new $node (local.get $list) (i64.const 0)))
			(br_if $more (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const 0x20000))))))`

func TestMaxMemoryBoundsTheHeapByItself(t *testing.T) {
	s := newShell(t)
	s.write("m.wat", keeping)
	s.ingot("run", "--max-memory", "3M", "m.wat").prints("")
	s.ingot("run", "--max-memory", "2M", "m.wat").says(ingot.ExitTrap, "out of memory", "the heap is full")
}

func TestGCStressReachesTheExecutable(t *testing.T) {
	s := newShell(t)
	s.write("m.wat", keeping)
	s.ingot("run", "--gc-stress", "m.wat").prints("")
	s.ingot("build", "m.wat", "-o", "plain").prints("")
	s.ingot("build", "m.wat", "-o", "stressed", "--gc-stress").prints("")
	if s.read("plain") == s.read("stressed") {
		t.Error("--gc-stress changes nothing")
	}
}
