package fromwasm

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// The heap classes. Imports whose types could match share a class, because one
// object can be imported twice.
const (
	memoryHeap     = ssa.FirstHeap + iota // the bytes of memory 0
	memorySizeHeap                        // apart, so that a store does not hide the size
	// privateHeap holds the flags of dropped segments, an adapter's cells, and
	// whatever is written only while instantiating.
	privateHeap
	firstImportedGlobalHeap
	firstImportedTableHeap = firstImportedGlobalHeap + ssa.Heap(len(wasm.ValTypes))
	firstOwnHeap           = firstImportedTableHeap + ssa.Heap(len(wasm.ValTypes))
)

// The other memories have two classes each, for the bytes and the size.
const (
	sharedMemoryHeap = firstOwnHeap + maxOwnHeaps + 2*iota
	importedMemoryHeap
	importedMemory64Heap
	firstOwnMemoryHeap
	// firstObjectHeap is the first class that is left for the fields of objects.
	firstObjectHeap = firstOwnMemoryHeap + 2*wasm.MaxMemories
)

// maxOwnHeaps bounds the tables that passes index by class. Further globals and
// tables share classes, which is safe.
const maxOwnHeaps = 256

// memoryHeap covers a memory's bytes.
func (u *Unit) memoryHeap(index uint32) ssa.Heap {
	classOf := func(index uint32) ssa.Heap {
		switch memory := &u.module.Memories[index]; {
		case memory.Limits.Shared:
			return sharedMemoryHeap
		case memory.Imported && memory.Limits.Is64:
			return importedMemory64Heap
		case memory.Imported:
			return importedMemoryHeap
		}
		return firstOwnMemoryHeap + 2*ssa.Heap(index)
	}
	if index == 0 || classOf(index) == classOf(0) {
		return memoryHeap
	}
	return classOf(index)
}

// sizeHeap covers a memory's size and base. Another thread's growth becomes
// visible as its stores do, so for a shared memory that is the class of the bytes.
func (u *Unit) sizeHeap(index uint32) ssa.Heap {
	if u.module.Memories[index].Limits.Shared {
		return u.memoryHeap(index)
	}
	return u.memoryHeap(index) + memorySizeHeap - memoryHeap
}

// growHeap is what memory.grow writes. No access may cross a move of the memory.
func (u *Unit) growHeap(index uint32) ssa.Heap {
	if u.protectionOf(index) == movable {
		return ssa.HeapAll
	}
	return u.sizeHeap(index)
}

func (u *Unit) globalHeap(index uint32) ssa.Heap {
	if global := &u.module.Globals[index]; global.Imported {
		return firstImportedGlobalHeap + u.typeNumber(global.Type)
	}
	return firstOwnHeap + ssa.Heap(index%maxOwnHeaps)
}

// tableHeap covers a table's elements, base and size.
func (u *Unit) tableHeap(index uint32) ssa.Heap {
	if table := &u.module.Tables[index]; table.Imported {
		return firstImportedTableHeap + u.typeNumber(table.Elem)
	}
	return firstOwnHeap + ssa.Heap((uint32(len(u.module.Globals))+index)%maxOwnHeaps)
}

// typeNumber tells references apart only by whether they are to functions.
func (u *Unit) typeNumber(t wasm.ValType) ssa.Heap {
	if t.IsRef() && u.module.Top(t.Heap()) == wasm.HeapFunc {
		t = wasm.FuncRef
	} else if t.IsRef() {
		t = wasm.ExternRef
	}
	return ssa.Heap(slices.Index(wasm.ValTypes[:], t))
}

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
func (u *Unit) hostWrites() ssa.Heap {
	if len(u.module.Memories) > 1 {
		return ssa.HeapAll
	}
	return memoryHeap
}
