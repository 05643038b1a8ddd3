package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// growing lets one shared memory grow at a time. Linux would make them take turns anyway.
var growing mutex

// SharedMemoryGrow is MemoryGrow while other threads run. It opens no byte past the
// new end, even for a moment, and publishes the size only once the pages are there.
func SharedMemoryGrow(m *abi.Memory, delta uint64) int64 {
	needStack()
	growing.lock()
	old, size := m.Size, uintptr(delta*abi.PageSize)
	grown := delta <= (m.Max-old)/abi.PageSize &&
		(delta == 0 || syscall3(sysMprotect, m.Base+uintptr(old), size, protReadWrite) == 0)
	if grown {
		swapWord((*uintptr)(unsafe.Pointer(&m.Size)), uintptr(old)+size)
	}
	growing.unlock()
	if !grown {
		return -1
	}
	return int64(old / abi.PageSize)
}
