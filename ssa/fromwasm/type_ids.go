package fromwasm

import (
	"slices"

	"github.com/ingot-wasm/ingot/runtime/abi"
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
