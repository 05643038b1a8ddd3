package fromwasm

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
)

// An allocation is a safepoint, so an offset or an address in the heap must be
// taken after it. The caller fills in every field before the next one, and needs no
// barrier for that: the collector scans a new object wherever it was put.

// allocate returns a new object of a constant size that has only its header.
func (t *Translator) allocate(header, size int64) ssa.Value {
	// Constant expressions are many, and each runs once.
	if size > abi.LargeObject || t.instantiating {
		return t.startObject(t.callAllocator(t.i64(size)), header)
	}
	slow, done := t.f.NewBlock(), t.f.NewBlock()
	at := t.f.NewPhi(done, ssa.I32)
	t.leaveWith(done, t.bump(t.i32(size), slow))
	t.allocateSlowly(slow, done, t.i64(size))
	return t.startObject(at, header)
}

// allocateArray returns a new array that has its header and length. Its elements
// are zero if it is large, or if zeroed is set.
func (t *Translator) allocateArray(typeIndex uint32, length ssa.Value, zeroed bool) ssa.Value {
	element := &t.unit.objectLayout(typeIndex).fields[0]
	slow, done := t.f.NewBlock(), t.f.NewBlock()
	at := t.f.NewPhi(done, ssa.I32)
	// In 64 bits, no length can make the size wrap.
	padded := t.offsetBy(t.elementBytes(element, length), abi.ArrayElements+abi.ObjectAlignment-1)
	size := t.b.Binary(ssa.OpAnd, padded, t.i64(-abi.ObjectAlignment))
	t.leaveIf(t.b.Cmp(ssa.GtU, size, t.i64(abi.LargeObject)), slow, rare)
	small := t.bump(t.wrap(size), slow)
	if zeroed {
		elements := t.b.Binary(ssa.OpAdd, t.offsetBy(t.heapBase(), abi.ArrayElements), t.widen(small))
		t.callRuntime("runtime.FillPattern", element.heap, elements, t.i64(0), t.i64(0), t.offsetBy(size, -abi.ArrayElements))
	}
	t.leaveWith(done, small)
	t.allocateSlowly(slow, done, size)
	array := t.startObject(at, headerOf(t.unit.typeIDs[typeIndex]))
	t.b.Store(t.inObject(array, abi.ArrayLength, headerHeap), length)
	return array
}

// bump takes at most abi.LargeObject bytes from the nursery, or else goes to slow.
func (t *Translator) bump(size ssa.Value, slow ssa.Block) ssa.Value {
	top := t.heapField(abi.HeapTop)
	at := t.b.Binary(ssa.OpSub, t.b.Load(ssa.OpLoad, ssa.I32, top), size)
	// The test is signed, since a nursery that is shut has its top at 0.
	t.leaveIf(t.b.Cmp(ssa.LtS, at, t.i32(abi.NurseryStart)), slow, rare)
	t.b.Store(top, at)
	return at
}

func (t *Translator) allocateSlowly(slow, done ssa.Block, size ssa.Value) {
	t.b.Continue(slow)
	t.leaveWith(done, t.callAllocator(size))
	t.b.Continue(done)
}

func (t *Translator) callAllocator(size ssa.Value) ssa.Value {
	at := t.b.Call(t.f.Addr("runtime.Allocate"), ssa.HeapAll, ssa.I32.List(), t.heapAddress(), size)[0]
	t.b.MarkSafepoint()
	return at
}

func (t *Translator) startObject(at ssa.Value, header int64) ssa.Value {
	object := t.b.Emit(ssa.OpRefAt, ssa.Ref, at)
	t.b.Store(t.inObject(object, 0, headerHeap), t.i32(header))
	return object
}
