package generate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// shortestArray is the least length of an array, unless a risk is taken.
const shortestArray = 4

// elder is a value of a defined type that lives as long as the instance, and so
// is old after the first collection.
func (g *generator) elder(h wasm.HeapType) string {
	if g.definition(h).Form == wasm.FormFunc {
		return form("ref.func", leafName(h))
	}
	return form("global.get", elderName(h))
}

func elderName(h wasm.HeapType) string { return heapText(h) + "_elder" }

// declareElders returns the globals that it declares.
func (g *generator) declareElders() (elders []variable) {
	for _, h := range g.heaps() {
		if g.definition(h).Form != wasm.FormFunc {
			v := variable{name: elderName(h), typ: wasm.RefType(h, false)}
			g.printf("(global %s %s %s)", v.name, typeText(v.typ), g.newObject(h, g.existingValue, g.arrayLength()))
			elders = append(elders, v)
		}
		g.elders++
	}
	g.declareRefill()
	return elders
}

// declareRefill exports the function that is called first. Only then are a
// segment's objects younger than an array that it fills.
func (g *generator) declareRefill() {
	h, ok := pickWhere(g, g.heaps(), func(h wasm.HeapType) bool {
		t := g.definition(h)
		return t.Form == wasm.FormArray && t.Fields[0].Mutable && t.Fields[0].Type.IsRef()
	})
	if ok && g.chance(30) {
		segment := segmentName(g.definition(h).Fields[0].Type)
		g.printf(`(func (export "refill") %s)`, form("array.init_elem", heapText(h), segment, g.elder(h), i32(0), i32(1), i32(shortestArray)))
	}
}

// concrete picks a type at or below h of which values can be made by now, or zero.
func (g *generator) concrete(h wasm.HeapType) wasm.HeapType {
	choices := g.heaps()[:g.elders]
	if g.has(wasm.GC) {
		choices = append(choices, wasm.HeapI31)
	}
	found, _ := pickWhere(g, choices, func(c wasm.HeapType) bool { return g.isSubheap(c, h) })
	return found
}

// constantReference writes a constant expression.
func (g *generator) constantReference(t wasm.ValType) string {
	if h := g.concrete(t.Heap()); g.isObject(h) && g.chance(45) {
		return g.newObject(h, g.existingValue, i32(g.between(shortestArray, 9)))
	}
	return g.existingValue(t)
}

func (g *generator) isObject(h wasm.HeapType) bool {
	t := g.definition(h)
	return t != nil && t.Form != wasm.FormFunc
}

// existingValue writes a constant expression that allocates nothing.
func (g *generator) existingValue(t wasm.ValType) string {
	if !t.IsRef() {
		return g.constant(t)
	}
	h := g.concrete(t.Heap())
	switch {
	case t.Heap() == wasm.HeapExtern && g.converts && (!t.Nullable() || g.chance(70)):
		return form("extern.convert_any", g.existingValue(nonNull(wasm.AnyRef)))
	case t.Nullable() && (h == 0 || g.chance(20)):
		if g.has(wasm.GC) && g.chance(30) {
			return form("ref.null", bottoms[g.top(t.Heap())].String())
		}
		return form("ref.null", heapText(t.Heap()))
	case h == wasm.HeapI31:
		return form("ref.i31", g.constant(wasm.I32))
	}
	return g.elder(h)
}

// newObject writes an allocation that is a constant expression if its operands are.
func (g *generator) newObject(h wasm.HeapType, value func(wasm.ValType) string, length string) string {
	t, name := g.definition(h), heapText(h)
	zeroed := g.chance(12) && !slices.ContainsFunc(t.Fields, func(field wasm.Field) bool { return !field.Type.Defaultable() })
	values := func(fields []wasm.Field) string {
		parts := make([]string, len(fields))
		for i, field := range fields {
			parts[i] = value(field.Type.Unpacked())
		}
		return strings.Join(parts, " ")
	}
	switch {
	case t.Form == wasm.FormStruct && zeroed:
		return form("struct.new_default", name)
	case t.Form == wasm.FormStruct:
		return form("struct.new", name, values(t.Fields))
	case zeroed:
		return form("array.new_default", name, length)
	case g.chance(30):
		n := g.between(shortestArray, shortestArray+2)
		return form("array.new_fixed", name, strconv.Itoa(n), values(slices.Repeat(t.Fields, n)))
	}
	return form("array.new", name, values(t.Fields), length)
}

