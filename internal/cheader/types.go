package cheader

import (
	"slices"

	"github.com/ingot-wasm/ingot/wasm"
)

var numberTypes = map[wasm.ValType]string{wasm.I32: "int32_t ", wasm.I64: "int64_t ", wasm.F32: "float ", wasm.F64: "double "}

// cType is ready to have a name appended. It is empty for a function reference:
// C could hand one instance's function to another.
func (c *Interface) cType(t wasm.ValType) string {
	switch {
	case t == wasm.V128:
		return c.Own("v128") + " "
	case !t.IsRef():
		return numberTypes[t]
	case c.module.Top(t.Heap()) == wasm.HeapFunc:
		return ""
	case c.module.Top(t.Heap()) == wasm.HeapExtern:
		return "void *"
	}
	return c.Own("ingot_ref") + " "
}

func (c *Interface) lacksCType(t wasm.ValType) bool { return c.cType(t) == "" }

func (c *Interface) crosses(t wasm.FuncType) bool { return !involves(t, c.lacksCType) }

func involves(t wasm.FuncType, match func(wasm.ValType) bool) bool {
	return slices.ContainsFunc(t.Params, match) || slices.ContainsFunc(t.Results, match)
}

// UsesHandles reports whether any of the guest's objects can cross to or from C.
func (c *Interface) UsesHandles() bool {
	isManaged := func(t wasm.ValType) bool {
		return t.IsRef() && (c.ManagedExterns || c.module.Top(t.Heap()) != wasm.HeapExtern)
	}
	return slices.ContainsFunc(c.Imports, func(imp Import) bool { return involves(imp.Type, isManaged) }) ||
		slices.ContainsFunc(c.Exports, func(e Export) bool {
			return e.Kind == wasm.KindFunc && involves(c.module.FuncType(e.Index), isManaged) ||
				e.Kind == wasm.KindGlobal && isManaged(c.module.Globals[e.Index].Type)
		})
}
