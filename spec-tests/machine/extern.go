package machine

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/wasm"
)

// Extern is a function, table, memory, global or tag, in the instance that defines it.
type Extern struct {
	Kind  wasm.Kind
	owner *Instance
	index uint32
}

func (x Extern) address() uint64 {
	layout := &x.owner.unit.Layout
	offsets := [...][]uint32{
		wasm.KindFunc: layout.Funcs, wasm.KindTable: layout.Tables,
		wasm.KindMemory: layout.Memories, wasm.KindGlobal: layout.Globals, wasm.KindTag: layout.Tags,
	}
	return x.owner.address + uint64(offsets[x.Kind][x.index])
}

// span returns where a memory's bytes or a table's elements are, and their number.
func (x Extern) span() (Span, error) {
	base, size := abi.MemoryBase, abi.MemorySize
	if x.Kind == wasm.KindTable {
		base, size = abi.TableBase, abi.TableSize
	}
	fields := make([]byte, max(base, size)+8)
	err := x.owner.process.Read(x.address(), fields)
	return Span{binary.LittleEndian.Uint64(fields[base:]), binary.LittleEndian.Uint64(fields[size:])}, err
}

// Global returns a global's value.
func (x Extern) Global() (Value, error) {
	var cell [cellSize]byte
	if err := x.owner.process.Read(x.address(), cell[:]); err != nil {
		return Value{}, err
	}
	return x.owner.decode(x.owner.module.Globals[x.index].Type, cell[:])
}

// Elements returns what a table holds.
func (x Extern) Elements() ([]Value, error) {
	const elementSize = 8
	table, err := x.span()
	if err != nil {
		return nil, err
	}
	words := make([]byte, table.Size*elementSize)
	if err := x.owner.process.Read(table.Address, words); err != nil {
		return nil, err
	}
	return x.owner.decodeAll(slices.Repeat([]wasm.ValType{x.owner.module.Tables[x.index].Elem}, int(table.Size)), words, elementSize)
}

// FuncType returns a function's type.
func (x Extern) FuncType() wasm.FuncType { return x.owner.module.FuncType(x.index) }

// Call calls a function.
func (x Extern) Call(args []Value) ([]Value, error) {
	p, t := x.owner.process, x.FuncType()
	if !slices.EqualFunc(args, t.Params, x.owner.accepts) {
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
	for i, arg := range args {
		cells = x.owner.encode(t.Params[i], arg).appendCell(cells)
	}
	p.write(p.cells.Address, cells)
	cells, err = p.call(adapter, x.address(), p.cells.Address, Span{p.cells.Address, uint64(cellSize * len(t.Results))})
	if err != nil {
		return nil, err
	}
	return x.owner.decodeAll(t.Results, cells, cellSize)
}
