package runtime

import "github.com/ingot-wasm/ingot/runtime/abi"

// A major collection follows a minor one, so only the old space has objects, and
// the tables of the remembered set are free. Bitmap gets a bit for every 8 bytes of a
// live object, and Index the new offset of the first live byte under each word of
// that. An object's destination is then a matter of counting bits, as in Kermany and
// Petrank's Compressor, and one sweep both updates the objects and slides them down.

const bytesPerMarkWord = 64 * abi.ObjectAlignment

func collectMajor(h *abi.Heap, frame uintptr) {
	h.Majors++
	end := h.OldTop
	visitRoots(h, frame, marking)
	markPending(h)
	shift := uintptr(0)
	h.Settled = findMark(h, abi.OldStart, ^uint64(0))
	if settings.GCStress {
		shift, h.Settled = stressShift(h), abi.OldStart
	}
	planMoves(h, abi.OldStart+shift)
	visitRoots(h, frame, relocating)
	top := slide(h)
	first := markWord(h, abi.OldStart)
	Fill(first, 0, markWord(h, end)+8-first)
	if settings.GCStress {
		shiftAndPoison(h, top, shift)
	}
	h.OldTop, h.Scanned = top+shift, top+shift
	h.Touched, h.Resident = max(h.Touched, end, h.OldTop), max(h.Resident, end)
}

// markWord is the address of the word that has the bit for an offset.
func markWord(h *abi.Heap, at uintptr) uintptr { return h.Bitmap + at/bytesPerMarkWord*8 }

func markBit(at uintptr) uintptr { return at / abi.ObjectAlignment % 64 }

func isObject(ref uint32) bool { return ref&1 == 0 && ref != 0 }

// mark makes the object at an offset live, and notes that it is to be scanned.
func mark(h *abi.Heap, at uintptr) {
	word, bit := markWord(h, at), markBit(at)
	if *uint64At(word)>>bit&1 != 0 {
		return
	}
	shape := shapeOf(h, h.Base+at)
	size := uintptr(shape.Size)
	if size >= abi.ShapeArray {
		size = arraySize(shape, h.Base+at)
	}
	if shape.Refs != 0 {
		*uint32At(h.Stack + h.Pending*abi.RefSize) = uint32(at)
		h.Pending++
	}
	bits, end := ^uint64(0)<<bit, bit+size/abi.ObjectAlignment
	for ; end >= 64; word, bits, end = word+8, ^uint64(0), end-64 {
		*uint64At(word) |= bits
	}
	*uint64At(word) |= bits & (1<<(end%64) - 1)
}

func markPending(h *abi.Heap) {
	deepest := uintptr(0)
	for h.Pending > 0 {
		deepest = max(deepest, h.Pending)
		h.Pending--
		object := h.Base + uintptr(*uint32At(h.Stack + h.Pending*abi.RefSize))
		shape := shapeOf(h, object)
		if shape.Size > abi.MaskSpan {
			visitLarge(h, object, marking)
			continue
		}
		for slot, mask := object+abi.HeaderSize, shape.Refs>>1; mask != 0; slot, mask = slot+abi.RefSize, mask>>1 {
			if ref := *uint32At(slot); mask&1 != 0 && isObject(ref) {
				mark(h, uintptr(ref))
			}
		}
	}
	discard(h.Stack, maxPageSize, deepest*abi.RefSize)
}

// findMark returns the first offset, from at on, that is live or, with every bit of
// flip set, that is not. If there is none it returns OldTop.
func findMark(h *abi.Heap, at uintptr, flip uint64) uintptr {
	for ; at < h.OldTop; at = at&^(bytesPerMarkWord-1) + bytesPerMarkWord {
		if bits := (*uint64At(markWord(h, at)) ^ flip) >> markBit(at); bits != 0 {
			return at + lowestBit(bits)*abi.ObjectAlignment
		}
	}
	return h.OldTop
}

// planMoves fills in Index, for a first live byte that goes to the offset next.
func planMoves(h *abi.Heap, next uintptr) {
	for at := uintptr(abi.OldStart); at < h.OldTop; at += bytesPerMarkWord {
		*uint32At(h.Index + at/bytesPerMarkWord*4) = uint32(next)
		next += countBits(*uint64At(markWord(h, at))) * abi.ObjectAlignment
	}
}

func moves(h *abi.Heap, ref uint32) bool { return uintptr(ref) >= h.Settled && ref&1 == 0 }

func destination(h *abi.Heap, at uintptr) uint32 {
	return *uint32At(h.Index + at/bytesPerMarkWord*4) +
		uint32(countBits(*uint64At(markWord(h, at))&(1<<markBit(at)-1)))*abi.ObjectAlignment
}

// slide updates each run of live objects and moves it down. It returns where they end.
func slide(h *abi.Heap) uintptr {
	top := uintptr(abi.OldStart)
	for start := findMark(h, top, 0); start < h.OldTop; {
		end := findMark(h, start, ^uint64(0))
		relocateObjects(h, h.Base+start, h.Base+end)
		if top != start {
			Move(h.Base+top, h.Base+start, end-start)
		}
		top += end - start
		start = findMark(h, end, 0)
	}
	return top
}

func relocateObjects(h *abi.Heap, object, end uintptr) {
	for object < end {
		shape := shapeOf(h, object)
		if shape.Size > abi.MaskSpan {
			object += visitLarge(h, object, relocating)
			continue
		}
		for slot, mask := object+abi.HeaderSize, shape.Refs>>1; mask != 0; slot, mask = slot+abi.RefSize, mask>>1 {
			if ref := *uint32At(slot); mask&1 != 0 && moves(h, ref) {
				*uint32At(slot) = destination(h, uintptr(ref))
			}
		}
		object += uintptr(shape.Size)
	}
}

// countBits sums the bits of x in pairs, then nibbles, then bytes.
func countBits(x uint64) uintptr {
	x -= x >> 1 & 0x5555555555555555
	x = x&0x3333333333333333 + x>>2&0x3333333333333333
	x = (x + x>>4) & 0x0f0f0f0f0f0f0f0f
	return uintptr(x * 0x0101010101010101 >> 56)
}

func lowestBit(x uint64) uintptr { return countBits(^x & (x - 1)) }
