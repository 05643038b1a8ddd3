package runtime

import "github.com/ingot-wasm/ingot/runtime/abi"

// The remembered set holds the slots of old objects that were given a young
// reference. Bitmap has a bit for every slot, and Index lists the words of it that
// are not zero, so the set has no duplicates and cannot overflow.
//
// A slot is remembered before it is written, since a call can overflow the stack.

const bytesPerSlotWord = 64 * abi.RefSize

// Remember adds the slot at an offset in the old space to the set.
func Remember(h *abi.Heap, slot uint32) {
	number := slot / bytesPerSlotWord
	word := uint64At(h.Bitmap + uintptr(number)*8)
	if *word == 0 {
		*uint32At(h.Index + h.Remembered*4) = number
		h.Remembered++
	}
	*word |= 1 << (slot / abi.RefSize % 64)
}

// FillRefs sets n slots, from an offset on, to ref.
func FillRefs(h *abi.Heap, to, ref, n uint32) {
	if to >= abi.OldStart && isYoung(ref) {
		for i := range n {
			Remember(h, to+i*abi.RefSize)
		}
	}
	pair := uint64(ref)<<32 | uint64(ref)
	FillPattern(h.Base+uintptr(to), pair, pair, uintptr(n)*abi.RefSize)
}

// CopyRefs copies n slots from one offset to another. They may overlap.
func CopyRefs(h *abi.Heap, to, from, n uint32) {
	source := h.Base + uintptr(from)
	if to >= abi.OldStart {
		for i := range n {
			if isYoung(*uint32At(source + uintptr(i)*abi.RefSize)) {
				Remember(h, to+i*abi.RefSize)
			}
		}
	}
	Move(h.Base+uintptr(to), source, uintptr(n)*abi.RefSize)
}

// CopyElements sets n slots, from an offset on, to the elements of a segment.
func CopyElements(h *abi.Heap, to uint32, elements uintptr, n uint32) {
	for _, element := range wordsAt(elements, uintptr(n)) {
		if to >= abi.OldStart && isYoung(uint32(element)) {
			Remember(h, to)
		}
		*uint32At(h.Base + uintptr(to)) = uint32(element)
		to += abi.RefSize
	}
}
