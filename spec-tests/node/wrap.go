package node

import (
	"slices"
	"strconv"

	"github.com/ingot-wasm/ingot/wasm"
)

func exportName(position int) string { return "e" + strconv.Itoa(position) }

// withWrappers puts each exported function and global behind a function of i64s
// and references, since JavaScript takes no vector or exception and changes NaNs.
func withWrappers(original *wasm.Module) *wasm.Module {
	m := *original
	m.Types, m.Funcs, m.Exports = slices.Clone(m.Types), slices.Clone(m.Funcs), nil
	for i, e := range original.Exports {
		w := wrapper{module: original}
		switch e.Kind {
		case wasm.KindFunc:
			w.wrap(original.FuncType(e.Index), wasm.Instr{Op: wasm.OpCall, Index: e.Index})
			// Being exported may be what lets ref.func name it.
			m.Exports = append(m.Exports, wasm.Export{Name: "bare " + exportName(i), Kind: e.Kind, Index: e.Index})
		case wasm.KindGlobal:
			w.wrap(wasm.FuncType{Results: []wasm.ValType{m.Globals[e.Index].Type}}, wasm.Instr{Op: wasm.OpGlobalGet, Index: e.Index})
		default:
			m.Exports = append(m.Exports, wasm.Export{Name: exportName(i), Kind: e.Kind, Index: e.Index})
			continue
		}
		m.Exports = append(m.Exports, wasm.Export{Name: exportName(i), Kind: wasm.KindFunc, Index: uint32(len(m.Funcs))})
		m.Funcs = append(m.Funcs, wasm.Func{Type: uint32(len(m.Types)), Locals: w.locals, Body: wasm.NewExpr(w.code...)})
		m.Types = append(m.Types, wasm.Type{FuncType: w.FuncType})
	}
	return &m
}

// wrapper is a function being written.
type wrapper struct {
	wasm.FuncType
	module *wasm.Module
	locals []wasm.LocalRun
	code   []wasm.Instr
}

func (w *wrapper) emit(ops ...wasm.Opcode) {
	for _, op := range ops {
		w.code = append(w.code, wasm.Instr{Op: op})
	}
}

func (w *wrapper) wrap(t wasm.FuncType, use wasm.Instr) {
	for _, param := range t.Params {
		w.take(param)
	}
	w.code = append(w.code, use)
	first := len(w.Params)
	for i := range t.Results {
		w.code = append(w.code, wasm.Instr{Op: wasm.OpLocalSet, Index: uint32(first + len(t.Results) - 1 - i)})
		w.locals = append(w.locals, wasm.LocalRun{Count: 1, Type: t.Results[i]})
	}
	for i, result := range t.Results {
		w.give(result, wasm.Instr{Op: wasm.OpLocalGet, Index: uint32(first + i)})
	}
}

func (w *wrapper) isException(t wasm.ValType) bool {
	return t.IsRef() && w.module.Top(t.Heap()) == wasm.HeapExn
}

// take makes an argument out of new parameters.
func (w *wrapper) take(t wasm.ValType) {
	param := func(t wasm.ValType) {
		w.code = append(w.code, wasm.Instr{Op: wasm.OpLocalGet, Index: uint32(len(w.Params))})
		w.Params = append(w.Params, t)
	}
	switch {
	case w.isException(t): // can only be null, and a function that refuses null is not called
		param(wasm.ExternRef)
		w.code = append(w.code, wasm.Instr{Op: wasm.OpDrop}, wasm.Instr{Op: wasm.OpRefNull, Type: wasm.NullExnRef})
		if !t.Nullable() {
			w.emit(wasm.OpRefAsNonNull)
		}
		return
	case t.IsRef():
		param(t)
		return
	}
	param(wasm.I64)
	switch t {
	case wasm.I32:
		w.emit(wasm.OpI32WrapI64)
	case wasm.F32:
		w.emit(wasm.OpI32WrapI64, wasm.OpF32ReinterpretI32)
	case wasm.F64:
		w.emit(wasm.OpF64ReinterpretI64)
	case wasm.V128:
		w.emit(wasm.OpI64x2Splat)
		param(wasm.I64)
		w.code = append(w.code, wasm.Instr{Op: wasm.OpI64x2ReplaceLane, Lane: 1})
	}
}

// give makes new results out of a local.
func (w *wrapper) give(t wasm.ValType, local wasm.Instr) {
	w.code = append(w.code, local)
	result := wasm.I64
	switch {
	case w.isException(t):
		w.emit(wasm.OpRefIsNull, wasm.OpI32Eqz, wasm.OpI64ExtendI32U)
	case t.IsRef():
		result = t
	case t == wasm.I32:
		w.emit(wasm.OpI64ExtendI32U)
	case t == wasm.F32:
		w.emit(wasm.OpI32ReinterpretF32, wasm.OpI64ExtendI32U)
	case t == wasm.F64:
		w.emit(wasm.OpI64ReinterpretF64)
	case t == wasm.V128:
		w.code = append(w.code, wasm.Instr{Op: wasm.OpI64x2ExtractLane}, local, wasm.Instr{Op: wasm.OpI64x2ExtractLane, Lane: 1})
		w.Results = append(w.Results, wasm.I64)
	}
	w.Results = append(w.Results, result)
}
