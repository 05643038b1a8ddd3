package fromwasm

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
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
