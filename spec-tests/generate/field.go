package generate

import (
	"strconv"

	"github.com/ingot-wasm/ingot/wasm"
)

// slot is a field of a struct, or the elements of an array.
type slot struct {
	wasm.Field
	holder  wasm.HeapType
	index   int // of the field
	inArray bool
}

// slot picks one that suits, mostly of a type that variables hold.
func (g *generator) slot(suits func(wasm.Field) bool) (slot, bool) {
	holders := g.heaps()
	for _, t := range g.references {
		if g.isObject(t.Heap()) {
			holders = append(holders, t.Heap(), t.Heap())
		}
	}
	var slots []slot
	for _, h := range holders {
		t := g.definition(h)
		if i, ok := pickIndex(g, t.Fields, suits); ok {
			slots = append(slots, slot{t.Fields[i], h, i, t.Form == wasm.FormArray})
		}
	}
	return pickWhere(g, slots, func(slot) bool { return true })
}

func pickIndex(g *generator, fields []wasm.Field, suits func(wasm.Field) bool) (int, bool) {
	var indices []int
	for i, field := range fields {
		if suits(field) {
			indices = append(indices, i)
		}
	}
	return pickWhere(g, indices, func(int) bool { return true })
}

// access ignores the index for a struct.
func (s slot) access(op, object, index string, value ...string) string {
	parts := []string{"struct." + op, heapText(s.holder), strconv.Itoa(s.index), object}
	if s.inArray {
		parts = []string{"array." + op, heapText(s.holder), object, index}
	}
	return form(append(parts, value...)...)
}

func (s slot) write(object, index, value string) string { return s.access("set", object, index, value) }

func (g *generator) readSlot(s slot, object, index string) string {
	if s.Type.IsPacked() {
		return s.access(pick(g, "get_s", "get_u"), object, index)
	}
	return s.access("get", object, index)
}

// hold puts an object in a new local, and gives an expression for it.
func (f *function) hold(h wasm.HeapType, object string) (setup, held string) {
	f.scoped++
	local := f.newLocal("o", wasm.RefType(h, true))
	return set(local, object), get(local)
}

// elementIndex is within a held array, unless a risk is taken.
func (f *function) elementIndex(s slot, array string) string {
	if !s.inArray {
		return ""
	}
	length := form("array.len", array)
	return f.nudged(pick(f,
		i32(f.IntN(shortestArray)), form("i32.and", f.leaf(wasm.I32), i32(shortestArray-1)),
		form("i32.sub", length, i32(1)), form("i32.rem_u", f.leaf(wasm.I32), length)))
}

func (f *function) fieldRead(t wasm.ValType) string {
	s, ok := f.slot(func(field wasm.Field) bool { return f.matches(field.Type.Unpacked(), t) })
	switch {
	case !ok:
		return ""
	case !s.inArray:
		return f.readSlot(s, f.object(s.holder), "")
	}
	setup, array := f.hold(s.holder, f.object(s.holder))
	if index := f.leaf(wasm.I32); f.chance(25) { // must stay behind its test
		return form("block", result(t), setup, choose(t, form("i32.lt_u", index, form("array.len", array)), f.readSlot(s, array, index), f.leaf(t)))
	}
	return form("block", result(t), setup, f.readSlot(s, array, f.elementIndex(s, array)))
}

func isMutable(field wasm.Field) bool { return field.Mutable }

// fieldWrite has the object wait on the stack while the value is made, which may move it.
func (f *function) fieldWrite() string {
	s, ok := f.slot(isMutable)
	if !ok {
		return ""
	}
	setup, object := f.hold(s.holder, f.object(s.holder))
	return setup + s.write(object, f.elementIndex(s, object), f.expression(s.Type.Unpacked()))
}

