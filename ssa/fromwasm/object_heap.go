package fromwasm

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// A unit that defines struct or array types maps the heap as it is instantiated.
// In any other, which may only throw, the first allocation does.

func (t *Translator) heapObject() ssa.Mem {
	if shared := t.unit.options.Heap; shared != "" {
		return ssa.Mem{Base: t.f.Addr(shared), Access: ssa.Free}
	}
	return t.object(t.unit.Layout.Heap, false)
}

func (t *Translator) heapAddress() ssa.Value { return t.addressOf(t.heapObject()) }

func (t *Translator) heapField(offset int64) ssa.Mem {
	field := t.heapObject()
	field.Offset, field.Heap = field.Offset+offset, allocatorHeap
	return field
}

// heapBase is valid for the objects that exist when it is called.
func (t *Translator) heapBase() ssa.Value {
	switch {
	case t.unit.heapIsFixed():
		return t.i64(abi.FixedMemoryBase)
	case t.unit.definesObjects():
		return t.settledField(t.heapObject(), abi.HeapBase)
	}
	return t.b.Load(ssa.OpLoad, ssa.I64, t.heapField(abi.HeapBase))
}

// startHeap readies the heap for an instance.
func (t *Translator) startHeap() {
	u := t.unit
	if !u.usesHeap {
		return
	}
	t.b.Store(t.heapField(abi.HeapShapes), t.f.Addr(u.shapesSymbol()))
	if u.definesObjects() {
		var base int64
		if u.heapIsFixed() {
			base = abi.FixedMemoryBase
		}
		t.callRuntime("runtime.HeapCreate", ssa.HeapAll, t.heapAddress(), t.i64(base), t.i64(abi.FullNursery))
	}
	if roots := u.roots(); len(roots) > 0 {
		t.callRuntime("runtime.HeapAddRoots", ssa.HeapAll, t.heapAddress(), t.instance, t.f.Addr(u.rootsSymbol()), t.i64(int64(len(roots))))
	}
}

// planRoots emits the list of the instance's roots, once it is laid out.
func (u *Unit) planRoots() {
	var encoded []byte
	for _, r := range u.roots() {
		encoded = appendWords(encoded, uint32(r.Kind), r.Offset, r.First, r.Count, r.Dropped)
	}
	u.addArray(u.rootsSymbol(), encoded, abi.SizeofRoots)
}

func (u *Unit) rootsSymbol() string { return u.options.Prefix + "roots" }

// roots lists where the instance holds Refs. Its imports are their owners' roots.
func (u *Unit) roots() (roots []abi.Roots) {
	if !u.usesHeap {
		return nil
	}
	m := u.module
	for i := range m.Globals {
		if m.Globals[i].Imported || !u.isRef(m.Globals[i].Type) {
			continue
		}
		cell := u.Layout.Globals[i]
		if last := len(roots) - 1; last >= 0 && roots[last].Offset+roots[last].Count*cellSize == cell {
			roots[last].Count++
		} else {
			roots = append(roots, abi.Roots{Kind: abi.RootsInCells, Offset: cell, Count: 1})
		}
	}
	for i := range m.Tables {
		if !m.Tables[i].Imported && u.isRef(m.Tables[i].Elem) {
			roots = append(roots, abi.Roots{Kind: abi.RootsInTable, Offset: u.Layout.Tables[i]})
		}
	}
	for i := range m.Elems {
		if elem := &m.Elems[i]; u.isRef(elem.Type) && u.needsReferences(i) {
			r := abi.Roots{Kind: abi.RootsInSegment, Offset: u.private.elements, First: u.startup.firstElement[i], Count: uint32(elem.Len())}
			if elem.Mode == wasm.Passive {
				r.Dropped = u.private.droppedElems + uint32(i)
			}
			roots = append(roots, r)
		}
	}
	return roots
}
