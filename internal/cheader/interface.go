// Package cheader decides how a module looks from C, and writes that as a header.
package cheader

import (
	"slices"
	"strings"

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
	// SharesMemory is set if the guest could wait for C to notify it.
	SharesMemory bool
	// Exports are those that C can reach, and Hidden those that it cannot.
	Exports []Export
	Hidden  []wasm.Export
	// Initialize is the Initializer, if the module has one.
	Initialize *wasm.Export

	// ManagedExterns is set by the compiler, if an externref can be one of the guest's objects.
	ManagedExterns bool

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
	// Copied is set by the compiler for a global that C cannot have the address of.
	Copied bool
}

// New describes a valid module. The prefix must pass CheckPrefix.
func New(m *wasm.Module, prefix string) *Interface {
	c := &Interface{Prefix: prefix, module: m}
	c.SharesMemory = slices.ContainsFunc(m.Memories, func(memory wasm.Memory) bool { return memory.Limits.Shared })
	c.addImports()
	nameFields(prefix, c.Imports)
	for _, export := range m.Exports {
		switch {
		case export.Name == Initializer && export.Kind == wasm.KindFunc && m.FuncType(export.Index).Equal(wasm.FuncType{}):
			c.Initialize = &export
		case c.reaches(export):
			c.Exports = append(c.Exports, Export{Export: export, Identifier: exportIdentifier(prefix, export.Name)})
		default:
			c.Hidden = append(c.Hidden, export)
		}
	}
	return c
}

func (c *Interface) addImports() {
	places, memories := map[[3]string]int{}, map[[2]string]bool{}
	for _, imp := range c.module.Imports {
		// Each instance gets tags and shared memories of its own.
		if imp.Kind == wasm.KindTag {
			continue
		}
		if name := [2]string{imp.Module, imp.Name}; imp.Kind == wasm.KindMemory && c.module.Memories[imp.Index].Limits.Shared && !memories[name] {
			memories[name] = true
			continue
		}
		if imp.Kind != wasm.KindFunc || !c.crosses(c.module.FuncType(imp.Index)) {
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

func (c *Interface) reaches(export wasm.Export) bool {
	switch export.Kind {
	case wasm.KindFunc:
		return c.crosses(c.module.FuncType(export.Index))
	case wasm.KindGlobal:
		return !c.lacksCType(c.module.Globals[export.Index].Type)
	}
	return export.Kind == wasm.KindMemory
}

// Setter returns the identifier of the function that sets a global that is Copied.
func (c *Interface) Setter(export Export) string {
	return c.Own(futureMark + "set" + strings.TrimPrefix(export.Identifier, c.Prefix))
}

// Own returns the identifier of something that every header may declare, such as "new".
func (c *Interface) Own(name string) string {
	if !isOwn(c.Prefix, c.Prefix+"_"+name) {
		panic("cheader: an export could take the name " + name)
	}
	return c.Prefix + "_" + name
}
