package fromwasm

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// Library says how a unit is called from C. Its instances start with an
// abi.Library, share nothing with each other, and import only functions and tags.
type Library struct {
	C CConvention
	// Slots gives each imported function that Options.Host does not supply, by
	// index, a place among the NumSlots addresses that follow the abi.Library.
	Slots    map[uint32]int
	NumSlots int
	// Exports are those that C can reach. None involves a function reference.
	Exports []wasm.Export
	// Initialize, if set, is called after instantiation.
	Initialize *wasm.Export
	// ExplicitBounds tests each address in place of guarding the memories, which
	// may then move when they grow.
	ExplicitBounds bool
}

// CConvention is what matters here of a target's convention for C. Its argument
// registers are the first of compiled code's, and others take 8 bytes of stack each.
type CConvention struct {
	IntRegs, FloatRegs int
	// StackArgs is the distance from abi.Library.HostSP up to the caller's arguments.
	StackArgs int64
}

// ExportSymbol names the code for Library.Exports[i]. That of a memory, or of a
// global that C sees by address, is a C function. Any other takes C's arguments,
// but must be called on the guest's stack.
func (u *Unit) ExportSymbol(i int) string { return u.numbered("export", uint32(i)) }

// Moves reports whether an export is a memory that may move when it grows.
func (u *Unit) Moves(export wasm.Export) bool {
	return export.Kind == wasm.KindMemory && u.protectionOf(export.Index) == movable
}

// HasAccessors reports whether an export is a global that C cannot be given the
// address of, since its cell holds a Ref, or not every pointer is a value of its type.
func (u *Unit) HasAccessors(export wasm.Export) bool {
	if export.Kind != wasm.KindGlobal {
		return false
	}
	typ := u.module.Globals[export.Index].Type
	return u.isRef(typ) || typ.IsRef() && typ != wasm.ExternRef
}

// SetterSymbol names the code that sets an export, if that has accessors
// and is mutable, and is otherwise empty. It too runs on the guest's stack.
func (u *Unit) SetterSymbol(export wasm.Export) string {
	if !u.HasAccessors(export) || !u.module.Globals[export.Index].Mutable {
		return ""
	}
	return u.numbered("setter", export.Index)
}

// StartSymbol names func(instance), which makes a library ready for calls.
func (u *Unit) StartSymbol() string { return u.options.Prefix + "start" }

// ElementsOffset is where an instance keeps the abi.Segment of all its elements.
func (u *Unit) ElementsOffset() uint32 { return u.private.elements }

// importsFromC reports whether a function is one of a library's slots.
func (u *Unit) importsFromC(index uint32) bool {
	if u.options.Library == nil {
		return false
	}
	_, ok := u.options.Library.Slots[index]
	return ok
}

func (u *Unit) libraryHeaderSize() uint32 {
	if u.options.Library == nil {
		return 0
	}
	return (abi.SizeofLibrary + pointerSize*uint32(u.options.Library.NumSlots) + cellSize - 1) &^ (cellSize - 1)
}

func (u *Unit) listLibraryFunctions() {
	u.generate(u.StartSymbol(), libraryStart, 0)
	listed := map[string]bool{"": true}
	for i, export := range u.options.Library.Exports {
		u.generate(u.ExportSymbol(i), libraryExport, uint32(i))
		if setter := u.SetterSymbol(export); !listed[setter] {
			listed[setter] = true
			u.generate(setter, libraryExport, uint32(i))
		}
	}
	for i := range uint32(len(u.module.Funcs)) {
		if u.importsFromC(i) && u.nodes[i].reachable {
			u.generate(u.nodes[i].host, libraryImport, i)
		}
	}
}

// hostContext is the first argument of a function that the host implements.
func (t *Translator) hostContext(index uint32) ssa.Value {
	switch {
	case t.unit.options.Library == nil:
		return t.f.Addr(t.unit.options.HostContext)
	case t.unit.importsFromC(index):
		return t.instance
	}
	return t.field(t.object(0, false), abi.LibrarySystem, ssa.HeapNone)
}

func (t *Translator) startLibrary() {
	t.startOutside()
	t.supplyTags()
	t.b.Call(t.f.Addr(t.unit.InitSymbol()), ssa.HeapAll, nil, t.instance, t.i64(0))
	if export := t.unit.options.Library.Initialize; export != nil {
		t.callFunction(export.Index)
	}
	t.b.Return()
}

// supplyTags gives the instance a tag of its own for each that it imports. Its
// identity is the address of the first pointer that has its name and type.
func (t *Translator) supplyTags() {
	type identity struct {
		module, name string
		typeID       uint32
	}
	first := map[identity]uint32{}
	for _, imp := range t.module.Imports {
		if imp.Kind != wasm.KindTag {
			continue
		}
		offset, key := t.unit.Layout.Tags[imp.Index], identity{imp.Module, imp.Name, t.unit.typeIDs[t.module.Tags[imp.Index].Type]}
		if _, seen := first[key]; !seen {
			first[key] = offset
		}
		t.b.Store(inHost(t.instance, int64(offset)), t.inInstance(first[key]))
	}
}
