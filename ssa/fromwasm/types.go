package fromwasm

import (
	"slices"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// TypeIDs numbers the types of a whole program from 1, equivalent ones alike:
// functions, then structs, then arrays. A type's subtypes directly follow it, so
// a cast is one test of a range. It is for use by one NewUnit at a time.
type TypeIDs struct {
	registry wasm.Registry
	modules  map[*wasm.Module]*moduleTypes
	spans    []typeSpan // by wasm.TypeID
	forms    [wasm.FormArray + 1]typeSpan

	// Object layouts by id, with raw and with managed externs, made on first need.
	layouts [2][]objectLayout
	// firstField, by wasm.TypeID, numbers the first field that a type adds to its supertype's.
	firstField []uint32
	// shapesOwner is the InstanceSymbol of the unit that defines the shapes of Options.Heap.
	shapesOwner string
}

type typeSpan struct{ id, count uint32 }

type moduleTypes struct {
	canonical      []wasm.TypeID // by type index
	definesObjects bool          // it has a struct or array type
}

// NewTypeIDs numbers the types of modules that may be linked together. Their
// units must agree on whether external references are managed.
func NewTypeIDs(modules ...*wasm.Module) *TypeIDs {
	t := &TypeIDs{modules: map[*wasm.Module]*moduleTypes{}}
	r := &t.registry
	for _, m := range modules {
		isObject := func(t wasm.Type) bool { return t.Form != wasm.FormFunc }
		t.modules[m] = &moduleTypes{r.Add(m), slices.ContainsFunc(m.Types, isObject)}
	}
	// A supertype is registered before its subtypes, and has their form.
	t.spans = make([]typeSpan, r.Len()+1)
	for id := wasm.TypeID(r.Len()); id > 0; id-- {
		t.spans[id].count++
		t.spans[r.Super(id)].count += t.spans[id].count
		t.forms[r.Type(id).Form].count++
	}
	var nextRoot [len(t.forms)]uint32
	first := uint32(1)
	for form := range t.forms {
		t.forms[form].id, nextRoot[form] = first, first
		first += t.forms[form].count
	}
	nextChild := make([]uint32, len(t.spans))
	for id := wasm.TypeID(1); int(id) < len(t.spans); id++ {
		next := &nextRoot[r.Type(id).Form]
		if super := r.Super(id); super != 0 {
			next = &nextChild[super]
		}
		t.spans[id].id, nextChild[id] = *next, *next+1
		*next += t.spans[id].count
	}
	t.numberFields()
	return t
}

// Kind says what has an object's header: "struct", "array", "exception" or
// "box". It is empty if nothing can.
func (t *TypeIDs) Kind(header uint32) string {
	if header == boxHeader {
		return "box"
	}
	for form, kind := range [...]string{wasm.FormFunc: "exception", wasm.FormStruct: "struct", wasm.FormArray: "array"} {
		if span := t.forms[form]; header%abi.SizeofShape == 0 && header/abi.SizeofShape-span.id < span.count {
			return kind
		}
	}
	return ""
}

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
