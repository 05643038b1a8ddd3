package fromgo

import (
	"go/ast"
	"go/types"

	"github.com/ingot-wasm/ingot/ssa"
)

// place is where a value is kept: in variables, one for each part, or in memory
// at base plus offset. The blank identifier is neither.
type place struct {
	typ    types.Type
	parts  []ssa.Type
	vars   []ssa.Var
	base   ssa.Value
	offset int64
}

// inlineBytes is the largest struct or array that is copied without a call.
const inlineBytes = 64

func (t *translator) placeAt(at positioned, typ types.Type, base ssa.Value, offset int64) place {
	return place{typ: typ, parts: t.shape(at, typ), base: base, offset: offset}
}

func (t *translator) temporary(at positioned, typ types.Type) place {
	return t.placeAt(at, typ, t.Slot(max(sizeOf(typ), 1)), 0)
}

// declare gives a local variable its place, with nothing in it yet.
func (t *translator) declare(v types.Object) place {
	p := place{typ: v.Type(), parts: t.shape(v, v.Type())}
	if isAggregate(p.typ) || t.addressed[v] {
		p = t.temporary(v, p.typ)
	} else {
		for _, part := range p.parts {
			p.vars = append(p.vars, t.NewVar(part))
		}
	}
	t.locals[v] = p
	return p
}

// locate finds the place of a variable, field, element or pointee.
func (t *translator) locate(e ast.Expr) place {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return t.locate(e.X)
	case *ast.Ident:
		object := t.info.Uses[e]
		if local, ok := t.locals[object]; ok {
			return local
		}
		if global := t.program.varOf[object]; global != nil {
			if global.initialised {
				t.outside(object, "an initial value for "+e.Name)
			}
			return t.placeAt(e, object.Type(), t.F.Addr(global.symbol), 0)
		}
	case *ast.StarExpr:
		return t.placeAt(e, t.info.TypeOf(e), t.scalar(e.X), 0)
	case *ast.SelectorExpr:
		selection := t.info.Selections[e]
		if selection == nil { // qualified by a package
			return t.locate(e.Sel)
		}
		if selection.Kind() == types.FieldVal {
			return t.follow(e.X, selection.Index())
		}
	case *ast.IndexExpr:
		s := t.sequence(e.X)
		index := t.index(e.Index)
		t.requireIndex(ssa.LtU, index, s.length)
		return t.element(e, s, index)
	case *ast.CompositeLit:
		return t.composite(e)
	}
	t.outside(e, "a function as a value")
	return place{}
}

// follow walks from a struct, or a pointer to one, down a path of fields.
func (t *translator) follow(e ast.Expr, path []int) place {
	p := place{typ: t.info.TypeOf(e), base: t.scalar(e)}
	if isPointer(p.typ) {
		p.typ = pointee(p.typ)
	}
	for _, index := range path {
		if isPointer(p.typ) {
			p = place{typ: pointee(p.typ), base: t.load(p)[0]}
		}
		s := p.typ.Underlying().(*types.Struct)
		p = t.placeAt(e, s.Field(index).Type(), p.base, p.offset+fieldOffset(s, index))
	}
	return p
}

func (t *translator) composite(e *ast.CompositeLit) place {
	typ := t.info.TypeOf(e)
	if !isAggregate(typ) {
		t.outside(e, "a literal of type "+typ.String())
	}
	whole := t.temporary(e, typ)
	t.zero(whole)
	index := 0
	for _, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			index, element = t.keyIndex(typ, pair.Key), pair.Value
		}
		var part place
		switch u := typ.Underlying().(type) {
		case *types.Struct:
			part = t.placeAt(element, u.Field(index).Type(), whole.base, fieldOffset(u, index))
		case *types.Array:
			part = t.placeAt(element, u.Elem(), whole.base, int64(index)*sizeOf(u.Elem()))
		}
		t.store(part, t.exprAs(element, part.typ))
		index++
	}
	return whole
}

func (t *translator) keyIndex(typ types.Type, key ast.Expr) int {
	if s, ok := typ.Underlying().(*types.Struct); ok {
		for i := range s.NumFields() {
			if s.Field(i).Name() == key.(*ast.Ident).Name {
				return i
			}
		}
	}
	return int(constantBits(t.info.Types[key].Value))
}

func (t *translator) address(p place) ssa.Value {
	if p.offset == 0 {
		return p.base
	}
	return t.Binary(ssa.OpAdd, p.base, t.word(p.offset))
}

// bytes describes some of the memory of a place. Unsafe code may alias anything,
// so all of it is one heap class.
func (p place) bytes(offset, size int64) ssa.Mem {
	return ssa.Mem{Base: p.base, Offset: p.offset + offset, Size: uint8(size), Heap: ssa.FirstHeap, Access: ssa.Checked}
}

func (p place) part(i int) ssa.Mem { return p.bytes(8*int64(i), min(sizeOf(p.typ), 8)) }

func (t *translator) load(p place) value {
	if isAggregate(p.typ) {
		return value{t.address(p)}
	}
	v := make(value, len(p.parts))
	for i, part := range p.parts {
		switch {
		case p.vars != nil:
			v[i] = t.Get(p.vars[i])
		case isSigned(p.typ) && sizeOf(p.typ) < 4:
			v[i] = t.Load(ssa.OpLoadS, part, p.part(i))
		default:
			v[i] = t.Load(ssa.OpLoad, part, p.part(i))
		}
	}
	return v
}

func (t *translator) store(p place, v value) {
	if p.base != 0 && isAggregate(p.typ) {
		t.copyAggregate(p, v[0])
		return
	}
	for i := range p.parts {
		if p.vars != nil {
			t.Set(p.vars[i], v[i])
		} else {
			t.Store(p.part(i), v[i])
		}
	}
}

// pieces divides a small place into as few accesses as will cover it.
func (p place) pieces() []ssa.Mem {
	var pieces []ssa.Mem
	offset, total := int64(0), sizeOf(p.typ)
	for size := int64(8); size > 0; size /= 2 {
		for ; offset+size <= total; offset += size {
			pieces = append(pieces, p.bytes(offset, size))
		}
	}
	return pieces
}

func (t *translator) copyAggregate(to place, from ssa.Value) {
	if size := sizeOf(to.typ); size > inlineBytes {
		t.callSymbol(moveSymbol, nil, t.address(to), from, t.word(size))
		return
	}
	var loaded value // all before any store, in case the two overlap
	for _, piece := range (place{typ: to.typ, base: from}).pieces() {
		loaded = append(loaded, t.Load(ssa.OpLoad, ssa.I64, piece))
	}
	for i, piece := range to.pieces() {
		t.Store(piece, loaded[i])
	}
}

func (t *translator) zero(p place) {
	switch {
	case !isAggregate(p.typ):
		t.store(p, t.zeroValue(p.parts))
	case sizeOf(p.typ) > inlineBytes:
		t.callSymbol(fillSymbol, nil, t.address(p), t.F.Const(ssa.I32, 0), t.word(sizeOf(p.typ)))
	default:
		for _, piece := range p.pieces() {
			t.Store(piece, t.word(0))
		}
	}
}

func (t *translator) zeroValue(parts []ssa.Type) value {
	v := make(value, len(parts))
	for i, part := range parts {
		v[i] = t.F.Const(part, 0)
	}
	return v
}
