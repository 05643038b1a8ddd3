package arm64

import (
	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/ssa"
)

// condition is a condition code as it is encoded.
type condition uint8

const (
	eq condition = iota
	ne
	hs
	lo
	mi
	pl
	_
	_
	hi
	ls
	ge
	lt
	gt
	le
)

func (c condition) negated() condition { return c ^ 1 }

// conditions holds the code for each relation, after cmp or fcmp.
var conditions = [...]condition{
	ssa.Eq: eq, ssa.Ne: ne, ssa.LtS: lt, ssa.GeS: ge, ssa.GtS: gt, ssa.LeS: le,
	ssa.LtU: lo, ssa.GeU: hs, ssa.GtU: hi, ssa.LeU: ls,
	ssa.FEq: eq, ssa.FNe: ne, ssa.FLt: mi, ssa.FNotLt: pl, ssa.FGt: gt, ssa.FNotGt: le,
	ssa.FLe: ls, ssa.FNotLe: hi, ssa.FGe: ge, ssa.FNotGe: lt,
}

// satisfying holds a setting of the flags N, Z, C and V under which each code holds.
var satisfying = [le + 1]fields{eq: 0b0100, hs: 0b0010, mi: 0b1000, hi: 0b0010, lt: 0b1000, le: 0b0100}

// otherwise encodes when a conditional comparison is made, and which code is to
// hold if it is not.
func otherwise(when, holds condition) fields { return fields(when)<<12 | satisfying[holds] }

// branch is an instruction that refers to a label, with a distance of zero.
type branch uint32

const (
	wordB = 0x14000000

	always      branch = wordB
	wordIf      branch = 0x54000000
	wordIfZero  branch = 0x34000000
	wordIfClear branch = 0x36000000
	wordADR     branch = 0x10000000
	wordLiteral branch = 0x9c000000 // ldr of 16 bytes
)

func ifFlags(c condition) branch { return wordIf | branch(c) }

func ifZero(r ssa.Reg, size uint8) branch { return wordIfZero | branch(width(size)) | branch(r) }

func ifClear(r ssa.Reg, bit int) branch {
	return wordIfClear | branch(bit>>5)<<31 | branch(bit&31)<<19 | branch(r)
}

func (b branch) negated() branch {
	if b>>24 == wordIf>>24 {
		return b ^ 1
	}
	return b ^ 1<<24
}

// The kinds of reference to a label.
const (
	kindJump uint8 = iota
	kindConditional
	kindBitTest
	kindAddress
	kindLiteral
)

// reaches describes each kind: the bits in its distance, which counts
// instructions, and the size of the form that goes further. A jump has no such
// form, because the linker refuses a function too long for one.
var reaches = [...]struct {
	bits, shift uint8
	farSize     int32
}{
	kindJump:        {26, 0, 4},
	kindConditional: {19, 5, 8},
	kindBitTest:     {14, 5, 8},
	kindAddress:     {19, 5, 16},
	kindLiteral:     {19, 5, 16},
}

func (a *assembler) refer(kind uint8, b branch, to codegen.Label) {
	a.lastAccess = pairable{}
	a.Branch(codegen.Branch{To: to, Kind: kind, Operand: uint32(b)})
}

func (a *assembler) jump(b branch, to codegen.Label) {
	switch {
	case b == always:
		a.refer(kindJump, b, to)
	case b&0x7e000000 == wordIfClear:
		a.refer(kindBitTest, b, to)
	default:
		a.refer(kindConditional, b, to)
	}
}

func (a *assembler) bind(l codegen.Label) {
	a.lastAccess = pairable{}
	a.Bind(l)
}

// addressOfLabel and loadLiteral may overwrite both integer scratch registers.
func (a *assembler) addressOfLabel(dst ssa.Reg, l codegen.Label) {
	a.refer(kindAddress, wordADR|branch(dst), l)
}

func (a *assembler) loadLiteral(dst ssa.Reg, l codegen.Label) {
	a.refer(kindLiteral, wordLiteral|branch(dst&31), l)
}

// branchEncoder implements codegen.Encoder.
type branchEncoder struct{}

func (branchEncoder) BranchSize(b codegen.Branch, distance int32) int32 {
	reach := reaches[b.Kind]
	if limit := int32(2) << reach.bits; -limit <= distance && distance < limit {
		return 4
	}
	return reach.farSize
}

func (b branch) across(kind uint8, distance int32) uint32 {
	reach := reaches[kind]
	return uint32(b) | uint32(distance>>2)&(1<<reach.bits-1)<<reach.shift
}

func (branchEncoder) AppendBranch(code []byte, b codegen.Branch, size, distance int32) []byte {
	word, dst := branch(b.Operand), ssa.Reg(b.Operand&31)
	switch size {
	case 4:
		return appendWords(code, word.across(b.Kind, distance))
	case 8:
		return appendWords(code, word.negated().across(b.Kind, 8), always.across(kindJump, distance-4))
	}
	last := encode(opsAdd.reg, width(8)|extended(sxtw, 0), dst, scratch, farScratch)
	if b.Kind == kindLiteral {
		last = load(v0+dst, 16).indexedWord(scratch, farScratch, sxtw)
	}
	return appendWords(code, uint32(wordADR)|registerBits(scratch),
		encode(opMovz, halfword(uint64(distance), 0), farScratch), encode(opMovk, halfword(uint64(distance), 1), farScratch), last)
}

func (branchEncoder) AppendPadding(code []byte, size int32) []byte {
	for range size / 4 {
		code = appendWords(code, wordNOP)
	}
	return code
}
