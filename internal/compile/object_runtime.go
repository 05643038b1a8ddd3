package compile

import (
	"context"
	"encoding/binary"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/runtime/abi"
)

// alias gives a name the code of one of the runtime's functions.
type alias struct{ name, code string }

// The functions that stand in for those that would assume an executable. One may
// ignore trailing arguments.
var (
	libraryAliases = []alias{
		{"runtime.trapped", "runtime.libraryTrap"},
		{"runtime.raise", "runtime.libraryTrap"},
		{"runtime.outOfMemory", "runtime.libraryOutOfMemory"},
	}
	guardedAliases = []alias{
		{"runtime.MemoryCreate", "runtime.guardedMemoryCreate"},
	}
	explicitAliases = []alias{
		{"runtime.MemoryCreate", "runtime.movableMemoryCreate"},
		{"runtime.MemoryGrow", "runtime.movableMemoryGrow"},
		{"runtime.releaseMemory", "runtime.movableMemoryRelease"},
	}
	wasiAliases = []alias{
		{"runtime.WasiProcExit", "runtime.libraryProcExit"},
		{"runtime.auxiliaryValue", "runtime.libraryAuxiliaryValue"},
	}
	noWASIAliases = []alias{
		{"runtime.systemSize", "runtime.libraryNothing"},
		{"runtime.openSystem", "runtime.libraryNothing"},
		{"runtime.closeSystem", "runtime.libraryNothing"},
	}
)

// sharedVariables are the only ones that an object's threads can share safely.
var sharedVariables = []string{"runtime.sharedFaults", "runtime.supportedCPU", "runtime.vdso"}

// addRuntime defines the functions that every header declares, and the stand-ins.
func (o *objectBuild) addRuntime(ctx context.Context) error {
	aliases := []alias{
		{o.api.Own("new"), "runtime.checkedNew"},
		{o.api.Own("free"), "runtime.libraryFree"},
		{o.api.Own("trap_message"), "runtime.libraryMessage"},
	}
	system, memory := noWASIAliases, guardedAliases
	if o.api.UsesWASI {
		aliases, system = append(aliases, alias{o.api.Own("exit_status"), "runtime.libraryExitStatus"}), wasiAliases
	}
	if o.settings.ExplicitBounds {
		memory = explicitAliases
	}
	for _, a := range aliases {
		o.globals = append(o.globals, a.name)
	}
	aliases = append(append(append(aliases, libraryAliases...), system...), memory...)

	names := make([]string, len(aliases))
	for i, a := range aliases {
		names[i] = a.code
	}
	symbols, err := o.runtimeSymbols(ctx, names)
	for i, s := range symbols {
		o.defineAs(aliases[i].name, s)
	}
	return err
}

// labelStackSwitches names the two stubs that change stacks as gdb wants them.
// Unless a frame has this name, gdb ends a backtrace where it lies below its callee's.
func labelStackSwitches(symbols []*obj.Symbol) {
	for i, s := range symbols {
		if s.Name == "runtime.enterGuest" || s.Name == "runtime.callHost" {
			labelled := *s
			labelled.Label = "__morestack"
			symbols[i] = &labelled
		}
	}
}

// uncheckedFrames is how many frames can reach below the stack's limit: the rest
// of one that passed its check, a function that calls only the host, an import's
// two wrappers, and where C calls back, an export's wrapper and that function again.
const uncheckedFrames = 8

// The sizes of the members that precede the functions in C's structure of imports.
const sizeofUser, sizeofGrants = 8, 40

func (o *objectBuild) libraryInfo() *obj.Symbol {
	layout := &o.unit.Layout
	info := abi.LibraryInfo{
		InstanceSize: uint64(layout.Size), StackSlack: uncheckedFrames * uint64(o.largestFrame),
		Imports: uint32(len(o.api.Imports)), ImportsOffset: sizeofUser,
		Elements: o.unit.ElementsOffset(), Tables: uint32(len(layout.Tables)),
	}
	if o.api.UsesWASI {
		info.ImportsOffset += sizeofGrants
	}
	if len(layout.Memories) > 0 {
		info.Memory = layout.Memories[0]
	}
	if len(layout.Tables) > 0 {
		info.FirstTable = layout.Tables[0]
	}
	data, err := binary.Append(nil, binary.LittleEndian, info)
	if err != nil {
		panic(err) // its size is fixed
	}
	return &obj.Symbol{Name: abi.LibraryInfoSymbol, Section: obj.ReadOnly, Align: 8, Bytes: data}
}
