package fromwasm

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// C sees every reference as a pointer. That is its own if it is an externref that
// came from there, and otherwise a handle: see runtime/heap_handle.go.

// referenceToC returns the pointer for a Ref. It is no safepoint.
func (t *Translator) referenceToC(ref ssa.Value, typ wasm.ValType) ssa.Value {
	done := t.f.NewBlock()
	result := t.f.NewPhi(done, ssa.I64)
	if t.module.Top(typ.Heap()) == wasm.HeapExtern {
		pointer := t.unboxHost(ref)
		t.leaveIf(t.b.Cmp(ssa.Ne, pointer, t.i64(0)), done, 0, pointer)
	}
	t.leaveWith(done, t.b.Call(t.f.Addr("runtime.libraryHandle"), ssa.HeapAll, onePointer, t.heapAddress(), t.refOffset(ref))[0])
	t.b.Continue(done)
	return result
}

// referenceFromC returns the reference for a pointer, which may be any bits, or ends
// the call from C unless that is a want. It may be a safepoint.
func (t *Translator) referenceFromC(pointer ssa.Value, want wasm.ValType) ssa.Value {
	if want == wasm.ExternRef && !t.unit.isRef(want) {
		return pointer
	}
	ref := pointer
	if t.unit.isRef(want) {
		ref = t.managedFromC(pointer, t.module.Top(want.Heap()))
	}
	t.refuseIf(t.isZero(t.hasType(ref, want)))
	return ref
}

// managedFromC returns a Ref that belongs to the hierarchy under top.
func (t *Translator) managedFromC(pointer ssa.Value, top wasm.HeapType) ssa.Value {
	done := t.f.NewBlock()
	result := t.f.NewPhi(done, ssa.Ref)
	t.leaveIf(t.isZero(pointer), done, 0, t.zeroOf(ssa.Ref))
	if top == wasm.HeapExtern {
		handle, mark := t.f.NewBlock(), t.b.Binary(ssa.OpShrU, pointer, t.i64(abi.HandleMarkShift))
		t.leaveIf(t.b.Cmp(ssa.Eq, mark, t.i64(abi.HandleMark)), handle, 0)
		t.leaveWith(done, t.boxHost(pointer))
		t.b.Continue(handle)
	}
	bits := t.b.Call(t.f.Addr("runtime.libraryResolve"), ssa.HeapAll, ssa.I32.List(), t.heapAddress(), pointer)[0]
	t.refuseIf(t.isZero(bits))

	// Exceptions are a hierarchy apart, which a cast takes for granted.
	isI31 := t.b.Binary(ssa.OpAnd, bits, t.i32(1))
	if top == wasm.HeapExn {
		t.refuseIf(isI31)
	} else {
		t.leaveIf(isI31, done, 0, t.b.Emit(ssa.OpBitcast, ssa.Ref, bits))
	}
	object := t.b.Emit(ssa.OpRefAt, ssa.Ref, bits)
	foreign := t.headerIsOutside(object, t.unit.options.Types.forms[wasm.FormFunc])
	if top != wasm.HeapExn {
		foreign = t.isZero(foreign)
	}
	t.refuseIf(foreign)
	t.leaveWith(done, object)
	t.b.Continue(done)
	return result
}

func (t *Translator) refuseIf(cond ssa.Value) {
	t.leaveGuestIf(cond, t.i32(int64(abi.CodeBadReference)))
}
