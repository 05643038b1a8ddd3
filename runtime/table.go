package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

const referenceSize = 8

// TableCreate makes a table of null references.
func TableCreate(t *abi.Table, minSize, maxSize uint64) {
	*t = abi.Table{Max: within(settings.MaxElements, min(maxSize, abi.MaxTableSize))}
	if TableGrow(t, 0, minSize) < 0 {
		outOfMemory("cannot allocate a table's initial elements")
	}
}

// TableGrow adds delta copies of init, and returns the old size, or -1.
func TableGrow(t *abi.Table, init uintptr, delta uint64) int64 {
	old := t.Size
	if delta > t.Max-old {
		return -1
	}
	var elements region
	if t.Base != 0 {
		elements = region{t.Base, regionSize(uintptr(old) * referenceSize)}
	}
	if !elements.reserve(uintptr(old+delta) * referenceSize) {
		return -1
	}
	t.Base, t.Size = elements.base, old+delta
	if init != 0 {
		FillWords(t.Base+uintptr(old)*referenceSize, init, uintptr(delta))
	}
	return int64(old)
}

// FillWords sets n references to value.
func FillWords(dst, value, n uintptr) {
	words := wordsAt(dst, n)
	for i := range words {
		words[i] = value
	}
}

// FuncRefsInit binds n functions to the instance at context.
func FuncRefsInit(refs *abi.FuncRef, entries *abi.FuncEntry, n, context uintptr) {
	to, from := unsafe.Slice(refs, n), unsafe.Slice(entries, n)
	for i := range to {
		ref, entry := &to[i], &from[i]
		ref.Code, ref.Context, ref.TypeID = relative(&entry.Code), context, uint64(entry.TypeID)
	}
}

// ElementsCreate makes a segment of n references, each to the abi.FuncRef that
// lies at an offset in the instance. An offset of 0 gives a null reference.
func ElementsCreate(segment *abi.Segment, instance uintptr, offsets *uint32, n uintptr) {
	base := mapZeroed(n * referenceSize)
	if base == 0 {
		outOfMemory("cannot allocate an element segment")
	}
	references := wordsAt(base, n)
	for i, offset := range unsafe.Slice(offsets, n) {
		if offset != 0 {
			references[i] = instance + uintptr(offset)
		}
	}
	*segment = abi.Segment{Base: base, Size: uint64(n)}
}

// TableRelease frees a table's elements, if it has any.
func TableRelease(t *abi.Table) {
	elements := region{t.Base, regionSize(uintptr(t.Size) * referenceSize)}
	elements.release()
}

// ElementsRelease undoes ElementsCreate, if that has run.
func ElementsRelease(segment *abi.Segment) {
	references := region{segment.Base, uintptr(segment.Size) * referenceSize}
	references.release()
}
