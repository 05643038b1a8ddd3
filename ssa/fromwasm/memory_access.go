package fromwasm

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

const (
	// beyondAnyMemory is an offset that is out of bounds, and small enough for sums.
	beyondAnyMemory = abi.MaxPages64 * wasm.PageSize
	// maxFoldedAddend bounds the constants that move from a 64-bit address to its
	// offset, to those that any target's displacement holds.
	maxFoldedAddend = 255
)

// access locates size bytes of a memory. The caller must go on to access them,
// since the check may rely on a fault. A memory never shrinks, so a constant
// address within its initial size needs neither.
func (t *Translator) access(memory uint32, address ssa.Value, offset uint64, size uint8) ssa.Mem {
	offset = min(offset, beyondAnyMemory)
	m := ssa.Mem{Base: t.currentBase(memory), Index: address, Offset: int64(offset), Size: size, Heap: t.unit.memoryHeap(memory), Access: ssa.Guarded}
	if k, known := t.knownAddress(address); known && t.unit.withinInitialSize(memory, k, offset+uint64(size)) {
		m.Index, m.Offset, m.Access = 0, int64(k+offset), ssa.Free
		return m
	}
	switch t.unit.protectionOf(memory) {
	case guarded:
		return m
	case movable:
		t.checkExactly(memory, address, offset+uint64(size))
		m.Access = ssa.Checked
	case fenced:
		t.fence(memory, address)
	}
	if t.f.At(address).Type == ssa.I32 {
		return m
	}
	if offset > abi.MaxFencedOffset {
		// The sum cannot wrap, now that both are bounded.
		address, m.Offset = t.offsetBy(address, m.Offset), 0
		if m.Access == ssa.Guarded {
			t.fence(memory, address)
		}
	}
	return t.withoutIndex(m, address)
}

// withoutIndex makes a 64-bit address part of the base. The sum wraps as the
// address does, so a constant can be taken out of the one and put anywhere.
func (t *Translator) withoutIndex(m ssa.Mem, address ssa.Value) ssa.Mem {
	if sum := t.f.At(address); sum.Op == ssa.OpAdd {
		base, isFixed := t.f.ConstBits(m.Base)
		switch k, known := t.f.ConstBits(sum.Args[1]); {
		case known && -maxFoldedAddend <= k && k <= maxFoldedAddend:
			// Neighbours then share a base, which shows that they do not overlap.
			address, m.Offset = sum.Args[0], m.Offset+k
		case known && isFixed && 0 < k && k <= abi.MaxFencedOffset:
			address, m.Base = sum.Args[0], t.i64(base+k)
		}
	}
	m.Base, m.Index = t.b.Binary(ssa.OpAdd, m.Base, address), 0
	return m
}

func (u *Unit) withinInitialSize(memory uint32, start, length uint64) bool {
	size := u.initialSize(memory)
	return length <= size && start <= size-length
}

// fence keeps an address, with any offset up to abi.MaxFencedOffset, within a
// memory's reservation. The maximum never changes, so growth does not disturb it.
func (t *Translator) fence(memory uint32, address ssa.Value) {
	t.checkBounds(ssa.Fence, address, t.settledField(t.memoryObject(memory), abi.MemoryMax)).Lane = abi.FenceSlackBits
}

// checkExactly traps unless length bytes from an address are in a memory.
func (t *Translator) checkExactly(memory uint32, address ssa.Value, length uint64) {
	switch {
	case t.f.At(address).Type == ssa.I32:
		t.checkBounds(ssa.ExactBounds, t.offsetBy(t.widen(address), int64(length)), t.currentSize(memory))
	case length <= t.unit.initialSize(memory):
		t.checkBounds(ssa.ExactBounds, address, t.offsetBy(t.currentSize(memory), -int64(length)))
	default:
		t.checkRange(address, t.i64(int64(length)), t.currentSize(memory), abi.TrapMemoryBounds)
	}
}

// checkBounds makes a check that the optimiser may find covered by another.
func (t *Translator) checkBounds(mode uint8, address, limit ssa.Value) *ssa.Inst {
	check := t.f.At(t.b.Emit(ssa.OpTrapIf, ssa.Void, t.b.Cmp(ssa.GtU, address, limit)))
	check.Aux, check.Mode = int64(abi.TrapMemoryBounds), mode
	return check
}

func (t *Translator) store(m ssa.Mem, value ssa.Value) {
	if t.unit.options.ProbeStores && m.Access == ssa.Guarded && m.Size > 1 {
		last := m
		last.Offset, last.Size = m.Offset+int64(m.Size)-1, 1
		t.b.Load(ssa.OpLoad, ssa.I32, last)
	}
	t.b.Store(m, value)
}

// memoryRange checks a range of bytes, and returns its address. Its start and its
// size may each be an I32 or an I64.
func (t *Translator) memoryRange(memory uint32, start, size ssa.Value) ssa.Value {
	first, knownStart := t.knownAddress(start)
	n, knownSize := t.knownAddress(size)
	if !knownStart || !knownSize || !t.unit.withinInitialSize(memory, first, n) {
		t.checkRange(start, size, t.currentSize(memory), abi.TrapMemoryBounds)
	}
	return t.b.Binary(ssa.OpAdd, t.asI64(start), t.currentBase(memory))
}
