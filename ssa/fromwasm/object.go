package fromwasm

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

func (t *Translator) objectInstruction(in *wasm.Instr) {
	switch in.Op {
	case wasm.OpStructNew:
		t.push(t.newObject(in.Index, t.popN(len(t.unit.objectLayout(in.Index).fields))))
	case wasm.OpStructNewDefault:
		t.push(t.newDefaultStruct(in.Index))
	case wasm.OpStructGet, wasm.OpStructGetU, wasm.OpStructGetS:
		field := &t.unit.objectLayout(in.Index).fields[in.Index2]
		object := t.nonNullObject(t.pop(), abi.TrapNullStruct)
		t.push(t.b.Load(loadOp(in.Op == wasm.OpStructGetS), field.typ, t.fieldOf(object, field)))
	case wasm.OpStructSet:
		field := &t.unit.objectLayout(in.Index).fields[in.Index2]
		object, value := t.pop2()
		t.nonNullObject(object, abi.TrapNullStruct)
		t.writeBarrier(object, field, t.i32(0), value)
		t.b.Store(t.fieldOf(object, field), value)

	case wasm.OpRefEq:
		x, y := t.pop2()
		t.push(t.b.Cmp(ssa.Eq, x, y))
	case wasm.OpRefI31:
		tagged := t.b.Binary(ssa.OpOr, t.b.Binary(ssa.OpShl, t.pop(), t.i32(1)), t.i32(1))
		t.push(t.b.Emit(ssa.OpBitcast, ssa.Ref, tagged))
	case wasm.OpI31GetS:
		t.push(t.b.Binary(ssa.OpShrS, t.refBits(t.nonNullObject(t.pop(), abi.TrapNullI31)), t.i32(1)))
	case wasm.OpI31GetU:
		t.push(t.b.Binary(ssa.OpShrU, t.refBits(t.nonNullObject(t.pop(), abi.TrapNullI31)), t.i32(1)))
	case wasm.OpAnyConvertExtern, wasm.OpExternConvertAny: // both are Refs already

	case wasm.OpRefTest, wasm.OpRefTestNull:
		t.push(t.hasType(t.pop(), in.Type))
	case wasm.OpRefCast, wasm.OpRefCastNull:
		t.cast(t.top(1)[0], in.Type)
	case wasm.OpBrOnCast:
		t.brOn(t.hasType(t.top(1)[0], in.Type), in.Index)
	case wasm.OpBrOnCastFail:
		t.brOn(t.isZero(t.hasType(t.top(1)[0], in.Type)), in.Index)
	default:
		t.arrayInstruction(in)
	}
}

func loadOp(signed bool) ssa.Op {
	if signed {
		return ssa.OpLoadS
	}
	return ssa.OpLoad
}

// newObject makes a struct, or an exception, of the values of its fields.
func (t *Translator) newObject(typeIndex uint32, values []ssa.Value) ssa.Value {
	layout := t.unit.objectLayout(typeIndex)
	object := t.allocate(headerOf(t.unit.typeIDs[typeIndex]), layout.size)
	for i, value := range values {
		t.b.Store(t.fieldOf(object, &layout.fields[i]), value)
	}
	return object
}

func (t *Translator) newDefaultStruct(typeIndex uint32) ssa.Value {
	layout := t.unit.objectLayout(typeIndex)
	object := t.allocate(headerOf(t.unit.typeIDs[typeIndex]), layout.size)
	// Three bytes of a module must not become thousands of stores.
	const maxStores = 32
	if len(layout.fields) > maxStores {
		fields := t.objectAddress(object, t.i32(abi.HeaderSize))
		t.callRuntime("runtime.Fill", ssa.HeapAll, fields, t.i32(0), t.i64(layout.size-abi.HeaderSize))
		return object
	}
	for i := range layout.fields {
		t.b.Store(t.fieldOf(object, &layout.fields[i]), t.zeroOf(layout.fields[i].typ))
	}
	return object
}

func (t *Translator) zeroOf(typ ssa.Type) ssa.Value {
	if typ == ssa.V128 {
		return t.f.VectorConst([vectorSize]byte{})
	}
	return t.f.Const(typ, 0)
}

// inObject locates part of an object that is known not to be null. Even what never
// changes needs a class, which keeps a load on its side of a collection.
func (t *Translator) inObject(object ssa.Value, offset int64, heap ssa.Heap) ssa.Mem {
	return ssa.Mem{Base: t.heapBase(), Index: object, Offset: offset, Heap: heap, Access: ssa.Checked}
}

func (t *Translator) fieldOf(object ssa.Value, field *objectField) ssa.Mem {
	m := t.inObject(object, int64(field.offset), field.heap)
	m.Size = field.size
	return m
}

// offsetIn and objectAddress give a place in an object until the next safepoint.
func (t *Translator) offsetIn(object, offset ssa.Value) ssa.Value {
	return t.b.Binary(ssa.OpAdd, t.refOffset(object), offset)
}

func (t *Translator) objectAddress(object, offset ssa.Value) ssa.Value {
	return t.b.Binary(ssa.OpAdd, t.heapBase(), t.widen(t.offsetIn(object, offset)))
}

func (t *Translator) refOffset(ref ssa.Value) ssa.Value {
	return t.b.Emit(ssa.OpRefOffset, ssa.I32, ref)
}

// refBits serves only for the tag, and the value of an i31.
func (t *Translator) refBits(ref ssa.Value) ssa.Value { return t.b.Emit(ssa.OpBitcast, ssa.I32, ref) }

func (t *Translator) nonNullObject(ref ssa.Value, trap abi.Trap) ssa.Value {
	if t.f.At(ref).Op != ssa.OpRefAt {
		t.b.TrapIf(t.isZero(ref), uint32(trap))
	}
	return ref
}

// writeBarrier precedes a store to a field, or to the element at an index. It has the
// runtime remember a slot of an old object that gets a young one.
func (t *Translator) writeBarrier(object ssa.Value, field *objectField, index, value ssa.Value) {
	// Only an i31 is made by a bitcast.
	if op := t.f.At(value).Op; !field.holdsObjects || op == ssa.OpConst || op == ssa.OpBitcast {
		return
	}
	done := t.f.NewBlock()
	// Rotating makes an odd offset too large, and null has wrapped.
	rotated := t.b.Binary(ssa.OpRotr, t.b.Binary(ssa.OpSub, t.refOffset(value), t.i32(abi.NurseryStart)), t.i32(1))
	t.leaveIf(t.b.Cmp(ssa.LtU, t.refOffset(object), t.i32(abi.OldStart)), done, 0.5)
	t.leaveIf(t.b.Cmp(ssa.GeU, rotated, t.i32(abi.FullNursery/2)), done, 1-unlikely)
	t.callRuntime("runtime.Remember", ssa.HeapNone, t.heapAddress(), t.elementOffset(object, field, index))
	t.leaveWith(done)
	t.b.Continue(done)
}
