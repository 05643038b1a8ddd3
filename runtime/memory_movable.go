package runtime

import "github.com/ingot-wasm/ingot/runtime/abi"

// A movable memory is a region. It reserves nothing and has no guard, so code
// compares each address with its size.

// MovableMemoryCreate is MemoryCreate for a movable memory, of either width.
func MovableMemoryCreate(m *abi.Memory, _ uintptr, minPages, maxPages uint64) {
	m.Max = pageLimit64(minPages, maxPages) * abi.PageSize
	if MovableMemoryGrow(m, minPages) < 0 {
		outOfMemory("cannot allocate the linear memory's initial pages")
	}
}

// MovableMemoryGrow is MemoryGrow for a movable memory.
func MovableMemoryGrow(m *abi.Memory, delta uint64) int64 {
	old := m.Size
	if delta > (m.Max-old)/abi.PageSize {
		return -1
	}
	bytes := region{m.Base, m.Mapped}
	size := old + delta*abi.PageSize
	// Even an empty memory has an address, since to WASI 0 means out of bounds.
	if !bytes.reserve(max(uintptr(size), 1)) {
		return -1
	}
	m.Base, m.Mapped, m.Size = bytes.base, bytes.size, size
	return int64(old / abi.PageSize)
}
