package fromwasm

import (
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

type globalInfo struct {
	initial constant
	changes bool // after instantiation
}

// planGlobals finds the globals that never change, and the one to carry.
//
// A global that is written as often as functions are called, as Go's stack
// pointer is, would put a store and a dependent load into every call and every
// return. In a closed unit it travels in a register instead.
func (u *Unit) planGlobals(uses *usage) {
	m := u.module
	u.globals, u.carried = make([]globalInfo, len(m.Globals)), -1
	mostWrites := max(uses.calls, 1) - 1
	for i := range m.Globals {
		global, info, writes := &m.Globals[i], &u.globals[i], uses.globalWrites[i]
		if global.Imported {
			*info = globalInfo{constant{kind: globalConstant, index: uint32(i)}, global.Mutable}
			continue
		}
		*info = globalInfo{u.evaluate(global.Init), writes > 0}
		if u.options.Closed && !uses.exceptions && uses.calls > 0 && writes > mostWrites && global.Type == wasm.I32 {
			u.carried, mostWrites = i, writes
		}
	}
	for _, export := range m.Exports {
		if export.Kind == wasm.KindGlobal && !u.options.Closed && m.Globals[export.Index].Mutable {
			u.globals[export.Index].changes = true
		}
	}
}

func (t *Translator) globalCell(index uint32) ssa.Mem {
	cell := t.object(t.unit.Layout.Globals[index], t.module.Globals[index].Imported)
	cell.Heap = t.unit.globalHeap(index)
	return cell
}

func (t *Translator) globalGet(index uint32) ssa.Value {
	info, typ := &t.unit.globals[index], t.unit.typeOf(t.module.Globals[index].Type)
	switch {
	case int(index) == t.unit.carried:
		return t.b.Get(t.carried)
	case info.changes:
		return t.b.Load(ssa.OpLoad, typ, t.globalCell(index))
	case info.initial.kind == funcConstant:
		return t.funcRef(info.initial.index)
	case info.initial.kind == knownConstant && typ == ssa.V128:
		return t.f.VectorConst(info.initial.bytes)
	case info.initial.kind == knownConstant:
		return t.f.Const(typ, int64(info.initial.bits()))
	}
	cell := t.globalCell(index)
	// A collection changes a Ref in its cell.
	if !t.instantiating && typ != ssa.Ref {
		cell.Heap = ssa.HeapNone
	}
	return t.b.Load(ssa.OpLoad, typ, cell)
}

func (t *Translator) globalSet(index uint32, value ssa.Value) {
	if int(index) == t.unit.carried {
		t.b.Set(t.carried, value)
		// Only where a trap ends the process can the cell fall behind.
		if t.unit.options.Command {
			return
		}
	}
	t.b.Store(t.globalCell(index), value)
}

// pickUpCarried and putDownCarried go around a call into guest code from outside.
func (t *Translator) pickUpCarried() {
	if t.unit.carried >= 0 {
		t.b.Set(t.carried, t.b.Load(ssa.OpLoad, ssa.I32, t.globalCell(uint32(t.unit.carried))))
	}
}

func (t *Translator) putDownCarried() {
	if t.unit.carried >= 0 {
		t.b.Store(t.globalCell(uint32(t.unit.carried)), t.b.Get(t.carried))
	}
}
