package ssa

import (
	"math"
	"math/bits"
)

// Folder computes an op of one or two operands from their bits, which are
// sign-extended as a constant's are. from is the type of the first. Only as
// many bits of the result count as its type has. It declines where the result
// is the machine's to choose: NaNs, and what a check must prevent.
type Folder func(in *Inst, from Type, x, y int64) (result int64, ok bool)

// Fold returns the constant that in would give with the operands x and y, or 0
// if there is none. An op of one operand takes it as both.
func (f *Func) Fold(in *Inst, x, y Value) Value {
	fold, a, b := f.Ops[in.Op].Fold, f.At(x), f.At(y)
	if fold == nil || a.Op != OpConst || b.Op != OpConst {
		return 0
	}
	if result, ok := fold(in, a.Type, a.Aux, b.Aux); ok {
		return f.Const(in.Type, result)
	}
	return 0
}

// Mask has the bits that a scalar of the type has.
func (t Type) Mask() uint64 { return math.MaxUint64 >> (64 - uint(t.Bits())&127) }

func unsigned(t Type, x int64) uint64 { return uint64(x) & t.Mask() }

func shiftCount(t Type, y int64) int { return int(y) & (t.Bits() - 1) }

func foldAdd(_ *Inst, _ Type, x, y int64) (int64, bool) { return x + y, true }
func foldSub(_ *Inst, _ Type, x, y int64) (int64, bool) { return x - y, true }
func foldMul(_ *Inst, _ Type, x, y int64) (int64, bool) { return x * y, true }
func foldAnd(_ *Inst, _ Type, x, y int64) (int64, bool) { return x & y, true }
func foldOr(_ *Inst, _ Type, x, y int64) (int64, bool)  { return x | y, true }
func foldXor(_ *Inst, _ Type, x, y int64) (int64, bool) { return x ^ y, true }

func foldMulHighU(_ *Inst, _ Type, x, y int64) (int64, bool) {
	high, _ := bits.Mul64(uint64(x), uint64(y))
	return int64(high), true
}

func foldMulHighS(_ *Inst, _ Type, x, y int64) (int64, bool) {
	high, _ := bits.Mul64(uint64(x), uint64(y))
	return int64(high) - x>>63&y - y>>63&x, true
}

func signedDivisionIsDefined(t Type, x, y int64) bool {
	return y != 0 && (y != -1 || x != -1<<(t.Bits()-1))
}

func foldDivS(_ *Inst, t Type, x, y int64) (int64, bool) {
	if !signedDivisionIsDefined(t, x, y) {
		return 0, false
	}
	return x / y, true
}

func foldRemS(_ *Inst, t Type, x, y int64) (int64, bool) {
	if !signedDivisionIsDefined(t, x, y) {
		return 0, false
	}
	return x % y, true
}

func foldDivU(_ *Inst, t Type, x, y int64) (int64, bool) {
	if y == 0 {
		return 0, false
	}
	return int64(unsigned(t, x) / unsigned(t, y)), true
}

func foldRemU(_ *Inst, t Type, x, y int64) (int64, bool) {
	if y == 0 {
		return 0, false
	}
	return int64(unsigned(t, x) % unsigned(t, y)), true
}

func foldShl(_ *Inst, t Type, x, y int64) (int64, bool)  { return x << shiftCount(t, y), true }
func foldShrS(_ *Inst, t Type, x, y int64) (int64, bool) { return x >> shiftCount(t, y), true }

func foldShrU(_ *Inst, t Type, x, y int64) (int64, bool) {
	return int64(unsigned(t, x) >> shiftCount(t, y)), true
}

func foldRotl(_ *Inst, t Type, x, y int64) (int64, bool) {
	n, u := shiftCount(t, y), unsigned(t, x)
	return int64(u<<n | u>>(t.Bits()-n)), true
}

func foldRotr(in *Inst, t Type, x, y int64) (int64, bool) { return foldRotl(in, t, x, -y) }

func foldClz(_ *Inst, t Type, x, _ int64) (int64, bool) {
	return int64(t.Bits() - bits.Len64(unsigned(t, x))), true
}

func foldCtz(_ *Inst, t Type, x, _ int64) (int64, bool) {
	return int64(min(bits.TrailingZeros64(uint64(x)), t.Bits())), true
}

func foldPopcnt(_ *Inst, t Type, x, _ int64) (int64, bool) {
	return int64(bits.OnesCount64(unsigned(t, x))), true
}

func foldSameBits(_ *Inst, _ Type, x, _ int64) (int64, bool) { return x, true }
func foldExtendU(_ *Inst, _ Type, x, _ int64) (int64, bool)  { return int64(uint32(x)), true }

func foldSignExtend(in *Inst, _ Type, x, _ int64) (int64, bool) {
	spare := 64 - 8*int(in.Size)
	return x << spare >> spare, true
}

func foldCmp(in *Inst, t Type, x, y int64) (int64, bool) {
	// Sign extension keeps unsigned order, so both widths compare alike.
	var holds bool
	switch in.Cond &^ 1 {
	case Eq:
		holds = x == y
	case LtS:
		holds = x < y
	case GtS:
		holds = x > y
	case LtU:
		holds = uint64(x) < uint64(y)
	case GtU:
		holds = uint64(x) > uint64(y)
	case FEq:
		holds = floatOf(t, x) == floatOf(t, y)
	case FLt:
		holds = floatOf(t, x) < floatOf(t, y)
	case FGt:
		holds = floatOf(t, x) > floatOf(t, y)
	case FLe:
		holds = floatOf(t, x) <= floatOf(t, y)
	case FGe:
		holds = floatOf(t, x) >= floatOf(t, y)
	}
	negated := int64(in.Cond & 1)
	if holds {
		return 1 - negated, true
	}
	return negated, true
}
