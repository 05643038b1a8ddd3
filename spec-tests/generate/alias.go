package generate

import (
	"strconv"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// neighbours writes accesses that are a few bytes apart, at one address.
type neighbours struct {
	*function
	typ     wasm.ValType
	pointer string
	offset  int
}

func (f *function) newNeighbours(t wasm.ValType) (n neighbours, setup string) {
	p := f.newLocal("a", wasm.I32)
	return neighbours{f, t, get(p), pick(f, 0, 8)}, set(p, f.address())
}

// near writes an access that is at the common offset more often than not.
func (n neighbours) near(op *wasm.OpInfo, operands ...string) string {
	offset, p := n.offset, n.pointer
	if n.chance(45) {
		offset = max(0, offset+pick(n, -7, -4, -3, -2, -1, 1, 2, 3, 4, 7, 8))
	}
	if offset > 0 && n.chance(15) {
		offset, p = 0, form("i32.add", p, i32(offset))
	}
	return form(op.Name+" offset="+strconv.Itoa(offset)+n.laneImmediates(op), p, strings.Join(operands, " "))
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
	old = typed(n.typ, "load", n.pointer)
	if f.chance(40) {
		old, other = f.expression(n.typ), old
	} else {
		other = f.expression(n.typ)
	}
	return code + typed(n.typ, "store", n.pointer, typed(n.typ, op, old, other))
}

// place gives a read of a global or of a fixed address, and a write to it.
func (f *function) place() (t wasm.ValType, read, write string) {
	if v := pick(f, f.globals...); v.mutable && f.chance(50) {
		return v.typ, form("global.get", v.name), form("global.set", v.name, f.leaf(v.typ))
	}
	t, p := f.anyType(), i32(f.IntN(24))
	return t, typed(t, "load", p), typed(t, "store", p, f.canonical(t, f.leaf(t)))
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
