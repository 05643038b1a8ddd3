package amd64

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// clearedByte in the control operand of pshufb gives zero.
const clearedByte = 0x80

func (s *selector) lowerSwizzle(x, indexes ssa.Value) ssa.Value {
	if picks, ok := s.F.VectorBytes(indexes); ok {
		return s.shuffle(x, s.zeros(), withZeros(picks))
	}
	return s.step(opPshufb, x, s.packed(opsPaddus.of(1), indexes, s.lanes(1, clearedByte-16)))
}

func (s *selector) shuffle(x, y ssa.Value, picks [16]byte) ssa.Value {
	switch {
	case x == y || slices.Max(picks[:]) < 16:
		y, picks = x, fromOne(picks)
	case slices.Min(picks[:]) >= 16:
		x, picks = y, fromOne(picks)
	case s.F.At(x).IsConst():
		x, y, picks = y, x, exchanged(picks)
	}
	first, firstIsConst := s.F.VectorBytes(x)
	second, secondIsConst := s.F.VectorBytes(y)
	switch {
	case firstIsConst && secondIsConst:
		return s.reg(s.shuffledConstants(first, second, picks))
	case x == y:
		return s.permute(x, picks)
	case secondIsConst && s.shuffledConstants([16]byte{}, second, picks) == s.zeros():
		return s.permuteAndClear(x, withZeros(picks))
	}
	return s.shufflePair(x, y, picks)
}

func (s *selector) shuffledConstants(first, second, picks [16]byte) ssa.Value {
	both := [...][16]byte{first, second}
	return s.F.VectorConst(picksOf(func(i uint8) uint8 { return both[picks[i]/16][picks[i]%16] }))
}

func (s *selector) applyUnary(form shuffleForm, x ssa.Value) ssa.Value {
	if form.reads == 0 {
		return s.withImm(s.Op(form.op, ssa.V128, s.reg(x)), form.imm)
	}
	return s.withImm(s.packedUnary(form.op, x, form.reads), form.imm)
}

func (s *selector) applyBinary(form shuffleForm, x, y ssa.Value) ssa.Value {
	if form.op == opInsertLane {
		return s.withImm(s.step(form.op, x, s.reg(y)), form.imm)
	}
	return s.withImm(s.packed(form.op, x, y), form.imm)
}

// permute shuffles one operand.
func (s *selector) permute(x ssa.Value, picks [16]byte) ssa.Value {
	if picks == identity {
		return x
	}
	if form, ok := unaryForm(picks, s.v3); ok {
		return s.applyUnary(form, x)
	}
	if form, ok := repeatedForms[picks]; ok {
		return s.applyBinary(form, x, x)
	}
	return s.step(opPshufb, x, s.F.VectorConst(picks))
}

// permuteAndClear shuffles one operand with zeros.
func (s *selector) permuteAndClear(x ssa.Value, picks [16]byte) ssa.Value {
	if form, ok := zeroingForms[picks]; ok {
		return s.applyUnary(form, x)
	}
	for size := uint8(1); size <= 4; size *= 2 {
		if picks == withZeros(interleaving(size, 8)) {
			return s.step(opsPunpckh.of(size), x, s.zeros())
		}
	}
	var kept [16]byte
	inPlace := true
	for i, pick := range picks {
		if pick == zeroPick {
			picks[i] = clearedByte
		} else {
			kept[i], inPlace = 0xff, inPlace && pick == byte(i)
		}
	}
	if inPlace {
		return s.packed(opPand, x, s.F.VectorConst(kept))
	}
	return s.step(opPshufb, x, s.F.VectorConst(picks))
}

// shufflePair shuffles two operands that both contribute. Only y may be constant.
func (s *selector) shufflePair(x, y ssa.Value, picks [16]byte) ssa.Value {
	if form, ok := binaryForm(picks); ok {
		return s.applyBinary(form, x, y)
	}
	if form, ok := binaryForm(exchanged(picks)); ok {
		return s.applyBinary(form, y, x)
	}
	if second, ok := s.F.VectorBytes(y); ok {
		return s.step(opPor, s.permuteAndClear(x, withZeros(picks)), s.shuffledConstants([16]byte{}, second, picks))
	}
	if fromOne(picks) == identity {
		return s.blend(y, x, s.F.VectorConst(picksOf(func(i uint8) uint8 { return picks[i] / 16 * 0xff })), 1)
	}
	if _, ok := lanePicks(picks, 4); ok {
		form, _ := blendForm(picksOf(func(i uint8) uint8 { return picks[i]&16 | i }))
		return s.applyBinary(form, s.permute(x, fromFirst(picks)), s.permute(y, fromFirst(exchanged(picks))))
	}
	return s.step(opPor, s.permuteAndClear(x, withZeros(picks)), s.permuteAndClear(y, withZeros(exchanged(picks))))
}

// fromFirst keeps the picks from the first operand, and leaves the other bytes in place.
func fromFirst(picks [16]byte) [16]byte {
	return picksOf(func(i uint8) uint8 {
		if picks[i] >= 16 {
			return i
		}
		return picks[i]
	})
}
