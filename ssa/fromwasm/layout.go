package fromwasm

import (
	"slices"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/wasm"
)

// Layout says where things are in an instance, by index. For an import, that is
// the offset of a pointer to the object. Otherwise it is the offset of the
// object itself: a structure of package abi, or a global's 16-byte cell.
//
// A function that Options.Host supplies counts as the module's own. One of its
// own that no reference can point to has offset 0.
type Layout struct {
	Size uint32
	// The module's own memories lie end to end, and so do its own tables. A tag
	// holds nothing: its address is its identity.
	Funcs, Tables, Memories, Globals, Tags []uint32
	// Heap is the offset of the instance's abi.Heap, or 0 if it has none of its own.
	Heap uint32
}

const (
	pointerSize = 8
	cellSize    = 16
)

// privateLayout is the part of an instance that only its own code looks at.
type privateLayout struct {
	// elements is an abi.Segment that holds the references of every element
	// segment, end to end. It keeps any reference from offset 0, which stands for null.
	elements uint32
	// ownGlobals and funcRefs each start a run of objects, in order of index.
	ownGlobals, funcRefs uint32
	// droppedElems and droppedDatas each start a byte for every segment.
	droppedElems, droppedDatas uint32
	fixedHeap                  bool
}

func (u *Unit) layOut(uses *usage) {
	m, l := u.module, &u.Layout
	reserve := func(size uint32) uint32 {
		l.Size += size
		return l.Size - size
	}
	place := func(imported bool, size uint32) uint32 {
		if imported {
			size = pointerSize
		}
		return reserve(size)
	}
	reserve(u.libraryHeaderSize())
	u.private.elements = reserve(abi.SizeofSegment)

	l.Globals = make([]uint32, len(m.Globals))
	u.private.ownGlobals = l.Size
	for _, imported := range [...]bool{false, true} {
		for i := range m.Globals {
			if m.Globals[i].Imported == imported {
				l.Globals[i] = place(imported, cellSize)
			}
		}
	}
	for _, memory := range m.Memories {
		l.Memories = append(l.Memories, place(memory.Imported, abi.SizeofMemory))
	}
	for _, table := range m.Tables {
		l.Tables = append(l.Tables, place(table.Imported, abi.SizeofTable))
	}
	for _, tag := range m.Tags {
		l.Tags = append(l.Tags, place(tag.Imported, pointerSize))
	}
	if u.usesHeap && u.options.Heap == "" {
		reserve(-l.Size % cellSize)
		l.Heap = reserve(abi.SizeofHeap)
		u.private.fixedHeap = u.options.Closed && !u.options.Threads &&
			slices.ContainsFunc(m.Types, func(t wasm.Type) bool { return t.Form != wasm.FormFunc })
	}

	l.Funcs = make([]uint32, len(m.Funcs))
	for i := range m.Funcs {
		if u.isLinked(uint32(i)) {
			l.Funcs[i] = reserve(pointerSize)
		}
	}
	u.private.funcRefs = l.Size
	for i := range m.Funcs {
		if u.hasFuncRef(uint32(i)) {
			l.Funcs[i] = reserve(abi.SizeofFuncRef)
		}
	}

	u.private.droppedElems = reserve(uint32(len(m.Elems)))
	if uses.dataSegments {
		u.private.droppedDatas = reserve(uint32(len(m.Datas)))
	}
	reserve(-l.Size % cellSize)
	if u.options.Closed {
		u.data = append(u.data, &obj.Symbol{Name: u.instance, Section: obj.Zero, Align: cacheLine, Size: uint64(l.Size)})
	}
}

const cacheLine = 64

// heapIsFixed reports whether the heap has abi.FixedMemoryBase, in place of memory 0.
func (u *Unit) heapIsFixed() bool { return u.private.fixedHeap }

// isLinked reports whether a function belongs to another instance.
func (u *Unit) isLinked(index uint32) bool {
	return u.module.Funcs[index].Imported && u.nodes[index].host == ""
}

// hasFuncRef reports whether the instance holds an abi.FuncRef for a function.
func (u *Unit) hasFuncRef(index uint32) bool { return u.nodes[index].escapes && !u.isLinked(index) }
