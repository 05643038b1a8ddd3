package ssa

import "math"

func floatOf(t Type, x int64) float64 {
	if t == F32 {
		return float64(math.Float32frombits(uint32(x)))
	}
	return math.Float64frombits(uint64(x))
}

// floatBits rounds x to the type. Computing an F32 in float64 first is exact
// for every op here, as the wider significand is over twice as long (Figueroa 1995).
func floatBits(t Type, x float64) (int64, bool) {
	if t == F32 {
		return int64(math.Float32bits(float32(x))), !math.IsNaN(x)
	}
	return int64(math.Float64bits(x)), !math.IsNaN(x)
}

func foldFloats(op func(x, y float64) float64) Folder {
	return func(in *Inst, from Type, x, y int64) (int64, bool) {
		return floatBits(in.Type, op(floatOf(from, x), floatOf(from, y)))
	}
}

func foldFloat(op func(float64) float64) Folder {
	return foldFloats(func(x, _ float64) float64 { return op(x) })
}

var (
	foldFAdd     = foldFloats(func(x, y float64) float64 { return x + y })
	foldFSub     = foldFloats(func(x, y float64) float64 { return x - y })
	foldFMul     = foldFloats(func(x, y float64) float64 { return x * y })
	foldFDiv     = foldFloats(func(x, y float64) float64 { return x / y })
	foldFMin     = foldFloats(func(x, y float64) float64 { return min(x, y) })
	foldFMax     = foldFloats(func(x, y float64) float64 { return max(x, y) })
	foldFConvert = foldFloat(func(x float64) float64 { return x })
)

func signBit(t Type) int64 { return 1 << (t.Bits() - 1) }

func foldFAbs(_ *Inst, t Type, x, _ int64) (int64, bool) { return x &^ signBit(t), true }
func foldFNeg(_ *Inst, t Type, x, _ int64) (int64, bool) { return x ^ signBit(t), true }

func foldFCopySign(_ *Inst, t Type, x, y int64) (int64, bool) {
	return x&^signBit(t) | y&signBit(t), true
}

func foldConvertS(in *Inst, _ Type, x, _ int64) (int64, bool) {
	if in.Type == F32 {
		return floatBits(F32, float64(float32(x)))
	}
	return floatBits(F64, float64(x))
}

func foldConvertU(in *Inst, from Type, x, _ int64) (int64, bool) {
	if in.Type == F32 {
		return floatBits(F32, float64(float32(unsigned(from, x))))
	}
	return floatBits(F64, float64(unsigned(from, x)))
}

// foldTruncS saturates, which also serves the op that leaves that case open.
func foldTruncS(in *Inst, from Type, x, _ int64) (int64, bool) {
	least := int64(-1) << (in.Type.Bits() - 1)
	switch value := floatOf(from, x); {
	case math.IsNaN(value):
		return 0, true
	case value <= float64(least):
		return least, true
	case value >= -float64(least):
		return ^least, true
	default:
		return int64(value), true
	}
}

func foldTruncU(in *Inst, from Type, x, _ int64) (int64, bool) {
	switch value := floatOf(from, x); {
	case math.IsNaN(value) || value < 1:
		return 0, true
	case value >= math.Ldexp(1, in.Type.Bits()):
		return -1, true
	default:
		return int64(uint64(value)), true
	}
}
