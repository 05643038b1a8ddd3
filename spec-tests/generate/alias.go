package generate

import (
	"strconv"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// neighbours writes accesses that are a few bytes apart, at one address.
type neighbours struct {
	*function
	in      *memory
	typ     wasm.ValType
	pointer string
	offset  int
}

func (f *function) newNeighbours(t wasm.ValType) (n neighbours, setup string) {
	m := f.memory()
	p := f.newLocal("a", m.address)
	return neighbours{f, m, t, get(p), pick(f, 0, 8)}, set(p, f.address(m))
}

// near writes an access that is at the common offset more often than not.
func (n neighbours) near(op *wasm.OpInfo, operands ...string) string {
	offset, p := n.offset, n.pointer
	if n.chance(45) {
		offset = max(0, offset+pick(n, -7, -4, -3, -2, -1, 1, 2, 3, 4, 7, 8))
	}
	if offset > 0 && n.chance(15) {
		offset, p = 0, typed(n.in.address, "add", p, n.in.number(offset))
	}
	m := n.in
	if len(n.memories) > 1 && n.chance(25) { // the same address elsewhere is another place
		m, _ = pickWhere(n, n.memories, func(m *memory) bool { return m.address == n.in.address && m.huge == n.in.huge })
	}
	return form(op.Name+m.immediate+" offset="+strconv.Itoa(offset)+n.laneImmediates(op), p, strings.Join(operands, " "))
}

func (n neighbours) read(t wasm.ValType) string {
	op := pick(n, n.ops().loads[t]...)
	return n.near(op, n.leaves(op.Type.Params[1:]))
}

func (n neighbours) write(t wasm.ValType, value string) string {
	return n.near(pick(n, n.ops().stores[t]...), n.canonical(t, value))
}

// burst writes a run of overlapping loads and stores of mixed widths, which
// tests forwarding and the removal of accesses that only seem redundant.
func (f *function) burst() string {
	n, code := f.newNeighbours(f.anyType())
	value, watched := f.leaf(n.typ), n.read(n.typ)
	for range f.between(3, 6) {
		f.size--
		switch t := pick(f, n.typ, n.typ, f.anyType()); f.IntN(8) {
		case 0, 1:
			code += f.observe(n.typ, watched)
		case 2:
			code += f.observe(t, n.read(t))
		case 3:
			code += n.write(n.typ, value)
		case 4:
			code += n.write(t, n.read(t))
		case 5:
			code += pick(f, f.store, f.statement)()
		default:
			code += n.write(t, f.leaf(t))
		}
	}
	return code + f.observe(n.typ, watched)
}

// update writes a read-modify-write, whose halves may differ in width or place.
func (f *function) update() string {
	n, code := f.newNeighbours(pick(f, wasm.I32, wasm.I32, wasm.I64))
	old, other := n.read(n.typ), f.leaf(n.typ)
	if f.chance(30) {
		old, other = other, old
	}
	op := pick(f, "add", "sub", "and", "or", "xor", f.arithmetic())
	if f.chance(60) {
		return code + n.write(n.typ, typed(n.typ, op, old, other))
	}
	old = n.in.load(n.typ, n.pointer)
	if f.chance(40) {
		old, other = f.expression(n.typ), old
	} else {
		other = f.expression(n.typ)
	}
	return code + n.in.store(n.typ, n.pointer, typed(n.typ, op, old, other))
}

// place gives a read of a global, a field or a fixed address, and a write to it.
func (f *function) place() (t wasm.ValType, read, write string) {
	if v := pick(f, f.globals...); v.mutable && f.chance(50) {
		return v.typ, form("global.get", v.name), form("global.set", v.name, f.leaf(v.typ))
	}
	if f.has(wasm.GC) && f.chance(50) {
		if s, ok := f.slot(isMutable); ok {
			t, index := s.Type.Unpacked(), i32(f.IntN(shortestArray))
			return t, f.readSlot(s, f.elder(s.holder), index), s.write(f.elder(s.holder), index, f.leaf(t))
		}
	}
	m := f.memory()
	t, p := f.anyType(), m.number(f.IntN(24))
	return t, m.load(t, p), m.store(t, p, f.canonical(t, f.leaf(t)))
}

// contended has the statements within one that branches or loops read and write
// a single place, so that its value depends on the path taken.
func (f *function) contended() string {
	t, read, write := f.place()
	outer := f.favourites
	f.favourites = []func() string{func() string { return f.observe(t, read) }, func() string { return write }}
	f.size += 4
	code := pick(f, f.loop, f.loop, f.dispatch, f.dispatch, f.conditional, f.switchStatement, f.callStatement)()
	f.favourites = outer
	return f.observe(t, read) + code + f.observe(t, read)
}
