package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// A handle lets a host hold a reference while its object moves. Its low 32 bits
// number an entry of the heap's Handles from 1, and its high 32 are that entry's
// generation, which is odd while it is in use. The handle of null is 0.

type handleEntry struct {
	// ref is, in a free entry, the number of the next as an i31.
	ref        uint32
	generation uint32
}

// InvalidHandle is what HandleGet returns for a handle that is not in use.
const InvalidHandle = -1

const maxHandles = 1<<31 - 1

// HandleCreate returns a new handle for ref, which stays alive until that is released.
// It is not a safepoint, but it can trap for want of memory.
func HandleCreate(h *abi.Heap, ref uint32) uint64 {
	if ref == 0 {
		return 0
	}
	if h.FreeHandle == 0 {
		if h.Handles.Count == maxHandles {
			outOfMemory("the host holds too many references")
		}
		added := (*handleEntry)(extendList(&h.Handles, unsafe.Sizeof(handleEntry{})))
		// Heaps start at different generations, so that one rarely takes another's handle.
		added.generation = uint32(uintptr(unsafe.Pointer(h))>>12) << 1
		h.FreeHandle = uint64(h.Handles.Count)
	}
	number := h.FreeHandle
	entry := handleAt(h, uint32(number))
	h.FreeHandle, entry.ref = uint64(entry.ref>>1), ref
	entry.generation++
	return uint64(entry.generation)<<32 | number
}

// HandleGet returns a handle's reference, or InvalidHandle. A forged handle can name
// a reference of any type, so the caller must check that.
func HandleGet(h *abi.Heap, handle uint64) int64 {
	if handle == 0 {
		return 0
	}
	if !isHandle(h, handle) {
		return InvalidHandle
	}
	return int64(handleAt(h, uint32(handle)).ref)
}

// HandleRelease ends a handle, and reports whether it was one.
func HandleRelease(h *abi.Heap, handle uint64) bool {
	if !isHandle(h, handle) {
		return handle == 0
	}
	entry := handleAt(h, uint32(handle))
	entry.ref, h.FreeHandle = uint32(h.FreeHandle)<<1|1, uint64(uint32(handle))
	entry.generation++
	return true
}

func isHandle(h *abi.Heap, handle uint64) bool {
	number, generation := uint32(handle), uint32(handle>>32)
	return number != 0 && uintptr(number) <= h.Handles.Count && generation&1 != 0 && handleAt(h, number).generation == generation
}

func handleAt(h *abi.Heap, number uint32) *handleEntry {
	return (*handleEntry)(pointer(h.Handles.Base + uintptr(number-1)*unsafe.Sizeof(handleEntry{})))
}
