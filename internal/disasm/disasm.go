// Package disasm lists the machine code of a function that Ingot has compiled.
// What it cannot decode it shows as bytes: it never guesses.
package disasm

import (
	"encoding/binary"
	"fmt"
	"sort"
	"strings"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/ssa"
)

// Function is code that is not linked yet, with what its back end knows of it.
type Function struct {
	Machine   obj.Machine
	Symbol    *obj.Symbol
	Landmarks codegen.Landmarks
	Blocks    []ssa.Block // those that have code, in address order
}

// Line is an instruction, or a piece of data.
type Line struct {
	Offset uint32
	Bytes  []byte
	Text   string
	// Blocks start here. All but the last are empty.
	Blocks []ssa.Block
	// Label is what other lines call this one, if any does and no block starts here.
	Label string
	// Symbol is the one that the instruction refers to, if any.
	Symbol string
}

// BlockLabel names a block. The dot tells it from an AArch64 register.
func BlockLabel(b ssa.Block) string { return fmt.Sprintf(".b%d", b) }

// site is what a decoder may know beyond the bytes.
type site struct {
	offset uint32
	// relocs are those from offset on, in order.
	relocs []obj.Reloc
	// label names a distance from the start of the instruction.
	label func(distance int64) string
}

// reloc returns the relocation within the first size bytes, if there is one.
func (s site) reloc(size int) *obj.Reloc {
	if len(s.relocs) > 0 && s.relocs[0].Offset < s.offset+uint32(size) {
		return &s.relocs[0]
	}
	return nil
}

// decoder returns the text and size of the first instruction. Text is empty if
// it is unknown, and size is 0 if even that is.
type decoder func(code []byte, at site) (text string, size int)

var decoders = map[obj.Machine]decoder{obj.AMD64: decodeAMD64, obj.ARM64: decodeARM64}

type lister struct {
	Function
	blocksAt map[uint32][]ssa.Block
	named    map[uint32]bool
	lines    []Line
}

// List disassembles f, in Intel syntax or that of the GNU tools for AArch64.
func List(f Function) []Line {
	l := &lister{Function: f, blocksAt: map[uint32][]ssa.Block{}, named: map[uint32]bool{}}
	for _, b := range f.Blocks {
		offset := f.Landmarks.Labels[b]
		l.blocksAt[offset] = append(l.blocksAt[offset], b)
	}
	l.instructions()
	l.data()
	for i := range l.lines {
		line := &l.lines[i]
		if line.Blocks = l.blocksAt[line.Offset]; line.Blocks == nil && l.named[line.Offset] {
			line.Label = l.label(line.Offset)
		}
	}
	return l.lines
}

func (l *lister) label(offset uint32) string {
	if blocks := l.blocksAt[offset]; blocks != nil {
		return BlockLabel(blocks[len(blocks)-1])
	}
	l.named[offset] = true
	return fmt.Sprintf(".L%x", offset)
}

func (l *lister) add(offset, size uint32, text string) *Line {
	l.lines = append(l.lines, Line{Offset: offset, Bytes: l.Symbol.Bytes[offset:][:size], Text: text})
	return &l.lines[len(l.lines)-1]
}

func (l *lister) instructions() {
	at := site{relocs: l.Symbol.Relocs}
	at.label = func(distance int64) string { return l.label(uint32(int64(at.offset) + distance)) }
	for at.offset < l.Landmarks.Data {
		for len(at.relocs) > 0 && at.relocs[0].Offset < at.offset {
			at.relocs = at.relocs[1:]
		}
		end := l.blockEnd(at.offset)
		text, size := decoders[l.Machine](l.Symbol.Bytes[at.offset:end], at)
		if size == 0 {
			size = int(end - at.offset) // only a block is sure to start with an instruction
		}
		if text == "" {
			l.bytes(at.offset, at.offset+uint32(size))
		} else if line, reloc := l.add(at.offset, uint32(size), text), at.reloc(size); reloc != nil {
			line.Symbol = reloc.Target
		}
		at.offset += uint32(size)
	}
}

// blockEnd returns the start of the first block after offset, or else of the data.
func (l *lister) blockEnd(offset uint32) uint32 {
	starts := l.Landmarks.Labels
	if i := sort.Search(len(l.Blocks), func(i int) bool { return starts[l.Blocks[i]] > offset }); i < len(l.Blocks) {
		return starts[l.Blocks[i]]
	}
	return l.Landmarks.Data
}

func (l *lister) data() {
	offset := l.Landmarks.Data
	datum := func(start, size uint32, text string) {
		l.bytes(offset, start)
		l.add(start, size, text)
		offset = start + size
	}
	for _, entry := range l.Landmarks.Entries {
		datum(entry.Offset, 4, fmt.Sprintf(".long %s - %s", l.label(entry.Target), l.label(entry.Table)))
	}
	for _, start := range l.Landmarks.Constants {
		bytes := l.Symbol.Bytes[start:]
		datum(start, 16, fmt.Sprintf(".quad %#016x, %#016x", binary.LittleEndian.Uint64(bytes), binary.LittleEndian.Uint64(bytes[8:])))
	}
	l.bytes(offset, uint32(len(l.Symbol.Bytes)))
}

func (l *lister) bytes(from, to uint32) {
	const perLine = 8
	for ; from < to; from += perLine {
		size := min(perLine, to-from)
		l.add(from, size, ".byte "+strings.ReplaceAll(fmt.Sprintf("% #x", l.Symbol.Bytes[from:][:size]), " ", ", "))
	}
}

// displaced writes name+addend.
func displaced(name string, addend int64) string {
	if addend == 0 {
		return name
	}
	return fmt.Sprintf("%s%+#x", name, addend)
}
