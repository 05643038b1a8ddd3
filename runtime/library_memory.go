package runtime

import "github.com/ingot-wasm/ingot/runtime/abi"

// guardedMemoryCreate is an object's MemoryCreate.
func guardedMemoryCreate(m *abi.Memory, _ uintptr, minPages, maxPages uint64) {
	if !shareFaults() {
		libraryOutOfMemory()
	}
	base := mapMemory(0, reservationSize, protNone, 0)
	if base < 0 {
		libraryOutOfMemory()
	}
	syscall3(sysMadvise, uintptr(base), reservationSize, adviseHugePages)
	*m = abi.Memory{Base: uintptr(base), Max: memoryLimit(maxPages)}
	if MemoryGrow(m, minPages) < 0 {
		libraryOutOfMemory()
	}
}

func releaseMemory(m *abi.Memory) { syscall3(sysMunmap, m.Base, reservationSize, 0) }

// With explicit bounds checks a memory is a region, and these three stand in.

func movableMemoryCreate(m *abi.Memory, _ uintptr, minPages, maxPages uint64) {
	*m = abi.Memory{Max: memoryLimit(maxPages)}
	if movableMemoryGrow(m, minPages) < 0 {
		libraryOutOfMemory()
	}
}

func movableMemoryGrow(m *abi.Memory, delta uint64) int64 {
	old := m.Size
	if delta > (m.Max-old)/abi.PageSize {
		return -1
	}
	var bytes region
	if m.Base != 0 {
		bytes = region{m.Base, regionSize(uintptr(old))}
	}
	// Even an empty memory has an address, since to WASI 0 means out of bounds.
	if !bytes.reserve(max(uintptr(old+delta*abi.PageSize), 1)) {
		return -1
	}
	m.Base, m.Size = bytes.base, old+delta*abi.PageSize
	return int64(old / abi.PageSize)
}

func movableMemoryRelease(m *abi.Memory) {
	syscall3(sysMunmap, m.Base, regionSize(uintptr(m.Size)), 0)
}
