package fromwasm

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// The heap classes. Imports of one type share a class, because one object can
// be imported twice.
const (
	memoryHeap     = ssa.FirstHeap + iota // the bytes of the memory
	memorySizeHeap                        // apart, so that a store does not hide the size
	// privateHeap holds the flags of dropped segments, an adapter's cells, and
	// whatever is written only while instantiating.
	privateHeap
	firstImportedGlobalHeap
	firstImportedTableHeap = firstImportedGlobalHeap + ssa.Heap(len(wasm.ValTypes))
	firstOwnHeap           = firstImportedTableHeap + ssa.Heap(len(wasm.ValTypes))
)

// maxOwnHeaps bounds the tables that passes index by class. Further globals and
// tables share classes, which is safe.
const maxOwnHeaps = 256

func (u *Unit) globalHeap(index uint32) ssa.Heap {
	if global := &u.module.Globals[index]; global.Imported {
		return firstImportedGlobalHeap + typeNumber(global.Type)
	}
	return firstOwnHeap + ssa.Heap(index%maxOwnHeaps)
}

// tableHeap covers a table's elements, base and size.
func (u *Unit) tableHeap(index uint32) ssa.Heap {
	if table := &u.module.Tables[index]; table.Imported {
		return firstImportedTableHeap + typeNumber(table.Elem)
	}
	return firstOwnHeap + ssa.Heap((uint32(len(u.module.Globals))+index)%maxOwnHeaps)
}

func typeNumber(t wasm.ValType) ssa.Heap { return ssa.Heap(slices.Index(wasm.ValTypes[:], t)) }

// joinHeaps returns the smallest class that covers both.
func joinHeaps(a, b ssa.Heap) ssa.Heap {
	switch {
	case a == b || b == ssa.HeapNone:
		return a
	case a == ssa.HeapNone:
		return b
	}
	return ssa.HeapAll
}

// hostWrites is what a function of Options.Host may change.
func (*Unit) hostWrites() ssa.Heap { return memoryHeap }
