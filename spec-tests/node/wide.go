package node

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

//go:embed wide.wat
var wideText []byte

var wideModule = sync.OnceValue(func() *wasm.Module {
	m, err := text.Load("wide.wat", wideText, wasm.V2)
	if err != nil {
		panic(err)
	}
	return m
})

// withoutWideArithmetic replaces the one extension that V8 lacks by calls.
func withoutWideArithmetic(original *wasm.Module) *wasm.Module {
	m := *original
	m.Types, m.Funcs = slices.Clone(m.Types), slices.Clone(m.Funcs)
	standIns := map[wasm.Opcode]uint32{}
	standIn := func(op wasm.Opcode) uint32 {
		if _, ok := standIns[op]; !ok {
			e, _ := wideModule().Export(op.String())
			f := wideModule().Funcs[e.Index]
			standIns[op], f.Type = uint32(len(m.Funcs)), uint32(len(m.Types))
			m.Types, m.Funcs = append(m.Types, wasm.Type{FuncType: *op.Info().Type}), append(m.Funcs, f)
		}
		return standIns[op]
	}
	var in wasm.Instr
	for i, f := range original.Funcs {
		var code []byte
		changed := false
		for r := wasm.NewReader(f.Body); !f.Imported && r.Next(&in); code = wasm.AppendInstr(code, &in) {
			if in.Op.Info().Feature == wasm.WideArithmetic {
				in.Op, in.Index, changed = wasm.OpCall, standIn(in.Op), true
			}
		}
		if changed {
			m.Funcs[i].Body, m.Funcs[i].Hints = wasm.Expr{Code: code}, nil
		}
	}
	return &m
}
