package fromwasm

import (
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// IsManaged reports whether values of a type are references that the collector knows.
func (u *Unit) IsManaged(t wasm.ValType) bool { return u.typeOf(t) == ssa.Ref }

// BoxesHost reports whether an adapter must box the host's pointer to pass it as
// a t. It takes such a pointer from the high half of the cell. If that is zero,
// the low half holds null or an i31.
func (u *Unit) BoxesHost(t wasm.ValType) bool {
	return u.IsManaged(t) && (t.Heap() == wasm.HeapAny || t.Heap() == wasm.HeapExtern)
}

// adapter generates the function named by AdapterSymbol.
func (t *Translator) adapter(typeIndex uint32) {
	ref, cells := t.startOutside()
	cell := func(i int) ssa.Mem {
		return ssa.Mem{Base: cells, Offset: int64(i) * cellSize, Heap: privateHeap, Access: ssa.Free}
	}
	sig := &t.unit.signatures[typeIndex]
	for i, typ := range sig.params {
		t.push(t.b.Load(ssa.OpLoad, typ, cell(i)))
	}
	t.pickUpCarried()
	t.callReference(ref, sig)
	for i, result := range t.stack {
		t.b.Store(cell(i), result)
	}
	t.b.Return()
}
