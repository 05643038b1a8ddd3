package arm64

import (
	"math/bits"

	"github.com/ingot-wasm/ingot/ssa"
)

var logicalOps = [...]aluOps{ssa.OpAnd: opsAnd, ssa.OpOr: opsOrr, ssa.OpXor: opsEor}

func (s *selector) lowerLogical(in *ssa.Inst, x, y ssa.Value) ssa.Value {
	ops, t := logicalOps[in.Op], in.Type
	if s.canChain(in) {
		return s.set(s.chain(in))
	}
	if constant, ok := s.F.ConstBits(y); ok {
		if v := s.logicalConst(in.Op, t, x, constant); v != 0 {
			return v
		}
	}
	for range 2 {
		if in.Op == ssa.OpOr {
			if v := s.joinBits(t, x, y); v != 0 {
				return v
			}
		}
		if inverted, ok := s.complement(y); ok {
			return s.combine(ops.inverted, t, x, s.shiftedOperand(inverted, ror))
		}
		x, y = y, x
	}
	o := s.shiftedOperand(y, ror)
	if other := s.shiftedOperand(x, ror); other.absorbs && !o.absorbs {
		x, o = y, other
	}
	return s.combine(ops.reg, t, x, o)
}

// complement matches v as the complement of x, which is free to repeat.
func (s *selector) complement(v ssa.Value) (x ssa.Value, ok bool) {
	x, mask, ok := s.withConst(v, ssa.OpXor)
	return x, ok && mask == -1 && s.IsLocal(v)
}

// lowOnes returns n if mask is 2ⁿ - 1, for a positive n.
func lowOnes(mask uint64) (n int, ok bool) { return bits.Len64(mask), mask != 0 && mask&(mask+1) == 0 }

// logicalConst combines x with a constant in one instruction, or returns 0.
func (s *selector) logicalConst(op ssa.Op, t ssa.Type, x ssa.Value, constant int64) ssa.Value {
	size := t.Size()
	if op == ssa.OpXor && constant == -1 {
		return s.combine(opsOrr.inverted, t, s.zero(), s.shiftedOperand(x, ror))
	}
	if op == ssa.OpAnd && s.IsSole(x) {
		mask := uint64(constant) & t.Mask()
		if y, count, ok := s.shiftByConst(x, ssa.OpShrU); ok {
			if n, ok := lowOnes(mask); ok {
				return s.inst(opUbfm, t, bitfield(size, count, min(count+n, t.Bits())-1), s.source(y, size))
			}
		}
		if y, count, ok := s.shiftByConst(x, ssa.OpShl); ok {
			if n, ok := lowOnes(mask >> count); ok {
				return s.inst(opUbfm, t, bitfield(size, -count, n-1), s.source(y, size))
			}
		}
	}
	imm, ok := logicalImm(constant, size)
	if !ok && op == ssa.OpAnd && constant>>32 == 0 {
		size = 4
		imm, ok = logicalImm(constant, size)
	}
	if !ok {
		return 0
	}
	return s.inst(logicalOps[op].imm, t, width(size)|imm, s.source(x, size))
}

// joinBits matches an or of two sets of bits that do not overlap, or returns 0.
func (s *selector) joinBits(t ssa.Type, x, y ssa.Value) ssa.Value {
	size := t.Size()
	if !s.IsSole(x) || !s.IsSole(y) {
		return 0
	}
	if high, left, ok := s.shiftByConst(x, ssa.OpShl); ok {
		if low, right, ok := s.shiftByConst(y, ssa.OpShrU); ok && left+right == t.Bits() {
			return s.inst(opExtr, t, fromBit(size, right), s.source(high, size), s.source(low, size))
		}
	}
	kept, keep, ok := s.withConst(x, ssa.OpAnd)
	field, start, shifts := s.shiftByConst(y, ssa.OpShl)
	if !shifts {
		field, start = y, 0
	}
	inserted, mask, masks := s.withConst(field, ssa.OpAnd)
	n, low := lowOnes(uint64(mask) & t.Mask())
	if ok && masks && low && start+n <= t.Bits() && uint64(^keep)&t.Mask() == (1<<n-1)<<start {
		return s.inst(opBfm, t, bitfield(size, -start, n-1), s.nonZero(kept, size), s.source(inserted, size))
	}
	return 0
}

// lowerShift shifts or rotates by a constant, and absorbs what picks bits before it.
func (s *selector) lowerShift(op ssa.Op, t ssa.Type, x ssa.Value, count int) ssa.Value {
	size, top := t.Size(), t.Bits()-1
	switch op {
	case ssa.OpRotl:
		count = -count & top
		fallthrough
	case ssa.OpRotr:
		x = s.source(x, size)
		return s.inst(opExtr, t, fromBit(size, count), x, x)
	case ssa.OpShl:
		return s.shiftLeft(t, x, count)
	}
	move := opUbfm
	if op == ssa.OpShrS {
		move = opSbfm
	}
	if y, left, ok := s.shiftByConst(x, ssa.OpShl); ok && s.IsSole(x) {
		return s.inst(move, t, bitfield(size, count-left, top-left), s.source(y, size))
	}
	if y, mask, ok := s.withConst(x, ssa.OpAnd); ok && op == ssa.OpShrU && s.IsSole(x) {
		if n, ok := lowOnes(uint64(mask) & t.Mask() >> count); ok {
			x, top = y, count+n-1
		}
	}
	return s.inst(move, t, bitfield(size, count, top), s.source(x, size))
}

func (s *selector) shiftLeft(t ssa.Type, x ssa.Value, count int) ssa.Value {
	move, size, n := opUbfm, t.Size(), t.Bits()
	if y, e, ok := s.extensionOf(x); ok && s.IsSole(x) && !s.CanAbsorb(y) {
		if x, size, n = y, 4, 8<<(e&3); e >= sxtb {
			move = opSbfm
		}
	} else if y, mask, ok := s.withConst(x, ssa.OpAnd); ok && s.IsSole(x) {
		if ones, ok := lowOnes(uint64(mask) & t.Mask()); ok {
			x, n = y, ones
		}
	}
	return s.inst(move, t, bitfield(t.Size(), -count, min(n, t.Bits()-count)-1), s.source(x, size))
}
