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
)

// reservations lists where memories start, for the signal handler. It has room
// for as many as fit in a 47-bit address space.
var reservations struct {
	count int
	bases [1 << 47 / (8 << 30)]uintptr
}

// MemoryCreate reserves a memory at fixedBase, or anywhere if that is 0.
func MemoryCreate(m *abi.Memory, fixedBase uintptr, minPages, maxPages uint64) {
	flags := uintptr(0)
	if fixedBase != 0 {
		flags = mapFixedNoReplace
	}
	base := mapMemory(fixedBase, reservationSize, protNone, flags)
	// Kernels before 4.17 take the fixed address as a hint.
	if base < 0 || fixedBase != 0 && uintptr(base) != fixedBase || reservations.count == len(reservations.bases) {
		outOfMemory("cannot reserve 8 GiB of address space for the linear memory: is it limited, as by ulimit -v?")
	}
	reservations.bases[reservations.count] = uintptr(base)
	reservations.count++
	// Only whole huge pages inside the memory are affected, so a small one pays nothing.
	syscall3(sysMadvise, uintptr(base), reservationSize, adviseHugePages)
	*m = abi.Memory{Base: uintptr(base), Max: memoryLimit(maxPages)}
	if MemoryGrow(m, minPages) < 0 {
		outOfMemory("cannot allocate the linear memory's initial pages")
	}
}

// memoryLimit is how many bytes a memory of at most maxPages may have.
func memoryLimit(maxPages uint64) uint64 {
	return within(settings.MaxPages, min(maxPages, maxMemoryPages)) * abi.PageSize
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
	for _, base := range reservations.bases[:reservations.count] {
		if address-base < reservationSize {
			return true
		}
	}
	return false
}
