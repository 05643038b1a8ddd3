package object

import "testing"

func TestSharedMemories(t *testing.T) {
	onEachTarget(t, bothChecks, func(h *host) {
		h.object("shared", []byte(`(module (memory 1 200 shared)
			(func (export "grow") (param i32) (result i32) (memory.grow (local.get 0)))
			(func (export "add") (param i32 i32) (result i32) (i32.atomic.rmw.add (local.get 0) (local.get 1)))
			(func (export "wait32") (param i32 i32 i64) (result i32) (memory.atomic.wait32 (local.get 0) (local.get 1) (local.get 2)))
			(func (export "wait64") (param i32 i64 i64) (result i32) (memory.atomic.wait64 (local.get 0) (local.get 1) (local.get 2)))
			(func (export "notify") (param i32) (result i32) (memory.atomic.notify (local.get 0) (i32.const -1))))`))
		h.run("shared.c", "shared.o", "-pthread")
	})
}
