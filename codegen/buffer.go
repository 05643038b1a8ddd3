package codegen

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/ssa"
)

// Label names a place in the code. Those below a function's NumBlocks are its blocks.
type Label int32

// Branch is an instruction whose size depends on the distance to a label. Kind
// and Operand are the target's to define.
type Branch struct {
	To      Label
	Kind    uint8
	Operand uint32
}

// Encoder is what a Buffer needs to know of an instruction set. A distance runs
// from the start of the branch to its label.
type Encoder interface {
	// BranchSize returns the size of the shortest form that reaches.
	BranchSize(b Branch, distance int32) int32
	// AppendBranch appends the form of the given size.
	AppendBranch(code []byte, b Branch, size, distance int32) []byte
	AppendPadding(code []byte, size int32) []byte
}

// Buffer collects a function's code. Branches and padding take no room in
// Bytes; Finish sizes them, each as short as it can be, and puts them in.
type Buffer struct {
	Bytes []byte

	gaps      []gap
	labels    []mark
	refs      []labelRef
	relocs    []pendingReloc
	origins   []pendingOrigin
	constants []constant
	pooled    map[[16]byte]Label
	unwinding unwinding
	inserted  []int32 // by gap: the bytes that all before it add
}

// mark is a position that keeps its meaning as the gaps before it are sized.
type mark struct{ offset, gaps int32 }

// gap is a branch, or else padding to a multiple of align.
type gap struct {
	branch       Branch
	offset, size int32
	align, limit int32
}

type labelRef struct {
	at       mark
	to, from Label
}

type pendingReloc struct {
	at mark
	obj.Reloc
}

type pendingOrigin struct {
	at  mark
	pos uint32
}

type constant struct {
	bytes [16]byte
	label Label
}

// maxRelaxRounds bounds the sizing of branches. Should each round go on pushing
// others out of reach, all get their longest form.
const maxRelaxRounds = 12

// Reset empties the buffer, and makes a label for each of a function's blocks.
func (b *Buffer) Reset(blocks int) {
	b.Bytes, b.gaps, b.refs, b.relocs = b.Bytes[:0], b.gaps[:0], b.refs[:0], b.relocs[:0]
	b.origins, b.labels = b.origins[:0], ssa.Cleared(b.labels, blocks)
	b.unwinding = unwinding{steps: b.unwinding.steps[:0], saves: b.unwinding.saves[:0], calls: b.unwinding.calls[:0]}
	if len(b.constants) > 0 || b.pooled == nil {
		b.constants, b.pooled = b.constants[:0], map[[16]byte]Label{}
	}
}

func (b *Buffer) here() mark { return mark{int32(len(b.Bytes)), int32(len(b.gaps))} }

// NewLabel returns a label that is still to be bound.
func (b *Buffer) NewLabel() Label {
	b.labels = append(b.labels, mark{})
	return Label(len(b.labels) - 1)
}

// Bind puts a label here.
func (b *Buffer) Bind(l Label) { b.labels[l] = b.here() }

// Branch appends a branch.
func (b *Buffer) Branch(branch Branch) {
	b.gaps = append(b.gaps, gap{branch: branch, offset: int32(len(b.Bytes))})
}

// Align pads to a multiple of align, unless that takes more than limit bytes.
func (b *Buffer) Align(align, limit int32) {
	b.gaps = append(b.gaps, gap{offset: int32(len(b.Bytes)), align: align, limit: limit})
}

// Word appends 32 bits.
func (b *Buffer) Word(w uint32) { b.Bytes = binary.LittleEndian.AppendUint32(b.Bytes, w) }

// Distance appends a word that holds addend plus the distance from one label to
// another. If from is 0, the distance is from the word itself.
func (b *Buffer) Distance(from, to Label, addend int32) {
	b.refs = append(b.refs, labelRef{b.here(), to, from})
	b.Word(uint32(addend))
}

