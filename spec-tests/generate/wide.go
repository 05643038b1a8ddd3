package generate

import "github.com/ingot-wasm/ingot/wasm"

var wideOps = opsOf(wasm.WideArithmetic)

// wide leaves the two halves of a 128-bit number on the stack.
func (f *function) wide() string {
	f.size--
	op := pick(f, wideOps...)
	if len(op.Type.Params) == 2 {
		return form(op.Name, f.half(), f.half())
	}
	return form(op.Name, f.wideOperand(), f.wideOperand())
}

func (f *function) wideOperand() string {
	switch n := f.IntN(5); {
	case n == 0 && f.size > 0:
		return f.wide()
	case n <= 2: // as in a chain of carries
		return f.half() + "(i64.const 0)"
	}
	return f.half() + f.half()
}

func (f *function) half() string {
	return pick(f, f.expression, f.expression, f.initialValue, f.constant)(wasm.I64)
}

// wideValue uses one half, or both.
func (f *function) wideValue(t wasm.ValType) string {
	switch {
	case t != wasm.I64:
		return ""
	case f.chance(40):
		return form("i64."+f.arithmetic(), f.wide())
	case f.chance(50):
		return form("block", result(t), f.wide(), "(drop)")
	}
	f.scoped++
	high := f.newLocal("x", t)
	return form("block", result(t), f.wide(), form("local.set", high), "(drop)", get(high))
}

func (f *function) wideStatement() string {
	return form("block", f.wide(), f.observeStack([]wasm.ValType{wasm.I64, wasm.I64}))
}
