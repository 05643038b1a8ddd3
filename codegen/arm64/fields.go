package arm64

import "math/bits"

// fields are the bits of an instruction besides its opcode and its registers.
type fields uint32

// width makes an integer instruction as wide as size bytes, 4 or 8.
func width(size uint8) fields { return fields(size/8) << 31 }

// precision makes a floating-point instruction, or its lanes, size bytes wide.
func precision(size uint8) fields { return fields(size/8) << 22 }

func log2(size uint8) int { return bits.TrailingZeros8(size) }

// arithmeticImm encodes 12 bits, which may be shifted left by 12.
func arithmeticImm(value int64) (fields, bool) {
	if value&^0xfff == 0 {
		return fields(value) << 10, true
	}
	return 1<<22 | fields(value>>12&0xfff)<<10, value&^0xfff000 == 0
}

// logicalImm encodes a value that repeats one rotated run of ones.
func logicalImm(value int64, size uint8) (fields, bool) {
	v := uint64(value)
	if size == 4 {
		v = v<<32 | v&0xffff_ffff
	}
	if v == 0 || ^v == 0 {
		return 0, false
	}
	period := 64
	for period > 2 && bits.RotateLeft64(v, period/2) == v {
		period /= 2
	}
	start, ones := bits.TrailingZeros64(v&^bits.RotateLeft64(v, 1)), bits.OnesCount64(v)*period/64
	f := fields(period/64)<<22 | fields(-start&(period-1))<<16 | fields(-2*period&0x3f|(ones-1))<<10
	return f, bits.RotateLeft64(v, -start)&(1<<period-1) == 1<<ones-1
}

// halfword encodes part number n of a value, for movz, movn and movk.
func halfword(value uint64, n int) fields { return fields(n)<<21 | fields(uint16(value>>(16*n)))<<5 }

// shiftKind is a way to shift the second operand.
type shiftKind uint8

const (
	lsl shiftKind = iota
	lsr
	asr
	ror // for logical instructions only
)

func shifted(kind shiftKind, count int) fields { return fields(kind)<<22 | fields(count)<<10 }

// extension is a way to widen the second operand of an addition, or an index.
type extension uint8

const (
	uxtb extension = iota
	uxth
	uxtw
	uxtx
	sxtb
	sxth
	sxtw
)

// maxExtendedShift is how far an extended operand can then be shifted left.
const maxExtendedShift = 4

const isExtended fields = 1 << 21

// extended turns register 31, as the first operand or the result, into sp.
func extended(e extension, shift int) fields { return isExtended | fields(e)<<13 | fields(shift)<<10 }

// bitfield encodes a move of the source's bits up to number top, rotated right.
func bitfield(size uint8, rotation, top int) fields {
	return width(size) | fields(size/8)<<22 | fields(rotation&(8*int(size)-1))<<16 | fields(top)<<10
}

// fromBit encodes where in its two operands extr starts.
func fromBit(size uint8, bit int) fields { return bitfield(size, 0, bit) }

// floatImm returns the 8-bit form of a float: a sign, three bits of exponent and
// four of fraction.
func floatImm(value uint64, size uint8) (uint8, bool) {
	zeros, repeats := 19, 5
	if size == 8 {
		zeros, repeats = 48, 8
	}
	rest := value >> zeros
	exponent := rest >> 6 & (2<<repeats - 1)
	imm := uint8(rest>>(7+repeats)<<7 | rest&0x7f)
	return imm, value&(1<<zeros-1) == 0 && (exponent == 1<<repeats || exponent == 1<<repeats-1)
}

// vectorImm encodes, for movi and its kin, a vector that holds half twice.
func vectorImm(half uint64) (fields, bool) {
	const inverse, shifted16, bytes, floats = 1 << 29, 0x8 << 12, 0xe << 12, 0xf << 12
	imm := func(b uint8) fields { return fields(b>>5)<<16 | fields(b&31)<<5 }
	repeats := func(period int) bool { return bits.RotateLeft64(half, period) == half }
	if lowBits := half & 0x0101_0101_0101_0101; lowBits*0xff == half {
		return inverse | bytes | imm(uint8(lowBits*0x0102_0408_1020_4080>>56)), true
	}
	if repeats(8) {
		return bytes | imm(uint8(half)), true
	}
	if !repeats(32) {
		b, ok := floatImm(half, 8)
		return inverse | floats | imm(b), ok
	}
	form, mask := fields(0), uint32(0xffff_ffff)
	if repeats(16) {
		form, mask = shifted16, 0xffff
	}
	for _, lane := range [...]uint32{uint32(half) & mask, ^uint32(half) & mask} {
		if n := bits.TrailingZeros32(lane) / 8; lane>>(8*n) <= 0xff {
			return form | fields(n)<<13 | imm(uint8(lane>>(8*n))), true
		}
		form |= inverse
	}
	b, ok := floatImm(half&0xffff_ffff, 4)
	return floats | imm(b), ok
}

// lanes gives a NEON instruction integer lanes of size bytes.
func lanes(size uint8) fields { return fields(log2(size)) << 22 }

// upperHalf selects the second form of a widening instruction, and the 64-bit umov.
const upperHalf fields = 1 << 30

// element names one lane of size bytes.
func element(size, lane uint8) fields { return fields((2*lane+1)*size) << 16 }

// sourceElement names the lane that ins reads, or the byte at which ext starts.
func sourceElement(size, lane uint8) fields { return fields(lane*size) << 11 }

// lanesLeft and lanesRight encode a lane size together with a shift's count.
func lanesLeft(size uint8, count int) fields  { return fields(8*int(size)+count) << 16 }
func lanesRight(size uint8, count int) fields { return fields(16*int(size)-count) << 16 }
