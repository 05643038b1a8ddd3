package runtime

// region is zeroed memory that grows, and may move when it does. Its zero value
// is empty.
type region struct {
	base, size uintptr
}

// regionSize is how much a region maps to hold n bytes. Doubling keeps growth
// linear, and untouched pages cost nothing.
func regionSize(n uintptr) uintptr {
	size := uintptr(maxPageSize)
	for size < n {
		size *= 2
	}
	return size
}

// reserve makes room for n bytes, and reports whether it could.
func (r *region) reserve(n uintptr) bool {
	if n <= r.size {
		return true
	}
	size := regionSize(n)
	var base int64
	if r.base == 0 {
		base = mapMemory(0, size, protReadWrite, 0)
	} else {
		base = syscall(sysMremap, r.base, r.size, size, remapMayMove, 0, 0)
	}
	if base < 0 {
		return false
	}
	r.base, r.size = uintptr(base), size
	return true
}

func (r *region) release() {
	if r.base != 0 {
		syscall3(sysMunmap, r.base, r.size, 0)
	}
	r.base, r.size = 0, 0
}

func mapMemory(address, size, protection, flags uintptr) int64 {
	return syscall(sysMmap, address, size, protection, mapPrivateZeroed|flags, ^uintptr(0), 0)
}

// mapAt maps size bytes at fixedBase, or anywhere if that is 0. It returns their address, or 0.
func mapAt(fixedBase, size, protection uintptr) uintptr {
	flags := uintptr(0)
	if fixedBase != 0 {
		flags = mapFixedNoReplace
	}
	base := mapMemory(fixedBase, size, protection, flags)
	if base < 0 {
		return 0
	}
	// Kernels before 4.17 take the fixed address as a hint.
	if fixedBase != 0 && uintptr(base) != fixedBase {
		syscall3(sysMunmap, uintptr(base), size, 0)
		return 0
	}
	return uintptr(base)
}

// mapZeroed returns size bytes that last as long as the process, or 0.
func mapZeroed(size uintptr) uintptr {
	return uintptr(max(mapMemory(0, max(size, 1), protReadWrite, 0), 0))
}
