package arm64

import (
	"encoding/binary"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
)

// assembler appends instructions. None of its own sequences changes the flags.
type assembler struct {
	codegen.Buffer
	lastAccess pairable
}

const (
	wordADRP = 0x90000000
	wordBL   = 0x94000000
	wordBR   = 0xd61f0000
	wordBLR  = 0xd63f0000
	wordRET  = 0xd65f03c0
	wordSVC  = 0xd4000001
	wordNOP  = 0xd503201f
	wordUDF  = 0x00000000
)

// registerShifts places the destination and up to three operands.
var registerShifts = [...]uint8{0, 5, 16, 10}

func registerBits(regs ...ssa.Reg) (word uint32) {
	for i, r := range regs {
		word |= uint32(r&31) << registerShifts[i]
	}
	return word
}

func encode(op ssa.Op, f fields, regs ...ssa.Reg) uint32 {
	return rowOf(op).word | uint32(f) | registerBits(regs...)
}

func (a *assembler) op(op ssa.Op, f fields, regs ...ssa.Reg) { a.Word(encode(op, f, regs...)) }

// copy copies a whole register, which is not sp, to another of its bank.
func (a *assembler) copy(dst, src ssa.Reg) {
	switch {
	case dst == src:
	case dst < v0:
		a.op(opsOrr.reg, width(8), dst, zr, src)
	default:
		a.op(opVOrr, 0, dst, src, src)
	}
}

// halfwordsOther counts the 16-bit parts of value that differ from those of fill.
func halfwordsOther(value, fill uint64) (count int) {
	for rest := value ^ fill; rest != 0; rest >>= 16 {
		if uint16(rest) != 0 {
			count++
		}
	}
	return count
}

// moveImm puts a constant in a register, in as few instructions as it can find.
func (a *assembler) moveImm(dst ssa.Reg, value uint64) {
	size, ones := uint8(8), ^uint64(0)
	if value>>32 == 0 {
		size, ones = 4, 0xffff_ffff
	}
	op, fill := opMovz, uint64(0)
	if halfwordsOther(value, ones) < halfwordsOther(value, 0) {
		op, fill = opMovn, ones
	}
	if halfwordsOther(value, fill) > 1 && a.moveImmAtOnce(dst, value, size) {
		return
	}
	if value == fill {
		a.op(op, width(size), dst)
	}
	for n, invert := 0, fill; n < int(size)/2; n++ {
		if uint16((value^fill)>>(16*n)) != 0 {
			a.op(op, width(size)|halfword(value^invert, n), dst)
			op, invert = opMovk, 0
		}
	}
}

func (a *assembler) moveImmAtOnce(dst ssa.Reg, value uint64, size uint8) bool {
	if imm, ok := logicalImm(int64(value), size); ok {
		a.op(opsOrr.imm, width(size)|imm, dst, zr)
		return true
	}
	imm, ok := arithmeticImm(int64(value - abi.FixedMemoryBase))
	if ok {
		a.op(opsAdd.imm, width(8)|imm, dst, memoryBase)
	}
	return ok
}

// addImm adds any offset to an address. Either register may be sp.
func (a *assembler) addImm(dst, src ssa.Reg, offset int64) {
	ops := opsAdd
	if offset < 0 {
		ops, offset = opsSub, -offset
	}
	if offset>>24 != 0 {
		a.moveImm(farScratch, uint64(offset))
		a.op(ops.reg, width(8)|extended(uxtx, 0), dst, src, farScratch)
		return
	}
	if high := offset &^ 0xfff; high != 0 {
		imm, _ := arithmeticImm(high)
		a.op(ops.imm, width(8)|imm, dst, src)
		src = dst
	}
	if imm, _ := arithmeticImm(offset & 0xfff); imm != 0 || dst != src {
		a.op(ops.imm, width(8)|imm, dst, src)
	}
}

// compareImm compares the low size bytes of a register with a number that is not negative.
func (a *assembler) compareImm(r ssa.Reg, value int64, size uint8) {
	if imm, ok := arithmeticImm(value); ok {
		a.op(opsSubs.imm, width(size)|imm, zr, r)
		return
	}
	a.moveImm(farScratch, uint64(value))
	a.op(opsSubs.reg, width(size), zr, r, farScratch)
}

// moveFloatImm puts a float in the lowest lane of a register.
func (a *assembler) moveFloatImm(dst ssa.Reg, value uint64, size uint8) {
	half := value
	if size == 4 {
		half |= value << 32
	}
	if imm, ok := floatImm(value, size); ok {
		a.op(opFmovImm, precision(size)|fields(imm)<<13, dst)
	} else if imm, ok := vectorImm(half); ok {
		a.op(opVMovi, imm, dst)
	} else if halfwordsOther(value, 0) <= 2 {
		a.moveImm(scratch, value)
		a.op(opFromInt, width(size)|precision(size), dst, scratch)
	} else {
		var bytes [16]byte
		binary.LittleEndian.PutUint64(bytes[:], value)
		a.loadLiteral(dst, a.Constant(bytes))
	}
}

func (a *assembler) moveVectorImm(dst ssa.Reg, bytes [16]byte) {
	low, high := binary.LittleEndian.Uint64(bytes[:]), binary.LittleEndian.Uint64(bytes[8:])
	if imm, ok := vectorImm(low); ok && low == high {
		a.op(opVMovi, imm, dst)
	} else {
		a.loadLiteral(dst, a.Constant(bytes))
	}
}

func (a *assembler) page(dst ssa.Reg, symbol string, offset int64) {
	a.Reloc(obj.Page21, symbol, offset)
	a.Word(wordADRP | registerBits(dst))
}

func (a *assembler) addressOf(dst ssa.Reg, symbol string) {
	a.page(dst, symbol, 0)
	a.Reloc(obj.Low12, symbol, 0)
	a.op(opsAdd.imm, width(8), dst, dst)
}

func (a *assembler) callSymbol(symbol string) {
	a.Reloc(obj.Call26, symbol, 0)
	a.Word(wordBL)
}

func (a *assembler) jumpToSymbol(symbol string) {
	a.Reloc(obj.Jump26, symbol, 0)
	a.Word(wordB)
}

func (a *assembler) callRegister(r ssa.Reg) { a.Word(wordBLR | registerBits(0, r)) }
