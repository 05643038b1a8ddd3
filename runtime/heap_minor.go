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

// promote makes a slot that refers to a young object refer to its copy. It goes on
// while the copy has just one young child, so that a list stays in
// order in memory, which breadth alone would interleave with every other.
func promote(h *abi.Heap, slot *uint32) {
	base, at := h.Base, h.OldTop
	for {
		object := base + uintptr(*slot)
		first := *uint64At(object)
		if first&forwarded != 0 {
			*slot = uint32(first) - forwarded
			break
		}
		shape := shapeOf(h, object)
		size, mask := uintptr(shape.Size), shape.Refs>>1
		if size > abi.MaskSpan {
			if mask = 0; size >= abi.ShapeArray {
				size = arraySize(shape, object)
			}
		}
		to := base + at
		*slot, *uint32At(object), *uint64At(to) = uint32(at), uint32(at)+forwarded, first
		for i := uintptr(8); i < size; i += 8 {
			*uint64At(to + i) = *uint64At(object + i)
		}
		at += size
		children := 0
		for field := object + abi.HeaderSize; mask != 0; field, mask = field+abi.RefSize, mask>>1 {
			if mask&1 != 0 && isYoung(*uint32At(field)) {
				slot = uint32At(field - object + to)
				children++
			}
		}
		if children != 1 {
			break
		}
	}
	h.OldTop = at
}