// Reloc says that what is appended next refers to a symbol.
func (b *Buffer) Reloc(kind obj.RelocKind, symbol string, addend int64) {
	b.relocs = append(b.relocs, pendingReloc{b.here(), obj.Reloc{Target: symbol, Addend: addend, Kind: kind}})
}

// Origin says where in the module the code that follows came from.
func (b *Buffer) Origin(pos uint32) {
	if n := len(b.origins); pos != 0 && (n == 0 || b.origins[n-1].pos != pos) {
		b.origins = append(b.origins, pendingOrigin{b.here(), pos})
	}
}

// Constant returns the label of 16 aligned bytes that will follow the code.
func (b *Buffer) Constant(bytes [16]byte) Label {
	label, ok := b.pooled[bytes]
	if !ok {
		label = b.NewLabel()
		b.pooled[bytes], b.constants = label, append(b.constants, constant{bytes, label})
	}
	return label
}

// Finish returns the code as a symbol, aligned to at least align.
func (b *Buffer) Finish(name string, align int32, enc Encoder) *Code {
	if len(b.constants) > 0 {
		b.Align(16, 16)
	}
	for _, c := range b.constants {
		b.Bind(c.label)
		b.Bytes = append(b.Bytes, c.bytes[:]...)
	}
	b.sizeGaps(enc)
	code, copied := make([]byte, 0, b.address(b.here())), int32(0)
	for _, g := range b.gaps {
		code, copied = append(code, b.Bytes[copied:g.offset]...), g.offset
		if align = max(align, g.align); g.align != 0 {
			code = enc.AppendPadding(code, g.size)
		} else {
			code = enc.AppendBranch(code, g.branch, g.size, b.address(b.labels[g.branch.To])-int32(len(code)))
		}
	}
	code = append(code, b.Bytes[copied:]...)
	for _, ref := range b.refs {
		from := ref.at
		if ref.from != 0 {
			from = b.labels[ref.from]
		}
		field := code[b.address(ref.at):]
		binary.LittleEndian.PutUint32(field, binary.LittleEndian.Uint32(field)+uint32(b.address(b.labels[ref.to])-b.address(from)))
	}
	out := &Code{
		Symbol:  &obj.Symbol{Name: name, Section: obj.Text, Align: uint32(align), Bytes: code, Unwind: b.finishUnwind()},
		Origins: slices.Grow([]Origin(nil), len(b.origins)),
	}
	out.Symbol.Relocs = slices.Grow(out.Symbol.Relocs, len(b.relocs))
	for _, reloc := range b.relocs {
		reloc.Offset = uint32(b.address(reloc.at))
		out.Symbol.Relocs = append(out.Symbol.Relocs, reloc.Reloc)
	}
	for _, origin := range b.origins {
		out.Origins = append(out.Origins, Origin{uint32(b.address(origin.at)), origin.pos})
	}
	return out
}

func (b *Buffer) address(m mark) int32 { return m.offset + b.inserted[m.gaps] }

// sizeGaps starts every branch short, and lengthens those that do not reach
// until all do.
func (b *Buffer) sizeGaps(enc Encoder) {
	b.inserted = ssa.Cleared(b.inserted, len(b.gaps)+1)
	for round, grown := 0, true; grown; round++ {
		grown = round == 0
		for i := range b.gaps {
			if g := &b.gaps[i]; g.align == 0 {
				distance := b.address(b.labels[g.branch.To]) - g.offset - b.inserted[i]
				if round >= maxRelaxRounds {
					distance = math.MaxInt32
				}
				if size := enc.BranchSize(g.branch, distance); size > g.size {
					g.size, grown = size, true
				}
			}
		}
		for i := range b.gaps {
			g := &b.gaps[i]
			if g.align != 0 {
				if g.size = -(g.offset + b.inserted[i]) & (g.align - 1); g.size > g.limit {
					g.size = 0
				}
			}
			b.inserted[i+1] = b.inserted[i] + g.size
		}
	}
}
