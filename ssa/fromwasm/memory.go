package fromwasm

import (
	"math/bits"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

const (
	pageShift = 16

	// The longest copies and fills that are done in line. A copy holds all its
	// bytes in registers at once.
	maxInlineCopy = 128
	maxInlineFill = 128
	// maxInlineVariableFill is lower, because such a fill stores only words.
	maxInlineVariableFill = 64

	wordSize, vectorSize = 8, 16
)

// access locates size bytes of the memory. A memory never shrinks, so a constant
// address within its initial size cannot fault.
func (t *Translator) access(_ uint32, address ssa.Value, offset uint64, size uint8) ssa.Mem {
	m := ssa.Mem{Base: t.currentBase(), Index: address, Offset: int64(offset), Size: size, Heap: memoryHeap, Access: ssa.Guarded}
	if k, known := t.unsigned(address); known && t.withinInitialMemory(k+m.Offset+int64(size)) {
		m.Index, m.Offset, m.Access = 0, k+m.Offset, ssa.Free
	} else if t.unit.checksBounds() {
		t.checkAccess(&m)
	}
	return m
}

func (t *Translator) store(m ssa.Mem, value ssa.Value) {
	if t.unit.options.ProbeStores && m.Access == ssa.Guarded && m.Size > 1 {
		last := m
		last.Offset, last.Size = m.Offset+int64(m.Size)-1, 1
		t.b.Load(ssa.OpLoad, ssa.I32, last)
	}
	t.b.Store(m, value)
}

func (t *Translator) withinInitialMemory(end int64) bool {
	return uint64(end) <= t.module.Memories[0].Limits.Min*wasm.PageSize
}

func (t *Translator) memorySize() ssa.Value {
	return t.field(t.memoryObject(0), abi.MemorySize, memorySizeHeap)
}

// memoryRange checks a range of bytes, and returns its address.
func (t *Translator) memoryRange(start, size ssa.Value) ssa.Value {
	first, knownStart := t.unsigned(start)
	n, knownSize := t.unsigned(size)
	if !knownStart || !knownSize || !t.withinInitialMemory(first+n) {
		t.checkRange(start, size, t.memorySize(), abi.TrapMemoryBounds)
	}
	return t.b.Binary(ssa.OpAdd, t.widen(start), t.currentBase())
}

func (t *Translator) bulkInstruction(in *wasm.Instr) {
	switch in.Op {
	case wasm.OpMemorySize:
		t.push(t.wrap(t.b.Binary(ssa.OpShrU, t.memorySize(), t.i64(pageShift))))
	case wasm.OpMemoryGrow:
		t.push(t.grow("runtime.MemoryGrow", t.unit.growHeap(), t.addressOf(t.memoryObject(0)), t.widen(t.pop())))
	case wasm.OpMemoryFill:
		t.memoryFill(t.pop3())
	case wasm.OpMemoryCopy:
		t.memoryCopy(t.pop3())
	case wasm.OpMemoryInit:
		t.memoryInit(in.Index)
	case wasm.OpDataDrop:
		t.b.Store(t.segmentFlag(t.unit.private.droppedDatas, in.Index), t.i32(1))
	}
}

func (t *Translator) memoryInit(segment uint32) {
	to, from, size := t.pop3()
	data := &t.module.Datas[segment]
	if data.Mode != wasm.Passive && !t.unit.keptDatas.has(int(segment)) {
		t.checkRange(from, size, t.i64(0), abi.TrapMemoryBounds)
		t.memoryRange(to, size)
		return
	}
	t.checkRange(from, size, t.passiveSize(t.unit.private.droppedDatas, segment, len(data.Bytes)), abi.TrapMemoryBounds)
	source := t.b.Binary(ssa.OpAdd, t.f.Addr(t.unit.startup.passiveData[segment]), t.widen(from))
	t.move(memoryHeap, t.memoryRange(to, size), source, t.widen(size))
}

// piece is one access of an inline copy or fill.
type piece struct {
	offset uint64
	size   uint8
}

// split appends the pieces that cover size bytes, none wider than widest. The
// piece that holds the last byte comes first: it is the one that faults if any
// would, so a range that is out of bounds is not written at all.
func split(pieces []piece, size, widest uint64) []piece {
	width := min(widest, 1<<(bits.Len64(size)-1))
	last := width
	if rest := size % width; rest != 0 {
		last = 1 << bits.Len64(rest-1)
	}
	pieces = append(pieces, piece{size - last, uint8(last)})
	for offset := uint64(0); offset < size-last; offset += width {
		pieces = append(pieces, piece{offset, uint8(width)})
	}
	return pieces
}

func (p piece) typ() ssa.Type {
	if p.size == vectorSize {
		return ssa.V128
	}
	return ssa.I64
}

func (t *Translator) memoryCopy(to, from, size ssa.Value) {
	n, known := t.unsigned(size)
	if !known || n == 0 || n > maxInlineCopy {
		t.move(memoryHeap, t.memoryRange(to, size), t.memoryRange(from, size), t.widen(size))
		return
	}
	pieces := split(make([]piece, 0, maxInlineCopy/vectorSize), uint64(n), vectorSize)
	t.args = t.args[:0]
	for _, p := range pieces {
		t.args = append(t.args, t.b.Load(ssa.OpLoad, p.typ(), t.access(0, from, p.offset, p.size)))
	}
	for i, p := range pieces {
		t.store(t.access(0, to, p.offset, p.size), t.args[i])
	}
}

func (t *Translator) memoryFill(to, value, size ssa.Value) {
	const everyByte = 0x0101010101010101
	n, knownSize := t.unsigned(size)
	filler, knownValue := t.unsigned(value)
	if !knownSize || n == 0 || n > maxInlineFill || !knownValue && n > maxInlineVariableFill {
		t.callRuntime("runtime.Fill", memoryHeap, t.memoryRange(to, size), value, t.widen(size))
		return
	}
	var word ssa.Value
	var vector [vectorSize]byte
	widest := uint64(wordSize)
	if knownValue {
		word, widest = t.i64(filler&0xff*everyByte), vectorSize
		for i := range vector {
			vector[i] = byte(filler)
		}
	} else {
		word = t.b.Binary(ssa.OpMul, t.widen(t.b.Binary(ssa.OpAnd, value, t.i32(0xff))), t.i64(everyByte))
	}
	for _, p := range split(make([]piece, 0, maxInlineFill/vectorSize), uint64(n), widest) {
		stored := word
		if p.size == vectorSize {
			stored = t.f.VectorConst(vector)
		}
		t.store(t.access(0, to, p.offset, p.size), stored)
	}
}

func (u *Unit) checksBounds() bool {
	return u.options.Library != nil && u.options.Library.ExplicitBounds
}

// growHeap is what memory.grow writes. No access may cross a move of the memory.
func (u *Unit) growHeap() ssa.Heap {
	if u.checksBounds() {
		return ssa.HeapAll
	}
	return memorySizeHeap
}

// currentBase returns where the memory starts at this point.
func (t *Translator) currentBase() ssa.Value {
	if t.unit.checksBounds() {
		return t.field(t.memoryObject(0), abi.MemoryBase, memorySizeHeap)
	}
	return t.memoryBase
}

// checkAccess makes a guarded access safe without the guard.
func (t *Translator) checkAccess(m *ssa.Mem) {
	end := t.offsetBy(t.widen(m.Index), m.Offset+int64(m.Size))
	t.trapIf(ssa.GtU, end, t.memorySize(), abi.TrapMemoryBounds)
	m.Access = ssa.Checked
}
