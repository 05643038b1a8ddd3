package generate

import (
	"cmp"
	"strconv"

	"github.com/ingot-wasm/ingot/wasm"
)

// address gives an address, often one given before, so that accesses overlap.
func (f *function) address(m *memory) string {
	p := f.lowAddress(m.address)
	if m.huge && f.chance(60) {
		return form("i64.add", p, m.number(1<<32-pick(f, 0, 0, 8, 16)))
	}
	return p
}

func (f *function) lowAddress(t wasm.ValType) string {
	if before := f.addresses[t]; len(before) > 0 && f.chance(50) {
		return pick(f, before[max(0, len(before)-3):]...)
	}
	scoped, write := f.scoped, f.newAddress
	if t == wasm.I64 {
		write = f.newAddress64
	}
	p := write()
	if f.scoped == scoped && len(p) < 300 {
		f.addresses[t] = append(f.addresses[t], p)
	}
	return p
}

func (f *function) newAddress() string {
	masked := func(mask int) string { return form("i32.and", f.expression(wasm.I32), i32(mask)) }
	if f.risky() {
		switch f.IntN(4) {
		case 0:
			return f.expression(wasm.I32)
		case 1: // wraps around, unless what is added brings it back
			return form("i32.add", masked(63), i32(-8))
		case 2:
			return i32(pick(f, -1, -8, 1<<31-1, -1<<31, wasm.PageSize, wasm.PageSize-4))
		}
		return form("i32.add", masked(31), i32(wasm.PageSize-32))
	}
	switch f.IntN(8) {
	case 0, 1:
		return i32(f.IntN(24))
	case 2: // the sum wraps into range, so the constant must not join the offset
		return form("i32.add", form("i32.or", f.expression(wasm.I32), i32(-16)), i32(16+f.IntN(16)))
	case 3: // so does the shift
		return form("i32.shl", masked(-1<<31|7), i32(f.between(1, 3)))
	case 4:
		return form("i32.add", masked(15), form("i32.shl", masked(7), i32(f.IntN(4))))
	case 5:
		return form("i32.sub", form("i32.or", masked(31), i32(32)), i32(f.IntN(32)))
	case 6: // a sum only if the bits do not meet
		return typed(wasm.I32, pick(f, "or", "or", "xor"), masked(pick(f, 12, 28, 56)), i32(f.IntN(12)))
	}
	return masked(pick(f, 7, 15, 28, hotBytes-1))
}

// access writes a load or store's name and immediates.
func (f *function) access(op *wasm.OpInfo, m *memory) string {
	offset := pick[uint64](f, 0, 0, 0, 1, 2, 4, 4, 8, uint64(f.IntN(16)), 128)
	if f.risky() && f.chance(25) {
		offset = pick[uint64](f, wasm.PageSize-8, 1<<31-1, 1<<31, 1<<32-1, 0x2000_0000, 0xa000_0000)
		if m.address == wasm.I64 && f.chance(70) {
			offset = f.farAddress()
		}
	} else if m.huge && f.chance(2) {
		offset += 1 << 32
	}
	return op.Name + m.immediate + " offset=" + strconv.FormatUint(offset, 10) + f.laneImmediates(op)
}

func (f *function) load(t wasm.ValType) string {
	if t.IsRef() {
		return cmp.Or(f.fieldRead(t), f.leaf(t))
	}
	op, m := pick(f, f.ops().loads[t]...), f.memory()
	return form(f.access(op, m), f.address(m), f.values(op.Type.Params[1:]))
}

func (f *function) store() string {
	t, m := f.anyType(), f.memory()
	return form(f.access(pick(f, f.ops().stores[t]...), m), f.address(m), f.canonical(t, f.expression(t)))
}

func (f *function) bulkMemory() string {
	to, from := f.memory(), f.memory()
	length := i32(pick(f, 0, 1, 3, 4, 8, 15, 16, 17, 32, 33, 64, f.IntN(200)))
	switch {
	case f.risky() && !to.huge: // where gigabytes would fit
		length = f.expression(wasm.I32)
	case f.chance(30):
		length = form("i32.and", f.expression(wasm.I32), i32(pick(f, 15, 63, 255)))
	}
	switch n := f.IntN(10); {
	case n < 5:
		if to.address == from.address {
			length = f.widen(to.address, length, !to.huge)
		}
		return form("memory.copy"+memoryPair(to, from), f.address(to), f.address(from), length)
	case n < 9:
		return form("memory.fill"+to.immediate, f.address(to), f.expression(wasm.I32), f.widen(to.address, length, !to.huge))
	case f.risky():
		return "(data.drop $passive)"
	}
	return form("memory.init"+to.immediate+" $passive", f.address(to), i32(f.IntN(passiveBytes/2)), i32(f.IntN(passiveBytes/2)))
}

func (f *function) memoryQuery() string {
	m := f.memory()
	size, pages := form("memory.size"+m.immediate), f.widen(m.address, i32(pick(f, 0, 1, 2, -1)), true)
	return narrow(m.address, pick(f, size, size, form("memory.grow"+m.immediate, pages)))
}
