package generate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// memory is one of the program's memories. Each has at least a page.
type memory struct {
	immediate string // names it after an instruction; empty for the first
	address   wasm.ValType
	shared    bool
	// huge says that it reaches past 4 GiB. It is not exported, as comparing it would take too long.
	huge bool
}

func (m *memory) number(n int) string { return integer(m.address, int64(n)) }

func (m *memory) load(t wasm.ValType, p string) string { return typed(t, "load"+m.immediate, p) }

func (m *memory) store(t wasm.ValType, p, x string) string {
	return typed(t, "store"+m.immediate, p, x)
}

func memoryPair(to, from *memory) string {
	if to.immediate+from.immediate == "" {
		return ""
	}
	return cmp.Or(to.immediate, " 0") + cmp.Or(from.immediate, " 0")
}

// loadAt reads a fixed address of the first memory.
func (g *generator) loadAt(t wasm.ValType, address int) string {
	return g.memories[0].load(t, g.memories[0].number(address))
}

func (g *generator) memory() *memory {
	if len(g.memories) == 1 {
		return g.memories[0]
	}
	return pick(g, g.memories...)
}

// addressType is that of a new memory or table.
func (g *generator) addressType() wasm.ValType {
	if g.has(wasm.Memory64) && g.chance(60) {
		return wasm.I64
	}
	return wasm.I32
}

// owes64Bits says that the program is to have 64-bit addresses, and no memory has them.
func (g *generator) owes64Bits() bool {
	return g.has(wasm.Memory64) && !slices.ContainsFunc(g.memories, func(m *memory) bool { return m.address == wasm.I64 })
}

func addressPrefix(t wasm.ValType) string {
	if t == wasm.I64 {
		return "i64 "
	}
	return ""
}

func (g *generator) declareMemories(opts Options) {
	count := 1
	if g.has(wasm.MultiMemory) {
		count = g.between(2, 3)
	}
	for i := range count {
		m := &memory{address: g.addressType(), shared: g.has(wasm.Threads) && g.chance(50)}
		switch {
		case i == 0 && opts.Command: // for WASI
			m.address = wasm.I32
		case i == count-1 && g.owes64Bits():
			m.address = wasm.I64
		}
		header, pages, use := `(export "memory")`, 1, ""
		if i > 0 {
			m.immediate, m.huge = fmt.Sprintf(" $m%d", i), m.address == wasm.I64 && g.chance(10)
			header, pages, use = fmt.Sprintf(`$m%d (export "memory%d")`, i, i), pick(g, 1, 1, 2), form("memory"+m.immediate)+" "
		}
		if m.huge {
			header, pages = m.immediate, wasm.MaxPages+1
		}
		sharing := ""
		if m.shared {
			sharing = " shared"
		}
		g.printf("(memory %s %s%d %d%s)", header, addressPrefix(m.address), pages, pages+g.between(0, 1), sharing)
		if i == 0 {
			g.printf(`(data $passive "%s")`, g.dataString(passiveBytes))
		}
		g.printf(`(data %s%s "%s")`, use, m.number(0), g.dataString(hotBytes))
		g.printf(`(data %s%s "%s")`, use, m.number(pages*wasm.PageSize-16), g.dataString(16))
		g.memories = append(g.memories, m)
		if i == 0 && count > 1 && g.chance(25) { // so many that the rest get no address space of their own
			g.printf("%s", strings.Repeat("(memory "+addressPrefix(g.addressType())+"0 0)", 7))
		}
	}
}
