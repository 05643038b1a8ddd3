package text

import (
	"encoding/binary"

	"github.com/ingot-wasm/ingot/wasm"
)

// typeTable holds a module's types: those that it defines, then one for each
// other signature that it writes out.
type typeTable struct {
	// typeGroups says where each (rec ...), and each (type ...) outside one, is.
	typeGroups []int

	typeList   []wasm.Type
	typeStarts []int
	fieldNames map[uint32]map[string]uint32 // by the index of a struct type
	// firstOfType finds the type that a signature written alone stands for.
	firstOfType map[string]uint32

	sawUnknownType, typesComplete bool
}

// typeKey is a cheap stand-in for FuncType.String.
func typeKey(t wasm.FuncType) string {
	key := make([]byte, 0, 16)
	for _, list := range [][]wasm.ValType{t.Params, t.Results} {
		for _, typ := range list {
			key = binary.AppendUvarint(key, uint64(typ))
		}
		key = append(key, 0)
	}
	return string(key)
}

func (tt *typeTable) addType(t wasm.Type, start int) {
	tt.typeList, tt.typeStarts = append(tt.typeList, t), append(tt.typeStarts, start)
}

// offerLastType lets signatures stand for the latest type, which is alone in its
// group, if it is what they would have defined.
func (tt *typeTable) offerLastType() {
	index := len(tt.typeList) - 1
	if t := &tt.typeList[index]; t.Form == wasm.FormFunc && !t.Open && !t.HasSuper {
		key := typeKey(t.FuncType)
		if _, seen := tt.firstOfType[key]; !seen {
			tt.firstOfType[key] = uint32(index)
		}
	}
}

func (tt *typeTable) internType(t wasm.FuncType, start int) uint32 {
	if index, ok := tt.firstOfType[typeKey(t)]; ok {
		return index
	}
	tt.addType(wasm.Type{FuncType: t}, start)
	tt.offerLastType()
	return uint32(len(tt.typeList) - 1)
}

// declareTypes binds the identifiers of a (rec ...) or a (type ...).
func (p *parser) declareTypes() {
	p.typeGroups = append(p.typeGroups, p.tok.pos)
	p.eachTypeOfGroup(func(start int) {
		p.bind(&p.types, p.optionalID())
		p.skipToClose(start)
	})
}

// eachTypeOfGroup has read take the rest of each (type ...) of a group.
func (p *parser) eachTypeOfGroup(read func(start int)) {
	member := func() {
		start := p.tok.pos
		p.open("type")
		read(start)
	}
	if !p.acceptOpenOf(wasm.GC, "rec") {
		member()
		return
	}
	for p.tok.kind != tokenClose {
		member()
	}
	p.close()
}

// defineTypes reads the types that were declared, now that all have their names.
func (p *parser) defineTypes() {
	p.firstOfType, p.fieldNames = map[string]uint32{}, map[uint32]map[string]uint32{}
	for _, pos := range p.typeGroups {
		p.seek(pos)
		first := len(p.typeList)
		p.eachTypeOfGroup(func(start int) {
			p.optionalID()
			t := p.subType()
			t.Grouped = len(p.typeList) > first
			p.addType(t, start)
			p.close()
		})
		if len(p.typeList) == first+1 {
			p.offerLastType()
		}
	}
}

func (p *parser) subType() wasm.Type {
	start := p.tok.pos
	if !p.acceptOpenOf(wasm.GC, "sub") {
		return p.compositeType()
	}
	open := !p.acceptWord("final")
	var supers []uint32
	for p.tok.isIndex() {
		supers = append(supers, p.index(&p.types))
	}
	if len(supers) > 1 {
		p.fail(start, wasm.SupertypesError(len(supers)))
	}
	t := p.compositeType()
	if t.Open, t.HasSuper = open, len(supers) == 1; t.HasSuper {
		t.Super = supers[0]
	}
	p.close()
	return t
}

func (p *parser) compositeType() (t wasm.Type) {
	switch {
	case p.acceptOpen("func"):
		t.FuncType = p.signature(&namespace{what: "local"})
	case p.acceptOpenOf(wasm.GC, "struct"):
		t.Form, t.Fields = wasm.FormStruct, p.structFields()
	case p.acceptOpenOf(wasm.GC, "array"):
		t.Form, t.Fields = wasm.FormArray, []wasm.Field{p.fieldType()}
	default:
		p.unexpected("(func ...), (struct ...) or (array ...)")
	}
	p.close()
	return t
}

func (p *parser) structFields() []wasm.Field {
	names := namespace{what: "field"}
	fields := joinLists(p, "field", &names, p.fieldType)
	if names.indices != nil {
		p.fieldNames[uint32(len(p.typeList))] = names.indices
	}
	return fields
}

func (p *parser) fieldType() wasm.Field {
	f := wasm.Field{Mutable: p.acceptOpen("mut")}
	switch {
	case p.acceptWord("i8"):
		f.Type = wasm.I8
	case p.acceptWord("i16"):
		f.Type = wasm.I16
	default:
		f.Type = p.valType()
	}
	if f.Mutable {
		p.close()
	}
	return f
}
