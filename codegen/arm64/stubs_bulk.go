package arm64

import "github.com/ingot-wasm/ingot/ssa"

// The registers of the two bulk stubs. Both cover a short range with two accesses
// that may overlap, and a long one with a loop between its first and last chunk.
const (
	bulkDst, bulkSrc, bulkCount = x0, x1, x2
	bulkDstEnd, bulkSrcEnd      = x3, x4
	bulkTo, bulkFrom            = x5, x6

	bulkChunk = 32
)

// shortRange handles a count below bulkChunk, and goes on for any other. ends
// must cover the first and the last size bytes.
func (a *assembler) shortRange(ends func(size uint8)) {
	long := a.NewLabel()
	a.compareImm(bulkCount, bulkChunk, 8)
	a.jump(ifFlags(hs), long)
	for size := uint8(bulkChunk / 2); size > 0; size /= 2 {
		shorter := a.NewLabel()
		a.jump(ifClear(bulkCount, log2(size)), shorter)
		ends(size)
		a.Word(wordRET)
		a.bind(shorter)
	}
	a.Word(wordRET)
	a.bind(long)
}

// countDown takes bytes from the count, and sets the flags as a comparison would.
func (a *assembler) countDown(bytes int64) {
	imm, _ := arithmeticImm(bytes)
	a.op(opsSubs.imm, width(8)|imm, bulkCount, bulkCount)
}

// chunk transfers bulkChunk bytes, in a vector register and the next.
func (a *assembler) chunk(kind transferKind, first, base ssa.Reg, offset int64, mode pairMode) {
	a.pair(transfer{first, 16, kind}, first+1, base, offset, mode)
}

func (a *assembler) moveBytes() {
	const head, tail, middle = v0, v0 + 2, v0 + 4
	a.op(opsAdd.reg, width(8), bulkSrcEnd, bulkSrc, bulkCount)
	a.op(opsAdd.reg, width(8), bulkDstEnd, bulkDst, bulkCount)
	a.shortRange(func(size uint8) {
		a.access(load(head, size), bulkSrc, 0)
		a.access(load(tail, size), bulkSrcEnd, -int64(size))
		a.access(store(head, size), bulkDst, 0)
		a.access(store(tail, size), bulkDstEnd, -int64(size))
	})
	ends, downwards := a.NewLabel(), a.NewLabel()
	loop := func(from, to ssa.Reg, step int64, mode pairMode) {
		again := a.NewLabel()
		a.addImm(bulkFrom, from, step)
		a.addImm(bulkTo, to, step)
		a.bind(again)
		a.chunk(loading, middle, bulkFrom, step, mode)
		a.chunk(storing, middle, bulkTo, step, mode)
		a.countDown(bulkChunk)
		a.jump(ifFlags(hi), again)
	}
	a.chunk(loading, head, bulkSrc, 0, atOffset)
	a.chunk(loading, tail, bulkSrcEnd, -bulkChunk, atOffset)
	a.op(opsSub.reg, width(8), x7, bulkDst, bulkSrc)
	a.copy(x8, bulkCount)
	a.countDown(2 * bulkChunk)
	a.jump(ifFlags(ls), ends)
	// Going up would overwrite what is still to be read, if dst lies within the source.
	a.op(opsSubs.reg, width(8), zr, x7, x8)
	a.jump(ifFlags(lo), downwards)
	loop(bulkSrc, bulkDst, bulkChunk, thenAdvance)
	a.bind(ends)
	a.chunk(storing, head, bulkDst, 0, atOffset)
	a.chunk(storing, tail, bulkDstEnd, -bulkChunk, atOffset)
	a.Word(wordRET)
	a.bind(downwards)
	loop(bulkSrcEnd, bulkDstEnd, -bulkChunk, advanceFirst)
	a.jump(always, ends)
}

func (a *assembler) fillBytes() {
	a.op(opDupInt, element(1, 0), v0, bulkSrc)
	a.op(opsAdd.reg, width(8), bulkDstEnd, bulkDst, bulkCount)
	a.shortRange(func(size uint8) {
		a.access(store(v0, size), bulkDst, 0)
		a.access(store(v0, size), bulkDstEnd, -int64(size))
	})
	again := a.NewLabel()
	a.copy(v0+1, v0)
	a.countDown(bulkChunk)
	a.bind(again)
	a.chunk(storing, v0, bulkDst, bulkChunk, thenAdvance)
	a.countDown(bulkChunk)
	a.jump(ifFlags(hi), again)
	a.chunk(storing, v0, bulkDstEnd, -bulkChunk, atOffset)
	a.Word(wordRET)
}
