package runtime

import "github.com/ingot-wasm/ingot/runtime/abi"

// forwarded marks a header that was replaced by the object's new offset.
const forwarded = 1

// collectMinor copies what is live in the nursery to the end of the old space.
// The copies that are yet to be scanned are its queue, as in Cheney's algorithm.
func collectMinor(h *abi.Heap, frame uintptr) {
	h.Minors++
	visitRoots(h, frame, promoting)
	promoteRemembered(h)
	for at := h.Scanned; at < h.OldTop; {
		object := h.Base + at
		shape := shapeOf(h, object)
		size := uintptr(shape.Size)
		if size > abi.MaskSpan {
			at += visitLarge(h, object, promoting)
			continue
		}
		for slot, mask := object+abi.HeaderSize, shape.Refs>>1; mask != 0; slot, mask = slot+abi.RefSize, mask>>1 {
			if mask&1 != 0 && isYoung(*uint32At(slot)) {
				promote(h, uint32At(slot))
			}
		}
		at += size
	}
	h.Scanned = h.OldTop
}

func promoteRemembered(h *abi.Heap) {
	for i := range h.Remembered {
		number := uintptr(*uint32At(h.Index + i*4))
		word := uint64At(h.Bitmap + number*8)
		for bits := *word; bits != 0; bits &= bits - 1 {
			if slot := uint32At(h.Base + number*bytesPerSlotWord + lowestBit(bits)*abi.RefSize); isYoung(*slot) {
				promote(h, slot)
			}
		}
		*word = 0
	}
	h.Remembered = 0
}

// promote makes a slot that refers to a young object refer to its copy.
func promote(h *abi.Heap, slot *uint32) {
	object := h.Base + uintptr(*slot)
	first := *uint64At(object)
	if first&forwarded != 0 {
		*slot = uint32(first) - forwarded
		return
	}
	shape := shapeOf(h, object)
	size := uintptr(shape.Size)
	if size >= abi.ShapeArray {
		size = arraySize(shape, object)
	}
	at := h.OldTop
	to := h.Base + at
	h.OldTop, *slot, *uint32At(object), *uint64At(to) = at+size, uint32(at), uint32(at)+forwarded, first
	for i := uintptr(8); i < size; i += 8 {
		*uint64At(to + i) = *uint64At(object + i)
	}
}
