package generate

import (
	"slices"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// observe makes a value count towards the checksum, with no side effect.
func (f *function) observe(t wasm.ValType, x string) string {
	seen := f.namedLocal("$seen", wasm.I64)
	if t == wasm.V128 { // bits needs it twice
		whole := f.namedLocal("$vector", t)
		return set(whole, x) + set(seen, f.mix(get(seen), t, get(whole)))
	}
	return set(seen, f.mix(get(seen), t, x))
}

// observeStack takes values off the stack into the checksum, and some into locals too.
func (f *function) observeStack(types []wasm.ValType) string {
	var code strings.Builder
	for _, t := range slices.Backward(types) {
		v, ok := pickWhere(f, f.locals, func(v variable) bool { return v.mutable && f.matches(t, v.typ) })
		if !ok || f.chance(50) {
			v.name = f.newLocal("t", nullable(t))
		}
		code.WriteString(form("local.set", v.name) + f.observe(t, get(v.name)))
	}
	return code.String()
}

// flush saves what has been observed, ahead of a way out that passes the checksum by.
func (f *function) flush() string {
	return f.addToSum([]variable{{name: f.namedLocal("$seen", wasm.I64), typ: wasm.I64}})
}

func (f *function) mix(sum string, t wasm.ValType, x string) string {
	return form("i64.add", form("i64.rotl", sum, "(i64.const 7)"), f.bits(t, x))
}

// checksum adds most of the locals to a global. That shows their values, and
// keeps them alive until the end.
func (f *function) checksum() string {
	share := pick(f, 0, 70, 100, 100)
	if len(f.self.Results) == 0 || len(f.locals) > 10 {
		share = 90
	}
	locals := slices.DeleteFunc(slices.Clone(f.locals), func(v variable) bool { return !v.mutable || !f.chance(share) })
	if slices.Contains(f.declared, "(local $seen i64)") {
		locals = append(locals, variable{name: "$seen", typ: wasm.I64})
	}
	return f.addToSum(locals)
}

func (f *function) addToSum(locals []variable) string {
	var code strings.Builder
	for some := range slices.Chunk(locals, 16) {
		sum := "(global.get $sum)"
		for _, v := range some {
			sum = f.mix(sum, v.typ, get(v.name))
		}
		code.WriteString(form("global.set $sum", sum))
	}
	return code.String()
}

// bits gives an i64 that depends on all of a value.
func (f *function) bits(t wasm.ValType, x string) string {
	if t.IsRef() {
		return form("call $hash_"+f.top(t.Heap()).String(), x)
	}
	switch t {
	case wasm.I32:
		return form("i64.extend_i32_u", x)
	case wasm.F32:
		return form("i64.extend_i32_u", form("i32.reinterpret_f32", f.canonical(t, x)))
	case wasm.F64:
		return form("i64.reinterpret_f64", f.canonical(t, x))
	case wasm.V128:
		return form("i64.sub", form("i64x2.extract_lane 0", x), form("i64.rotl", form("i64x2.extract_lane 1", x), "(i64.const 3)"))
	}
	return x
}

// NaNGuard begins the name of the locals through which NaNs are made canonical.
// A reducer must keep whole the instruction whose first operand sets one.
const NaNGuard = "$nan_"

// canonical gives a value whose bits are determined, even if it is a NaN.
func (f *function) canonical(t wasm.ValType, x string) string {
	if t != wasm.F32 && t != wasm.F64 {
		return x
	}
	guard := f.namedLocal(NaNGuard+t.String(), t)
	return form("select", tee(guard, x), typed(t, "const", "nan"), typed(t, "eq", get(guard), get(guard)))
}

// canonicalLanes does the same for a vector of the given shape.
func (f *function) canonicalLanes(shape, x string) string {
	guard := f.namedLocal(NaNGuard+"v128", wasm.V128)
	nans := "nan nan"
	if shape == "f32x4" {
		nans = "nan nan nan nan"
	}
	return form("v128.bitselect", tee(guard, x), form("v128.const", shape, nans), form(shape+".eq", get(guard), get(guard)))
}
