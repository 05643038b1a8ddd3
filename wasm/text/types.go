package text

import (
	"encoding/binary"

	"github.com/ingot-wasm/ingot/wasm"
)

// typeTable holds a module's types: those that it defines, then one for each
// other signature that it writes out.
type typeTable struct {
	typeList    []wasm.FuncType
	typeStarts  []int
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

func (tt *typeTable) addType(t wasm.FuncType, start int) uint32 {
	index, key := uint32(len(tt.typeList)), typeKey(t)
	tt.typeList, tt.typeStarts = append(tt.typeList, t), append(tt.typeStarts, start)
	if tt.firstOfType == nil {
		tt.firstOfType = map[string]uint32{}
	}
	if _, seen := tt.firstOfType[key]; !seen {
		tt.firstOfType[key] = index
	}
	return index
}

func (tt *typeTable) internType(t wasm.FuncType, start int) uint32 {
	if index, ok := tt.firstOfType[typeKey(t)]; ok {
		return index
	}
	return tt.addType(t, start)
}

func (p *parser) typeDefinition(start int) {
	p.open("func")
	p.addType(p.signature(&namespace{what: "local"}), start)
	p.close()
	if p.tok.kind != tokenClose {
		p.unexpected(`")"`)
	}
}

// atValType returns the type that the current token names, or zero.
func (p *parser) atValType() wasm.ValType {
	for _, t := range wasm.ValTypes {
		if p.isWord(t.String()) {
			return t
		}
	}
	return 0
}

func (p *parser) valType() wasm.ValType {
	t := p.atValType()
	if t == 0 {
		p.unexpected("a value type")
	}
	p.take()
	return t
}

func (p *parser) refType() wasm.ValType {
	if !p.atValType().IsRef() {
		p.unexpected("funcref or externref")
	}
	return p.valType()
}

// typeLists joins any number of lists like (param ...). Their members are bound
// in names; if that is nil they cannot have identifiers.
func (p *parser) typeLists(keyword string, names *namespace) (types []wasm.ValType) {
	for p.acceptOpen(keyword) {
		if names != nil && p.tok.kind == tokenID {
			p.bind(names, p.take())
			types = append(types, p.valType())
		} else {
			for p.tok.kind != tokenClose {
				types = append(types, p.valType())
				if names != nil {
					names.count++
				}
			}
		}
		p.close()
	}
	return types
}

func (p *parser) signature(params *namespace) wasm.FuncType {
	return wasm.FuncType{Params: p.typeLists("param", params), Results: p.typeLists("result", nil)}
}

// typeUse takes a reference to a type, a signature, or both, and binds the
// parameters in params if that is not nil.
func (p *parser) typeUse(params *namespace) uint32 {
	start := p.tok.pos
	if !p.acceptOpen("type") {
		return p.internType(p.signature(params), start)
	}
	index := p.index(&p.types)
	p.close()
	written := p.signature(params)
	omitted := written.Equal(wasm.FuncType{})
	if uint64(index) >= uint64(len(p.typeList)) {
		if p.sawUnknownType = true; p.typesComplete && !omitted {
			p.errorf(start, "unknown type %d", index)
		}
		return index
	}
	t := p.typeList[index]
	if !omitted && !written.Equal(t) {
		p.errorf(start, "inline function type %s differs from type %d, which is %s", written, index, t)
	}
	if params != nil {
		params.count = uint32(len(t.Params))
	}
	return index
}

func (p *parser) blockType() wasm.BlockType {
	start := p.tok.pos
	if p.opener() == "type" {
		return wasm.BlockType{Index: p.typeUse(nil), HasIndex: true}
	}
	switch t := p.signature(nil); {
	case len(t.Params) > 0 || len(t.Results) > 1:
		return wasm.BlockType{Index: p.internType(t, start), HasIndex: true}
	case len(t.Results) == 1:
		return wasm.BlockType{Result: t.Results[0]}
	}
	return wasm.BlockType{}
}

// addressType refuses the type of index that a memory or table may state.
func (p *parser) addressType(of wasm.Kind) {
	if p.isWord("i32") || p.isWord("i64") {
		p.require(p.tok.pos, wasm.Memory64, "a "+of.String()+" with "+p.tok.text+" indices")
	}
}

func (p *parser) limits(of wasm.Kind) wasm.Limits {
	p.addressType(of)
	limits := wasm.Limits{Min: uint64(p.u32("a size")), HasMax: p.tok.isUnsigned()}
	if limits.HasMax {
		limits.Max = uint64(p.u32("a size"))
	}
	return limits
}

func (p *parser) tableType() wasm.Table {
	limits := p.limits(wasm.KindTable)
	return wasm.Table{Limits: limits, Elem: p.refType()}
}

func (p *parser) globalType() wasm.Global {
	if !p.acceptOpen("mut") {
		return wasm.Global{Type: p.valType()}
	}
	g := wasm.Global{Type: p.valType(), Mutable: true}
	p.close()
	return g
}
