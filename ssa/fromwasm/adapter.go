package fromwasm

import "github.com/ingot-wasm/ingot/ssa"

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