// arrayLength is now and then so large that a collector treats the array specially.
func (g *generator) arrayLength() string {
	return i32(pick(g, shortestArray, 5, 7, 8, 9, 16, 17, pick(g, 33, 33, 70, 300, 300, pick(g, 2100, 2100, 40000))))
}

// allocate makes a value of a reference type.
func (f *function) allocate(t wasm.ValType) string {
	switch h := f.concrete(t.Heap()); {
	case t.Heap() == wasm.HeapExn:
		return f.newException()
	case t.Heap() == wasm.HeapExtern:
		return form("extern.convert_any", f.allocate(nonNull(wasm.AnyRef)))
	case h == wasm.HeapI31:
		return form("ref.i31", f.expression(wasm.I32))
	case f.isObject(h):
		return f.allocateObject(h)
	}
	callee, ok := pickWhere(f, f.helpers, func(s *signature) bool { return t.Heap() == wasm.HeapFunc || f.isSubheap(s.defined, t.Heap()) })
	if !ok {
		return f.constant(t)
	}
	return form("ref.func", callee.name)
}

func (f *function) allocateObject(h wasm.HeapType) string {
	t := f.definition(h)
	if t.Form == wasm.FormStruct {
		return f.newObject(h, f.expression, "")
	}
	if f.chance(25) {
		if suffix, segment, start := f.segmentFor(t.Fields[0].Type, shortestArray); segment != "" {
			return form("array.new_"+suffix, heapText(h), segment, start, f.nudged(i32(shortestArray)))
		}
	}
	length := form("i32.add", form("i32.and", f.leaf(wasm.I32), i32(7)), i32(shortestArray))
	switch {
	case f.risky():
		length = pick(f, i32(0), i32(1), form("i32.or", length, f.sometimes(wasm.I32, -1)))
	case f.repeats == 1 && f.chance(40):
		length = f.arrayLength()
	}
	return f.newObject(h, f.expression, length)
}

// nudged takes the risk of a number that is a little too large, or overflows when it is scaled or added to.
func (f *function) nudged(x string) string {
	if !f.risky() {
		return x
	}
	return form("i32.add", x, f.sometimes(wasm.I32, pick[int64](f, 1, 1, 2, 4, 100, -1, -8, 1<<28, 1<<29, 1<<30, -1<<31)))
}

// segmentFor gives a segment with count elements from start on, if one has the type.
func (f *function) segmentFor(element wasm.ValType, count int) (suffix, segment, start string) {
	if !element.IsRef() {
		return "data", "$bytes", f.nudged(i32(pick(f, f.IntN(8), objectBytes-count*sizeOf(element))))
	}
	if h, ok := pickWhere(f, f.segments(), func(t wasm.ValType) bool { return f.matches(t, element) }); ok {
		return "elem", segmentName(h), f.nudged(i32(f.IntN(segmentLength - count + 1)))
	}
	return "", "", ""
}

func sizeOf(t wasm.ValType) int {
	return map[wasm.ValType]int{wasm.I8: 1, wasm.I16: 2, wasm.I32: 4, wasm.F32: 4, wasm.I64: 8, wasm.F64: 8, wasm.V128: 16}[t]
}

// churn makes garbage. Outside stress mode, only this fills a nursery.
func (f *function) churn() string {
	if f.repeats > 4 || f.table == nil || f.churned {
		return ""
	}
	f.churned = true
	counter, head := f.newLocal("i", wasm.I32), f.newName("loop")
	garbage := form("global.set $garbage", form("array.new_default $filler", form("i32.add", get(counter), i32(pick(f, 500, 500, 3500)))))
	return set(counter, i32(48)) + form("loop", head, garbage, form("br_if", head, tee(counter, form("i32.sub", get(counter), i32(1)))))
}
