package fromwasm

import (
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// bindInstance starts a function's access to its instance, which is at param
// unless the unit is closed.
func (t *Translator) bindInstance(param ssa.Value) {
	t.instance = param
	if !t.unit.passesInstance() {
		t.instance = t.f.Addr(t.unit.instance)
	}
	if t.unit.carried >= 0 {
		t.carried = t.b.NewVar(ssa.I32)
	}
}

// object locates what Layout puts at an offset, following an import's pointer.
func (t *Translator) object(offset uint32, imported bool) ssa.Mem {
	place := ssa.Mem{Base: t.instance, Offset: int64(offset), Access: ssa.Free}
	if imported {
		place.Base, place.Offset = t.b.Load(ssa.OpLoad, ssa.I64, place), 0
	}
	return place
}

// field loads 64 bits from a structure.
func (t *Translator) field(object ssa.Mem, offset int64, heap ssa.Heap) ssa.Value {
	object.Offset += offset
	object.Heap = heap
	return t.b.Load(ssa.OpLoad, ssa.I64, object)
}

// settledField loads a field that changes only while instantiating.
func (t *Translator) settledField(object ssa.Mem, offset int64) ssa.Value {
	if t.instantiating {
		return t.field(object, offset, privateHeap)
	}
	return t.field(object, offset, ssa.HeapNone)
}

func (t *Translator) addressOf(object ssa.Mem) ssa.Value {
	return t.offsetBy(object.Base, object.Offset)
}

func (t *Translator) inInstance(offset uint32) ssa.Value {
	return t.offsetBy(t.instance, int64(offset))
}

func (t *Translator) offsetBy(address ssa.Value, offset int64) ssa.Value {
	if offset == 0 {
		return address
	}
	return t.b.Binary(ssa.OpAdd, address, t.i64(offset))
}

// tagAddress returns what tells a tag from every other.
func (t *Translator) tagAddress(tag uint32) ssa.Value {
	return t.addressOf(t.object(t.unit.Layout.Tags[tag], t.module.Tags[tag].Imported))
}

func (t *Translator) funcRef(index uint32) ssa.Value {
	return t.addressOf(t.object(t.unit.Layout.Funcs[index], t.unit.isLinked(index)))
}

// segmentFlag locates the byte that says whether a segment was dropped.
func (t *Translator) segmentFlag(flags, index uint32) ssa.Mem {
	return ssa.Mem{Base: t.instance, Offset: int64(flags + index), Size: 1, Heap: privateHeap, Access: ssa.Free}
}

// passiveSize returns a passive segment's size as an I64: 0 once it is dropped.
func (t *Translator) passiveSize(flags, index uint32, size int) ssa.Value {
	return t.b.Select(t.b.Load(ssa.OpLoad, ssa.I32, t.segmentFlag(flags, index)), t.i64(0), t.i64(int64(size)))
}

func (t *Translator) callRuntime(name string, writes ssa.Heap, args ...ssa.Value) {
	t.b.Call(t.f.Addr(name), writes, nil, args...)
}

var onePointer = []ssa.Type{ssa.I64}

// grow calls a runtime function that returns an old size or -1.
func (t *Translator) grow(name string, limits wasm.Limits, writes ssa.Heap, args ...ssa.Value) ssa.Value {
	return t.asAddress(limits, t.b.Call(t.f.Addr(name), writes, onePointer, args...)[0])
}

func (t *Translator) move(writes ssa.Heap, to, from, size ssa.Value) {
	t.callRuntime("runtime.Move", writes, to, from, size)
}
