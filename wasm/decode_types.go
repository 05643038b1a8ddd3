package wasm

import "slices"

// Codes in the type section.
const (
	formFunc     = 0x60
	formStruct   = 0x5f
	formArray    = 0x5e
	formCont     = 0x5d
	formSub      = 0x50
	formSubFinal = 0x4f
	formRec      = 0x4e
)

// types reads the type section, each entry of which is a recursion group.
func (d *decoder) types() {
	m, section := d.m, d.place
	groups := d.count("types", 0, MaxTypes)
	m.Types = make([]Type, 0, groups)
	for ; groups > 0 && d.err == nil; groups-- {
		d.place = entryPlace(SectionType, len(m.Types))
		members := 1
		if d.peek() == formRec {
			d.require(d.offset(), GC, "a recursion group")
			d.byte()
			members = d.count("types", len(m.Types), MaxTypes)
		} else if len(m.Types) == MaxTypes {
			d.fail(d.offset(), LimitError("types", MaxTypes+1, MaxTypes))
		}
		m.Types = slices.Grow(m.Types, members)
		for i := 0; i < members && d.err == nil; i++ {
			d.place = entryPlace(SectionType, len(m.Types))
			m.entryOffsets[SectionType] = append(m.entryOffsets[SectionType], d.offset())
			t := d.subType()
			t.Grouped = i > 0
			m.Types = append(m.Types, t)
		}
	}
	if d.err == nil {
		d.place = section
	}
}

func (d *decoder) subType() (t Type) {
	if start, form := d.offset(), d.peek(); form == formSub || form == formSubFinal {
		d.require(start, GC, "a subtype")
		t.Open = d.byte() == formSub
		supers := d.length()
		if supers > 1 {
			d.fail(start, SupertypesError(supers))
		}
		if t.HasSuper = supers == 1; t.HasSuper {
			t.Super = d.u32()
		}
	}
	switch start, form := d.offset(), d.byte(); form {
	case formFunc:
		t.Params = vector(d, "parameters", MaxParams, d.valType)
		t.Results = vector(d, "results", MaxResults, d.valType)
	case formStruct:
		d.require(start, GC, "a struct type")
		t.Form, t.Fields = FormStruct, vector(d, "fields in a struct", MaxFields, d.field)
	case formArray:
		d.require(start, GC, "an array type")
		t.Form, t.Fields = FormArray, []Field{d.field()}
	case formCont:
		d.require(start, StackSwitching, "a continuation type")
	default:
		d.malformed(start, "malformed type %#02x, want that of a function, struct or array", form)
	}
	return t
}

// SupertypesError reports a type that declares n supertypes, which both formats
// can express although one is the most that is valid.
func SupertypesError(n int) *Error {
	return invalid("sub type with %d supertypes, want at most one", n)
}

func (d *decoder) field() Field {
	if ValType(d.peek()).IsPacked() {
		return Field{Type: ValType(d.byte()), Mutable: d.mutability()}
	}
	return Field{Type: d.valType(), Mutable: d.mutability()}
}

func (c *cursor) valType() ValType {
	t := ValType(c.peek())
	if t >= V128 && t <= I32 {
		c.pos++
		return t
	}
	return c.refTypeOr("value type")
}

func (c *cursor) refType() ValType { return c.refTypeOr("reference type") }

// refTypeOr reads a reference type, where wanted says what else would have done.
func (c *cursor) refTypeOr(wanted string) ValType {
	start, code := c.offset(), c.peek()
	if code != codeRef && code != codeRefNull {
		return ValType(c.abstractHeap(wanted))
	}
	c.require(start, FunctionReferences, "a type of the form (ref ...)")
	c.byte()
	return RefType(c.heapType(), code == codeRefNull)
}

func (c *cursor) heapType() HeapType {
	start := c.offset()
	if isNegativeByte(c.peek()) || c.left() == 0 {
		return c.abstractHeap("heap type")
	}
	c.require(start, FunctionReferences, "a reference to a defined type")
	index := c.typeIndex("heap type")
	if err := CheckHeapIndex(index); err != nil {
		c.fail(start, err)
	}
	return HeapOf(index)
}

func (c *cursor) abstractHeap(wanted string) HeapType {
	start := c.offset()
	switch h := HeapType(c.byte()); {
	case h.isAbstract():
		if feature := abstractHeaps[h].feature; !c.allows(feature) {
			c.needs(start, feature, "the type "+abstractHeaps[h].refName)
		}
		return h
	case h == codeCont || h == codeNoCont:
		c.needs(start, StackSwitching, "a reference to a continuation")
	default:
		c.malformed(start, "malformed %s %#02x", wanted, uint8(h))
	}
	return HeapFunc
}

// isNegativeByte reports whether b is a whole negative number in signed LEB128.
// Where a type index may stand, those are the codes of types.
func isNegativeByte(b byte) bool { return b&0xc0 == 0x40 }

// typeIndex reads an index in a place where it shares a signed number's range
// with the codes of types.
func (c *cursor) typeIndex(wanted string) uint32 {
	start := c.offset()
	index := int64(c.leb(33, true))
	if index < 0 {
		c.malformed(start, "malformed %s %d", wanted, index)
	}
	return uint32(index)
}