// aliasedFields reads and writes a field through references that may be to one
// object, though their types differ.
func (f *function) aliasedFields() string {
	s, ok := f.slot(isMutable)
	if !ok {
		return ""
	}
	sub := s
	sub.holder = f.concrete(s.holder)
	t := s.Type.Unpacked()
	first, a := f.hold(sub.holder, f.object(sub.holder))
	second, b := f.hold(s.holder, form("select", result(wasm.RefType(s.holder, true)), a, f.object(s.holder), f.condition()))
	index := func() string { return pick(f, i32(1), i32(1), form("i32.and", f.leaf(wasm.I32), i32(1))) }
	watched := f.observe(t, f.readSlot(sub, a, i32(1)))
	code := first + second + watched
	for range f.between(2, 4) {
		f.size--
		switch f.IntN(6) {
		case 0:
			code += watched
		case 1:
			code += sub.write(a, index(), f.leaf(t))
		case 2:
			code += f.observe(t, f.readSlot(s, b, index()))
		case 3:
			code += pick(f, f.callStatement, f.statement)()
		default:
			code += s.write(b, index(), f.leaf(t))
		}
	}
	return code + watched
}

// oldToYoung leaves a new object where only an older one refers to it, allocates, and looks again.
func (f *function) oldToYoung() string {
	s, ok := f.slot(func(field wasm.Field) bool {
		return field.Mutable && field.Type.IsRef() && f.top(field.Type.Heap()) != wasm.HeapFunc
	})
	if !ok {
		return f.observeReference()
	}
	code, old := f.hold(s.holder, pick(f, f.elder(s.holder), f.object(s.holder), f.allocateObject(s.holder)))
	index, name := f.newLocal("i", wasm.I32), heapText(s.holder)
	if s.inArray {
		code += set(index, f.elementIndex(s, old))
	}
	young := f.allocate(s.Type)
	if f.chance(35) { // hides where it comes from
		young = pick(f, choose(s.Type, f.condition(), young, f.leaf(s.Type)), form("select", result(s.Type), f.leaf(s.Type), young, f.condition()))
	}
	switch {
	case s.inArray && f.chance(25):
		code += form("array.fill", name, old, get(index), young, i32(1))
	case s.inArray && f.chance(33):
		// The source is made first, or making it could age the new object.
		setup, source := f.hold(s.holder, form("array.new", name, f.leaf(s.Type), i32(shortestArray)))
		code += setup + s.write(source, i32(1), young) + form("array.copy", name, name, old, get(index), source, i32(1), i32(1)) +
			s.write(source, i32(1), f.existingValue(s.Type))
	default:
		code += s.write(old, get(index), young)
	}
	code += "(global.set $garbage (array.new_default $filler (i32.const 3)))" + pick(f, f.churn, f.callStatement, f.observeReference, f.observeReference)()
	return code + f.observe(s.Type, f.readSlot(s, old, get(index)))
}

func (f *function) bulkArray() string {
	h, ok := pickWhere(f, f.heaps(), func(h wasm.HeapType) bool {
		return f.definition(h).Form == wasm.FormArray && f.definition(h).Fields[0].Mutable
	})
	if !ok {
		return ""
	}
	element, name := f.definition(h).Fields[0].Type, heapText(h)
	code, array := f.hold(h, f.object(h))
	count := f.IntN(shortestArray + 1)
	start := func(array string) string {
		return f.nudged(pick(f, i32(f.IntN(shortestArray-count+1)), form("i32.sub", form("array.len", array), i32(count))))
	}
	length := f.nudged(pick(f, i32(count), f.opaque(wasm.I32, i32(count))))
	nearlyAll := f.nudged(form("i32.sub", form("array.len", array), i32(1)))
	switch f.IntN(7) {
	case 0:
		code += form("array.fill", name, array, i32(f.IntN(2)), f.expression(element.Unpacked()), nearlyAll)
	case 1: // overlapping, either way
		up := f.IntN(2)
		code += form("array.copy", name, name, array, i32(up), array, i32(1-up), nearlyAll)
	case 2:
		from, _ := pickWhere(f, f.heaps(), func(h wasm.HeapType) bool {
			return f.definition(h).Form == wasm.FormArray && f.matches(f.definition(h).Fields[0].Type, element)
		})
		setup, source := f.hold(from, f.object(from))
		code += setup + form("array.copy", name, heapText(from), array, start(array), source, start(source), length)
	case 3:
		code += form("array.fill", name, array, start(array), f.expression(element.Unpacked()), length)
	default:
		suffix, segment, first := f.segmentFor(element, count)
		code += form("array.init_"+suffix, name, segment, array, start(array), first, length)
	}
	return code + f.observe(wasm.RefType(h, true), array)
}
