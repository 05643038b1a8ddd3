package fromwasm

import (
	"math"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// An element takes 8 bytes whatever its type. A Ref is the low 4, and the rest are zero.
const referenceShift = 3

func (t *Translator) tableInstruction(in *wasm.Instr) {
	u := t.unit
	switch in.Op {
	case wasm.OpTableGet:
		t.push(t.b.Load(ssa.OpLoad, u.typeOf(t.module.Tables[in.Index].Elem), t.tableElement(in.Index, t.pop(), abi.TrapTableBounds)))
	case wasm.OpTableSet:
		index, value := t.pop2()
		t.b.Store(t.tableElement(in.Index, index, abi.TrapTableBounds), value)
	case wasm.OpTableSize:
		t.push(t.asAddress(t.module.Tables[in.Index].Limits, t.tableSize(in.Index)))
	case wasm.OpTableGrow:
		value, delta := t.pop2()
		t.push(t.grow("runtime.TableGrow", t.module.Tables[in.Index].Limits, u.tableHeap(in.Index),
			t.addressOf(t.tableObject(in.Index)), value, t.asI64(delta)))
	case wasm.OpTableFill:
		start, value, count := t.pop3()
		t.callRuntime("runtime.FillWords", u.tableHeap(in.Index), t.tableRange(in.Index, start, count), value, t.asI64(count))
	case wasm.OpTableCopy:
		to, from, count := t.pop3()
		t.move(u.tableHeap(in.Index), t.tableRange(in.Index, to, count), t.tableRange(in.Index2, from, count), t.referenceBytes(count))
	case wasm.OpTableInit:
		t.tableInit(in.Index2, in.Index)
	case wasm.OpElemDrop:
		t.b.Store(t.segmentFlag(u.private.droppedElems, in.Index), t.i32(1))
	}
}

func (t *Translator) tableInit(table, segment uint32) {
	to, from, count := t.pop3()
	size := t.i64(0)
	if elem := &t.module.Elems[segment]; elem.Mode == wasm.Passive || t.unit.keptElems.has(int(segment)) {
		size = t.passiveSize(t.unit.private.droppedElems, segment, elem.Len())
	}
	t.checkRange(from, count, size, abi.TrapTableBounds)
	first := t.b.Binary(ssa.OpAdd, from, t.i32(int64(t.unit.startup.firstElement[segment])))
	t.move(t.unit.tableHeap(table), t.tableRange(table, to, count), t.elementAddress(first), t.referenceBytes(count))
}

func (t *Translator) tableObject(table uint32) ssa.Mem {
	return t.object(t.unit.Layout.Tables[table], t.module.Tables[table].Imported)
}

func (t *Translator) tableSize(table uint32) ssa.Value {
	if static := t.unit.tables[table].static; static != nil {
		return t.i64(int64(len(static.entries)))
	}
	return t.field(t.tableObject(table), abi.TableSize, t.unit.tableHeap(table))
}

// tableElement checks an index, and locates the element.
func (t *Translator) tableElement(table uint32, index ssa.Value, trap abi.Trap) ssa.Mem {
	if k, known := t.knownAddress(index); !known || k >= t.module.Tables[table].Limits.Min {
		t.trapIf(ssa.GeU, t.asI64(index), t.tableSize(table), trap)
	}
	return ssa.Mem{Base: t.tableAddress(table, index), Heap: t.unit.tableHeap(table), Access: ssa.Checked}
}

// staticIndex returns an index into a static table as an I32.
func (t *Translator) staticIndex(table uint32, index ssa.Value) ssa.Value {
	if t.f.At(index).Type == ssa.I32 {
		return index
	}
	if k, known := t.knownAddress(index); known {
		return t.i32(int64(min(k, math.MaxUint32)))
	}
	t.trapIf(ssa.GeU, index, t.tableSize(table), abi.TrapUndefinedElement)
	return t.wrap(index)
}

// tableRange checks a range of elements, and returns its address.
func (t *Translator) tableRange(table uint32, start, count ssa.Value) ssa.Value {
	t.checkRange(start, count, t.tableSize(table), abi.TrapTableBounds)
	return t.tableAddress(table, start)
}

func (t *Translator) tableAddress(table uint32, index ssa.Value) ssa.Value {
	base := t.field(t.tableObject(table), abi.TableBase, t.unit.tableHeap(table))
	return t.b.Binary(ssa.OpAdd, base, t.referenceBytes(index))
}

// elementAddress locates a reference among those of all the element segments.
func (t *Translator) elementAddress(index ssa.Value) ssa.Value {
	base := t.settledField(t.object(t.unit.private.elements, false), abi.SegmentBase)
	return t.b.Binary(ssa.OpAdd, base, t.referenceBytes(index))
}

func (t *Translator) referenceBytes(count ssa.Value) ssa.Value {
	return t.b.Binary(ssa.OpShl, t.asI64(count), t.i64(referenceShift))
}
