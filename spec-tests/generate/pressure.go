package generate

import "github.com/ingot-wasm/ingot/wasm"

// relay writes a loop whose early values are dead, as far as the text goes, before
// later ones are made. Only the back edge says that they cannot share a slot.
func (f *function) relay() string {
	limit := f.tripLimit()
	if limit == 0 {
		return ""
	}
	var before, early, made, late string
	counter, head := f.newLocal("i", wasm.I32), f.newName("loop")
	fresh := func(salt int) string {
		return form("i64.xor", f.initialValue(wasm.I64), form("i64.extend_i32_u", form("i32.add", get(counter), i32(salt))))
	}
	for i := range f.between(4, 16) {
		invariant, temporary := f.newLocal("a", wasm.I64), f.newLocal("t", wasm.I64)
		before += set(invariant, fresh(i))
		early += f.observe(wasm.I64, get(invariant))
		made += set(temporary, form("i64.add", get("$seen"), fresh(-i)))
		late += f.observe(wasm.I64, get(temporary))
	}
	start, more, step := f.counting(counter, limit)
	return before + start + form("loop", head, early, made, f.repeating(limit, counter, f.callStatement), late, step, form("br_if", head, more))
}

// subtractFrom writes a loop that carries a value through the operand that a
// two-address instruction does not overwrite.
func (f *function) subtractFrom() string {
	limit := f.tripLimit()
	if limit == 0 {
		return ""
	}
	t := pick(f, wasm.I32, wasm.I64)
	x, counter, head := f.newLocal("x", t), f.newLocal("i", wasm.I32), f.newName("loop")
	start, more, step := f.counting(counter, limit)
	update := set(x, typed(t, "sub", f.initialValue(t), get(x)))
	return set(x, f.leaf(t)) + start + form("loop", head, update, step, form("br_if", head, more)) + f.observe(t, get(x))
}

// earlyReturn opens a function with a way out that needs no frame, beside paths
// that meet with a frame and without.
func (f *function) earlyReturn() string {
	test := func() string { return form("i32.and", f.initialValue(wasm.I32), i32(1<<f.IntN(3))) }
	leave := form("if", test(), form("then", form("return", f.leaves(f.self.Results))))
	return form("if", test(), form("then", leave), form("else", f.callStatement())) + f.callStatement()
}
