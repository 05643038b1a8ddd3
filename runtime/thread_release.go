package runtime

import "github.com/ingot-wasm/ingot/runtime/abi"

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
