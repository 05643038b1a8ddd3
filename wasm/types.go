package wasm

import (
	"fmt"
	"slices"
	"strings"
)

// ValType is a value type. The low byte is its code in the binary format; the
// rest is room for the heap type of a typed reference. Zero is no type.
type ValType uint32

// The value types.
const (
	I32       ValType = 0x7f
	I64       ValType = 0x7e
	F32       ValType = 0x7d
	F64       ValType = 0x7c
	V128      ValType = 0x7b
	FuncRef   ValType = 0x70
	ExternRef ValType = 0x6f
)

// ValTypes lists every value type.
var ValTypes = [...]ValType{I32, I64, F32, F64, V128, FuncRef, ExternRef}

// IsRef reports whether t is a reference type.
func (t ValType) IsRef() bool { return t == FuncRef || t == ExternRef }

func (t ValType) String() string {
	switch t {
	case I32:
		return "i32"
	case I64:
		return "i64"
	case F32:
		return "f32"
	case F64:
		return "f64"
	case V128:
		return "v128"
	case FuncRef:
		return "funcref"
	case ExternRef:
		return "externref"
	}
	return fmt.Sprintf("type(%#x)", uint32(t))
}

// FuncType is the signature of a function, block or instruction.
type FuncType struct {
	Params, Results []ValType
}

// Equal reports whether the two signatures are the same.
func (t FuncType) Equal(u FuncType) bool {
	return slices.Equal(t.Params, u.Params) && slices.Equal(t.Results, u.Results)
}

// String gives the form "(i32, i64) -> (f32)". Equal types, and only they,
// have equal strings.
func (t FuncType) String() string { return typeList(t.Params) + " -> " + typeList(t.Results) }

func typeList(types []ValType) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.String()
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// BlockType is the type of a block, loop or if, as it is written: nothing (the
// zero value), one result, or an index into the module's types.
// [Module.BlockType] turns it into a signature.
type BlockType struct {
	Result   ValType
	Index    uint32
	HasIndex bool
}

// Limits bounds a memory, in pages, or a table, in elements.
type Limits struct {
	Min, Max uint64
	HasMax   bool
}

// PageSize is the number of bytes in a page of memory, and MaxPages the most
// pages that a 32-bit memory can have.
const (
	PageSize = 1 << 16
	MaxPages = 1 << 16
)

// Kind is the index space that an import or export belongs to.
type Kind uint8

// The kinds, numbered as in the binary format.
const (
	KindFunc Kind = iota
	KindTable
	KindMemory
	KindGlobal
)

// String gives the kind's keyword in the text format.
func (k Kind) String() string {
	if k > KindGlobal {
		return fmt.Sprintf("kind(%d)", uint8(k))
	}
	return [...]string{"func", "table", "memory", "global"}[k]
}
