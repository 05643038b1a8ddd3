package amd64

import "github.com/ingot-wasm/ingot/ssa"

// A shuffle's picks give, for each byte of the result, the number of a byte in
// its two operands laid end to end.

func picksOf(pick func(i uint8) uint8) (picks [16]byte) {
	for i := range uint8(16) {
		picks[i] = pick(i)
	}
	return picks
}

var identity = picksOf(func(i uint8) uint8 { return i })

// zeroPick stands for any byte of a second operand that is zero.
const zeroPick = 16

func broadcasting(size, lane uint8) [16]byte {
	return picksOf(func(i uint8) uint8 { return lane*size + i%size })
}

// interleaving alternates the lanes of both operands, from byte start of each.
func interleaving(size, start uint8) [16]byte {
	return picksOf(func(i uint8) uint8 { return i/size%2*16 + start + i/(2*size)*size + i%size })
}

// sliding moves the bytes in each lane up by distance, and zeros in after them.
func sliding(size uint8, distance int) [16]byte {
	return picksOf(func(i uint8) uint8 {
		if from := int(i%size) - distance; from < 0 || from >= int(size) {
			return zeroPick
		}
		return uint8(int(i) - distance)
	})
}

// withZeros makes every pick from the second operand a zeroPick.
func withZeros(picks [16]byte) [16]byte {
	return picksOf(func(i uint8) uint8 { return min(picks[i], zeroPick) })
}

// fromOne makes every pick one from the first operand.
func fromOne(picks [16]byte) [16]byte { return picksOf(func(i uint8) uint8 { return picks[i] & 15 }) }

// exchanged returns the picks for the operands in the other order.
func exchanged(picks [16]byte) [16]byte { return picksOf(func(i uint8) uint8 { return picks[i] ^ 16 }) }

// lanePicks returns the picks as lane numbers, if they move only whole lanes.
func lanePicks(picks [16]byte, size uint8) (lanes [8]uint8, ok bool) {
	for i := range uint8(16) {
		lanes[i/size] = picks[i-i%size] / size
		if picks[i] != lanes[i/size]*size+i%size {
			return lanes, false
		}
	}
	return lanes, true
}

// shuffleOrder returns four lane numbers as the immediate of pshufd and its kin.
func shuffleOrder(lanes []uint8) uint8 {
	return lanes[0]&3 | lanes[1]&3<<2 | lanes[2]&3<<4 | lanes[3]&3<<6
}

// shuffleForm is an instruction that performs a shuffle.
type shuffleForm struct {
	op  ssa.Op
	imm uint8
	// reads is how many bytes a unary op takes from its r/m operand, and is 0 if
	// that must be a register.
	reads uint8
}

// pairForms holds the fixed shuffles of two operands.
var pairForms = func() map[[16]byte]shuffleForm {
	forms := map[[16]byte]shuffleForm{}
	for start := uint8(1); start < 16; start++ {
		forms[picksOf(func(i uint8) uint8 { return (start + i) ^ 16 })] = shuffleForm{op: opPalignr, imm: start}
	}
	for size := uint8(1); size <= 8; size *= 2 {
		forms[interleaving(size, 0)] = shuffleForm{op: opsPunpckl.of(size)}
		forms[interleaving(size, 8)] = shuffleForm{op: opsPunpckh.of(size)}
	}
	return forms
}()

// repeatedForms holds pairForms with one operand in both places.
var repeatedForms = func() map[[16]byte]shuffleForm {
	forms := map[[16]byte]shuffleForm{}
	for picks, form := range pairForms {
		forms[fromOne(picks)] = form
	}
	return forms
}()

// zeroingForms holds the unary ops that mix an operand with zeros.
var zeroingForms = func() map[[16]byte]shuffleForm {
	forms := map[[16]byte]shuffleForm{withZeros(interleaving(8, 0)): {op: opMovq, reads: 8}}
	for distance := 1; distance < 16; distance++ {
		forms[sliding(16, distance)] = shuffleForm{op: opPslldq, imm: uint8(distance)}
		forms[sliding(16, -distance)] = shuffleForm{op: opPsrldq, imm: uint8(distance)}
	}
	for size := uint8(2); size <= 8; size *= 2 {
		forms[withZeros(interleaving(size/2, 0))] = shuffleForm{op: opsPmovzx.of(size), reads: 8}
		for distance := 1; distance < int(size); distance++ {
			forms[sliding(size, distance)] = shuffleForm{op: opsPsll.byImm.of(size), imm: uint8(8 * distance)}
			forms[sliding(size, -distance)] = shuffleForm{op: opsPsrl.byImm.of(size), imm: uint8(8 * distance)}
		}
	}
	return forms
}()

// unaryForm finds an op that rearranges one operand as its immediate says.
func unaryForm(picks [16]byte, v3 bool) (shuffleForm, bool) {
	if lanes, ok := lanePicks(picks, 4); ok {
		return shuffleForm{opPshufd, shuffleOrder(lanes[:]), 16}, true
	}
	for size := uint8(1); v3 && size <= 2; size++ {
		if picks == broadcasting(size, 0) {
			return shuffleForm{op: opsBroadcast.of(size), reads: size}, true
		}
	}
	lanes, ok := lanePicks(picks, 2)
	low, high := [4]uint8(lanes[:4]), [4]uint8(lanes[4:])
	switch {
	case ok && high == [4]uint8{4, 5, 6, 7} && max(low[0], low[1], low[2], low[3]) < 4:
		return shuffleForm{opPshuflw, shuffleOrder(low[:]), 16}, true
	case ok && low == [4]uint8{0, 1, 2, 3} && min(high[0], high[1], high[2], high[3]) >= 4:
		return shuffleForm{opPshufhw, shuffleOrder(high[:]), 16}, true
	}
	return shuffleForm{}, false
}

// binaryForm finds an op that shuffles two operands, in the order given.
func binaryForm(picks [16]byte) (shuffleForm, bool) {
	if form, ok := blendForm(picks); ok {
		return form, true
	}
	if form, ok := pairForms[picks]; ok {
		return form, true
	}
	lanes, ok := lanePicks(picks, 4)
	if !ok {
		return shuffleForm{}, false
	}
	if max(lanes[0], lanes[1]) < 4 && min(lanes[2], lanes[3]) >= 4 {
		return shuffleForm{op: opShufps, imm: shuffleOrder(lanes[:])}, true
	}
	for to, from := range lanes[:4] {
		rest := [4]uint8(lanes[:4])
		if rest[to] = uint8(to); from >= 4 && rest == [4]uint8{0, 1, 2, 3} {
			return shuffleForm{op: opInsertLane, imm: from&3<<6 | uint8(to)<<4}, true
		}
	}
	return shuffleForm{}, false
}

// blendForm finds an op that leaves every lane in its place.
func blendForm(picks [16]byte) (shuffleForm, bool) {
	for _, blend := range [...]struct {
		op   ssa.Op
		size uint8
	}{{opBlendps, 4}, {opPblendw, 2}} {
		if _, ok := lanePicks(picks, blend.size); ok && fromOne(picks) == identity {
			form := shuffleForm{op: blend.op}
			for lane := range 16 / blend.size {
				form.imm |= picks[lane*blend.size] / 16 << lane
			}
			return form, true
		}
	}
	return shuffleForm{}, false
}
