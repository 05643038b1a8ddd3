package generate

import (
	"strconv"

	"github.com/ingot-wasm/ingot/wasm"
)

// probe writes any load or store at p. The offset may depend on its width.
func (f *function) probe(m *memory, p string, offset func(width int) int) string {
	t := f.anyType()
	op := pick(f, pick(f, f.ops().loads[t], f.ops().stores[t])...)
	head := op.Name + m.immediate + " offset=" + strconv.Itoa(offset(int(op.Width))) + f.laneImmediates(op)
	if len(op.Type.Results) == 0 {
		return form(head, p, f.canonical(t, f.leaf(t)))
	}
	return f.observe(t, form(head, p, f.leaves(op.Type.Params[1:])))
}

func (f *function) rarely(code string) string {
	return form("if", form("i32.eqz", form("i32.and", f.leaf(wasm.I32), i32(3))), form("then", code))
}

// daring decides whether accesses near an edge may cross it.
func (f *function) daring() bool { return f.risk > 0 && f.chance(35) }

// beforeEnd gives an address that is room bytes before the end of a memory, or of its first page.
func (f *function) beforeEnd(m *memory, room int) string {
	end := typed(m.address, "shl", form("memory.size"+m.immediate), m.number(16))
	return typed(m.address, "sub", pick(f, end, end, f.opaque(m.address, m.number(wasm.PageSize)), m.number(wasm.PageSize)), m.number(room))
}

// edgeWalk writes accesses through one pointer that reach the last byte of a
// memory, and if daring a byte more. One access's check covers another only if
// it always comes first, reaches as far, and is of that memory.
func (f *function) edgeWalk() string {
	const room = 32
	m, daring := f.memory(), f.daring()
	p, t := f.newLocal("a", m.address), m.address
	code := set(p, f.beforeEnd(m, room))
	access := func(beyond int) string {
		in := m
		if daring && f.chance(20) {
			in, _ = pickWhere(f, f.memories, func(other *memory) bool { return other.address == t })
		}
		return f.probe(in, get(p), func(width int) int {
			if beyond == 0 && f.chance(50) {
				return f.IntN(room - width + 1)
			}
			return room - width + beyond
		})
	}
	for range f.between(2, 5) {
		switch n := f.IntN(8); {
		case n == 0:
			code += f.rarely(access(0))
		case n == 1:
			code += form("drop", f.memoryQuery())
		case n <= 3 && daring:
			code += pick(f, "", f.flush()) + pick(f, access(1), f.rarely(access(1)))
		case n == 4 && daring:
			code += set(p, typed(t, "add", get(p), f.sometimes(t, pick[int64](f, 1, 8, room, -1<<31)))) + access(0)
		case n == 5 && daring && t == wasm.I64: // the sum with the offset wraps, or the upper half matters
			code += set(p, form("i64.xor", get(p), f.sometimes(t, pick[int64](f, 1<<32, -1<<63, -wasm.PageSize)))) + access(pick(f, 0, 1, room))
		default:
			code += access(0)
		}
	}
	f.size -= 2
	return code
}

// wrapWalk writes accesses at sums of a negative pointer and constants. A sum
// wraps into the memory, but an offset must not.
func (f *function) wrapWalk() string {
	const below = 16
	m, daring := f.memory(), f.daring()
	p := f.newLocal("a", m.address)
	code := set(p, f.opaque(m.address, m.number(-below)))
	for range f.between(2, 4) {
		added, offset := below+pick(f, 0, 0, 1, 8, 300), pick(f, 0, 0, 4)
		if daring && f.chance(40) {
			added, offset = pick(f, 0, 8, below-1), below
		}
		access := f.probe(m, typed(m.address, "add", get(p), m.number(added)), func(int) int { return offset })
		code += pick(f, access, access, f.rarely(access))
	}
	f.size -= 2
	return code
}

// strideWalk writes a loop that steps a pointer towards either end of a memory, and if daring past it.
func (f *function) strideWalk() string {
	if f.tripLimit() == 0 {
		return ""
	}
	const trips, widest = 4, 16
	m := f.memory()
	t, stride := m.address, pick(f, 1, 8, 16, 4096, -1, -8, -16)
	p, counter, head := f.newLocal("a", t), f.newLocal("i", wasm.I32), f.newName("loop")
	start, count := f.beforeEnd(m, (trips-1)*stride+widest), f.opaque(wasm.I32, i32(trips))
	if stride < 0 {
		start = f.opaque(t, m.number((1-trips)*stride))
	}
	step := m.number(stride)
	switch {
	case !f.daring():
	case f.chance(50):
		count = form("i32.add", count, f.sometimes(wasm.I32, 1))
	case t == wasm.I64 && f.chance(50):
		step = integer(t, pick[int64](f, 1<<32, 1<<40, 1<<62))
	default:
		start = typed(t, "add", start, f.sometimes(t, -wasm.PageSize))
	}
	access := f.probe(m, get(p), func(width int) int { return widest - width })
	body := pick(f, "", "", f.flush()) + access + set(p, typed(t, "add", get(p), step))
	f.size -= 2
	return set(p, start) + set(counter, count) + form("loop", head, body, form("br_if", head, tee(counter, form("i32.sub", get(counter), i32(1)))))
}
