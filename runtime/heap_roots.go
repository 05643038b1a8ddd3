package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// phase says what a collection does with a slot. Relocating must see each only once.
type phase uint32

const (
	promoting phase = iota
	marking
	relocating
)

const globalCellSize, leastFrameSize = 16, 16

// rootedInstance is an entry of a heap's Instances.
type rootedInstance struct {
	instance uintptr
	roots    []abi.Roots
}

// HeapAddRoots makes roots of an instance's references, for as long as the heap
// lasts. Its tables and segments need not exist yet.
func HeapAddRoots(h *abi.Heap, instance uintptr, roots *abi.Roots, n uintptr) {
	entry := (*rootedInstance)(extendList(&h.Instances, unsafe.Sizeof(rootedInstance{})))
	entry.instance, entry.roots = instance, unsafe.Slice(roots, n)
}

// extendList adds a zeroed entry of the given size.
func extendList(list *abi.List, size uintptr) unsafe.Pointer {
	used := list.Count * size
	var entries region
	if list.Base != 0 {
		entries = region{list.Base, regionSize(used)}
	}
	if !entries.reserve(used + size) {
		outOfMemory("cannot allocate the heap's roots")
	}
	list.Base = entries.base
	list.Count++
	return pointer(list.Base + used)
}

func releaseList(list *abi.List, size uintptr) {
	entries := region{list.Base, regionSize(list.Count * size)}
	entries.release()
	list.Base, list.Count = 0, 0
}

// visitRoots visits every reference outside the heap. A frame of 0 has no callers.
func visitRoots(h *abi.Heap, frame uintptr, now phase) {
	h.RootBytes = h.Handles.Count * unsafe.Sizeof(handleEntry{})
	visit(h, &h.Exception, now)
	visitEvery(h, h.Handles.Base, h.Handles.Count, unsafe.Sizeof(handleEntry{}), now)
	instances := unsafe.Slice((*rootedInstance)(pointer(h.Instances.Base)), h.Instances.Count)
	for i := range instances {
		for j := range instances[i].roots {
			visitInstance(h, instances[i].instance, &instances[i].roots[j], now)
		}
	}
	if frame == 0 {
		return
	}
	var w frameWalker
	for w.start(&h.Frames, frame); w.next(); {
		h.RootBytes += leastFrameSize
		for i := range w.rootCount() {
			visit(h, w.root(i), now)
		}
	}
}

func visitInstance(h *abi.Heap, instance uintptr, roots *abi.Roots, now phase) {
	if roots.Dropped != 0 && *(*byte)(pointer(instance + uintptr(roots.Dropped))) != 0 {
		return
	}
	holder := instance + uintptr(roots.Offset)
	first, n, stride := holder, uintptr(roots.Count), uintptr(referenceSize)
	switch roots.Kind {
	case abi.RootsInCells:
		stride = globalCellSize
	case abi.RootsInTable:
		table := (*abi.Table)(pointer(holder))
		first, n = table.Base, uintptr(table.Size)
	case abi.RootsInSegment:
		segment := (*abi.Segment)(pointer(holder))
		if segment.Base == 0 {
			return
		}
		first = segment.Base + uintptr(roots.First)*referenceSize
	}
	h.RootBytes += n * stride
	visitEvery(h, first, n, stride, now)
}

// visitEvery visits n slots that are stride bytes apart.
func visitEvery(h *abi.Heap, slot, n, stride uintptr, now phase) {
	// Most slots of a long run are of no interest, and one test passes them by.
	low, high := uint32(abi.OldStart), uint32(h.OldTop)
	switch now {
	case promoting:
		low, high = abi.NurseryStart, abi.OldStart
	case relocating:
		low = uint32(h.Settled)
	}
	for end := slot + n*stride; slot < end; slot += stride {
		if isObjectBetween(*uint32At(slot), low, high) {
			visit(h, uint32At(slot), now)
		}
	}
}

func visit(h *abi.Heap, slot *uint32, now phase) {
	switch ref := *slot; {
	case now == promoting && isYoung(ref):
		promote(h, slot)
	case now == marking && isObject(ref):
		mark(h, uintptr(ref))
	case now == relocating && moves(h, ref):
		*slot = destination(h, uintptr(ref))
	}
}

// visitLarge visits the slots of an array, or of an object that one mask does not
// cover, and returns its size.
func visitLarge(h *abi.Heap, object uintptr, now phase) uintptr {
	shape := shapeOf(h, object)
	if shape.Size >= abi.ShapeArray {
		if shape.Refs != 0 {
			visitEvery(h, object+abi.ArrayElements, uintptr(*uint32At(object + abi.ArrayLength)), abi.RefSize, now)
		}
		return arraySize(shape, object)
	}
	for offset := uintptr(0); shape.Refs != 0 && offset < uintptr(shape.Size); offset += abi.MaskSpan {
		mask := *uint32At(h.Shapes + uintptr(shape.Refs) + offset/abi.MaskSpan*4)
		for ; mask != 0; mask &= mask - 1 {
			visit(h, uint32At(object+offset+lowestBit(uint64(mask))*abi.RefSize), now)
		}
	}
	return uintptr(shape.Size)
}
