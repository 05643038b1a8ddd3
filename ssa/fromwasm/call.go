package fromwasm

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// A guest function takes its instance unless the unit is closed, then its own
// parameters, then the carried global if there is one. It returns its own
// results, then that global.

func (t *Translator) signatureOf(index uint32) *signature {
	return &t.unit.signatures[t.module.Funcs[index].Type]
}

// withCarried returns types with the carried global's, in t.results.
func (t *Translator) withCarried(types []ssa.Type) []ssa.Type {
	if t.unit.carried < 0 {
		return types
	}
	t.results = append(append(t.results[:0], types...), ssa.I32)
	return t.results
}

// startGuest begins a guest function, and returns its own parameters.
func (t *Translator) startGuest(sig *signature) []ssa.Value {
	t.params = t.params[:0]
	if t.unit.passesInstance() {
		t.params = append(t.params, ssa.I64)
	}
	t.params = append(t.params, t.withCarried(sig.params)...)
	params := t.b.Start(t.f, t.params, t.withCarried(sig.results))
	var instance ssa.Value
	if t.unit.passesInstance() {
		instance, params = params[0], params[1:]
	}
	t.bindInstance(instance)
	return t.receiveCarried(params)
}

// receiveCarried takes the carried global from the end of values.
func (t *Translator) receiveCarried(values []ssa.Value) []ssa.Value {
	if t.unit.carried < 0 {
		return values
	}
	last := len(values) - 1
	t.b.Set(t.carried, values[last])
	return values[:last]
}

// sendCarried appends the carried global to values.
func (t *Translator) sendCarried(values []ssa.Value) []ssa.Value {
	if t.unit.carried < 0 {
		return values
	}
	return append(values, t.b.Get(t.carried))
}

func (t *Translator) returnFromGuest(results int) {
	t.args = t.sendCarried(append(t.args[:0], t.top(results)...))
	t.b.Return(t.args...)
}

// callGuest calls code with arguments from the stack, and pushes its results.
func (t *Translator) callGuest(code, instance ssa.Value, sig *signature, writes ssa.Heap) {
	t.args = t.args[:0]
	if t.unit.passesInstance() {
		t.args = append(t.args, instance)
	}
	t.args = t.sendCarried(append(t.args, t.popN(len(sig.params))...))
	t.stack = append(t.stack, t.receiveCarried(t.b.Call(code, writes, t.withCarried(sig.results), t.args...))...)
}

// callReference calls through an abi.FuncRef that is known to be of the right type.
func (t *Translator) callReference(ref ssa.Value, sig *signature) {
	object := ssa.Mem{Base: ref, Access: ssa.Checked}
	var instance ssa.Value
	if t.unit.passesInstance() {
		instance = t.settledField(object, abi.FuncRefContext)
	}
	t.callGuest(t.settledField(object, abi.FuncRefCode), instance, sig, ssa.HeapAll)
}

// callFunction makes a real call.
func (t *Translator) callFunction(index uint32) {
	callee, sig := &t.unit.nodes[index], t.signatureOf(index)
	switch {
	case callee.host != "":
		t.args = append(append(t.args[:0], t.hostContext(index)), t.popN(len(sig.params))...)
		t.stack = append(t.stack, t.b.Call(t.f.Addr(callee.host), callee.writes, sig.results, t.args...)...)
	case t.module.Funcs[index].Imported:
		t.callReference(t.funcRef(index), sig)
	default:
		t.callGuest(t.f.Addr(callee.symbol), t.instance, sig, callee.writes)
	}
}

// site returns what was planned for the call instruction just read.
func (t *Translator) site(in *wasm.Instr) *site {
	for t.body.sites[0].offset != in.Offset {
		t.body.sites = t.body.sites[1:]
	}
	return &t.body.sites[0]
}

func (t *Translator) call(in *wasm.Instr) {
	if t.body.resumes {
		t.hintUnresumable(in.Index)
	}
	if t.site(in).inline {
		t.inline(in.Index)
		return
	}
	t.callFunction(in.Index)
	// A trap makes the path cold. A callee with a loop may be where the time goes.
	if callee := &t.unit.nodes[in.Index]; !callee.returns && !callee.hasLoop {
		t.trap(abi.TrapUnreachable)
	}
}

// inline goes on to read a function's body in place of a call.
func (t *Translator) inline(index uint32) {
	t.callers = append(t.callers, t.body)
	t.enter(index)
}

func (t *Translator) callIndirect(in *wasm.Instr) {
	index, sig, want := t.pop(), &t.unit.signatures[in.Index], t.unit.typeIDs[in.Index]
	if t.unit.tables[in.Index2].static != nil {
		t.callStatic(in, index)
		return
	}
	ref := t.b.Load(ssa.OpLoad, ssa.I64, t.tableElement(in.Index2, index, abi.TrapUndefinedElement))
	t.trapIf(ssa.Eq, ref, t.i64(0), abi.TrapUninitializedElement)
	found := t.settledField(ssa.Mem{Base: ref, Access: ssa.Checked}, abi.FuncRefTypeID)
	t.trapIf(ssa.Ne, found, t.i64(int64(want)), abi.TrapCallType)
	t.callReference(ref, sig)
}

func (t *Translator) callStatic(in *wasm.Instr, index ssa.Value) {
	direct := t.promotion(in)
	if k, known := t.unsigned(index); known {
		t.callStaticEntry(t.unit.tables[in.Index2].static, k, t.unit.typeIDs[in.Index], direct)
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
	sig, want := &t.unit.signatures[in.Index], t.unit.typeIDs[in.Index]
	t.trapIf(ssa.GeU, index, t.i32(int64(len(table.entries))), abi.TrapUndefinedElement)
	entry := t.b.Binary(ssa.OpAdd, t.f.Addr(table.symbol), t.b.Binary(ssa.OpShl, t.widen(index), t.i64(staticEntryShift)))
	found := t.word(entry, staticEntryTypeID)
	if group == noNode {
		t.trapIf(ssa.Eq, found, t.i32(0), abi.TrapUninitializedElement)
		t.trap(abi.TrapCallType)
		return
	}
	if mismatch := t.b.Cmp(ssa.Ne, found, t.i32(int64(want))); table.hasNull {
		t.trapIfEither(mismatch, ssa.Eq, found, t.i32(0), abi.TrapUninitializedElement, abi.TrapCallType)
	} else {
		t.b.TrapIf(mismatch, uint32(abi.TrapCallType))
	}
	targets := &t.unit.nodes[group]
	if len(targets.sites) == 1 {
		t.callKnown(targets.sites[0].target, direct)
		return
	}
	t.callGuest(t.staticCode(entry), t.instance, sig, targets.writes)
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
	case t.unit.funcTypeID(table.entries[index]) != want:
		t.trap(abi.TrapCallType)
	default:
		t.callKnown(table.entries[index], direct)
	}
}
