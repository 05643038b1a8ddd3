package fromwasm

import (
	"math/bits"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

const (
	// The longest copies and fills that are done in line. A copy holds all its
	// bytes in registers at once.
	maxInlineCopy = 128
	maxInlineFill = 128
	// maxInlineVariableFill is lower, because such a fill stores only words.
	maxInlineVariableFill = 64
)

func (t *Translator) bulkInstruction(in *wasm.Instr) {
	switch in.Op {
	case wasm.OpMemorySize:
		t.push(t.memoryPages(in.Index))
	case wasm.OpMemoryGrow:
		t.push(t.memoryGrow(in.Index, t.pop()))
	case wasm.OpMemoryFill:
		t.memoryFill(in.Index)
	case wasm.OpMemoryCopy:
		t.memoryCopy(in.Index, in.Index2)
	case wasm.OpMemoryInit:
		t.memoryInit(in.Index2, in.Index)
	case wasm.OpDataDrop:
		t.b.Store(t.segmentFlag(t.unit.private.droppedDatas, in.Index), t.i32(1))
	}
}

func (t *Translator) memoryInit(memory, segment uint32) {
	to, from, size := t.pop3()
	data := &t.module.Datas[segment]
	if data.Mode != wasm.Passive && !t.unit.keptDatas.has(int(segment)) {
		t.checkRange(from, size, t.i64(0), abi.TrapMemoryBounds)
		t.memoryRange(memory, to, size)
		return
	}
	t.checkRange(from, size, t.passiveSize(t.unit.private.droppedDatas, segment, len(data.Bytes)), abi.TrapMemoryBounds)
	source := t.b.Binary(ssa.OpAdd, t.f.Addr(t.unit.startup.passiveData[segment]), t.widen(from))
	t.move(t.unit.memoryHeap(memory), t.memoryRange(memory, to, size), source, t.widen(size))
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

func (t *Translator) memoryCopy(target, source uint32) {
	to, from, size := t.pop3()
	n, known := t.knownAddress(size)
	if !known || n == 0 || n > maxInlineCopy {
		t.move(t.unit.memoryHeap(target), t.memoryRange(target, to, size), t.memoryRange(source, from, size), t.asI64(size))
		return
	}
	pieces := split(make([]piece, 0, maxInlineCopy/vectorSize), n, vectorSize)
	t.args = t.args[:0]
	for _, p := range pieces {
		t.args = append(t.args, t.b.Load(ssa.OpLoad, p.typ(), t.access(source, from, p.offset, p.size)))
	}
	for i, p := range pieces {
		t.store(t.access(target, to, p.offset, p.size), t.args[i])
	}
}

func (t *Translator) memoryFill(memory uint32) {
	const everyByte = 0x0101010101010101
	to, value, size := t.pop3()
	n, knownSize := t.knownAddress(size)
	filler, knownValue := t.unsigned(value)
	if !knownSize || n == 0 || n > maxInlineFill || !knownValue && n > maxInlineVariableFill {
		t.callRuntime("runtime.Fill", t.unit.memoryHeap(memory), t.memoryRange(memory, to, size), value, t.asI64(size))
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
	for _, p := range split(make([]piece, 0, maxInlineFill/vectorSize), n, widest) {
		stored := word
		if p.size == vectorSize {
			stored = t.f.VectorConst(vector)
		}
		t.store(t.access(memory, to, p.offset, p.size), stored)
	}
}
