package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// A heap is one mapping, of which only the pages in use take memory:
//
//	unused, nursery, old space, bitmap, index, mark stack
//
// The old space always has room for all of the nursery, and it is compacted in
// place. So no collection can fail, and a heap that is full is still sound.

const (
	// maxHeapLimit keeps every offset within 32 bits.
	maxHeapLimit = 1<<32 - abi.OldStart

	// Under a low limit the nursery is one share of it, and live objects may take all but two.
	heapShares = 16

	// After a major collection the old space may grow to growthFactor times what
	// was live, and by growthSlack.
	growthFactor = 2
	growthSlack  = 512 << 10

	// A program that promotes nothing still has a major collection each time that it
	// has allocated idleFactor times its old space, so that this can shrink.
	idleFactor = 64

	// smallPagesBelow keeps huge pages from rounding up a small old space.
	smallPagesBelow = abi.OldStart + 8<<20

	// collectorStack is more than the collector's frames take.
	collectorStack = 2048
)

// HeapCreate maps a heap at fixedBase, or anywhere if that is 0, unless it is mapped.
func HeapCreate(h *abi.Heap, fixedBase, nursery uintptr) {
	if h.Base != 0 {
		return
	}
	// Where address space is short, a smaller heap is better than none.
	pages := uintptr(within(settings.MaxPages, maxHeapLimit/abi.PageSize))
	for !mapHeap(h, fixedBase, pages*abi.PageSize) {
		if pages /= 2; pages == 0 {
			outOfMemory("cannot reserve address space for the heap: is it limited, as by ulimit -v?")
		}
	}
	h.Nursery = min(nursery, h.Limit/heapShares)
	h.OldTop, h.Scanned, h.Stressed = abi.OldStart, abi.OldStart, abi.NurseryStart
	setThreshold(h, 0)
	openNursery(h, min(h.Nursery, abi.SmallNursery))
}

func mapHeap(h *abi.Heap, fixedBase, limit uintptr) bool {
	span := abi.OldStart + limit
	bitmap := alignUp(span/bytesPerSlotWord*8, maxPageSize)
	index := alignUp(span/bytesPerSlotWord*4, maxPageSize)
	// The stack has room for every object that there can be.
	size := span + bitmap + index + alignUp(limit/abi.ObjectAlignment*abi.RefSize, maxPageSize)
	base := mapAt(fixedBase, size, protReadWrite)
	if base == 0 {
		return false
	}
	h.Base, h.MappingSize, h.Limit = base, size, limit
	h.Bitmap = h.Base + span
	h.Index = h.Bitmap + bitmap
	h.Stack = h.Index + index
	return true
}

// HeapRelease frees all that a heap holds. It need not have been mapped.
func HeapRelease(h *abi.Heap) {
	mapping := region{h.Base, h.MappingSize}
	mapping.release()
	releaseList(&h.Instances, unsafe.Sizeof(rootedInstance{}))
	releaseList(&h.Handles, unsafe.Sizeof(handleEntry{}))
	h.Base, h.Top, h.FreeHandle = 0, 0, 0
}

// Allocate is the slow path of allocation, and a safepoint. It returns the offset of
// size zeroed bytes. The caller must make an object of them before it can trap.
func Allocate(h *abi.Heap, size uintptr) uint32 {
	probeStack()
	at := allocate(h, callerFrame(), size)
	return uint32(at)
}

// probeStack overflows the stack now if the collector would, which must not stop halfway.
func probeStack() {
	var room [collectorStack]byte
	Fill(addressOf(room[:]), 0, 1)
}

func allocate(h *abi.Heap, frame, size uintptr) uintptr {
	HeapCreate(h, 0, abi.SmallNursery)
	if size > min(abi.LargeObject, h.Nursery/4) {
		return allocateOld(h, frame, size)
	}
	var at uintptr
	if settings.GCStress {
		collect(h, frame, 0)
		at = allocateStressed(h, size)
	} else {
		if uintptr(h.Top) < abi.NurseryStart+size {
			collect(h, frame, 0)
		}
		h.Top -= uint32(size)
		at = uintptr(h.Top)
	}
	Fill(h.Base+at, 0, size)
	return at
}

