package fromwasm

import (
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// IsManaged reports whether values of a type are references that the collector knows.
func (u *Unit) IsManaged(t wasm.ValType) bool { return u.isRef(t) }

// BoxesHost reports whether an adapter must box the host's pointer to pass it as
// a t. It takes such a pointer from the high half of the cell. If that is zero,
// the low half holds null or an i31.
func (u *Unit) BoxesHost(t wasm.ValType) bool {
	return u.IsManaged(t) && (t.Heap() == wasm.HeapAny || t.Heap() == wasm.HeapExtern)
}

// Types returns the numbering that the headers of the unit's objects follow.
func (u *Unit) Types() *TypeIDs { return u.options.Types }

// adapter generates the function named by AdapterSymbol.
func (t *Translator) adapter(typeIndex uint32) {
	ref, cells := t.startOutside()
	cell := func(i int) ssa.Mem {
		return ssa.Mem{Base: cells, Offset: int64(i) * cellSize, Heap: privateHeap, Access: ssa.Free}
	}
	sig := &t.unit.signatures[typeIndex]
	for i, typ := range sig.params {
		arg := t.b.Load(ssa.OpLoad, typ, cell(i))
		if t.unit.BoxesHost(t.module.Types[typeIndex].Params[i]) {
			pointer := t.field(cell(i), pointerSize, privateHeap)
			arg = t.b.Select(t.isZero(pointer), arg, t.boxHost(pointer))
		}
		t.push(arg)
	}
	t.pickUpCarried()
	t.callReference(ref, sig)
	for i, result := range t.stack {
		t.b.Store(cell(i), result)
	}
	t.b.Return()
}
