package generate

import "github.com/ingot-wasm/ingot/wasm"

// farAddress is small once it is cut to fewer bits, or once a little is added.
func (g *generator) farAddress() uint64 {
	return pick[uint64](g, 1<<32, 1<<32, 1<<33, 1<<47, 1<<48, 1<<61, 1<<63, 0, 0, 0) - pick[uint64](g, 1, 2, 4, 8, 16, 0, 0)
}

// extend makes an i32 into an address of type t. The sign is "s" or "u".
func extend(t wasm.ValType, sign, x string) string {
	if t == wasm.I32 {
		return x
	}
	return form("i64.extend_i32_"+sign, x)
}

// widen makes an i32 into an index or a length, which a risk may put far out of range.
func (f *function) widen(t wasm.ValType, x string, mayStray bool) string {
	x = extend(t, "u", x)
	if t == wasm.I64 && mayStray && f.risky() && f.chance(50) {
		return form("i64.add", x, f.sometimes(t, int64(f.farAddress())))
	}
	return x
}

// sometimes gives n on some runs and zero on the others, so that the code after a trap also runs.
func (f *function) sometimes(t wasm.ValType, n int64) string {
	if f.chance(25) {
		return integer(t, n)
	}
	return form("select", integer(t, 0), integer(t, n), form("i32.and", f.leaf(wasm.I32), i32(3)))
}

// narrow gives an i32 that depends on all of a size.
func narrow(t wasm.ValType, x string) string {
	if t == wasm.I32 {
		return x
	}
	return form("i32.wrap_i64", form("i64.rem_u", x, "(i64.const 1000003)"))
}

func (f *function) newAddress64() string {
	number := func(n int) string { return integer(wasm.I64, int64(n)) }
	masked := func(mask int) string { return form("i64.and", f.expression(wasm.I64), number(mask)) }
	if f.risky() {
		switch f.IntN(5) {
		case 0:
			return f.expression(wasm.I64)
		case 1:
			return extend(wasm.I64, pick(f, "s", "u"), f.expression(wasm.I32))
		case 2:
			return form("i64.add", masked(31), number(wasm.PageSize-32))
		case 3: // known bits nearly prove it in bounds
			return masked(pick(f, wasm.PageSize-1, 2*wasm.PageSize-1, 1<<32|15, -1<<63|15))
		}
		return form("i64.add", masked(7), f.sometimes(wasm.I64, int64(f.farAddress())))
	}
	switch f.IntN(7) {
	case 0:
		return number(f.IntN(24))
	case 1: // wraps into range
		return form("i64.add", form("i64.or", f.expression(wasm.I64), number(-16)), number(16+f.IntN(16)))
	case 2:
		return form("i64.shl", masked(-1<<63|7), number(f.between(1, 3)))
	case 3, 4: // needs its check, since nothing is known of it
		return f.opaque(wasm.I64, masked(31))
	case 5:
		return extend(wasm.I64, "u", f.newAddress())
	}
	return masked(pick(f, 7, 15, 28, hotBytes-1))
}
