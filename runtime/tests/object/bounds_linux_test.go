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

// edgeMemory is a memory of three pages.
type edgeMemory struct {
	index       int
	declaration string
	address     wasm.ValType
	shared      bool
}

var edgeMemories = []edgeMemory{{0, "(memory 3)", wasm.I32, false}, {1, "(memory i64 3 5 shared)", wasm.I64, true}}

// edgeAccess is an instruction that touches width bytes from an address.
type edgeAccess struct {
	text  string // with %s for the address
	width int
	step  int // to the next address that is aligned enough
}

func edgeAccesses(memory edgeMemory) []edgeAccess {
	var accesses []edgeAccess
	bulk := strings.NewReplacer("MEM", fmt.Sprint(memory.index), "AT", memory.address.String())
	for _, size := range []int{37, 500} {
		for _, text := range []string{
			"(memory.copy MEM MEM %s (AT.const 0)", "(memory.copy MEM MEM (AT.const 0) %s", "(memory.fill MEM %s (i32.const 1)",
		} {
			accesses = append(accesses, edgeAccess{bulk.Replace(text + fmt.Sprintf(" (AT.const %d))", size)), size, 1})
		}
	}
	accesses = append(accesses, edgeAccess{bulk.Replace("(memory.init MEM 0 %s (i32.const 0) (i32.const 3))"), 3, 1})
	for op := wasm.Opcode(1); op < wasm.NumOpcodes; op++ {
		info := op.Info()
		// A wait in any other memory traps wherever it is.
		if info.Width == 0 || info.Atomic == wasm.AtomicWait && !memory.shared {
			continue
		}
		text := fmt.Sprintf("(%s %d offset=5", info.Name, memory.index)
		if info.Imm == wasm.ImmMemArgLane {
			text += " 0"
		}
		text += " %s"
		for _, typ := range info.Type.Params[1:] {
			text += fmt.Sprintf(" (local.get $%s)", typ)
		}
		access := edgeAccess{text + ")" + strings.Repeat(" drop", len(info.Type.Results)), 5 + int(info.Width), 1}
		if info.Atomic != wasm.NotAtomic {
			access.step = int(info.Width)
		}
		accesses = append(accesses, access)
	}
	return accesses
}

// With explicit checks the bytes after three pages are mapped, so only a check can trap.
func TestEveryAccessStopsAtTheEndOfMemory(t *testing.T) {
	onEachTarget(t, bothChecks, func(h *host) {
		const size = 3 * wasm.PageSize
		var memories, funcs, calls strings.Builder
		for _, memory := range edgeMemories {
			memories.WriteString(memory.declaration)
			accesses := edgeAccesses(memory)
			if len(accesses) < 110 {
				h.Fatalf("found only %d kinds of access", len(accesses))
			}
			for i, access := range accesses {
				id, last := fmt.Sprint(memory.index, "_", i), size-access.width
				past := last + access.step
				constant := func(address int) string { return fmt.Sprintf("(%s.const %d)", memory.address, address) }
				for name, address := range map[string]string{"at": "(local.get 0)", "last": constant(last), "past": constant(past)} {
					fmt.Fprintf(&funcs, `(func (export "%s%s") (param %s) (local $i32 i32) (local $i64 i64) (local $f32 f32) (local $f64 f64) (local $v128 v128) %s)`,
						name, id, memory.address, fmt.Sprintf(access.text, address))
				}
				// An access at -width ends with the address space, and one at the highest aligned address wraps round it.
				highest := -1 - 4%access.step
				fmt.Fprintf(&calls, "OK(m_at%s(m, %d)); OK(m_last%[1]s(m, 0)); TRAPS(m_past%[1]s(m, 0));", id, last)
				fmt.Fprintf(&calls, "TRAPS(m_at%s(m, %d)); TRAPS(m_at%[1]s(m, %[3]d)); TRAPS(m_at%[1]s(m, %[4]d));\n", id, past, -access.width, highest)
			}
		}
		h.object("m", []byte(`(module (data "abc")`+memories.String()+funcs.String()+")"))
		h.write("main.c", []byte(`#include "check.h"
			#include "m.h"
			#define TRAPS(call) EQUAL(call, INGOT_TRAP_MEMORY_BOUNDS)
			int main(void) { m_instance *m; OK(m_new(NULL, &m));`+calls.String()+"}\n"))
		h.gcc("-I"+h.source("."), "main.c", "m.o")
		h.succeed("./a.out")
	})
}