func allocateOld(h *abi.Heap, frame, size uintptr) uintptr {
	if h.OldTop+size > h.Threshold || settings.GCStress {
		collect(h, frame, size)
	}
	at := h.OldTop
	h.OldTop += size
	if at < h.Touched {
		Fill(h.Base+at, 0, min(size, h.Touched-at))
	}
	return at
}

// collect empties the nursery, and makes room for need more bytes in the old space.
func collect(h *abi.Heap, frame, need uintptr) {
	// If this traps the nursery stays shut, for there may be no room to promote from it.
	h.Top = 0
	collectMinor(h, frame)
	if settings.GCStress {
		poisonNursery(h)
	} else if h.Minors == 1 && h.Nursery == abi.FullNursery {
		useHugePages(h)
	}
	if h.OldTop+need > h.Threshold || isMajorOverdue(h) {
		collectMajor(h, frame)
		h.Allocated = 0
		fits := h.OldTop-abi.OldStart+need <= h.Limit-2*(h.Limit/heapShares)
		if !fits {
			need = 0
		}
		setThreshold(h, need)
		shrink(h)
		if !fits {
			heapIsFull(frame)
		}
	}
	openNursery(h, nurseryInUse(h))
}

// heapIsFull traps, with a backtrace from Allocate's frame. A frame of 0 has no callers.
func heapIsFull(allocator uintptr) {
	var at registers
	if allocator != 0 {
		f := (*frame)(pointer(allocator))
		at.pc, at.fp = f.returnAddress-1, f.caller
	}
	noteTrap(abi.TrapOutOfMemory, &at, "the heap is full")
	unwind(abi.TrapOutOfMemory)
}

// nurseryInUse leaves out the last huge page while little is live. One dead old object
// can have a whole nursery promoted, and the two would then dwarf the live data.
func nurseryInUse(h *abi.Heap) uintptr {
	if h.Threshold-abi.OldStart < growthFactor*abi.FullNursery {
		return min(h.Nursery, abi.FullNursery-hugePageSize)
	}
	return h.Nursery
}

func isMajorOverdue(h *abi.Heap) bool {
	used := h.OldTop - abi.OldStart
	return h.Allocated/idleFactor > used+h.RootBytes && (used > growthSlack || settings.GCStress)
}

func openNursery(h *abi.Heap, size uintptr) {
	if settings.GCStress {
		h.Allocated += stressCredit
		return
	}
	h.Top = uint32(abi.NurseryStart + size)
	h.Allocated += size
}

// setThreshold plans the next major collection, for when need more bytes are live.
// Many roots put it off, as many objects do, since they too make it slow.
func setThreshold(h *abi.Heap, need uintptr) {
	live := h.OldTop - abi.OldStart + need
	h.Threshold = abi.OldStart + min(growthFactor*live+h.RootBytes+growthSlack, h.Limit-2*h.Nursery)
}

func useHugePages(h *abi.Heap) {
	syscall3(sysMadvise, h.Base+hugePageSize, abi.OldStart-hugePageSize, adviseHugePages)
	syscall3(sysMadvise, h.Base+smallPagesBelow, abi.OldStart+h.Limit-smallPagesBelow, adviseHugePages)
}

// shrink gives back the pages that will not be used before the next major collection.
func shrink(h *abi.Heap) {
	keep := max(h.Threshold, h.OldTop)
	if h.Resident <= keep+growthSlack {
		return
	}
	discard(h.Base, keep, h.Resident)
	discard(h.Bitmap, keep/bytesPerMarkWord*8, h.Resident/bytesPerSlotWord*8)
	discard(h.Index, keep/bytesPerMarkWord*4, h.Resident/bytesPerSlotWord*4)
	h.Resident = keep
}

// discard gives back pages between two offsets from base. Nothing relies on that
// zeroing them, since it can fail.
func discard(base, from, to uintptr) {
	const adviseDontNeed = 4
	if from, to = alignUp(from, maxPageSize), alignUp(to, maxPageSize); from < to {
		syscall3(sysMadvise, base+from, to-from, adviseDontNeed)
	}
}
