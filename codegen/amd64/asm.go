package amd64

import (
	"encoding/binary"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/ssa"
)

// encoding is an opcode as the manuals write it, a byte each for the mandatory
// prefix, the escape and the opcode: 0x66_38_00 is 66 0F 38 00, 0xf2_0f_58 is
// F2 0F 58, and 0x8b is just that.
type encoding uint32

// Flags of an encoding.
const (
	wide    encoding = 1 << (24 + iota) // REX.W or VEX.W
	word                                // 16-bit operands
	byteReg                             // the reg field names a byte register
	byteRM                              // so does the r/m field
)

func (enc encoding) prefix() byte { return byte(enc >> 16) }
func (enc encoding) escape() byte { return byte(enc >> 8) }

// sized sets the operand size. For one byte, enc must be of the usual kind whose
// opcode then has its lowest bit clear.
func (enc encoding) sized(size uint8) encoding {
	switch size {
	case 1:
		return enc&^1 | byteReg | byteRM
	case 2:
		return enc | word
	case 8:
		return enc | wide
	}
	return enc
}

const noReg ssa.Reg = 0xff

// operand is what a ModRM byte can name: a register or an address.
type operand struct {
	base, index ssa.Reg // a register operand is base
	scale       uint8   // as a shift
	isMem       bool
	// inMemory addresses wrap at 32 bits and count from the GS base.
	inMemory bool
	locked   bool // the instruction is atomic
	disp     int32
	label    codegen.Label // added to disp, if set
	symbol   string        // likewise
}

func register(r ssa.Reg) operand { return operand{base: r, index: noReg} }

func at(base ssa.Reg, disp int32) operand {
	return operand{base: base, index: noReg, isMem: true, disp: disp}
}

func atLabel(l codegen.Label) operand {
	return operand{base: noReg, index: noReg, isMem: true, label: l}
}

func (o *operand) is(r ssa.Reg) bool { return !o.isMem && o.base == r }

// immediate is a constant at the end of an instruction; of size 0 there is none.
type immediate struct {
	value int32
	size  uint8
}

var noImm immediate

func imm8(value uint8) immediate { return immediate{int32(value), 1} }

func fitsInt8(n int64) bool  { return n == int64(int8(n)) }
func fitsInt32(n int64) bool { return n == int64(int32(n)) }

// assembler encodes instructions.
type assembler struct {
	codegen.Buffer
	avx bool
}

func (a *assembler) bytes(b ...byte) { a.Bytes = append(a.Bytes, b...) }

// extensions returns the R, X and B bits of a REX prefix.
func extensions(reg ssa.Reg, rm *operand) byte {
	bits := byte(reg) & 8 >> 1
	if rm.index != noReg {
		bits |= byte(rm.index) & 8 >> 2
	}
	if rm.base != noReg {
		bits |= byte(rm.base) & 8 >> 3
	}
	return bits
}

func (a *assembler) op(enc encoding, reg ssa.Reg, rm operand) { a.opImm(enc, reg, rm, noImm) }

// opImm appends an instruction in the legacy encoding. For an opcode that the
// reg field extends, reg is that digit.
func (a *assembler) opImm(enc encoding, reg ssa.Reg, rm operand, imm immediate) {
	code := a.Bytes
	if rm.inMemory {
		code = append(code, 0x65, 0x67)
	}
	if enc&word != 0 {
		code = append(code, 0x66)
	}
	if rm.locked {
		code = append(code, 0xf0)
	}
	if enc.prefix() != 0 {
		code = append(code, enc.prefix())
	}
	rex := extensions(reg, &rm)
	if enc&wide != 0 {
		rex |= 8
	}
	// Without a REX prefix, byte registers 4 to 7 are AH to BH.
	if rex != 0 || enc&byteReg != 0 && reg >= rsp || enc&byteRM != 0 && !rm.isMem && rm.base >= rsp {
		code = append(code, 0x40|rex)
	}
	switch escape := enc.escape(); escape {
	case 0:
	case 0x0f:
		code = append(code, 0x0f)
	default:
		code = append(code, 0x0f, escape)
	}
	a.Bytes = append(code, byte(enc))
	a.operands(reg, &rm, imm)
}

var (
	vexPrefixes = [256]byte{0x66: 1, 0xf3: 2, 0xf2: 3}
	vexMaps     = [256]byte{0x0f: 1, 0x38: 2, 0x3a: 3}
)

// vex appends a 128-bit or scalar instruction in the VEX encoding. One that has
// no use for the extra register takes 0 there.
func (a *assembler) vex(enc encoding, reg, extra ssa.Reg, rm operand, imm immediate) {
	if rm.inMemory {
		a.bytes(0x65, 0x67)
	}
	inverted, last := ^extensions(reg, &rm)<<5, ^byte(extra)&15<<3|vexPrefixes[enc.prefix()]
	if enc&wide == 0 && enc.escape() == 0x0f && inverted&0x60 == 0x60 {
		a.bytes(0xc5, inverted&0x80|last, byte(enc))
	} else {
		if enc&wide != 0 {
			last |= 0x80
		}
		a.bytes(0xc4, inverted|vexMaps[enc.escape()], last, byte(enc))
	}
	a.operands(reg, &rm, imm)
}

