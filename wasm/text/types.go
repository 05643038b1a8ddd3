package text

import "github.com/ingot-wasm/ingot/wasm"

// wordTypes finds the value types that are written as one word.
var wordTypes = func() map[string]wasm.ValType {
	byName := map[string]wasm.ValType{}
	for _, t := range wasm.ValTypes {
		byName[t.String()] = t
	}
	for _, h := range abstractHeaps {
		t := wasm.RefType(h, true)
		byName[t.String()] = t
	}
	return byName
}()

func (p *parser) atRefType() bool {
	return p.opener() == "ref" || p.tok.kind == tokenWord && wordTypes[p.tok.text].IsRef()
}

func (p *parser) valType() wasm.ValType {
	if p.acceptOpenOf(wasm.FunctionReferences, "ref") {
		nullable := p.acceptWord("null")
		t := wasm.RefType(p.heapType(), nullable)
		p.close()
		return t
	}
	t, ok := wordTypes[p.tok.text]
	if !ok || p.tok.kind != tokenWord {
		p.unexpected("a value type")
	}
	p.requireWord(t.Feature())
	p.take()
	return t
}

func (p *parser) refType() wasm.ValType {
	if !p.atRefType() {
		p.unexpected("a reference type such as funcref")
	}
	return p.valType()
}

func (p *parser) heapType() wasm.HeapType {
	if !p.tok.isIndex() {
		return p.abstractHeap()
	}
	p.require(p.tok.pos, wasm.FunctionReferences, "a reference to a defined type")
	start := p.tok.pos
	index := p.index(&p.types)
	if err := wasm.CheckHeapIndex(index); err != nil {
		p.fail(start, err)
	}
	return wasm.HeapOf(index)
}

func (p *parser) typeLists(keyword string, names *namespace) []wasm.ValType {
	return joinLists(p, keyword, names, p.valType)
}

// joinLists joins any number of lists like (param ...). Their members are bound
// in names; if that is nil they cannot have identifiers.
func joinLists[T any](p *parser, keyword string, names *namespace, member func() T) (types []T) {
	for p.acceptOpen(keyword) {
		if names != nil && p.tok.kind == tokenID {
			p.bind(names, p.take())
			types = append(types, member())
		} else {
			for p.tok.kind != tokenClose {
				types = append(types, member())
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
	if !omitted && (t.Form != wasm.FormFunc || !written.Equal(t.FuncType)) {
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

// addressType takes the type of index that a memory or table may state, and
// reports whether it is i64.
func (p *parser) addressType(of wasm.Kind) bool {
	if !p.isWord("i32") && !p.isWord("i64") {
		return false
	}
	p.require(p.tok.pos, wasm.Memory64, "a "+of.String()+" with "+p.tok.text+" indices")
	return p.take().text == "i64"
}

// sizeBits is the width of limits and offsets. With 64-bit memories enabled, it
// is for the validator to hold those of a 32-bit memory to less.
func (p *parser) sizeBits() int {
	if p.features.Has(wasm.Memory64) {
		return 64
	}
	return 32
}

func (p *parser) limits(is64 bool) wasm.Limits {
	limits := wasm.Limits{Min: p.number(parseUint, p.sizeBits(), "a size"), Is64: is64}
	if limits.HasMax = p.tok.isUnsigned(); limits.HasMax {
		limits.Max = p.number(parseUint, p.sizeBits(), "a size")
	}
	return limits
}

func (p *parser) memoryType(is64 bool) wasm.Limits {
	limits := p.limits(is64)
	if limits.Shared = p.isWord("shared"); limits.Shared {
		p.requireWord(wasm.Threads)
		p.take()
	}
	return limits
}

func (p *parser) tableType(is64 bool) wasm.Table {
	limits := p.limits(is64)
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
