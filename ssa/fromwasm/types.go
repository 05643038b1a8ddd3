package fromwasm

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// planTypes decides how each of the module's types is represented, and whether the
// unit needs a heap.
func (u *Unit) planTypes(uses *usage) {
	m, types := u.module, u.options.Types
	u.scanConstants(uses)
	u.managedExterns = uses.convertsExterns || u.options.ManagedExterns
	for i, canonical := range types.modules[m].canonical {
		span := types.spans[canonical]
		u.typeIDs, u.lastSubtype = append(u.typeIDs, span.id), append(u.lastSubtype, span.id+span.count-1)
		u.signatures = append(u.signatures, signature{u.typesOf(m.Types[i].Params), u.typesOf(m.Types[i].Results)})
	}
	if u.usesHeap = uses.objects || uses.exceptions || u.definesObjects() || u.holdsRefs(); u.usesHeap {
		u.planShapes()
	}
}

func (u *Unit) definesObjects() bool { return u.options.Types.modules[u.module].definesObjects }

// holdsRefs reports whether another unit, or the host, can give this one a Ref.
func (u *Unit) holdsRefs() bool {
	m := u.module
	return slices.ContainsFunc(m.Globals, func(g wasm.Global) bool { return u.isRef(g.Type) }) ||
		slices.ContainsFunc(m.Tables, func(t wasm.Table) bool { return u.isRef(t.Elem) }) ||
		slices.ContainsFunc(m.Elems, func(e wasm.Elem) bool { return u.isRef(e.Type) }) ||
		slices.ContainsFunc(u.signatures, func(s signature) bool {
			return slices.Contains(s.params, ssa.Ref) || slices.Contains(s.results, ssa.Ref)
		})
}

func (u *Unit) isRef(t wasm.ValType) bool { return u.typeOf(t) == ssa.Ref }

// isSubtype reports whether the type with an id is the one at index, or below it.
func (u *Unit) isSubtype(id, index uint32) bool {
	return u.typeIDs[index] <= id && id <= u.lastSubtype[index]
}

// isNotSubtype negates isSubtype, for an I32 or I64 that is known only when it runs.
func (t *Translator) isNotSubtype(id ssa.Value, index uint32) ssa.Value {
	return t.isOutside(id, int64(t.unit.typeIDs[index]), int64(t.unit.lastSubtype[index]))
}

func (t *Translator) isOutside(id ssa.Value, first, last int64) ssa.Value {
	typ := t.f.At(id).Type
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
