package generate

import (
	"math"

	"github.com/ingot-wasm/ingot/wasm"
)

// idiom writes a shape that simplification or instruction selection looks for,
// or one that differs from it just enough for the rewrite to be wrong.
func (f *function) idiom(t wasm.ValType) string {
	switch {
	case t == wasm.V128:
		return f.vectorIdiom()
	case !isInteger(t):
		return f.floatIdiom(t)
	}
	op := func(name string, operands ...string) string { return typed(t, name, operands...) }
	num := func(n int) string { return integer(t, int64(n)) }
	width := bitWidth(t)
	x := f.leaf(t)
	switch f.IntN(13) {
	case 0, 1: // two operations with constants
		return op(f.arithmetic(), op(f.arithmetic(), f.expression(t), f.constant(t)), f.constant(t))
	case 2: // an operand twice
		inner := op(f.arithmetic(), pick(f, x, f.leaf(t)), pick(f, x, f.leaf(t)))
		if f.chance(50) {
			return op(f.arithmetic(), x, inner)
		}
		return op(f.arithmetic(), inner, x)
	case 3: // an address computation
		return op("add", op("add", x, op("shl", f.expression(t), num(f.IntN(5)))), f.constant(t))
	case 4: // a bit field or an extension
		n := pick(f, 8, 16, 24, 32, f.IntN(width))
		inner := f.shift()
		return op(pick(f, inner, f.shift()), op(inner, f.expression(t), num(n)), num(pick(f, n, n, width-n, f.IntN(2*width))))
	case 5: // a rotation
		n := f.IntN(width)
		return op(pick(f, "or", "xor", "add"), op("shl", x, num(n)), op(pick(f, "shr_u", "shr_u", "shr_s"), pick(f, x, x, f.leaf(t)), num(width-n+pick(f, 0, 0, 0, 1))))
	case 6: // a masked count
		return op(f.shift(), f.expression(t), op("and", f.expression(t), num(pick(f, 15, 31, 63, 255))))
	case 7: // the lowest set bit, and-not
		return op(pick(f, "and", "xor", "or"), x, pick(f, op("add", x, num(-1)), op("sub", num(0), x), op("xor", f.leaf(t), num(-1))))
	case 8:
		return f.hardDivision(t)
	case 9: // known bits
		mask := integer(t, 1<<f.IntN(width-1)-int64(f.IntN(2)))
		return op(pick(f, "and", "and", "or", "mul"), op(f.arithmetic(), f.expression(t), f.leaf(t)), mask)
	case 10: // a condition as a number
		flag := f.condition()
		if t == wasm.I64 {
			flag = form("i64.extend_i32_u", flag)
		}
		return op(f.arithmetic(), x, flag)
	case 11: // a comparison at the edge of what known bits allow
		mask := 1<<f.IntN(4) - 1
		flag := f.comparison(t, op("and", f.expression(t), num(mask)), num(pick(f, mask, mask, mask+1, 0, 1, -1)))
		return form("select", x, f.leaf(t), flag)
	}
	return f.changeOfWidth(t)
}

// hardDivision divides by a constant where a slightly wrong reciprocal shows:
// at a large multiple of the divisor, or just below one.
func (f *function) hardDivision(t wasm.ValType) string {
	width := bitWidth(t)
	divisor := max(3, f.Uint64()>>(64-f.between(2, pick(f, 6, 12, width-1))))
	largest := uint64(math.MaxUint64) >> (64 - width + f.IntN(2))
	dividend := int64(largest/divisor*divisor - f.Uint64N(2))
	if largest>>(width-1) == 0 {
		dividend *= pick[int64](f, 1, -1)
	}
	x := pick(f, f.opaque(t, integer(t, dividend)), f.opaque(t, integer(t, dividend)), f.leaf(t))
	return typed(t, pick(f, "div_s", "div_u", "rem_s", "rem_u"), x, integer(t, int64(divisor)*pick[int64](f, 1, 1, 1, -1)))
}

func (f *function) changeOfWidth(t wasm.ValType) string {
	extend := pick(f, "i64.extend_i32_s", "i64.extend_i32_u")
	if t == wasm.I64 {
		return form(extend, pick(f, form("i32.wrap_i64", f.leaf(t)), typed(wasm.I32, f.arithmetic(), f.expression(wasm.I32), f.leaf(wasm.I32))))
	}
	wide := form(extend, f.expression(t))
	if f.chance(30) {
		return f.comparison(wasm.I64, wide, f.leaf(wasm.I64))
	}
	return form("i32.wrap_i64", typed(wasm.I64, f.arithmetic(), wide, f.leaf(wasm.I64)))
}

func (g *generator) arithmetic() string {
	return pick(g, "add", "add", "sub", "mul", "and", "or", "xor", g.shift(), g.shift())
}

func (g *generator) shift() string {
	return pick(g, "shl", "shl", "shr_u", "shr_u", "shr_s", "shr_s", "rotl", "rotr")
}

// floatIdiom writes identities of real numbers that floats do not keep.
func (f *function) floatIdiom(t wasm.ValType) string {
	name := pick(f, "add", "sub", "mul", "div", "min", "max")
	c := typed(t, "const", pick(f, "0", "-0", "1", "-1", "2", "0.5", "3", "inf"))
	switch f.IntN(6) {
	case 0:
		return typed(t, name, f.expression(t), c)
	case 1:
		return typed(t, name, c, f.expression(t))
	case 2:
		x := f.leaf(t)
		return typed(t, name, x, pick(f, x, typed(t, "neg", x)))
	case 3, 4: // a minimum or maximum, but for zeros and NaNs
		x, y := f.newLocal("x", t), f.newLocal("y", t)
		f.scoped++
		chosen := form("select", get(x), get(y), pick(f, f.comparison(t, get(x), get(y)), f.comparison(t, get(y), get(x))))
		return form("block", form("result", t.String()), set(x, f.awkwardFloat(t)), set(y, f.awkwardFloat(t)), chosen)
	}
	return typed(t, "add", typed(t, name, f.expression(t), f.leaf(t)), f.leaf(t))
}

// awkwardFloat is most often a zero or a NaN that the compiler cannot see.
func (f *function) awkwardFloat(t wasm.ValType) string {
	zero := f.loadAt(t, zeroAddress)
	return pick(f, zero, typed(t, "neg", zero), typed(t, "div", zero, zero), f.leaf(t))
}

func (f *function) vectorIdiom() string {
	x := f.leaf(wasm.V128)
	switch f.IntN(3) {
	case 0:
		return form("i8x16.shuffle"+f.shuffle(), x, pick(f, x, "(v128.const i64x2 0 0)"))
	case 1:
		shift := pick(f, "i8x16", "i16x8", "i32x4", "i64x2") + pick(f, ".shl", ".shr_s", ".shr_u")
		return form(shift, f.expression(wasm.V128), i32(f.IntN(70)))
	}
	return form("i8x16.shuffle"+f.shuffle(), f.expression(wasm.V128), x)
}
