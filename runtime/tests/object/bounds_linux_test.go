package object

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/wasm"
)

func TestMemoriesOfEveryKind(t *testing.T) {
	onEachTarget(t, bothChecks, func(h *host) {
		h.objectFrom("mem", "memories.wat")
		h.run("memories.c", "mem.o", "-pthread")
	})
}

// edgeAccess is an instruction that touches width bytes from an address.
type edgeAccess struct {
	text  string // with %s for the address
	width int
}

func edgeAccesses() []edgeAccess {
	accesses := []edgeAccess{
		{"(memory.copy %s (i32.const 0) (i32.const 37))", 37},
		{"(memory.copy (i32.const 0) %s (i32.const 37))", 37},
		{"(memory.copy %s (i32.const 0) (i32.const 500))", 500},
		{"(memory.copy (i32.const 0) %s (i32.const 500))", 500},
		{"(memory.fill %s (i32.const 1) (i32.const 37))", 37},
		{"(memory.fill %s (i32.const 1) (i32.const 500))", 500},
		{"(memory.init 0 %s (i32.const 0) (i32.const 3))", 3},
	}
	for op := wasm.Opcode(1); op < wasm.NumOpcodes; op++ {
		info := op.Info()
		if info.Width == 0 || info.Feature != wasm.V2 {
			continue
		}
		text := "(" + info.Name + " offset=5"
		if info.Imm == wasm.ImmMemArgLane {
			text += " 0"
		}
		text += " %s"
		for _, typ := range info.Type.Params[1:] {
			text += fmt.Sprintf(" (local.get $%s)", typ)
		}
		text += ")" + strings.Repeat(" drop", len(info.Type.Results))
		accesses = append(accesses, edgeAccess{text, 5 + int(info.Width)})
	}
	return accesses
}

// With explicit checks the bytes after three pages are mapped, so only a check can trap.
func TestEveryAccessStopsAtTheEndOfMemory(t *testing.T) {
	onEachTarget(t, bothChecks, func(h *host) {
		const size = 3 * wasm.PageSize
		var module, calls strings.Builder
		accesses := edgeAccesses()
		if len(accesses) < 50 {
			h.Fatalf("found only %d kinds of access", len(accesses))
		}
		for i, access := range accesses {
			last := size - access.width
			for name, address := range map[string]string{
				"at": "(local.get 0)", "last": fmt.Sprintf("(i32.const %d)", last), "past": fmt.Sprintf("(i32.const %d)", last+1),
			} {
				fmt.Fprintf(&module, `(func (export "%s%d") (param i32) (local $i32 i32) (local $i64 i64) (local $f32 f32) (local $f64 f64) (local $v128 v128) %s)`,
					name, i, fmt.Sprintf(access.text, address))
			}
			fmt.Fprintf(&calls, "OK(m_at%d(m, %d)); OK(m_last%[1]d(m, 0)); TRAPS(m_past%[1]d(m, 0)); TRAPS(m_at%[1]d(m, %[2]d + 1)); TRAPS(m_at%[1]d(m, -1));\n", i, last)
		}
		h.object("m", []byte(`(module (memory 3) (data "abc")`+module.String()+")"))
		h.write("main.c", []byte(`#include "check.h"
			#include "m.h"
			#define TRAPS(call) EQUAL(call, INGOT_TRAP_MEMORY_BOUNDS)
			int main(void) { m_instance *m; OK(m_new(NULL, &m));`+calls.String()+"}\n"))
		h.gcc("-I"+h.source("."), "main.c", "m.o")
		h.succeed("./a.out")
	})
}
