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
func (t *Translator) callGuest(code, instance ssa.Value, sig *signature, callee summary) {
	t.args = t.args[:0]
	if t.unit.passesInstance() {
		t.args = append(t.args, instance)
	}
	t.args = t.sendCarried(append(t.args, t.popN(len(sig.params))...))
	if t.inTailPosition() {
		t.b.TailCall(code, t.args...)
		return
	}
	t.stack = append(t.stack, t.receiveCarried(t.b.Call(code, callee.writes, t.withCarried(sig.results), t.args...))...)
	t.afterCall(callee.may)
}

// afterCall directly follows a call, to allow for what the callee may do.
func (t *Translator) afterCall(may behaviour) {
	if may&mayCollect != 0 {
		t.b.MarkSafepoint()
	}
	if may&mayThrow != 0 {
		t.catchFromCall()
	}
}

// callReference calls through an abi.FuncRef that is known to be of the right type.
func (t *Translator) callReference(ref ssa.Value, sig *signature) {
	object := ssa.Mem{Base: ref, Access: ssa.Checked}
	var instance ssa.Value
	if t.unit.passesInstance() {
		instance = t.settledField(object, abi.FuncRefContext)
	}
	t.callGuest(t.settledField(object, abi.FuncRefCode), instance, sig, unknownCallee)
}

// callFunction makes a real call.
func (t *Translator) callFunction(index uint32) {
	callee, sig := &t.unit.nodes[index], t.signatureOf(index)
	switch {
	case callee.host != "":
		t.callHost(index)
		t.afterCall(callee.may)
	case t.module.Funcs[index].Imported:
		t.callReference(t.funcRef(index), sig)
	case t.restarts(index):
		t.jump(t.restart.label)
	default:
		t.callGuest(t.f.Addr(callee.symbol), t.instance, sig, callee.summary)
	}
}

// callHost calls a function that Options.Host supplies.
func (t *Translator) callHost(index uint32) {
	callee, sig, threads := &t.unit.nodes[index], t.signatureOf(index), t.unit.options.Threads
	if threads {
		t.args = append(t.args[:0], t.threadSystem())
	} else {
		t.args = append(t.args[:0], t.hostContext(index))
	}
	t.args = append(t.args, t.popN(len(sig.params))...)
	t.stack = append(t.stack, t.b.Call(t.f.Addr(callee.host), callee.writes, sig.results, t.args...)...)
	if threads {
		t.callRuntime("runtime.LeaveSystem", callee.writes, t.threadSystem())
	}
}

// site returns what was planned for the call instruction just read.
func (t *Translator) site(in *wasm.Instr) *site {
	for t.body.sites[0].offset != in.Offset {
		t.body.sites = t.body.sites[1:]
	}
	return &t.body.sites[0]
}

func (t *Translator) callInstruction(in *wasm.Instr) {
	switch in.Op.Info().Imm {
	case wasm.ImmIndirect:
		t.callIndirect(in)
	case wasm.ImmType:
		t.callRef(in)
	default:
		t.call(in)
	}
}

func (t *Translator) call(in *wasm.Instr) {
	call := t.site(in)
	if t.body.resumes {
		t.hintUnresumable(call.target)
	}
	if call.inline {
		t.inline(call.target)
		return
	}
	t.callFunction(call.target)
	// A trap makes the path cold. A callee with a loop may be where the time goes.
	if callee := &t.unit.nodes[call.target]; !callee.returns && !callee.hasLoop && t.b.Current() != 0 {
		t.trap(abi.TrapUnreachable)
	}
}

// inline goes on to read a function's body in place of a call.
func (t *Translator) inline(index uint32) {
	tail := t.inTailPosition()
	t.callers = append(t.callers, t.body)
	t.enter(index, tail)
}
