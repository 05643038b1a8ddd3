package fromwasm

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

func (t *Translator) callRef(in *wasm.Instr) {
	ref := t.pop()
	if call := t.site(in); !call.indirect {
		t.call(in)
		return
	}
	t.trapIf(ssa.Eq, ref, t.i64(0), abi.TrapNullFunction)
	t.callReference(ref, &t.unit.signatures[in.Index])
}

func (t *Translator) callIndirect(in *wasm.Instr) {
	index, sig := t.pop(), &t.unit.signatures[in.Index]
	if t.unit.tables[in.Index2].static != nil {
		t.callStatic(in, t.staticIndex(in.Index2, index))
		return
	}
	ref := t.b.Load(ssa.OpLoad, ssa.I64, t.tableElement(in.Index2, index, abi.TrapUndefinedElement))
	t.trapIf(ssa.Eq, ref, t.i64(0), abi.TrapUninitializedElement)
	found := t.settledField(ssa.Mem{Base: ref, Access: ssa.Checked}, abi.FuncRefTypeID)
	t.b.TrapIf(t.isNotSubtype(found, in.Index), uint32(abi.TrapCallType))
	t.callReference(ref, sig)
}

func (t *Translator) callStatic(in *wasm.Instr, index ssa.Value) {
	direct := t.promotion(in)
	if k, known := t.unsigned(index); known {
		t.callStaticEntry(t.unit.tables[in.Index2].static, k, in.Index, direct)
	} else if direct != nil && len(t.unit.nodes[t.site(in).target].sites) > 1 {
		t.callGuessed(in, index, direct)
	} else {
		t.callThroughStatic(in, index, direct)
	}
}

// callThroughStatic checks an entry of a static table, and calls it. The entries
// of the wanted type are those of the site's group.
func (t *Translator) callThroughStatic(in *wasm.Instr, index ssa.Value, direct *site) {
	table, group := t.unit.tables[in.Index2].static, t.site(in).target
	sig := &t.unit.signatures[in.Index]
	if !t.module.Tables[in.Index2].Limits.Is64 { // or staticIndex has checked it
		t.trapIf(ssa.GeU, index, t.i32(int64(len(table.entries))), abi.TrapUndefinedElement)
	}
	entry := t.b.Binary(ssa.OpAdd, t.f.Addr(table.symbol), t.b.Binary(ssa.OpShl, t.widen(index), t.i64(staticEntryShift)))
	found := t.word(entry, staticEntryTypeID)
	if group == noNode {
		t.trapIf(ssa.Eq, found, t.i32(0), abi.TrapUninitializedElement)
		t.trap(abi.TrapCallType)
		return
	}
	if mismatch := t.isNotSubtype(found, in.Index); table.hasNull {
		t.trapIfEither(mismatch, ssa.Eq, found, t.i32(0), abi.TrapUninitializedElement, abi.TrapCallType)
	} else {
		t.b.TrapIf(mismatch, uint32(abi.TrapCallType))
	}
	targets := &t.unit.nodes[group]
	if len(targets.sites) == 1 {
		t.callKnown(targets.sites[0].target, direct)
		return
	}
	t.callGuest(t.staticCode(entry), t.instance, sig, targets.summary)
}

func (t *Translator) staticCode(entry ssa.Value) ssa.Value {
	field := ssa.Mem{Base: entry, Offset: staticEntryCode, Size: 4, Access: ssa.Checked}
	if t.unit.options.Library == nil {
		return t.b.Load(ssa.OpLoad, ssa.I64, field)
	}
	return t.b.Binary(ssa.OpAdd, t.addressOf(field), t.b.Load(ssa.OpLoadS, ssa.I64, field))
}

func (t *Translator) callStaticEntry(table *staticTable, index int64, want uint32, direct *site) {
	switch {
	case index >= int64(len(table.entries)):
		t.trap(abi.TrapUndefinedElement)
	case table.entries[index] == noNode:
		t.trap(abi.TrapUninitializedElement)
	case !t.unit.isSubtype(t.unit.funcTypeID(table.entries[index]), want):
		t.trap(abi.TrapCallType)
	default:
		t.callKnown(table.entries[index], direct)
	}
}
