package arm64

import (
	"math/bits"

	"github.com/ingot-wasm/ingot/ssa"
)

// intOps holds the machine op of each generic one on two registers.
var intOps = [...]ssa.Op{
	ssa.OpMulHighS: opSmulh, ssa.OpMulHighU: opUmulh,
	ssa.OpDivS: opSdiv, ssa.OpDivU: opUdiv, ssa.OpRemS: opSdiv, ssa.OpRemU: opUdiv,
	ssa.OpShl: opLslv, ssa.OpShrS: opAsrv, ssa.OpShrU: opLsrv, ssa.OpRotl: opRorv, ssa.OpRotr: opRorv,
}

func (s *selector) lowerInt(in *ssa.Inst) ssa.Value {
	t, x, y := in.Type, in.Args[0], in.Args[len(in.Args)-1]
	size := t.Size()
	if in.Op == ssa.OpAdd || in.Op == ssa.OpSub {
		if v := s.lowerCarrying(in); v != 0 {
			return v
		}
	}
	if s.F.Info(in.Op).Commutative && s.F.At(x).Op == ssa.OpConst {
		x, y = y, x
	}
	switch in.Op {
	case ssa.OpAdd:
		return s.lowerAdd(t, x, y)
	case ssa.OpSub:
		return s.lowerSub(t, x, y)
	case ssa.OpMul:
		return s.lowerMul(t, x, y)
	case ssa.OpRemS, ssa.OpRemU:
		x, y = s.source(x, size), s.source(y, size)
		return s.inst(opMsub, t, width(size), s.inst(intOps[in.Op], t, width(size), x, y), y, x)
	case ssa.OpAnd, ssa.OpOr, ssa.OpXor:
		return s.lowerLogical(in, x, y)
	case ssa.OpShl, ssa.OpShrS, ssa.OpShrU, ssa.OpRotl, ssa.OpRotr:
		if count, ok := s.F.ConstBits(y); ok {
			return s.lowerShift(in.Op, t, x, int(count)&(t.Bits()-1))
		}
		if in.Op == ssa.OpRotl {
			y = s.Op(ssa.OpSub, t, s.F.Const(t, 0), y)
		}
	case ssa.OpClz:
		return s.inst(opClz, t, width(size), s.source(x, size))
	case ssa.OpCtz:
		return s.inst(opClz, t, width(size), s.inst(opRbit, t, width(size), s.source(x, size)))
	case ssa.OpPopcnt:
		counts := s.inst(opVCnt, ssa.V128, 0, s.acrossBanks(ssa.V128, x, size))
		return s.acrossBanks(t, s.inst(opVAddv, ssa.V128, lanes(1), counts), 4)
	case ssa.OpWrap:
		return s.lowerWrap(x)
	case ssa.OpExtendU:
		if constant, ok := s.F.ConstBits(x); ok {
			return s.Op(opConst, t, s.F.Const(t, int64(uint32(constant))))
		}
		return x
	case ssa.OpExtendS:
		return s.signExtend(t, x, 4)
	case ssa.OpSignExtend:
		return s.signExtend(t, x, in.Size)
	}
	return s.inst(intOps[in.Op], t, width(size), s.source(x, size), s.source(y, size))
}

func (s *selector) signExtend(t ssa.Type, x ssa.Value, size uint8) ssa.Value {
	if in := s.F.At(x); s.CanAbsorb(x) && (in.Size == size || in.Size < size && in.Op == ssa.OpLoadS) {
		s.Absorb(x)
		return s.load(t, in, true)
	}
	return s.inst(opSbfm, t, bitfield(t.Size(), 0, 8*int(size)-1), s.source(x, size))
}

// lowerWrap does the last step of a computation in 32 bits, where it can.
func (s *selector) lowerWrap(x ssa.Value) ssa.Value {
	if in := s.F.At(x); s.IsSole(x) {
		switch in.Op {
		case ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpAnd, ssa.OpOr, ssa.OpXor:
			return s.Op(in.Op, ssa.I32, s.wrapped(in.Args[0]), s.wrapped(in.Args[1]))
		case ssa.OpShrU:
			if y, count, ok := s.shiftByConst(x, ssa.OpShrU); ok {
				return s.inst(opUbfm, ssa.I32, bitfield(8, count, min(count+31, 63)), s.source(y, 8))
			}
		case ssa.OpLoad, ssa.OpLoadS:
			if in.Size <= 4 && s.CanAbsorb(x) {
				s.Absorb(x)
				return s.load(ssa.I32, in, in.Op == ssa.OpLoadS)
			}
		}
	}
	return s.inst(opsOrr.reg, ssa.I32, width(4), s.zero(), s.source(x, 8))
}

func (s *selector) wrapped(v ssa.Value) ssa.Value {
	if constant, ok := s.F.ConstBits(v); ok {
		return s.F.Const(ssa.I32, constant)
	}
	return s.Op(ssa.OpWrap, ssa.I32, v)
}

