package tests

import (
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/runtime/image"
)

func TestWASISeesTheFirst4GiBOfA64BitMemory(t *testing.T) {
	const source = `(module
		(import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
		(import "wasi_snapshot_preview1" "args_get" (func $args (param i32 i32) (result i32)))
		(memory (export "memory") i64 65538)
		(data (i64.const 0xffff_fffd) "topover")
		(func $print (param $size i32) (result i32)
			(i32.store (i64.const 0) (i32.const 0xffff_fffd))
			(i32.store (i64.const 4) (local.get $size))
			(call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))
		(func $expect (param i32 i32) (if (i32.ne (local.get 0) (local.get 1)) (then unreachable)))
		(func (export "_start")
			(call $expect (call $print (i32.const 3)) (i32.const 0))
			(call $expect (call $print (i32.const 4)) (i32.const 21))
			(call $expect (call $write (i32.const 1) (i32.const 0xffff_fffc) (i32.const 1) (i32.const 8)) (i32.const 21))
			(call $expect (call $args (i32.const 16) (i32.const 0xffff_fffe)) (i32.const 21))))`
	for _, source := range []string{source, strings.Replace(source, "65538", "65538 65540 shared", 1)} {
		eachConfig(t, func(t *testing.T, cfg compile.Config) {
			if got := run(t, commandFor(t, cfg.Target, build(t, cfg, source, image.Settings{}))); got != (outcome{stdout: "top"}) {
				t.Errorf("got %+v, want it to print top", got)
			}
		})
	}
}
