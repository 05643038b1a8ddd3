package generate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/ingot-wasm/ingot/wasm"
)

// Bits returns a value of a numeric or vector type, low half first. Values at
// which arithmetic changes its behaviour are far more likely than the rest.
func Bits(r *rand.Rand, t wasm.ValType) [2]uint64 {
	switch t {
	case wasm.I32:
		return [2]uint64{integerBits(r, 32)}
	case wasm.I64:
		return [2]uint64{integerBits(r, 64)}
	case wasm.F32:
		return [2]uint64{uint64(math.Float32bits(float32(floatValue(r))))}
	case wasm.F64:
		return [2]uint64{math.Float64bits(floatValue(r))}
	}
	var v [2]uint64
	width := pick(r, 8, 16, 32, 64)
	floats, splat := width >= 32 && r.IntN(2) == 0, r.IntN(5) == 0
	var lane uint64
	for bit := 0; bit < 128; bit += width {
		switch {
		case splat && bit > 0:
		case floats && width == 32:
			lane = Bits(r, wasm.F32)[0]
		case floats:
			lane = Bits(r, wasm.F64)[0]
		default:
			lane = integerBits(r, width)
		}
		v[bit/64] |= lane << (bit % 64)
	}
	return v
}

func integerBits(r *rand.Rand, width int) uint64 {
	var n uint64
	switch r.IntN(10) {
	case 0, 1:
		n = uint64(r.IntN(3) - 1)
	case 2, 3:
		n = uint64(r.IntN(10))
	case 4:
		n = uint64(r.IntN(400) - 140)
	case 5:
		n = 1<<r.IntN(width) + uint64(r.IntN(3)-1)
	case 6:
		n = -(1 << r.IntN(width))
	case 7:
		n = 1<<pick(r, 5, 6, 7, 8, 15, 16, 31, 32, width-1, width-1) - uint64(r.IntN(2))
	case 8:
		n = r.Uint64() >> r.IntN(64)
	default:
		n = r.Uint64()
	}
	return n & (math.MaxUint64 >> (64 - width))
}

func floatValue(r *rand.Rand) float64 {
	var x float64
	switch r.IntN(8) {
	case 0:
		x = pick(r, 0, 0, math.Inf(1), math.Float64frombits(0x7ff8<<48))
	case 1:
		x = pick(r, math.SmallestNonzeroFloat32, math.SmallestNonzeroFloat64, math.MaxFloat32, math.MaxFloat64)
	case 2: // around the limits of conversions and of exact integers
		x = math.Ldexp(1, pick(r, 23, 24, 31, 32, 52, 53, 63, 64)) + pick(r, 0, 0, -1, 1, -0.5, -128, -2048)
	case 3, 4:
		x = float64(r.IntN(9)) / 2
	default:
		x = math.Ldexp(r.Float64(), r.IntN(30)-5)
	}
	return math.Copysign(x, pick(r, 1.0, 1.0, -1.0))
}

func (g *generator) constant(t wasm.ValType) string {
	if t.IsRef() {
		return g.constantReference(t)
	}
	bits := Bits(g.Rand, t)
	switch t {
	case wasm.I32:
		return i32(int(int32(bits[0])))
	case wasm.I64:
		return integer(t, int64(bits[0]))
	case wasm.F32:
		return typed(t, "const", floatText(float64(math.Float32frombits(uint32(bits[0]))), 32))
	case wasm.F64:
		return typed(t, "const", floatText(math.Float64frombits(bits[0]), 64))
	}
	return fmt.Sprintf("(v128.const i64x2 %#x %#x)", bits[0], bits[1])
}

func floatText(x float64, size int) string {
	sign := ""
	if math.Signbit(x) {
		sign = "-"
	}
	switch {
	case math.IsNaN(x):
		return sign + "nan"
	case math.IsInf(x, 0):
		return sign + "inf"
	}
	return strconv.FormatFloat(x, 'g', -1, size)
}

func integer(t wasm.ValType, n int64) string { return typed(t, "const", strconv.FormatInt(n, 10)) }

func i32(n int) string { return integer(wasm.I32, int64(n)) }

func isInteger(t wasm.ValType) bool { return t == wasm.I32 || t == wasm.I64 }

func bitWidth(t wasm.ValType) int {
	if t == wasm.I64 {
		return 64
	}
	return 32
}
