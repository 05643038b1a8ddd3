package runtime

import "github.com/ingot-wasm/ingot/runtime/abi"

// The handle that C holds is the heap's own, shortened to make room for abi.HandleMark:
//
//	mark (16 bits), uses of the entry (16), handed over (1), number of the entry (31)

const (
	// handedOver ends a handle when the guest takes it.
	handedOver = 1 << 31
	usesShift  = 32
)

func libraryHeap(m *abi.Library) *abi.Heap { return (*abi.Heap)(inLibrary(m, libraryInfo.Heap)) }

func releaseHeap(m *abi.Library) { HeapRelease(libraryHeap(m)) }

// libraryUncaught stands in for uncaught. Nothing can reach the exception any more.
func libraryUncaught() {
	m := libraryOf(callerFrame())
	libraryHeap(m).Exception = 0
	leaveGuest(m, abi.TrapUncaughtException)
}

func isMarked(bits uint64) bool { return bits>>abi.HandleMarkShift == abi.HandleMark }

// shortened is what C sees of a handle of the heap's.
func shortened(handle uint64) uint64 {
	return abi.HandleMark<<abi.HandleMarkShift | uint64(uint16(handle>>33))<<usesShift | uint64(uint32(handle))
}

// fullHandle returns the heap's handle for one of C's, or 0 if that is not in use.
func fullHandle(h *abi.Heap, bits uint64) uint64 {
	bits &^= handedOver
	number := uint32(bits)
	if number == 0 || uintptr(number) > h.Handles.Count {
		return 0
	}
	handle := uint64(handleAt(h, number).generation)<<32 | uint64(number)
	if shortened(handle) != bits || !isHandle(h, handle) {
		return 0
	}
	return handle
}

// endHandle retires an entry whose count of uses is about to wrap, so that a
// handle that was released is never good again.
func endHandle(h *abi.Heap, handle uint64) {
	HandleRelease(h, handle)
	if entry := handleAt(h, uint32(handle)); uint16(entry.generation>>1) == 0 {
		h.FreeHandle = uint64(entry.ref >> 1)
	}
}

// libraryHandle returns a new handle for C, or 0 for null.
func libraryHandle(h *abi.Heap, ref uint32) uint64 {
	if ref == 0 {
		return 0
	}
	return shortened(HandleCreate(h, ref))
}

// libraryResolve returns the reference that a handle of C's stands for, whatever
// its type, or 0 if the bits are no handle in use.
func libraryResolve(h *abi.Heap, bits uint64) uint32 {
	handle := fullHandle(h, bits)
	ref := uint32(HandleGet(h, handle))
	if handle != 0 && bits&handedOver != 0 {
		endHandle(h, handle)
	}
	return ref
}

// libraryRelease is PREFIX_ingot_release.
func libraryRelease(m *abi.Library, bits uint64) abi.Trap {
	if !isMarked(bits) {
		return 0
	}
	handle := fullHandle(libraryHeap(m), bits)
	if handle == 0 {
		return abi.CodeBadReference
	}
	endHandle(libraryHeap(m), handle)
	return 0
}

// libraryHandOver is PREFIX_ingot_hand_over.
func libraryHandOver(bits uint64) uint64 {
	if isMarked(bits) {
		return bits | handedOver
	}
	return bits
}
