package fromwasm

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// cellsPerPart bounds the functions that instantiation is made of. Compilers of
// managed languages emit a global for every constant object.
const cellsPerPart = 256

// computedCell is a global, or one of all the elements, whose value takes code to make.
type computedCell struct {
	expr      *wasm.Expr
	index     uint32
	isElement bool
}

// computation is a series of cells: a few, or else some of startup.parts.
type computation struct {
	cells              []computedCell
	firstPart, endPart uint32
}

func (u *Unit) planComputation(cells []computedCell) computation {
	if len(cells) <= cellsPerPart {
		return computation{cells: cells}
	}
	s := &u.startup
	first := uint32(len(s.parts)) + 1
	for part := range slices.Chunk(cells, cellsPerPart) {
		s.parts = append(s.parts, part)
		u.generate(u.numbered("init", uint32(len(s.parts))), initFunction, uint32(len(s.parts)))
	}
	return computation{firstPart: first, endPart: uint32(len(s.parts)) + 1}
}

func (t *Translator) compute(c computation) {
	t.computeCells(c.cells)
	for part := c.firstPart; part < c.endPart; part++ {
		t.b.Call(t.f.Addr(t.unit.numbered("init", part)), ssa.HeapAll, nil, t.instance, t.i64(0))
	}
}

func (t *Translator) computeCells(cells []computedCell) {
	for _, cell := range cells {
		if value := t.constantExpr(*cell.expr); cell.isElement {
			t.b.Store(ssa.Mem{Base: t.elementAddress(t.i32(int64(cell.index))), Heap: privateHeap, Access: ssa.Checked}, value)
		} else {
			t.b.Store(t.globalCell(cell.index), value)
		}
	}
}

func (t *Translator) constantExpr(e wasm.Expr) ssa.Value {
	for r := wasm.NewReader(e); r.Next(&t.in) && t.in.Op != wasm.OpEnd; {
		t.instruction(&t.in)
	}
	return t.pop()
}