// sse appends an instruction that has two operands in either encoding.
func (a *assembler) sse(enc encoding, reg ssa.Reg, rm operand, imm immediate) {
	a.sse3(enc, reg, 0, rm, imm)
}

// sse3 appends an instruction that has a first source under AVX. Without AVX,
// that source is reg itself.
func (a *assembler) sse3(enc encoding, reg, source ssa.Reg, rm operand, imm immediate) {
	if a.avx {
		a.vex(enc, reg, source, rm, imm)
	} else {
		a.opImm(enc, reg, rm, imm)
	}
}

// operands appends the ModRM byte and all that follows it.
func (a *assembler) operands(reg ssa.Reg, rm *operand, imm immediate) {
	const useSIB, noBase, noIndex = 4, 5, 4
	field := byte(reg) & 7 << 3
	sib := byte(noIndex << 3)
	if rm.index != noReg {
		sib = rm.scale<<6 | byte(rm.index)&7<<3
	}
	// A RIP-relative address counts from the end of the instruction.
	fromEnd := rm.disp - 4 - int32(imm.size)
	switch base := byte(rm.base) & 7; {
	case !rm.isMem:
		a.bytes(0xc0 | field | base)
	case rm.label != 0:
		a.bytes(field | noBase)
		a.Distance(0, rm.label, fromEnd)
	case rm.base == noReg && rm.index == noReg && rm.symbol != "":
		a.bytes(field | noBase)
		a.Reloc(obj.Rel32, rm.symbol, int64(fromEnd))
		a.Word(0)
	case rm.base == noReg:
		a.bytes(field|useSIB, sib|noBase)
		a.displacement(rm)
	default:
		mod := byte(0x80)
		if rm.symbol == "" && fitsInt8(int64(rm.disp)) {
			if mod = 0x40; rm.disp == 0 && base != noBase {
				mod = 0
			}
		}
		if rm.index != noReg || base == useSIB {
			a.bytes(mod|field|useSIB, sib|base)
		} else {
			a.bytes(mod | field | base)
		}
		switch mod {
		case 0x40:
			a.bytes(byte(rm.disp))
		case 0x80:
			a.displacement(rm)
		}
	}
	if imm.size != 0 {
		a.Word(uint32(imm.value))
		a.Bytes = a.Bytes[:len(a.Bytes)-4+int(imm.size)]
	}
}

func (a *assembler) displacement(rm *operand) {
	if rm.symbol == "" {
		a.Word(uint32(rm.disp))
		return
	}
	a.Reloc(obj.Abs32, rm.symbol, int64(rm.disp))
	a.Word(0)
}

// opReg appends an instruction whose opcode holds its register.
func (a *assembler) opReg(enc encoding, r ssa.Reg) {
	rex := byte(r) >> 3
	if enc&wide != 0 {
		rex |= 8
	}
	if rex != 0 {
		a.bytes(0x40 | rex)
	}
	a.bytes(byte(enc) | byte(r)&7)
}

// moveImm sets a register without touching the flags.
func (a *assembler) moveImm(r ssa.Reg, value int64) {
	switch {
	case value == int64(uint32(value)):
		a.opReg(0xb8, r)
		a.Word(uint32(value))
	case fitsInt32(value):
		a.opImm(0xc7|wide, 0, register(r), immediate{int32(value), 4})
	default:
		a.opReg(0xb8|wide, r)
		a.Bytes = binary.LittleEndian.AppendUint64(a.Bytes, uint64(value))
	}
}

// The operations of the arithmetic group, by their digit.
const (
	aluAdd ssa.Reg = 0
	aluOr  ssa.Reg = 1
	aluAdc ssa.Reg = 2
	aluSbb ssa.Reg = 3
	aluAnd ssa.Reg = 4
	aluSub ssa.Reg = 5
	aluXor ssa.Reg = 6
	aluCmp ssa.Reg = 7
)

// aluLoad and aluStore return an operation's forms that write reg and r/m.
func aluLoad(operation ssa.Reg) encoding  { return encoding(operation)<<3 | 3 }
func aluStore(operation ssa.Reg) encoding { return encoding(operation)<<3 | 1 }

func (a *assembler) aluImm(operation ssa.Reg, size uint8, rm operand, value int64) {
	if size > 1 && fitsInt8(value) {
		a.opImm(encoding(0x83).sized(size), operation, rm, imm8(uint8(value)))
	} else {
		a.opImm(encoding(0x81).sized(size)&^byteReg, operation, rm, immediate{int32(value), min(size, 4)})
	}
}

func (a *assembler) callSymbol(symbol string) {
	a.bytes(0xe8)
	a.Reloc(obj.Rel32, symbol, -4)
	a.Word(0)
}
