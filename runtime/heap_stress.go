package runtime

import "github.com/ingot-wasm/ingot/runtime/abi"

// In stress mode the nursery stays shut, so every allocation takes the slow path
// and collects. Whatever a collection vacates is poisoned.

const (
	// poison gives a header that has no shape, a reference outside the used heap
	// and numbers that stand out.
	poison = 0xde

	// stressCredit is what an allocation counts for. With n KiB of old objects and
	// roots, one collection in 2n is then a major one, which bounds their share of the time.
	stressCredit = 32 << 10
)

// allocateStressed takes fresh bytes for each object, so that a stale reference
// finds poison and not the next object.
func allocateStressed(h *abi.Heap, size uintptr) uintptr {
	if h.Stressed < abi.NurseryStart+size {
		h.Stressed = abi.NurseryStart + h.Nursery
	}
	h.Stressed -= size
	h.StressedSize = size
	return h.Stressed
}

// poisonNursery overwrites its only object.
func poisonNursery(h *abi.Heap) { Fill(h.Base+h.Stressed, poison, h.StressedSize) }

// stressShift is how far above the start of the old space a major collection puts the
// live objects. It varies, so that they all move even if none has died.
func stressShift(h *abi.Heap) uintptr {
	const positions = 8
	return uintptr(h.Majors%positions) * 5 * abi.ObjectAlignment
}

// shiftAndPoison moves the objects that now end at top. OldTop is still where they did.
func shiftAndPoison(h *abi.Heap, top, shift uintptr) {
	start := h.Base + abi.OldStart
	Move(start+shift, start, top-abi.OldStart)
	Fill(start, poison, shift)
	if end := top + shift; end < h.OldTop {
		Fill(h.Base+end, poison, h.OldTop-end)
	}
}
