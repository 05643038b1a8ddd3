package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// A handle lets C hold a reference while its object moves. From its top bit down:
//
//	abi.HandleMark (16 bits), stamp (16), handed over (1), number in Handles from 1 (31)
//
// An entry has a new stamp each time that it is used, and is retired when it has had
// them all. So a handle that has ended is never good again.

const (
	stampShift, stampCount = 32, 1 << 16
	// handedOver ends a handle when the guest takes it.
	handedOver = 1 << 31
	maxHandles = handedOver - 1
)

type handleEntry struct {
	// ref is, in a free entry, the number of the next as an i31.
	ref uint32
	// changes counts the times that it was taken or freed, and so is odd while it is in use.
	changes uint32
}

// createHandle returns a new handle for ref, which stays alive until that is released.
// It is not a safepoint, but it can trap for want of memory.
func createHandle(h *abi.Heap, ref uint32) uint64 {
	if h.FreeHandle == 0 {
		if h.Handles.Count == maxHandles {
			outOfMemory("the host holds too many references")
		}
		extendList(&h.Handles, unsafe.Sizeof(handleEntry{}))
		h.FreeHandle = uint64(h.Handles.Count)
	}
	number := h.FreeHandle
	entry := handleAt(h, number)
	h.FreeHandle, entry.ref = uint64(entry.ref>>1), ref
	entry.changes++
	return currentHandle(h, number)
}

func currentHandle(h *abi.Heap, number uint64) uint64 {
	// Heaps start at different stamps, so that one rarely takes another's handle.
	first := uint64(uintptr(unsafe.Pointer(h)) >> 12)
	stamp := (first + uint64(handleAt(h, number).changes/2)) % stampCount
	return abi.HandleMark<<abi.HandleMarkShift | stamp<<stampShift | number
}

// findHandle returns the entry of a handle that is in use, and for any other bits nil.
func findHandle(h *abi.Heap, bits uint64) *handleEntry {
	number := bits & maxHandles
	if number == 0 || number > uint64(h.Handles.Count) {
		return nil
	}
	entry := handleAt(h, number)
	if entry.changes&1 == 0 || bits&^handedOver != currentHandle(h, number) {
		return nil
	}
	return entry
}

// releaseHandle ends a handle, and reports whether it was one.
func releaseHandle(h *abi.Heap, bits uint64) bool {
	entry := findHandle(h, bits)
	if entry == nil {
		return false
	}
	entry.ref = uint32(h.FreeHandle)<<1 | 1
	if entry.changes++; entry.changes/2 < stampCount {
		h.FreeHandle = bits & maxHandles
	}
	return true
}

func handleAt(h *abi.Heap, number uint64) *handleEntry {
	return (*handleEntry)(pointer(h.Handles.Base + uintptr(number-1)*unsafe.Sizeof(handleEntry{})))
}
