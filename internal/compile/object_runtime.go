package compile

import (
	"context"
	"encoding/binary"
	"slices"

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
		{"runtime.MemoryCreate", "runtime.libraryMemoryCreate"},
		{"runtime.watchMemory", "runtime.shareFaults"},
	}
	heapAliases = []alias{
		{"runtime.uncaught", "runtime.libraryUncaught"},
		{"runtime.heapIsFull", "runtime.libraryOutOfMemory"},
	}
	noHeapAliases = []alias{
		{"runtime.releaseHeap", "runtime.libraryNothing"},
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
var sharedVariables = []string{"runtime.sharedFaults", "runtime.supportedCPU", "runtime.vdso", "runtime.waitQueues", "runtime.growing"}

// addRuntime defines the functions that every header declares, and the stand-ins.
func (o *objectBuild) addRuntime(ctx context.Context) error {
	aliases := []alias{
		{o.api.Own("new"), "runtime.checkedNew"},
		{o.api.Own("free"), "runtime.libraryFree"},
		{o.api.Own("trap_message"), "runtime.libraryMessage"},
	}
	system, heap := noWASIAliases, noHeapAliases
	if o.api.UsesWASI {
		aliases, system = append(aliases, alias{o.api.Own("exit_status"), "runtime.libraryExitStatus"}), wasiAliases
	}
	if o.unit.Layout.Heap != 0 {
		heap = heapAliases
	}
	if o.api.UsesHandles() {
		aliases = append(aliases,
			alias{o.api.Own("ingot_release"), "runtime.libraryRelease"}, alias{o.api.Own("ingot_hand_over"), "runtime.libraryHandOver"})
	}
	if o.api.SharesMemory {
		aliases = append(aliases, alias{o.api.Own("ingot_notify"), "runtime.libraryNotify"})
	}
	for _, a := range aliases {
		o.globals = append(o.globals, a.name)
	}
	aliases = slices.Concat(aliases, libraryAliases, system, heap)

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
// of one that passed its check, a function that only calls the host or makes tail calls,
// an import's two wrappers, and where C calls back, an export's wrapper and that function again.
const uncheckedFrames = 8

// runtimeStack is for the runtime's frames below those: the collector's, the unwinder's, a wait's.
const runtimeStack = 16 << 10

// stackSlack counts each frame twice. A callee's stack arguments are part of its
// caller's frame, but after a tail call they are all that is left of that.
func (o *objectBuild) stackSlack() uint64 {
	return 2*uncheckedFrames*uint64(o.largestFrame) + runtimeStack
}

// The sizes of the members that precede the functions in C's structure of imports.
const sizeofUser, sizeofGrants = 8, 40

func (o *objectBuild) libraryInfo() *obj.Symbol {
	layout := &o.unit.Layout
	info := abi.LibraryInfo{
		InstanceSize: uint64(layout.Size), StackSlack: o.stackSlack(),
		Imports: uint32(len(o.api.Imports)), ImportsOffset: sizeofUser,
		Heap: layout.Heap, Elements: o.unit.ElementsOffset(),
		Memories: uint32(len(layout.Memories)), Tables: uint32(len(layout.Tables)),
	}
	if o.api.UsesWASI {
		info.ImportsOffset += sizeofGrants
	}
	if len(layout.Memories) > 0 {
		info.FirstMemory, info.WASIMemory = layout.Memories[0], layout.Memories[o.unit.HostMemory()]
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
