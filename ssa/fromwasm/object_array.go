package fromwasm

import (
	"math/bits"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// An array lies within a heap of 4 GiB. So once an index is checked, the offset of
// its element fits in 32 bits. Until then, sizes are computed in 64.

func (t *Translator) arrayInstruction(in *wasm.Instr) {
	if in.Op == wasm.OpArrayLen {
		t.push(t.arrayLength(t.nonNullObject(t.pop(), abi.TrapNullArray)))
		return
	}
	element := &t.unit.objectLayout(in.Index).fields[0]
	switch in.Op {
	case wasm.OpArrayNew:
		value, length := t.pop2()
		t.push(t.newFilledArray(in.Index, value, length))
	case wasm.OpArrayNewDefault:
		t.push(t.newFilledArray(in.Index, t.zeroOf(element.typ), t.pop()))
	case wasm.OpArrayNewFixed:
		values := t.popN(int(in.Index2))
		t.push(t.newFixedArray(in.Index, len(values), func(i int) ssa.Value { return values[i] }))
	case wasm.OpArrayNewData, wasm.OpArrayNewElem:
		from, length := t.pop2()
		t.checkSegmentRange(in, element, from, length)
		array := t.allocateArray(in.Index, length, false)
		t.copySegment(in, element, array, t.i32(0), from, length)
		t.push(array)

	case wasm.OpArrayGet, wasm.OpArrayGetU, wasm.OpArrayGetS:
		array, index := t.pop2()
		t.checkIndex(array, index)
		t.push(t.b.Load(loadOp(in.Op == wasm.OpArrayGetS), element.typ, t.elementOf(array, element, index)))
	case wasm.OpArraySet:
		array, index, value := t.pop3()
		t.checkIndex(array, index)
		t.writeBarrier(array, element, index, value)
		t.b.Store(t.elementOf(array, element, index), value)

	case wasm.OpArrayFill:
		start, value, count := t.pop3()
		array := t.nonNullObject(t.pop(), abi.TrapNullArray)
		t.checkElements(array, start, count)
		if element.holdsObjects {
			t.callRuntime("runtime.FillRefs", element.heap, t.heapAddress(), t.elementOffset(array, element, start), t.refOffset(value), count)
		} else {
			t.fillElements(array, element, start, value, count)
		}
	case wasm.OpArrayCopy:
		t.copyElements(element)
	case wasm.OpArrayInitData, wasm.OpArrayInitElem:
		to, from, count := t.pop3()
		array := t.nonNullObject(t.pop(), abi.TrapNullArray)
		t.checkElements(array, to, count)
		t.checkSegmentRange(in, element, from, count)
		t.copySegment(in, element, array, to, from, count)
	}
}

// maxInlineElements is the longest array that is filled by a store for each element.
const maxInlineElements = 16

func (t *Translator) newFilledArray(typeIndex uint32, value, length ssa.Value) ssa.Value {
	if n, known := t.unsigned(length); known && n <= maxInlineElements {
		return t.newFixedArray(typeIndex, int(n), func(int) ssa.Value { return value })
	}
	element := &t.unit.objectLayout(typeIndex).fields[0]
	zero := value == t.zeroOf(element.typ)
	array := t.allocateArray(typeIndex, length, zero)
	if !zero {
		t.fillElements(array, element, t.i32(0), value, length)
	}
	return array
}

func (t *Translator) newFixedArray(typeIndex uint32, length int, value func(i int) ssa.Value) ssa.Value {
	element := t.unit.objectLayout(typeIndex).fields[0]
	size := abi.ArrayElements + int64(length)*int64(element.size)
	array := t.allocate(headerOf(t.unit.typeIDs[typeIndex]), size+-size&(abi.ObjectAlignment-1))
	t.b.Store(t.inObject(array, abi.ArrayLength, headerHeap), t.i32(int64(length)))
	for i := range length {
		t.b.Store(t.fieldOf(array, &element), value(i))
		element.offset += uint32(element.size)
	}
	return array
}

func (t *Translator) arrayLength(array ssa.Value) ssa.Value {
	return t.b.Load(ssa.OpLoad, ssa.I32, t.inObject(array, abi.ArrayLength, headerHeap))
}

func (t *Translator) checkIndex(array, index ssa.Value) {
	t.trapIf(ssa.GeU, index, t.arrayLength(t.nonNullObject(array, abi.TrapNullArray)), abi.TrapArrayBounds)
}

func (t *Translator) checkElements(array, start, count ssa.Value) {
	t.checkRange(start, count, t.widen(t.arrayLength(array)), abi.TrapArrayBounds)
}

// elementBytes returns the size of count elements, as an I64.
func (t *Translator) elementBytes(element *objectField, count ssa.Value) ssa.Value {
	if element.size == 1 {
		return t.widen(count)
	}
	return t.b.Binary(ssa.OpShl, t.widen(count), t.i64(int64(bits.TrailingZeros8(element.size))))
}

func (t *Translator) elementOf(array ssa.Value, element *objectField, index ssa.Value) ssa.Mem {
	m := t.fieldOf(array, element)
	const maxOffset = 1 << 20 // well within any displacement
	if k, known := t.unsigned(index); known && k*int64(element.size) < maxOffset {
		m.Offset += k * int64(element.size)
	} else {
		m.Base = t.b.Binary(ssa.OpAdd, m.Base, t.elementBytes(element, index))
	}
	return m
}

// elementOffset and elementPlace give an element's offset in the heap, and its
// address, until the next safepoint.
func (t *Translator) elementOffset(array ssa.Value, element *objectField, index ssa.Value) ssa.Value {
	return t.offsetIn(array, t.withinArray(element, index))
}

func (t *Translator) elementPlace(array ssa.Value, element *objectField, index ssa.Value) ssa.Value {
	return t.objectAddress(array, t.withinArray(element, index))
}

func (t *Translator) withinArray(element *objectField, index ssa.Value) ssa.Value {
	return t.b.Binary(ssa.OpAdd, t.b.Binary(ssa.OpMul, index, t.i32(int64(element.size))), t.i32(int64(element.offset)))
}

// fillElements has no barrier.
func (t *Translator) fillElements(array ssa.Value, element *objectField, start, value, count ssa.Value) {
	low, high := t.fillPattern(element, value)
	t.callRuntime("runtime.FillPattern", element.heap, t.elementPlace(array, element, start), low, high, t.elementBytes(element, count))
}

// fillPattern repeats an element over 16 bytes.
func (t *Translator) fillPattern(element *objectField, value ssa.Value) (low, high ssa.Value) {
	switch element.typ {
	case ssa.V128:
		low, high = t.b.Emit(ssa.OpVExtract, ssa.I64, value), t.b.Emit(ssa.OpVExtract, ssa.I64, value)
		t.f.At(low).Size, t.f.At(high).Size, t.f.At(high).Lane = wordSize, wordSize, 1
		return low, high
	case ssa.F64:
		value = t.b.Emit(ssa.OpBitcast, ssa.I64, value)
	case ssa.F32:
		value = t.b.Emit(ssa.OpBitcast, ssa.I32, value)
	case ssa.Ref:
		value = t.refOffset(value)
	}
	if element.size < wordSize {
		mask := uint64(1)<<(8*element.size) - 1
		value = t.b.Binary(ssa.OpAnd, t.widen(value), t.i64(int64(mask)))
		value = t.b.Binary(ssa.OpMul, value, t.i64(int64(^uint64(0)/mask)))
	}
	return value, value
}

// copyElements takes the destination's element. The source's is a subtype of it,
// and so is held in the same way.
func (t *Translator) copyElements(element *objectField) {
	source, from, count := t.pop3()
	destination, to := t.pop2()
	t.nonNullObject(destination, abi.TrapNullArray)
	t.nonNullObject(source, abi.TrapNullArray)
	t.checkElements(destination, to, count)
	t.checkElements(source, from, count)
	if element.holdsObjects {
		t.callRuntime("runtime.CopyRefs", element.heap, t.heapAddress(),
			t.elementOffset(destination, element, to), t.elementOffset(source, element, from), count)
		return
	}
	t.move(element.heap, t.elementPlace(destination, element, to), t.elementPlace(source, element, from), t.elementBytes(element, count))
}

func readsData(in *wasm.Instr) bool { return in.Op.Info().Imm == wasm.ImmArrayData }

// segmentIsReadable is false for the segment of an instruction if code always finds it dropped.
func (u *Unit) segmentIsReadable(in *wasm.Instr) bool {
	if readsData(in) {
		return u.module.Datas[in.Index2].Mode == wasm.Passive || u.keptDatas.has(int(in.Index2))
	}
	return u.module.Elems[in.Index2].Mode == wasm.Passive || u.keptElems.has(int(in.Index2))
}

func (t *Translator) checkSegmentRange(in *wasm.Instr, element *objectField, from, count ssa.Value) {
	u, size := t.unit, t.i64(0)
	if !readsData(in) {
		if u.segmentIsReadable(in) {
			size = t.passiveSize(u.private.droppedElems, in.Index2, t.module.Elems[in.Index2].Len())
		}
		t.checkRange(from, count, size, abi.TrapTableBounds)
		return
	}
	if u.segmentIsReadable(in) {
		size = t.passiveSize(u.private.droppedDatas, in.Index2, len(t.module.Datas[in.Index2].Bytes))
	}
	t.trapIf(ssa.GtU, t.b.Binary(ssa.OpAdd, t.widen(from), t.elementBytes(element, count)), size, abi.TrapMemoryBounds)
}

func (t *Translator) copySegment(in *wasm.Instr, element *objectField, array, to, from, count ssa.Value) {
	u := t.unit
	if !u.segmentIsReadable(in) {
		return // count is 0
	}
	var source ssa.Value
	if readsData(in) {
		source = t.b.Binary(ssa.OpAdd, t.f.Addr(u.startup.passiveData[in.Index2]), t.widen(from))
	} else {
		source = t.elementAddress(t.b.Binary(ssa.OpAdd, from, t.i32(int64(u.startup.firstElement[in.Index2]))))
	}
	if element.typ == ssa.Ref {
		t.callRuntime("runtime.CopyElements", element.heap, t.heapAddress(), t.elementOffset(array, element, to), source, count)
		return
	}
	t.move(element.heap, t.elementPlace(array, element, to), source, t.elementBytes(element, count))
}
