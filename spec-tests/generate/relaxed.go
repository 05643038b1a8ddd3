package generate

import (
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

var relaxedOps = opsOf(wasm.RelaxedSIMD)

// IsRelaxed reports whether an instruction's result is determined only because of how its
// operands are written. A reducer must keep such an instruction whole.
func IsRelaxed(instruction string) bool { return strings.Contains(instruction, ".relaxed_") }

func (f *function) relaxedStatement() string { return f.observe(wasm.V128, f.relaxed(wasm.V128)) }

// relaxed writes a relaxed instruction on operands for which all allowed results agree.
func (f *function) relaxed(t wasm.ValType) string {
	if t != wasm.V128 {
		return ""
	}
	f.scoped++
	op := pick(f, relaxedOps...)
	var setup, operands []string
	for i := range op.Type.Params {
		x := f.newLocal("x", t)
		setup = append(setup, set(x, pick(f, f.expression, f.initialValue)(t)))
		operands = append(operands, tame(op.Name, i, get(x)))
	}
	return form("block", result(t), strings.Join(setup, " "), form(op.Name, strings.Join(operands, " ")))
}

// tame confines an operand to where an instruction has one result.
func tame(instruction string, operand int, x string) string {
	shape, name, _ := strings.Cut(instruction, ".relaxed_")
	bytes := func(pair string) string { return form("v128.const i16x8", strings.Repeat(" 0x"+pair, 8)) }
	switch {
	case name == "swizzle" && operand == 1: // a lane, or 128 and above
		return form("v128.and", x, bytes("8f8f"))
	case name == "laneselect" && operand == 2: // all ones or all zeros
		return form(shape+".lt_s", x, bytes("0000"))
	case name == "q15mulr_s" && operand == 1: // not the least number
		return form("v128.or", x, bytes("0001"))
	case strings.HasPrefix(name, "dot") && operand == 1:
		return form("v128.and", x, bytes("7f7f"))
	case strings.HasPrefix(name, "trunc"):
		return clampForTruncation(name, x)
	case shape == "f32x4": // small integers, whose products and sums are exact
		return form("f32x4.convert_i32x4_s", form("i32x4.shr_s", x, i32(20)))
	case shape == "f64x2":
		return form("f64x2.convert_low_i32x4_s", form("i32x4.shr_s", x, i32(6)))
	}
	return x
}

// clampForTruncation also replaces NaNs: pmax gives its first operand for them.
func clampForTruncation(name, x string) string {
	shape, lanes, high := "f32x4", 4, map[bool]string{true: "2147483520", false: "4294967040"}
	if strings.Contains(name, "f64x2") {
		shape, lanes, high = "f64x2", 2, map[bool]string{true: "2147483647", false: "4294967295"}
	}
	signed, low := strings.Contains(name, "_s"), "0"
	if signed {
		low = "-2147483648"
	}
	splat := func(n string) string { return form("v128.const", shape, strings.Repeat(" "+n, lanes)) }
	return form(shape+".pmin", splat(high[signed]), form(shape+".pmax", splat(low), x))
}
