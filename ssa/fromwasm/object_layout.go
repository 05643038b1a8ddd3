package fromwasm

import (
	"encoding/binary"
	"math/bits"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// The heap classes of objects. A field has that of the topmost type to declare it.
const (
	allocatorHeap = firstObjectHeap + iota // abi.Heap's Top and Base
	headerHeap                             // headers, and the lengths of arrays
	payloadHeap                            // the rest of exceptions and boxes
	firstFieldHeap
)

// maxFieldHeaps bounds the classes of fields. Further ones share them, which is safe.
const maxFieldHeaps = 1024

const boxHeader = 0

// objectLayout describes a struct, an array, or an exception whose tag has the type.
type objectLayout struct {
	// fields are a struct's, an array's element, or an exception's tag and payload.
	fields []objectField
	size   int64 // unless it is an array
}

type objectField struct {
	offset uint32 // of an array's first element
	heap   ssa.Heap
	typ    ssa.Type
	size   uint8
	// holdsObjects is set unless the field is no Ref, or can be only null or an i31.
	holdsObjects bool
}

func (t *TypeIDs) numberFields() {
	if t.forms[wasm.FormFunc].count == uint32(t.registry.Len()) {
		return
	}
	t.firstField = make([]uint32, len(t.spans))
	var next uint32
	for id := wasm.TypeID(1); int(id) < len(t.spans); id++ {
		t.firstField[id] = next
		next += uint32(len(t.registry.Type(id).Fields) - t.inheritedFields(id))
	}
}

// inheritedFields is 0 for a root, since the registry's type 0 has no fields.
func (t *TypeIDs) inheritedFields(id wasm.TypeID) int {
	return len(t.registry.Type(t.registry.Super(id)).Fields)
}

func (t *TypeIDs) fieldHeap(id wasm.TypeID, field int) ssa.Heap {
	for field < t.inheritedFields(id) {
		id = t.registry.Super(id)
	}
	return firstFieldHeap + ssa.Heap((t.firstField[id]+uint32(field-t.inheritedFields(id)))%maxFieldHeaps)
}

// fieldPlacer gives fields their natural alignment, up to that of objects, and
// fills the gaps that leaves. A place depends only on the sizes of earlier fields,
// so a subtype's layout extends its supertype's.
type fieldPlacer struct {
	end uint32
	// gaps holds the offset of a free 1, 2 and 4 bytes, or 0.
	gaps [3]uint32
}

func newFieldPlacer() fieldPlacer {
	return fieldPlacer{end: abi.ObjectAlignment, gaps: [3]uint32{2: abi.HeaderSize}}
}

func (p *fieldPlacer) place(size uint32) uint32 {
	if size >= abi.ObjectAlignment {
		p.end += size
		return p.end - size
	}
	gap := &p.gaps[bits.TrailingZeros32(size)]
	offset := *gap
	if *gap = 0; offset == 0 {
		offset = p.place(2 * size)
		*gap = offset + size
	}
	return offset
}

// describeField takes a canonical type.
func (t *TypeIDs) describeField(typ wasm.ValType, managedExterns bool) objectField {
	r, held := &t.registry, ssa.Ref
	switch {
	case typ == wasm.I8:
		return objectField{typ: ssa.I32, size: 1}
	case typ == wasm.I16:
		return objectField{typ: ssa.I32, size: 2}
	case !typ.IsRef():
		held = numericType(typ)
	case r.Matches(typ, wasm.FuncRef), !managedExterns && r.Matches(typ, wasm.ExternRef):
		held = ssa.I64
	}
	return objectField{typ: held, size: held.Size(), holdsObjects: held == ssa.Ref && !r.Matches(typ, wasm.I31Ref)}
}

func (t *TypeIDs) layOutObject(id wasm.TypeID, managedExterns bool) objectLayout {
	definition, placer := t.registry.Type(id), newFieldPlacer()
	var fields []objectField
	add := func(typ wasm.ValType, heap ssa.Heap) {
		field := t.describeField(typ, managedExterns)
		field.heap, field.offset = heap, placer.place(uint32(field.size))
		fields = append(fields, field)
	}
	if definition.Form == wasm.FormFunc {
		add(wasm.I64, payloadHeap)
	}
	for _, param := range definition.Params {
		add(param, payloadHeap)
	}
	for i, field := range definition.Fields {
		add(field.Type, t.fieldHeap(id, i))
	}
	if definition.Form == wasm.FormArray {
		fields[0].offset = abi.ArrayElements
	}
	return objectLayout{fields, int64(placer.end)}
}

// layOutObjects describes every struct and array, and the types of tags.
func (t *TypeIDs) layOutObjects(managedExterns bool) []objectLayout {
	layouts := make([]objectLayout, len(t.spans))
	layOut := func(id wasm.TypeID) {
		if layout := &layouts[t.spans[id].id]; layout.size == 0 {
			*layout = t.layOutObject(id, managedExterns)
		}
	}
	for m, types := range t.modules {
		for _, tag := range m.Tags {
			layOut(types.canonical[tag.Type])
		}
	}
	for id := wasm.TypeID(1); int(id) < len(t.spans); id++ {
		if t.registry.Type(id).Form != wasm.FormFunc {
			layOut(id)
		}
	}
	layouts[boxHeader].size = abi.SizeofBox
	return layouts
}

// encodeShapes returns an abi.Shape for each id, then the masks of large objects.
func (t *TypeIDs) encodeShapes(layouts []objectLayout) []byte {
	encoded := make([]byte, len(layouts)*abi.SizeofShape)
	for id, layout := range layouts {
		masks := make([]uint32, (layout.size+abi.MaskSpan-1)/abi.MaskSpan)
		shape := abi.Shape{Size: uint32(layout.size)}
		for _, field := range layout.fields {
			if field.holdsObjects {
				masks[field.offset/abi.MaskSpan] |= 1 << (field.offset % abi.MaskSpan / abi.RefSize)
				shape.Refs = 1
			}
		}
		switch {
		case uint32(id) >= t.forms[wasm.FormArray].id:
			shape.Size = abi.ShapeArray + uint32(layout.fields[0].size)
		case len(masks) == 1:
			shape.Refs = masks[0]
		case shape.Refs != 0:
			shape.Refs, encoded = uint32(len(encoded)), appendWords(encoded, masks...)
		}
		binary.LittleEndian.PutUint64(encoded[id*abi.SizeofShape:], uint64(shape.Refs)<<32|uint64(shape.Size))
	}
	return encoded
}

func (u *Unit) planShapes() {
	types := u.options.Types
	if *u.layouts() == nil {
		*u.layouts() = types.layOutObjects(u.managedExterns)
	}
	if types.shapesOwner == "" {
		types.shapesOwner = u.instance
	}
	if u.options.Heap == "" || types.shapesOwner == u.instance {
		u.addReadOnly(u.shapesSymbol(), types.encodeShapes(*u.layouts()))
	}
}

func (u *Unit) layouts() *[]objectLayout {
	if u.managedExterns {
		return &u.options.Types.layouts[1]
	}
	return &u.options.Types.layouts[0]
}

func (u *Unit) shapesSymbol() string {
	if u.options.Heap != "" {
		return u.options.Heap + ".shapes"
	}
	return u.options.Prefix + "shapes"
}

func (u *Unit) objectLayout(typeIndex uint32) *objectLayout {
	return &(*u.layouts())[u.typeIDs[typeIndex]]
}

func headerOf(id uint32) int64 { return int64(id) * abi.SizeofShape }
