package fromwasm

import (
	"math"

	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// instantiate generates the function named by InitSymbol, or else one of the parts
// that it calls, which are numbered from 1.
func (t *Translator) instantiate(part uint32) {
	u, m, s := t.unit, t.module, &t.unit.startup
	t.instantiating = true
	t.startOutside()
	if part > 0 {
		t.computeCells(s.parts[part-1])
		t.b.Return()
		return
	}
	t.startHeap()
	for i, memory := range m.Memories {
		if !memory.Imported {
			t.createMemory(uint32(i), t.inInstance(u.Layout.Memories[i]))
		}
	}
	for i, table := range m.Tables {
		if !table.Imported && u.tables[i].dynamic {
			t.callRuntime("runtime.TableCreate", ssa.HeapAll, t.inInstance(u.Layout.Tables[i]),
				t.i64(int64(table.Limits.Min)), t.maximum(table.Limits, math.MaxUint32))
		}
	}
	if s.funcEntries.count > 0 {
		t.callRuntime("runtime.FuncRefsInit", ssa.HeapAll, t.inInstance(u.private.funcRefs),
			t.f.Addr(s.funcEntries.symbol), t.i64(int64(s.funcEntries.count)), t.instance)
	}
	t.initGlobals()
	t.initTables()
	t.initElements()
	t.initData()
	// The start function may be the first to call the host.
	if u.options.Command && !u.options.Threads && len(m.Memories) > 0 && u.options.HostContext != "" {
		t.callRuntime("runtime.BindMemory", ssa.HeapAll, t.f.Addr(u.options.HostContext), t.addressOf(t.memoryObject(u.HostMemory())))
	}
	if m.HasStart {
		t.pickUpCarried()
		t.callFunction(m.Start)
		t.putDownCarried()
	}
	t.b.Return()
}

func (t *Translator) maximum(limits wasm.Limits, otherwise int64) ssa.Value {
	if limits.HasMax {
		return t.i64(int64(limits.Max))
	}
	return t.i64(otherwise)
}

func (t *Translator) initGlobals() {
	u := t.unit
	if cells := u.startup.globalCells; cells.count > 0 {
		t.move(ssa.HeapAll, t.inInstance(u.private.ownGlobals), t.f.Addr(cells.symbol), t.i64(int64(cells.count)))
	}
	t.compute(u.startup.computedGlobals)
}

// initTables fills the tables whose elements do not start out null.
func (t *Translator) initTables() {
	u := t.unit
	for i := range uint32(len(t.module.Tables)) {
		if table := &t.module.Tables[i]; u.tables[i].dynamic && u.initialElement(table).kind != knownConstant {
			value := t.constantExpr(table.Init)
			t.callRuntime("runtime.FillWords", u.tableHeap(i), t.tableAddress(i, t.i32(0)), value, t.tableSize(i))
		}
	}
}

func (t *Translator) initElements() {
	s := &t.unit.startup
	if s.elements.count > 0 {
		t.callRuntime("runtime.ElementsCreate", ssa.HeapAll, t.inInstance(t.unit.private.elements), t.instance,
			t.f.Addr(s.elements.symbol), t.i64(int64(s.elements.count)))
	}
	t.patchElements(s.cellValues, 1)
	t.patchElements(s.globalValues, 2)
	t.compute(s.computedElements)
	flags, dropped := t.unit.private.droppedElems, 0
	for _, r := range s.elemRuns {
		t.dropSegments(flags, t.unit.keptElems[dropped:r.dropped])
		dropped = r.dropped
		t.forEach(r.array, sizeofElemEntry, func(record ssa.Value) {
			offset := t.word(record, elemEntryOffset)
			if r.offset != nil {
				offset = t.constantExpr(*r.offset)
			}
			count := t.word(record, elemEntryCount)
			to := t.tableRange(r.target, offset, count)
			t.move(t.unit.tableHeap(r.target), to, t.elementAddress(t.word(record, elemEntryFirst)), t.referenceBytes(count))
		})
	}
	t.dropSegments(flags, t.unit.keptElems[dropped:])
}

// patchElements sets elements to what lies some loads away from a place in the instance.
func (t *Translator) patchElements(patches array, loads int) {
	t.forEach(patches, sizeofPatch, func(record ssa.Value) {
		value := t.b.Binary(ssa.OpAdd, t.instance, t.widen(t.word(record, patchPointer)))
		for range loads {
			value = t.b.Load(ssa.OpLoad, ssa.I64, ssa.Mem{Base: value, Heap: privateHeap, Access: ssa.Checked})
		}
		t.b.Store(ssa.Mem{Base: t.elementAddress(t.word(record, patchElement)), Heap: privateHeap, Access: ssa.Checked}, value)
	})
}

func (t *Translator) initData() {
	flags, dropped := t.unit.private.droppedDatas, 0
	for _, r := range t.unit.startup.dataRuns {
		t.dropSegments(flags, t.unit.keptDatas[dropped:r.dropped])
		dropped = r.dropped
		if r.offset == nil {
			t.callRuntime("runtime.DataInit", ssa.HeapAll, t.addressOf(t.memoryObject(r.target)), t.f.Addr(r.symbol), t.i64(int64(r.count)))
			continue
		}
		size := t.i32(int64(r.count))
		t.move(t.unit.memoryHeap(r.target), t.memoryRange(r.target, t.constantExpr(*r.offset), size), t.f.Addr(r.symbol), t.widen(size))
	}
	t.dropSegments(flags, t.unit.keptDatas[dropped:])
}

// forEach generates a loop that runs body with the address of each record.
func (t *Translator) forEach(records array, recordSize int64, body func(record ssa.Value)) {
	if records.count == 0 {
		return
	}
	first := t.f.Addr(records.symbol)
	end := t.offsetBy(first, int64(records.count)*recordSize)
	loop, done := t.f.NewBlock(), t.f.NewBlock()
	t.b.Jump(loop)
	t.b.SetBlock(loop)
	record := t.f.NewPhi(loop, ssa.I64, first)
	body(record)
	next := t.offsetBy(record, recordSize)
	t.b.Branch(t.b.Cmp(ssa.Ne, next, end), loop, done)
	t.f.AppendArg(record, next)
	t.b.SetBlock(done)
}

func (t *Translator) word(record ssa.Value, offset int64) ssa.Value {
	return t.b.Load(ssa.OpLoad, ssa.I32, ssa.Mem{Base: record, Offset: offset, Access: ssa.Checked})
}
