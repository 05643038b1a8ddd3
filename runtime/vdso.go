package runtime

import "unsafe"

// The vDSO is a shared object that the kernel maps into every process. Its
// clock_gettime needs no system call, which matters to guests that read the
// clock in their scheduler.
var vdso struct {
	searched     bool
	clockGettime uintptr
}

type elfHeader struct {
	_            [40]byte
	sections     uintptr
	_            [12]byte
	sectionCount uint16
}

type elfSection struct {
	_, kind               uint32
	_                     uint64
	address, offset, size uintptr
	link                  uint32
	_                     [20]byte
}

type elfSymbol struct {
	name       uint32
	_, section uint16
	address, _ uintptr
}

func clockGettime(clock uintptr, t *timespec) int64 {
	if !vdso.searched {
		vdso.searched, vdso.clockGettime = true, vdsoFunction(vdsoClockGettime)
	}
	if vdso.clockGettime == 0 {
		return syscall3(sysClockGettime, clock, uintptr(unsafe.Pointer(t)), 0)
	}
	return int64(callC(vdso.clockGettime, clock, uintptr(unsafe.Pointer(t))))
}

// vdsoFunction returns a function's address, or 0 if the kernel does not offer it.
func vdsoFunction(name string) uintptr {
	const vdsoImage, dynamicSymbols = 33, 11 // AT_SYSINFO_EHDR, SHT_DYNSYM
	image := auxiliaryValue(vdsoImage)
	if image == 0 {
		return 0
	}
	header := (*elfHeader)(pointer(image))
	sections := unsafe.Slice((*elfSection)(pointer(image+header.sections)), header.sectionCount)
	for i := range sections {
		table := &sections[i]
		if table.kind != dynamicSymbols {
			continue
		}
		text := image + sections[table.link].offset
		for _, symbol := range unsafe.Slice((*elfSymbol)(pointer(image+table.offset)), table.size/unsafe.Sizeof(elfSymbol{})) {
			if stringAt(text+uintptr(symbol.name)) == name {
				code := &sections[symbol.section]
				return image + code.offset + symbol.address - code.address
			}
		}
	}
	return 0
}

func auxiliaryValue(kind uintptr) uintptr {
	for entry := process.auxiliary; ; entry += 2 * unsafe.Sizeof(entry) {
		switch pair := wordsAt(entry, 2); pair[0] {
		case 0:
			return 0
		case kind:
			return pair[1]
		}
	}
}
