package machine

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa/fromwasm"
	"github.com/ingot-wasm/ingot/wasm"
)

// Instance is an instantiated module.
type Instance struct {
	process *Process
	module  *wasm.Module
	unit    *fromwasm.Unit
	address uint64
	exports map[string]Extern
}

// Extern is a function, table, memory or global, in the instance that defines it.
type Extern struct {
	Kind  wasm.Kind
	owner *Instance
	index uint32
}

// LinkError is the error of a module whose imports cannot be satisfied.
type LinkError struct {
	Reason string // in the words of the specification's test suite
	Import wasm.Import
}

func (e *LinkError) Error() string {
	return fmt.Sprintf("%s: %s %q %q", e.Reason, e.Import.Kind, e.Import.Module, e.Import.Name)
}

// Instantiate instantiates one of the executable's modules, taking its imports
// from the named instances.
func (p *Process) Instantiate(m *wasm.Module, providers map[string]*Instance) (*Instance, error) {
	e := p.executable
	in := &Instance{process: p, module: m, unit: e.program.Units[slices.Index(e.modules, m)], exports: map[string]Extern{}}
	var err error
	if e.closed {
		in.address, err = e.address(in.unit.InstanceSymbol())
	} else {
		in.address, err = p.allocate(uint64(in.unit.Layout.Size))
	}
	if err != nil {
		return nil, err
	}
	imported := map[Extern]Extern{}
	for _, imp := range m.Imports {
		slot := Extern{imp.Kind, in, imp.Index}
		if imported[slot], err = slot.bind(imp, providers[imp.Module]); err != nil {
			return nil, err
		}
	}
	for _, export := range m.Exports {
		x := Extern{export.Kind, in, export.Index}
		if original, ok := imported[x]; ok {
			x = original
		}
		in.exports[export.Name] = x
	}
	initialise, err := e.address(in.unit.InitSymbol())
	if err != nil {
		return nil, err
	}
	if _, err := p.call(initialise, in.address, 0, Span{}); err != nil {
		return nil, err
	}
	return in, nil
}

// Export finds an export. A nil instance has none.
func (in *Instance) Export(name string) (Extern, bool) {
	if in == nil {
		return Extern{}, false
	}
	x, ok := in.exports[name]
	return x, ok
}

// bind points an import's slot at what the provider offers for it.
func (x Extern) bind(imp wasm.Import, provider *Instance) (Extern, error) {
	offered, ok := provider.Export(imp.Name)
	if !ok {
		return Extern{}, &LinkError{"unknown import", imp}
	}
	if ok, err := offered.matches(x); err != nil {
		return Extern{}, err
	} else if !ok {
		return Extern{}, &LinkError{"incompatible import type", imp}
	}
	x.owner.process.write(x.address(), binary.LittleEndian.AppendUint64(nil, offered.address()))
	return offered, nil
}

func (x Extern) matches(wanted Extern) (bool, error) {
	if x.Kind != wanted.Kind {
		return false, nil
	}
	have, want := x.owner.module, wanted.owner.module
	switch x.Kind {
	case wasm.KindFunc:
		return x.FuncType().Equal(wanted.FuncType()), nil
	case wasm.KindGlobal:
		a, b := have.Globals[x.index], want.Globals[wanted.index]
		return a.Type == b.Type && a.Mutable == b.Mutable, nil
	case wasm.KindTable:
		a, b := have.Tables[x.index], want.Tables[wanted.index]
		now, err := x.span(abi.TableBase, abi.TableSize)
		return a.Elem == b.Elem && within(now.Size, a.Limits, b.Limits), err
	}
	now, err := x.span(abi.MemoryBase, abi.MemorySize)
	return within(now.Size/wasm.PageSize, have.Memories[x.index].Limits, want.Memories[wanted.index].Limits), err
}

// within matches limits by the present size, which may exceed the declared one.
func within(size uint64, have, want wasm.Limits) bool {
	return size >= want.Min && (!want.HasMax || have.HasMax && have.Max <= want.Max)
}

func (x Extern) address() uint64 {
	layout := &x.owner.unit.Layout
	offsets := [...][]uint32{
		wasm.KindFunc: layout.Funcs, wasm.KindTable: layout.Tables,
		wasm.KindMemory: layout.Memories, wasm.KindGlobal: layout.Globals,
	}
	return x.owner.address + uint64(offsets[x.Kind][x.index])
}

func (x Extern) span(baseField, sizeField int) (Span, error) {
	fields := make([]byte, max(baseField, sizeField)+8)
	err := x.owner.process.Read(x.address(), fields)
	return Span{binary.LittleEndian.Uint64(fields[baseField:]), binary.LittleEndian.Uint64(fields[sizeField:])}, err
}

// Global returns a global's value.
func (x Extern) Global() (Value, error) {
	var cell [cellSize]byte
	err := x.owner.process.Read(x.address(), cell[:])
	return fromCell(x.owner.module.Globals[x.index].Type, cell[:]), err
}

// FuncType returns a function's type.
func (x Extern) FuncType() wasm.FuncType { return x.owner.module.FuncType(x.index) }

// Call calls a function.
func (x Extern) Call(args []Value) ([]Value, error) {
	p, t := x.owner.process, x.FuncType()
	if !slices.EqualFunc(args, t.Params, func(v Value, t wasm.ValType) bool { return v.Type == t }) {
		return nil, fmt.Errorf("arguments %s for a function of type %s", FormatValues(args), t)
	}
	adapter, err := p.executable.address(x.owner.unit.AdapterSymbol(x.owner.module.Funcs[x.index].Type))
	if err != nil {
		return nil, err
	}
	if size := uint64(cellSize * max(len(t.Params), len(t.Results), 64)); size > p.cells.Size {
		address, err := p.allocate(size)
		if err != nil {
			return nil, err
		}
		p.cells = Span{address, size}
	}
	var cells []byte
	for _, arg := range args {
		cells = arg.appendCell(cells)
	}
	p.write(p.cells.Address, cells)
	cells, err = p.call(adapter, x.address(), p.cells.Address, Span{p.cells.Address, uint64(cellSize * len(t.Results))})
	if err != nil {
		return nil, err
	}
	results := make([]Value, len(t.Results))
	for i, typ := range t.Results {
		results[i] = fromCell(typ, cells[i*cellSize:])
	}
	return results, nil
}
