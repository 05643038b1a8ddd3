package fromwasm

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// boxHost makes a Ref of a host's pointer, and keeps null. It is a safepoint.
func (t *Translator) boxHost(pointer ssa.Value) ssa.Value {
	done := t.f.NewBlock()
	result := t.f.NewPhi(done, ssa.Ref)
	t.leaveIf(t.isZero(pointer), done, 0, t.zeroOf(ssa.Ref))
	box := t.allocate(boxHeader, abi.SizeofBox)
	t.b.Store(t.inObject(box, abi.BoxPointer, payloadHeap), pointer)
	t.leaveWith(done, box)
	t.b.Continue(done)
	return result
}

// unboxHost returns the pointer in a box, or 0 for any other Ref.
func (t *Translator) unboxHost(ref ssa.Value) ssa.Value {
	done := t.f.NewBlock()
	result := t.f.NewPhi(done, ssa.I64)
	t.leaveIf(t.isZero(ref), done, 0, t.i64(0))
	t.leaveIf(t.isI31(ref), done, 0, t.i64(0))
	t.leaveIf(t.b.Cmp(ssa.Ne, t.header(ref), t.i32(boxHeader)), done, 0, t.i64(0))
	t.leaveWith(done, t.b.Load(ssa.OpLoad, ssa.I64, t.inObject(ref, abi.BoxPointer, payloadHeap)))
	t.b.Continue(done)
	return result
}

// newHandle returns an I64 by which the host can hold a Ref, until it calls
// runtime.HandleRelease. It is no safepoint.
func (t *Translator) newHandle(ref ssa.Value) ssa.Value {
	return t.b.Call(t.f.Addr("runtime.HandleCreate"), allocatorHeap, onePointer, t.heapAddress(), t.refOffset(ref))[0]
}

// resolveHandle returns the Ref that a handle stands for. It traps unless the handle
// is in use and that is a want, since the host can pass any bits.
func (t *Translator) resolveHandle(handle ssa.Value, want wasm.ValType, trap abi.Trap) ssa.Value {
	found := t.b.Call(t.f.Addr("runtime.HandleGet"), ssa.HeapNone, onePointer, t.heapAddress(), handle)[0]
	t.trapIf(ssa.LtS, found, t.i64(0), trap)
	ref := t.b.Emit(ssa.OpRefAt, ssa.Ref, t.wrap(found))
	// Through the phi it is no longer taken for a new object, which cannot be null.
	done := t.f.NewBlock()
	result := t.f.NewPhi(done, ssa.Ref)
	t.leaveIf(t.isZero(ref), done, 0, ref)
	// Exceptions are a hierarchy apart, which a cast takes for granted.
	exceptions := t.unit.options.Types.forms[wasm.FormFunc]
	if t.module.Top(want.Heap()) == wasm.HeapExn {
		t.b.TrapIf(t.isI31(ref), uint32(trap))
		t.b.TrapIf(t.headerIsOutside(ref, exceptions), uint32(trap))
	} else {
		t.leaveIf(t.isI31(ref), done, 0, ref)
		t.b.TrapIf(t.isZero(t.headerIsOutside(ref, exceptions)), uint32(trap))
	}
	t.leaveWith(done, ref)
	t.b.Continue(done)
	t.b.TrapIf(t.isZero(t.hasType(result, want)), uint32(trap))
	return result
}
