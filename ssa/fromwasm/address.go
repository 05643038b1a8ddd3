package fromwasm

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// The addresses, indices and counts of a memory or a table are unsigned, and are
// I32s or I64s according to its type.

// knownAddress returns the value of one that is a constant.
func (t *Translator) knownAddress(v ssa.Value) (value uint64, ok bool) {
	bits, ok := t.f.ConstBits(v)
	return uint64(bits) & t.f.At(v).Type.Mask(), ok
}

func (t *Translator) asI64(v ssa.Value) ssa.Value {
	if t.f.At(v).Type == ssa.I64 {
		return v
	}
	return t.widen(v)
}

// asAddress gives an I64 the type of the addresses that go with limits.
func (t *Translator) asAddress(limits wasm.Limits, v ssa.Value) ssa.Value {
	if limits.Is64 {
		return v
	}
	return t.wrap(v)
}

// checkRange traps unless count things from start lie within limit, an I64.
func (t *Translator) checkRange(start, count, limit ssa.Value, trap abi.Trap) {
	if t.f.At(start).Type == ssa.I32 && t.f.At(count).Type == ssa.I32 {
		t.trapIf(ssa.GtU, t.b.Binary(ssa.OpAdd, t.widen(start), t.widen(count)), limit, trap)
		return
	}
	// The sum could wrap.
	count = t.asI64(count)
	t.trapIf(ssa.GtU, count, limit, trap)
	t.trapIf(ssa.GtU, t.asI64(start), t.b.Binary(ssa.OpSub, limit, count), trap)
}
