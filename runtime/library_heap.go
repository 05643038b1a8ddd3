package runtime

import "github.com/ingot-wasm/ingot/runtime/abi"

func libraryHeap(m *abi.Library) *abi.Heap { return (*abi.Heap)(inLibrary(m, libraryInfo.Heap)) }

func releaseHeap(m *abi.Library) { HeapRelease(libraryHeap(m)) }

// libraryUncaught stands in for uncaught. Nothing can reach the exception any more.
func libraryUncaught() {
	m := libraryOf(callerFrame())
	libraryHeap(m).Exception = 0
	leaveGuest(m, abi.TrapUncaughtException)
}

func isMarked(bits uint64) bool { return bits>>abi.HandleMarkShift == abi.HandleMark }

// libraryHandle returns a new handle for C, or 0 for null.
func libraryHandle(h *abi.Heap, ref uint32) uint64 {
	if ref == 0 {
		return 0
	}
	return createHandle(h, ref)
}

// libraryResolve returns the reference that a handle of C's stands for, whatever
// its type, or 0 if the bits are no handle in use.
func libraryResolve(h *abi.Heap, bits uint64) uint32 {
	entry := findHandle(h, bits)
	if entry == nil {
		return 0
	}
	ref := entry.ref
	if bits&handedOver != 0 {
		releaseHandle(h, bits)
	}
	return ref
}

// libraryRelease is PREFIX_ingot_release.
func libraryRelease(m *abi.Library, bits uint64) abi.Trap {
	if isMarked(bits) && !releaseHandle(libraryHeap(m), bits) {
		return abi.CodeBadReference
	}
	return 0
}

// libraryHandOver is PREFIX_ingot_hand_over.
func libraryHandOver(bits uint64) uint64 {
	if isMarked(bits) {
		return bits | handedOver
	}
	return bits
}
