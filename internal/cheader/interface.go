// Package cheader decides how a module looks from C, and writes that as a header.
package cheader

import (
	"slices"

	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/wasm"
)

// Initializer is the export that a WASI reactor needs called once, before any other.
const Initializer = "_initialize"

// Interface is a module as C sees it.
type Interface struct {
	Prefix string
	// Imports are the functions that C supplies, in the order of their structure.
	Imports []Import
	// Unsupplied are the imports that neither C nor the runtime can supply.
	Unsupplied []wasm.Import
	UsesWASI   bool
	// Exports are those that C can reach, and Hidden those that it cannot.
	Exports []Export
	Hidden  []wasm.Export
	// Initialize is the Initializer, if the module has one.
	Initialize *wasm.Export

	module *wasm.Module
}

// Import is a function that C supplies.
type Import struct {
	Module, Name string
	Type         wasm.FuncType
	Field        string
	// Funcs are the module's indices for it, since it may be imported many times.
	Funcs []uint32
}

// Export is a function, memory or global, with the C function that stands for it.
type Export struct {
	wasm.Export
	Identifier string
}

// New describes a valid module. The prefix must pass CheckPrefix.
func New(m *wasm.Module, prefix string) *Interface {
	c := &Interface{Prefix: prefix, module: m}
	c.addImports()
	nameFields(prefix, c.Imports)
	for _, export := range m.Exports {
		switch {
		case export.Name == Initializer && export.Kind == wasm.KindFunc && m.FuncType(export.Index).Equal(wasm.FuncType{}):
			c.Initialize = &export
		case c.reaches(export):
			c.Exports = append(c.Exports, Export{export, exportIdentifier(prefix, export.Name)})
		default:
			c.Hidden = append(c.Hidden, export)
		}
	}
	return c
}

func (c *Interface) addImports() {
	places := map[[3]string]int{}
	for _, imp := range c.module.Imports {
		if imp.Kind != wasm.KindFunc || !crosses(c.module.FuncType(imp.Index)) {
			c.Unsupplied = append(c.Unsupplied, imp)
			continue
		}
		typ := c.module.FuncType(imp.Index)
		if host, isWASI := image.Import(imp.Module, imp.Name); isWASI {
			c.UsesWASI = true
			if !typ.Equal(host.Type) {
				c.Unsupplied = append(c.Unsupplied, imp)
			}
			continue
		}
		key := [3]string{imp.Module, imp.Name, typ.String()}
		place, seen := places[key]
		if !seen {
			place = len(c.Imports)
			places[key], c.Imports = place, append(c.Imports, Import{Module: imp.Module, Name: imp.Name, Type: typ})
		}
		c.Imports[place].Funcs = append(c.Imports[place].Funcs, imp.Index)
	}
}

// cTypes has no funcref: C could hand one instance's function to another.
var cTypes = map[wasm.ValType]string{
	wasm.I32: "int32_t ", wasm.I64: "int64_t ", wasm.F32: "float ", wasm.F64: "double ",
	wasm.V128: "$_v128 ", wasm.ExternRef: "void *",
}

func lacksCType(t wasm.ValType) bool { return cTypes[t] == "" }

func crosses(t wasm.FuncType) bool {
	return !slices.ContainsFunc(t.Params, lacksCType) && !slices.ContainsFunc(t.Results, lacksCType)
}

func (c *Interface) reaches(export wasm.Export) bool {
	switch export.Kind {
	case wasm.KindFunc:
		return crosses(c.module.FuncType(export.Index))
	case wasm.KindGlobal:
		return !lacksCType(c.module.Globals[export.Index].Type)
	}
	return export.Kind == wasm.KindMemory
}

// Own returns the identifier of something that every header may declare, such as "new".
func (c *Interface) Own(name string) string {
	if !slices.Contains(ownNames, name) {
		panic("cheader: an export could take the name " + name)
	}
	return c.Prefix + "_" + name
}
