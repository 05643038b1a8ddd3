package fromwasm

import (
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// TypeIDs numbers the types of a whole program from 1, equivalent ones alike. A
// type's subtypes directly follow it, so a cast is one test of a range.
type TypeIDs struct {
	registry wasm.Registry
	byModule map[*wasm.Module][]wasm.TypeID
	spans    []typeSpan // by wasm.TypeID
}

type typeSpan struct{ id, count uint32 }

// NewTypeIDs numbers the types of modules that may be linked together.
func NewTypeIDs(modules ...*wasm.Module) *TypeIDs {
	t := &TypeIDs{byModule: map[*wasm.Module][]wasm.TypeID{}}
	for _, m := range modules {
		t.byModule[m] = t.registry.Add(m)
	}
	// A supertype is registered before its subtypes, and 0 is above every root.
	r := &t.registry
	t.spans = make([]typeSpan, r.Len()+1)
	for id := wasm.TypeID(r.Len()); id > 0; id-- {
		t.spans[id].count++
		t.spans[r.Super(id)].count += t.spans[id].count
	}
	taken := make([]uint32, len(t.spans))
	for id := wasm.TypeID(1); int(id) < len(t.spans); id++ {
		super := r.Super(id)
		t.spans[id].id = t.spans[super].id + 1 + taken[super]
		taken[super] += t.spans[id].count
	}
	return t
}

// planTypes decides how each of the module's types is represented.
func (u *Unit) planTypes(uses *usage) {
	m, types := u.module, u.options.Types
	u.usesHeap = uses.objects || uses.exceptions
	u.managedExterns = uses.convertsExterns || u.options.ManagedExterns
	for i, canonical := range types.byModule[m] {
		span := types.spans[canonical]
		u.typeIDs, u.lastSubtype = append(u.typeIDs, span.id), append(u.lastSubtype, span.id+span.count-1)
		u.signatures = append(u.signatures, signature{u.typesOf(m.Types[i].Params), u.typesOf(m.Types[i].Results)})
	}
}

// isSubtype reports whether the type with an id is the one at index, or below it.
func (u *Unit) isSubtype(id, index uint32) bool {
	return u.typeIDs[index] <= id && id <= u.lastSubtype[index]
}

// isNotSubtype negates isSubtype, for an I32 or I64 that is known only when it runs.
func (t *Translator) isNotSubtype(id ssa.Value, index uint32) ssa.Value {
	typ, first, last := t.f.At(id).Type, int64(t.unit.typeIDs[index]), int64(t.unit.lastSubtype[index])
	if first == last {
		return t.b.Cmp(ssa.Ne, id, t.f.Const(typ, first))
	}
	return t.b.Cmp(ssa.GtU, t.b.Binary(ssa.OpAdd, id, t.f.Const(typ, -first)), t.f.Const(typ, last-first))
}

// typeOf returns how a value is held. A function reference is a plain pointer, and
// so is the host's, unless it may be converted to one of the guest's.
func (u *Unit) typeOf(t wasm.ValType) ssa.Type {
	if !t.IsRef() {
		return numericType(t)
	}
	if top := u.module.Top(t.Heap()); top == wasm.HeapFunc || top == wasm.HeapExtern && !u.managedExterns {
		return ssa.I64
	}
	return ssa.Ref
}

func numericType(t wasm.ValType) ssa.Type {
	switch t {
	case wasm.I64:
		return ssa.I64
	case wasm.F32:
		return ssa.F32
	case wasm.F64:
		return ssa.F64
	case wasm.V128:
		return ssa.V128
	}
	return ssa.I32 // packed fields too
}

func (u *Unit) typesOf(types []wasm.ValType) []ssa.Type {
	converted := make([]ssa.Type, len(types))
	for i, t := range types {
		converted[i] = u.typeOf(t)
	}
	return converted
}
