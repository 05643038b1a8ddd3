package fromwasm

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

const (
	pageShift = 16

	wordSize, vectorSize = 8, 16

	// maxReservedMemories bounds the address space, and the time, that a module's
	// memories take before it starts.
	maxReservedMemories = 8
)

// protection is how a memory keeps accesses within it.
type protection uint8

const (
	// A guarded memory has 32-bit addresses, and reserves all that they can reach.
	guarded protection = iota
	// A fenced memory reserves its maximum and a guard. Addresses far above the
	// maximum are caught by a comparison, and the rest by faults.
	fenced
	// A movable memory reserves nothing. Each address is compared with its size.
	movable
)

// protectionOf follows from a memory's type alone wherever another unit may use it.
func (u *Unit) protectionOf(memory uint32) protection {
	limits, library := &u.module.Memories[memory].Limits, u.options.Library
	switch {
	case library != nil && library.ExplicitBounds,
		memory >= maxReservedMemories && !limits.Shared && (u.options.Closed || library != nil):
		return movable
	case limits.Is64:
		return fenced
	}
	return guarded
}

// isFixed reports whether a memory starts at abi.FixedMemoryBase.
func (u *Unit) isFixed(memory uint32) bool {
	return memory == 0 && u.options.Closed && !u.heapIsFixed()
}

// HostMemory returns the memory that Options.Host works on: the one exported as
// "memory", or else the first.
func (u *Unit) HostMemory() uint32 {
	if export, ok := u.module.Export("memory"); ok && export.Kind == wasm.KindMemory {
		return export.Index
	}
	return 0
}

// initialSize is how many bytes a memory has at least, once any code runs.
func (u *Unit) initialSize(memory uint32) uint64 {
	return min(u.module.Memories[memory].Limits.Min, abi.MaxPages64) * wasm.PageSize
}

// createMemory fills in the zeroed abi.Memory at an address.
func (t *Translator) createMemory(memory uint32, address ssa.Value) {
	limits, create := t.module.Memories[memory].Limits, "runtime.MemoryCreate"
	switch t.unit.protectionOf(memory) {
	case movable:
		create = "runtime.MovableMemoryCreate"
	case fenced:
		create = "runtime.Memory64Create"
	}
	base, most := int64(0), int64(wasm.MaxPages)
	if t.unit.isFixed(memory) {
		base = abi.FixedMemoryBase
	}
	if limits.Is64 {
		most = wasm.MaxPages64
	}
	t.callRuntime(create, ssa.HeapAll, address, t.i64(base), t.i64(int64(limits.Min)), t.maximum(limits, most))
}

func (t *Translator) memoryObject(memory uint32) ssa.Mem {
	return t.object(t.unit.Layout.Memories[memory], t.module.Memories[memory].Imported)
}

func (t *Translator) settledBase(memory uint32) ssa.Value {
	if t.unit.isFixed(memory) {
		return t.i64(abi.FixedMemoryBase)
	}
	return t.settledField(t.memoryObject(memory), abi.MemoryBase)
}

// currentBase returns where a memory starts at this point.
func (t *Translator) currentBase(memory uint32) ssa.Value {
	switch {
	case t.unit.protectionOf(memory) == movable:
		return t.field(t.memoryObject(memory), abi.MemoryBase, t.unit.sizeHeap(memory))
	case memory == 0 && !t.instantiating:
		return t.memoryBase
	}
	return t.settledBase(memory)
}

// currentSize returns a memory's size in bytes. That of a shared memory may be
// as old as the last atomic access.
func (t *Translator) currentSize(memory uint32) ssa.Value {
	return t.field(t.memoryObject(memory), abi.MemorySize, t.unit.sizeHeap(memory))
}

// memoryPages translates memory.size.
func (t *Translator) memoryPages(memory uint32) ssa.Value {
	limits := t.module.Memories[memory].Limits
	var size ssa.Value
	if limits.Shared {
		field := t.memoryObject(memory)
		field.Offset, field.Heap = field.Offset+abi.MemorySize, t.unit.sizeHeap(memory)
		size = t.b.AtomicLoad(ssa.I64, field)
	} else {
		size = t.currentSize(memory)
	}
	return t.asAddress(limits, t.b.Binary(ssa.OpShrU, size, t.i64(pageShift)))
}

func (t *Translator) memoryGrow(memory uint32, delta ssa.Value) ssa.Value {
	limits, grow := t.module.Memories[memory].Limits, "runtime.MemoryGrow"
	if t.unit.protectionOf(memory) == movable {
		grow = "runtime.MovableMemoryGrow"
	} else if limits.Shared {
		grow = "runtime.SharedMemoryGrow"
	}
	return t.grow(grow, limits, t.unit.growHeap(memory), t.addressOf(t.memoryObject(memory)), t.asI64(delta))
}
