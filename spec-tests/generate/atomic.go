package generate

import (
	"strconv"

	"github.com/ingot-wasm/ingot/wasm"
)

var atomicOps = opsOf(wasm.Threads)

// opsOf lists the instructions of an extension, from the decoder's table.
func opsOf(feature wasm.Features) (ops []*wasm.OpInfo) {
	for op := wasm.OpInvalid + 1; op < wasm.NumOpcodes; op++ {
		if op.Info().Feature == feature {
			ops = append(ops, op.Info())
		}
	}
	return ops
}

func (f *function) atomicValue(t wasm.ValType) string {
	op, ok := pickWhere(f, atomicOps, func(op *wasm.OpInfo) bool { return len(op.Type.Results) == 1 && op.Type.Results[0] == t })
	if !ok {
		return ""
	}
	f.scoped++
	m := f.memory()
	p := f.newLocal("a", m.address)
	address, offset := f.alignedAddress(m, int(op.Width)), pick(f, 0, 0, 8, 16)
	switch skew := f.between(1, 7); {
	case f.chance(20): // only their sum is aligned
		address, offset = typed(m.address, "add", address, m.number(skew)), offset+8-skew
	case f.chance(15):
		address = f.beforeEnd(m, offset+8)
		if f.daring() {
			offset += 8
		}
	}
	return form("block", result(t), set(p, address), f.atomic(op, m, get(p), offset))
}

// atomicStatement sets atomic accesses among plain ones of the same place, whose
// values must not be carried across them.
func (f *function) atomicStatement() string {
	m := f.memory()
	p := f.newLocal("a", m.address)
	code := set(p, f.alignedAddress(m, 8))
	plain := f.observe(wasm.I64, m.load(wasm.I64, get(p)))
	for range f.between(1, 3) {
		f.size--
		code += pick(f, "", plain, m.store(wasm.I64, get(p), f.leaf(wasm.I64)))
		op := pick(f, atomicOps...)
		access := f.atomic(op, m, get(p), f.IntN(8)&-max(int(op.Width), 1))
		switch {
		case len(op.Type.Results) == 0:
			code += access
		case f.chance(25):
			code += form("drop", access)
		default:
			code += f.observe(op.Type.Results[0], access)
		}
	}
	return code + plain
}

// alignedAddress may be misaligned or out of bounds, but not both: which trap comes first is left open.
func (f *function) alignedAddress(m *memory, width int) string {
	if f.risky() && f.chance(50) {
		return typed(m.address, "add", m.number(8*f.IntN(4)), f.sometimes(m.address, pick[int64](f, 1, 2, 4)))
	}
	return typed(m.address, "and", f.address(m), m.number(-width))
}

// atomic writes an access that never blocks. It evaluates p more than once.
func (f *function) atomic(op *wasm.OpInfo, m *memory, p string, offset int) string {
	if op.Atomic == wasm.AtomicFence {
		return form(op.Name)
	}
	immediates := m.immediate + " offset=" + strconv.Itoa(offset)
	operands := op.Type.Params[1:]
	if op.Atomic != wasm.AtomicCmpxchg && op.Atomic != wasm.AtomicWait {
		return form(op.Name+immediates, p, f.values(operands))
	}
	// What is there, which a narrow access must compare by its low bytes alone.
	present := typed(operands[0], "load"+immediates, p)
	expected := pick(f, present, present, f.leaf(operands[0]))
	switch {
	case op.Atomic == wasm.AtomicCmpxchg:
		return form(op.Name+immediates, p, expected, f.expression(operands[1]))
	case m.shared:
		return form(op.Name+immediates, p, expected, "(i64.const 0)")
	case f.risky():
		return form(op.Name+m.immediate, m.number(8), f.leaf(operands[0]), "(i64.const 0)")
	}
	return form("memory.atomic.notify"+immediates, p, f.leaf(wasm.I32))
}