// addConst adds a constant of up to 24 bits, or returns 0.
func (s *selector) addConst(t ssa.Type, x ssa.Value, constant int64) ssa.Value {
	op, size := opsAdd.imm, t.Size()
	if constant < 0 {
		op, constant = opsSub.imm, -constant
	}
	if constant>>24 != 0 {
		return 0
	}
	x = s.nonZero(x, size)
	imm, fits := arithmeticImm(constant)
	if !fits {
		high, _ := arithmeticImm(constant &^ 0xfff)
		x = s.inst(op, t, width(size)|high, x)
		imm, _ = arithmeticImm(constant & 0xfff)
	}
	return s.inst(op, t, width(size)|imm, x)
}

func (s *selector) lowerAdd(t ssa.Type, x, y ssa.Value) ssa.Value {
	if constant, ok := s.F.ConstBits(y); ok && !s.prefersRegister(x, constant) {
		if v := s.addConst(t, x, constant); v != 0 {
			return v
		}
	}
	for range 2 {
		if mul := s.product(y); mul != nil {
			return s.multiplyAdd(t, mul.Args[0], mul.Args[1], x)
		}
		if s.sole(y, ssa.OpCmp) != nil {
			x = s.source(x, 4)
			return s.choose(opCsinc, t, s.condition(y, forValue).negated(), x, x)
		}
		x, y = y, x
	}
	o := s.arithmeticOperand(y)
	if other := s.arithmeticOperand(x); other.absorbs && !o.absorbs {
		x, o = y, other
	}
	return s.combine(opsAdd.reg, t, x, o)
}

// prefersRegister reports whether a constant addend that needs two immediates is
// better in a register: that takes no more instructions, or can leave a loop.
func (s *selector) prefersRegister(x ssa.Value, constant int64) bool {
	_, fits := arithmeticImm(max(constant, -constant))
	return !fits && (constant>>16 == 0 || s.arithmeticOperand(x).absorbs || s.product(x) != nil || s.InLoop())
}

func (s *selector) lowerSub(t ssa.Type, x, y ssa.Value) ssa.Value {
	size := t.Size()
	if constant, ok := s.F.ConstBits(y); ok {
		if v := s.addConst(t, x, -constant); v != 0 {
			return v
		}
	}
	if mul := s.product(y); mul != nil {
		return s.inst(opMsub, t, width(size), s.source(mul.Args[0], size), s.source(mul.Args[1], size), s.source(x, size))
	}
	if s.F.IsConstBits(x, 0) {
		if s.sole(y, ssa.OpCmp) != nil {
			return s.choose(opCsinv, t, s.condition(y, forValue).negated(), x, x)
		}
		return s.combine(opsSub.reg, t, x, s.shiftedOperand(y, asr))
	}
	return s.combine(opsSub.reg, t, x, s.arithmeticOperand(y))
}

// shiftAndAdd returns n if y is the constant 2ⁿ + 1, for a positive n.
func (s *selector) shiftAndAdd(y ssa.Value) (n int, ok bool) {
	factor, ok := s.F.ConstBits(y)
	return bits.TrailingZeros64(uint64(factor - 1)), ok && factor > 2 && bits.OnesCount64(uint64(factor-1)) == 1
}

// product returns v if it is a multiplication that its user should absorb.
func (s *selector) product(v ssa.Value) *ssa.Inst {
	mul := s.sole(v, ssa.OpMul)
	if mul != nil {
		if _, cheaper := s.shiftAndAdd(mul.Args[1]); cheaper {
			return nil
		}
	}
	return mul
}

func (s *selector) lowerMul(t ssa.Type, x, y ssa.Value) ssa.Value {
	if n, ok := s.shiftAndAdd(y); ok {
		return s.combine(opsAdd.reg, t, x, operand{x, t.Size(), shifted(lsl, n), true})
	}
	return s.multiplyAdd(t, x, y, s.F.Const(t, 0))
}

func (s *selector) multiplyAdd(t ssa.Type, x, y, addend ssa.Value) ssa.Value {
	op, size := opMadd, t.Size()
	if t == ssa.I64 {
		if a, b := s.narrowFactor(x, ssa.OpExtendS), s.narrowFactor(y, ssa.OpExtendS); a != 0 && b != 0 {
			op, size, x, y = opSmaddl, 4, a, b
		} else if a, b := s.narrowFactor(x, ssa.OpExtendU), s.narrowFactor(y, ssa.OpExtendU); a != 0 && b != 0 {
			op, size, x, y = opUmaddl, 4, a, b
		}
	}
	return s.inst(op, t, width(t.Size()), s.source(x, size), s.source(y, size), s.source(addend, t.Size()))
}

// narrowFactor returns the I32 that extend turns into v, or 0.
func (s *selector) narrowFactor(v ssa.Value, extend ssa.Op) ssa.Value {
	if in := s.F.At(v); in.Op == extend && s.IsLocal(v) {
		return in.Args[0]
	}
	c, ok := s.F.ConstBits(v)
	if ok && (extend == ssa.OpExtendS && c == int64(int32(c)) || extend == ssa.OpExtendU && c>>32 == 0) {
		return s.F.Const(ssa.I32, c)
	}
	return 0
}
