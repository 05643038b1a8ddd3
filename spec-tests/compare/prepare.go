package compare

import (
	"fmt"
	"slices"

	"github.com/ingot-wasm/ingot/wasm"
)

// Isolate returns a library that defines what m imports, and that exports its
// memories and every mutable global, so that they are compared. Imported
// functions trap; imported memories, tables and globals start at zero.
func Isolate(m *wasm.Module) (*wasm.Module, error) {
	isolated := *m
	m = &isolated
	m.Funcs, m.Tables, m.Exports = slices.Clone(m.Funcs), slices.Clone(m.Tables), slices.Clone(m.Exports)
	m.Memories, m.Globals = slices.Clone(m.Memories), slices.Clone(m.Globals)
	m.Tags = slices.Clone(m.Tags)
	for _, imp := range m.Imports {
		switch imp.Kind {
		case wasm.KindFunc:
			m.Funcs[imp.Index].Imported = false
			m.Funcs[imp.Index].Body = wasm.NewExpr(wasm.Instr{Op: wasm.OpUnreachable})
		case wasm.KindTable:
			m.Tables[imp.Index].Imported = false
		case wasm.KindMemory:
			m.Memories[imp.Index].Imported = false
		case wasm.KindTag:
			m.Tags[imp.Index].Imported = false
		case wasm.KindGlobal:
			g := &m.Globals[imp.Index]
			g.Imported, g.Init = false, wasm.NewExpr(zero(g.Type))
		}
	}
	m.Imports = nil

	exported := map[wasm.Export]bool{}
	for _, e := range m.Exports {
		exported[wasm.Export{Kind: e.Kind, Index: e.Index}] = true
	}
	expose := func(kind wasm.Kind, i int) {
		if e := (wasm.Export{Kind: kind, Index: uint32(i)}); !exported[e] {
			e.Name = fmt.Sprintf("<%s %d>", kind, i)
			m.Exports = append(m.Exports, e)
		}
	}
	for i := range m.Memories {
		expose(wasm.KindMemory, i)
	}
	for i, g := range m.Globals {
		if g.Mutable {
			expose(wasm.KindGlobal, i)
		}
	}
	m, err := wasm.Load(wasm.Encode(m), wasm.Supported)
	if err != nil {
		return nil, inconclusive("the module cannot run without its imports: %v", err)
	}
	return m, nil
}

func zero(t wasm.ValType) wasm.Instr {
	op, numeric := map[wasm.ValType]wasm.Opcode{
		wasm.I32: wasm.OpI32Const, wasm.I64: wasm.OpI64Const, wasm.F32: wasm.OpF32Const,
		wasm.F64: wasm.OpF64Const, wasm.V128: wasm.OpV128Const,
	}[t]
	if !numeric {
		return wasm.Instr{Op: wasm.OpRefNull, Type: wasm.RefType(t.Heap(), true)}
	}
	return wasm.Instr{Op: op}
}
