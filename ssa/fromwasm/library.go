package fromwasm

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// Library says how a unit is called from C. Its instances start with an
// abi.Library, share nothing with each other, and import only functions.
type Library struct {
	C CConvention
	// Slots gives each imported function that Options.Host does not supply, by
	// index, a place among the NumSlots addresses that follow the abi.Library.
	Slots    map[uint32]int
	NumSlots int
	// Exports are those that C can reach. None involves a funcref.
	Exports []wasm.Export
	// Initialize, if set, is called after instantiation.
	Initialize *wasm.Export
	// ExplicitBounds tests each address in place of guarding the memory, which
	// may then move when it grows.
	ExplicitBounds bool
}

// CConvention is what matters here of a target's convention for C. Its argument
// registers are the first of compiled code's, and others take 8 bytes of stack each.
type CConvention struct {
	IntRegs, FloatRegs int
	// StackArgs is the distance from abi.Library.HostSP up to the caller's arguments.
	StackArgs int64
}

// ExportSymbol names the code for Library.Exports[i]. That of a memory or a
// global is a C function. That of a function takes C's arguments, but must be
// called on the guest's stack.
func (u *Unit) ExportSymbol(i int) string { return u.numbered("export", uint32(i)) }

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
	for i := range u.options.Library.Exports {
		u.generate(u.ExportSymbol(i), libraryExport, uint32(i))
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
	t.b.Call(t.f.Addr(t.unit.InitSymbol()), ssa.HeapAll, nil, t.instance, t.i64(0))
	if export := t.unit.options.Library.Initialize; export != nil {
		t.callFunction(export.Index)
	}
	t.b.Return()
}

// checkStack traps if the frame lies below the limit. A library cannot rely on a
// guard: its threads are the host's, and may have no stack to handle a fault on.
func (t *Translator) checkStack() {
	limit := t.field(t.object(0, false), abi.LibraryStackLimit, ssa.HeapNone)
	t.trapIf(ssa.LtU, t.b.Slot(0), limit, abi.TrapStackExhausted)
}

// needsStackCheck reports whether a library's function calls guest code. What it
// calls of the host's either takes bounded stack or checks for itself.
func (u *Unit) needsStackCheck(index uint32) bool {
	if u.options.Library == nil {
		return false
	}
	for pending := []uint32{index}; len(pending) > 0; pending = pending[1:] {
		for _, call := range u.nodes[pending[0]].sites {
			if call.inline {
				pending = append(pending, call.target)
			} else if call.indirect || u.nodes[call.target].host == "" {
				return true
			}
		}
	}
	return false
}
