package fromwasm

import (
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// wideArithmetic pushes the lower and upper halves of a 128-bit result. What the
// two share is left to selection, which looks for them side by side.
func (t *Translator) wideArithmetic(opcode wasm.Opcode, args []ssa.Value) {
	var low, high ssa.Value
	switch opcode {
	case wasm.OpI64Add128:
		low, high = t.wideSum(ssa.OpAdd, ssa.OpCarry, args)
	case wasm.OpI64Sub128:
		low, high = t.wideSum(ssa.OpSub, ssa.OpBorrow, args)
	case wasm.OpI64MulWideS:
		low, high = t.b.Binary(ssa.OpMul, args[0], args[1]), t.b.Binary(ssa.OpMulHighS, args[0], args[1])
	default:
		low, high = t.b.Binary(ssa.OpMul, args[0], args[1]), t.b.Binary(ssa.OpMulHighU, args[0], args[1])
	}
	t.push(low)
	t.push(high)
}

func (t *Translator) wideSum(op, flag ssa.Op, args []ssa.Value) (low, high ssa.Value) {
	x, y := args[0], args[2]
	if op == ssa.OpAdd && t.f.At(x).IsConst() {
		x, y = y, x
	}
	high = t.b.Binary(op, args[1], args[3])
	switch constant, known := t.f.ConstBits(y); {
	case known && constant == 0:
		return x, high
	case known && op == ssa.OpSub:
		// The optimiser would add the negation, which carries unless this borrows.
		op, flag, y, high = ssa.OpAdd, ssa.OpCarry, t.i64(-constant), t.b.Binary(ssa.OpAdd, high, t.i64(-1))
	}
	low = t.b.Binary(op, x, y)
	return low, t.b.Binary(op, high, t.b.Binary(flag, low, y))
}
