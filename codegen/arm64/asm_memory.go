package arm64

import (
	"encoding/binary"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/ssa"
)

// transfer is a load or store of one register, whatever the address.
type transfer struct {
	reg  ssa.Reg
	size uint8
	kind transferKind
}

type transferKind uint8

const (
	storing transferKind = iota
	loading
	loadingSigned64
	loadingSigned32
)

func load(r ssa.Reg, size uint8) transfer  { return transfer{r, size, loading} }
func store(r ssa.Reg, size uint8) transfer { return transfer{r, size, storing} }

func (t transfer) word(base ssa.Reg) uint32 {
	scale := uint32(log2(t.size))
	return 0x38000000 | scale&3<<30 | uint32(t.reg/v0)<<26 | scale>>2<<23 | uint32(t.kind)<<22 | registerBits(t.reg, base)
}

func (t transfer) indexedWord(base, index ssa.Reg, e extension) uint32 {
	return t.word(base) | 0x00200800 | uint32(e)<<13 | registerBits(0, 0, index)
}

const scaledOffset = 1 << 24

func fitsScaled(offset int64, size uint8) bool {
	return offset&int64(size-1) == 0 && uint64(offset>>log2(size)) < 1<<12
}

// fitsOffset reports whether one instruction can access size bytes at an offset.
func fitsOffset(offset int64, size uint8) bool {
	return fitsScaled(offset, size) || -256 <= offset && offset < 256
}

// access transfers at any offset from base, which may be sp.
func (a *assembler) access(t transfer, base ssa.Reg, offset int64) {
	switch {
	case fitsScaled(offset, t.size):
		a.Word(t.word(base) | scaledOffset | uint32(offset>>log2(t.size))<<10)
	case fitsOffset(offset, t.size):
		a.Word(t.word(base) | uint32(offset&0x1ff)<<12)
	default:
		a.moveImm(farScratch, uint64(offset))
		a.accessIndexed(t, base, farScratch, uxtx, false)
	}
}

// accessIndexed transfers at base plus an index, which scaled multiplies by the size.
func (a *assembler) accessIndexed(t transfer, base, index ssa.Reg, e extension, scaled bool) {
	word := t.indexedWord(base, index, e)
	if scaled {
		word |= 1 << 12
	}
	a.Word(word)
}

// accessSymbol transfers at a multiple of the size past a symbol, given its page.
func (a *assembler) accessSymbol(t transfer, page ssa.Reg, symbol string, offset int64) {
	a.Reloc(obj.Low12Access(t.size), symbol, offset)
	a.Word(t.word(page) | scaledOffset)
}

// pairMode says whether a pair's offset is also added to its base, and when.
type pairMode uint32

const (
	thenAdvance  pairMode = 1 << 23
	atOffset     pairMode = 2 << 23
	advanceFirst pairMode = 3 << 23
)

func fitsPair(offset int64, size uint8) bool {
	return offset&int64(size-1) == 0 && uint64(offset>>log2(size)+64) < 128
}

// pair transfers t, and then a second register just above it.
func (a *assembler) pair(t transfer, second, base ssa.Reg, offset int64, mode pairMode) {
	sizeBits := uint32(log2(t.size) - 2)
	if t.reg < v0 {
		sizeBits *= 2
	}
	a.Word(0x28000000 | sizeBits<<30 | uint32(t.reg/v0)<<26 | uint32(mode) | uint32(t.kind)<<22 |
		uint32(offset>>log2(t.size)&0x7f)<<15 | registerBits(t.reg, base, 0, second))
}

// pairable is an access that the next may join, if nothing comes between them.
type pairable struct {
	transfer
	base   ssa.Reg
	offset int64
	end    int // of its instruction
}

// accessOrPair is access where no fault has to be told from its neighbour's: it
// becomes one instruction with the access just before it, if the two are adjacent.
func (a *assembler) accessOrPair(t transfer, base ssa.Reg, offset int64) {
	low, high := a.lastAccess, pairable{transfer: t, base: base, offset: offset}
	follows := low.end == len(a.Bytes) && low.base == base && low.size == t.size && low.kind == t.kind && low.reg/v0 == t.reg/v0
	independent := t.kind == storing || t.kind == loading && low.reg != t.reg && low.reg != base
	if high.offset < low.offset {
		low, high = high, low
	}
	if follows && independent && t.size >= 4 && high.offset-low.offset == int64(t.size) && fitsPair(low.offset, t.size) {
		a.Bytes, a.lastAccess = a.Bytes[:len(a.Bytes)-4], pairable{}
		a.pair(low.transfer, high.reg, base, low.offset, atOffset)
		return
	}
	a.access(t, base, offset)
	if fitsOffset(offset, t.size) {
		a.lastAccess = pairable{t, base, offset, len(a.Bytes)}
	}
}

// loadSplat fills every lane of size bytes from one address.
func (a *assembler) loadSplat(dst, base ssa.Reg, size uint8) {
	a.Word(0x4d40c000 | uint32(log2(size))<<10 | registerBits(dst, base))
}

func appendWords(code []byte, words ...uint32) []byte {
	for _, w := range words {
		code = binary.LittleEndian.AppendUint32(code, w)
	}
	return code
}
