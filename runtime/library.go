package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// The runtime of an object file lives in a process that is not its own, on any
// number of threads. So it keeps an instance's state in the instance, and never
// prints or exits. Package compile lists the functions that stand in for an
// executable's.
//
// An instance is one mapping. From low addresses to high:
//
//	guard, slack, stack, instance, System and its strings

// libraryImports is the start of C's structure of imports. A module that does
// not use WASI has no grants there.
type libraryImports struct {
	user   uintptr
	grants libraryGrants
}

// signalRoom lets a handler of the host's run on a stack that the guest has filled.
const signalRoom = 256 << 10

// libraryNew is PREFIX_new.
func libraryNew(imports *libraryImports, out **abi.Library) abi.Trap {
	*out = nil
	if imports == nil && libraryInfo.Imports > 0 {
		return abi.CodeMissingImport
	}
	funcs := wordsAt(uintptr(unsafe.Pointer(imports))+uintptr(libraryInfo.ImportsOffset), uintptr(libraryInfo.Imports))
	for _, fn := range funcs {
		if fn == 0 {
			return abi.CodeMissingImport
		}
	}
	m := mapLibrary(systemSize(imports))
	if m == nil {
		return abi.TrapOutOfMemory
	}
	if imports != nil {
		m.User = imports.user
	}
	copy(wordsAt(uintptr(inLibrary(m, abi.SizeofLibrary)), uintptr(len(funcs))), funcs)
	code := openSystem(m, imports)
	if code == 0 {
		code = startLibrary(m)
	}
	if code != 0 {
		libraryFree(m)
		return code
	}
	*out = m
	return 0
}

// mapLibrary returns a blank instance followed by extra bytes, or nil.
func mapLibrary(extra uintptr) *abi.Library {
	limit := maxPageSize + alignUp(signalRoom+uintptr(libraryInfo.StackSlack), maxPageSize)
	// Starting in the middle of a page, a small instance shares it with the first frames.
	const sharedWithStack = 2048
	top := limit + alignUp(uintptr(settings.StackSize), maxPageSize) + sharedWithStack
	size := top + uintptr(libraryInfo.InstanceSize) + extra
	mapped := mapMemory(0, size, protReadWrite, mapStack)
	if mapped < 0 {
		return nil
	}
	base := uintptr(mapped)
	if syscall3(sysMprotect, base, maxPageSize, protNone) < 0 {
		syscall3(sysMunmap, base, size, 0)
		return nil
	}
	m := (*abi.Library)(pointer(base + top))
	m.GuestSP, m.StackLimit, m.Mapping, m.MappingSize = base+top, base+limit, base, size
	return m
}

// libraryFree is PREFIX_free. The instance may be only partly made.
func libraryFree(m *abi.Library) {
	if m == nil {
		return
	}
	closeSystem(m)
	releaseHeap(m)
	for i := range libraryInfo.Memories {
		memory := libraryMemory(m, i)
		mapping := region{memory.Base, memory.Mapped}
		mapping.release()
	}
	for i := range libraryInfo.Tables {
		TableRelease((*abi.Table)(inLibrary(m, libraryInfo.FirstTable+i*abi.SizeofTable)))
	}
	ElementsRelease((*abi.Segment)(inLibrary(m, libraryInfo.Elements)))
	syscall3(sysMunmap, m.Mapping, m.MappingSize, 0)
}

func inLibrary(m *abi.Library, offset uint32) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(m), offset)
}

func libraryMemory(m *abi.Library, index uint32) *abi.Memory {
	return (*abi.Memory)(inLibrary(m, libraryInfo.FirstMemory+index*abi.SizeofMemory))
}

// libraryMemoryCreate stands in for MemoryCreate, which would bring messages that
// nothing prints into nearly every object.
func libraryMemoryCreate(m *abi.Memory, _ uintptr, minPages, maxPages uint64) {
	shareFaults()
	m.Max = memoryLimit(maxPages)
	if !reserveMemory(m, 0, reservationSize) || MemoryGrow(m, minPages) < 0 {
		libraryOutOfMemory()
	}
}

// libraryMessage is PREFIX_trap_message. The code is a C int, whose register may
// hold anything above it.
func libraryMessage(code uintptr) uintptr {
	text := addressOf(libraryMessages[:])
	for range min(abi.Trap(code), abi.CodeHost) {
		text = afterString(text)
	}
	if stringAt(text) == "" {
		return addressOfString("unknown trap\x00")
	}
	return text
}

// entryFrame ends the chain of frames on a guest's stack. Its return address is
// that of enterGuest itself, which no call can have.
type entryFrame struct {
	caller, returnAddress uintptr
	library               *abi.Library
}

// libraryOf finds the instance that a frame runs in. Searching only when a trap
// occurs saves every call from keeping a thread-local variable.
func libraryOf(fp uintptr) *abi.Library {
	f := (*entryFrame)(pointer(fp))
	for f.returnAddress != funcAddress(enterGuest) {
		f = (*entryFrame)(pointer(f.caller))
	}
	return f.library
}

func libraryTrap(trap abi.Trap) { leaveGuest(libraryOf(callerFrame()), trap) }

func libraryOutOfMemory() { libraryTrap(abi.TrapOutOfMemory) }

// libraryNotify is PREFIX_ingot_notify. The count's register may hold anything above it.
func libraryNotify(address, count uintptr) uint32 { return Notify(address, uint32(count)) }

// libraryNothing stands in for what a module has no use for.
func libraryNothing() uintptr { return 0 }
