package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

const (
	maxMemoryPages = 1 << 16
	hugePageSize   = 2 << 20

	// reservationSize covers a 32-bit address plus a 32-bit offset plus the
	// widest access, so that whatever is out of bounds faults.
	reservationSize = 8<<30 + maxPageSize
	// guardSize64 does the same after a 64-bit memory's maximum.
	guardSize64 = 1<<abi.FenceSlackBits + abi.MaxFencedOffset + maxPageSize
)

// reservations lists the memories' address space, for the signal handler.
var reservations struct {
	count  int
	ranges [1 << 14]region
}

// MemoryCreate reserves a 32-bit memory at fixedBase, or anywhere if that is 0.
func MemoryCreate(m *abi.Memory, fixedBase uintptr, minPages, maxPages uint64) {
	m.Max = memoryLimit(maxPages)
	if !reserveMemory(m, fixedBase, reservationSize) {
		outOfMemory("cannot reserve 8 GiB of address space for the linear memory: is it limited, as by ulimit -v?")
	}
	openMemory(m, minPages)
}

// Memory64Create is MemoryCreate for a 64-bit memory.
func Memory64Create(m *abi.Memory, fixedBase uintptr, minPages, maxPages uint64) {
	if !reserveMemory64(m, fixedBase, minPages, maxPages) {
		outOfMemory("cannot reserve address space for the linear memory's initial pages")
	}
	openMemory(m, minPages)
}

// reserveMemory64 sets the memory's maximum, to less if address space is short.
func reserveMemory64(m *abi.Memory, fixedBase uintptr, minPages, maxPages uint64) bool {
	for pages := pageLimit64(minPages, maxPages); pages >= minPages; pages = max(pages/2, minPages) {
		m.Max = pages * abi.PageSize
		if reserveMemory(m, fixedBase, uintptr(m.Max)+guardSize64) {
			return true
		}
		if pages == minPages {
			break
		}
	}
	return false
}

// reserveMemory gives a memory size bytes of address space, none accessible yet.
func reserveMemory(m *abi.Memory, fixedBase, size uintptr) bool {
	base := mapAt(fixedBase, size, protNone)
	if base == 0 {
		return false
	}
	// Only whole huge pages inside the memory are affected, so a small one pays nothing.
	syscall3(sysMadvise, base, size, adviseHugePages)
	m.Base, m.Mapped = base, size
	return true
}

// openMemory gives a reserved memory its first pages, and makes traps of its faults.
func openMemory(m *abi.Memory, minPages uint64) {
	watchMemory(m)
	if MemoryGrow(m, minPages) < 0 {
		outOfMemory("cannot allocate the linear memory's initial pages")
	}
}

func watchMemory(m *abi.Memory) {
	if reservations.count == len(reservations.ranges) {
		outOfMemory("too many linear memories")
	}
	reservations.ranges[reservations.count] = region{m.Base, m.Mapped}
	reservations.count++
}

// memoryLimit is how many bytes a 32-bit memory of at most maxPages may have.
func memoryLimit(maxPages uint64) uint64 {
	return within(settings.MaxPages, min(maxPages, maxMemoryPages)) * abi.PageSize
}

// pageLimit64 is how many pages a memory may have, whatever its addresses.
func pageLimit64(minPages, maxPages uint64) uint64 {
	limit := settings.MaxPages
	if limit == 0 {
		limit = max(minPages, abi.DefaultMaxPages64)
	}
	return min(limit, maxPages, abi.MaxPages64)
}

// within applies a limit of the settings.
func within(limit, n uint64) uint64 {
	if limit == 0 {
		return n
	}
	return min(limit, n)
}

// MemoryGrow adds delta pages, and returns how many there were, or -1.
func MemoryGrow(m *abi.Memory, delta uint64) int64 {
	old := m.Size
	if delta > (m.Max-old)/abi.PageSize {
		return -1
	}
	if delta != 0 {
		end, size := m.Base+uintptr(old), uintptr(delta*abi.PageSize)
		if syscall3(sysMprotect, end, size, protReadWrite) < 0 {
			return -1
		}
		m.Size += uint64(size)
		if old != 0 {
			keepPagesHuge(m.Base, end, end+size)
		}
	}
	return int64(old / abi.PageSize)
}

// keepPagesHuge follows a memory's growth from oldEnd to end. Linux gives a huge
// page only to a range that is accessible whole when it is first touched, and
// allocators grow in small steps and touch each. So a range is faulted in whole
// when growth enters it, which also saves 511 faults, and merged when growth leaves it.
func keepPagesHuge(base, oldEnd, end uintptr) {
	if left := oldEnd &^ (hugePageSize - 1); base <= left && left < oldEnd && left+hugePageSize <= end {
		syscall3(sysMadvise, left, hugePageSize, adviseCollapse)
	}
	if entered := end &^ (hugePageSize - 1); oldEnd <= entered && entered < end {
		// No guest code runs while the bytes past the end are open.
		beyond := entered + hugePageSize - end
		syscall3(sysMprotect, end, beyond, protReadWrite)
		*(*byte)(pointer(entered)) = 0
		if syscall3(sysMprotect, end, beyond, protNone) < 0 {
			warn("ingot runtime: cannot guard the linear memory\n")
			crash()
		}
	}
}

// DataInit copies active data segments into a memory, in order.
func DataInit(m *abi.Memory, segments *abi.DataEntry, n uintptr) {
	entries := unsafe.Slice(segments, n)
	for i := range entries {
		segment := &entries[i]
		if uint64(segment.Offset)+uint64(segment.Size) > m.Size {
			raise(abi.TrapMemoryBounds, nil)
		}
		Move(m.Base+uintptr(segment.Offset), relative(&segment.Bytes), uintptr(segment.Size))
	}
}

func inReservation(address uintptr) bool {
	for i := range reservations.count {
		if r := &reservations.ranges[i]; address-r.base < r.size {
			return true
		}
	}
	return false
}
