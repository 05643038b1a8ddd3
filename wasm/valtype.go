package wasm

import (
	"fmt"
	"strconv"
	"strings"
)

// ValType is a value type, or the packed type of a field. Zero is no type.
//
// A type that takes one byte in the binary format has that byte as its value.
// A reference type is its [HeapType], with a flag unless it is nullable.
type ValType uint32

// The numbers, the vector, and the packed types, which only a [Field] can have.
const (
	I32  ValType = 0x7f
	I64  ValType = 0x7e
	F32  ValType = 0x7d
	F64  ValType = 0x7c
	V128 ValType = 0x7b
	I8   ValType = 0x78
	I16  ValType = 0x77
)

// The nullable references to the abstract heap types.
const (
	FuncRef       = ValType(HeapFunc)
	ExternRef     = ValType(HeapExtern)
	AnyRef        = ValType(HeapAny)
	EqRef         = ValType(HeapEq)
	I31Ref        = ValType(HeapI31)
	StructRef     = ValType(HeapStruct)
	ArrayRef      = ValType(HeapArray)
	ExnRef        = ValType(HeapExn)
	NullRef       = ValType(HeapNone)
	NullFuncRef   = ValType(HeapNoFunc)
	NullExternRef = ValType(HeapNoExtern)
	NullExnRef    = ValType(HeapNoExn)
)

const nonNull ValType = 1 << 31

// ValTypes lists the value types of WebAssembly 2.0.
var ValTypes = [...]ValType{I32, I64, F32, F64, V128, FuncRef, ExternRef}

// HeapType is what a reference points to: an abstract type, whose value is its
// code in the binary format, or one that the module defines.
type HeapType uint32

// The abstract heap types.
const (
	HeapExn HeapType = 0x69 + iota
	HeapArray
	HeapStruct
	HeapI31
	HeapEq
	HeapAny
	HeapExtern
	HeapFunc
	HeapNone
	HeapNoExtern
	HeapNoFunc
	HeapNoExn
)

const firstDefinedHeap HeapType = 0x100

// abstractHeaps describes the abstract heap types.
var abstractHeaps = [HeapNoExn + 1]struct {
	name, refName string
	top           HeapType
	feature       Features
}{
	HeapFunc:     {"func", "funcref", HeapFunc, V2},
	HeapNoFunc:   {"nofunc", "nullfuncref", HeapFunc, GC},
	HeapExtern:   {"extern", "externref", HeapExtern, V2},
	HeapNoExtern: {"noextern", "nullexternref", HeapExtern, GC},
	HeapAny:      {"any", "anyref", HeapAny, GC},
	HeapEq:       {"eq", "eqref", HeapAny, GC},
	HeapI31:      {"i31", "i31ref", HeapAny, GC},
	HeapStruct:   {"struct", "structref", HeapAny, GC},
	HeapArray:    {"array", "arrayref", HeapAny, GC},
	HeapNone:     {"none", "nullref", HeapAny, GC},
	HeapExn:      {"exn", "exnref", HeapExn, Exceptions},
	HeapNoExn:    {"noexn", "nullexnref", HeapExn, Exceptions},
}

// HeapOf returns the heap type that a type index names. Indices too large for
// any module to define all give the same one.
func HeapOf(typeIndex uint32) HeapType {
	return firstDefinedHeap + min(HeapType(typeIndex), HeapType(nonNull)-1-firstDefinedHeap)
}

// CheckHeapIndex refuses a type index that no module can define. A reader asks
// first, since after [HeapOf] a message could not give the index as it was written.
func CheckHeapIndex(typeIndex uint32) *Error {
	if typeIndex >= MaxTypes {
		return invalid("unknown type %d: a module has at most %d", typeIndex, MaxTypes)
	}
	return nil
}

// Index returns the type index of a heap type that is not abstract.
func (h HeapType) Index() (uint32, bool) {
	if h < firstDefinedHeap {
		return 0, false
	}
	return uint32(h - firstDefinedHeap), true
}

// IsBottom reports whether h has no values, so that a reference to it is null.
func (h HeapType) IsBottom() bool { return h >= HeapNone && h <= HeapNoExn }

func (h HeapType) isAbstract() bool { return h >= HeapExn && h <= HeapNoExn }

// String gives the heap type as the text format writes it.
func (h HeapType) String() string {
	if index, ok := h.Index(); ok {
		return strconv.FormatUint(uint64(index), 10)
	}
	if h.isAbstract() {
		return abstractHeaps[h].name
	}
	return "unknown"
}

// RefType returns the type of a reference to h.
func RefType(h HeapType, nullable bool) ValType {
	if nullable {
		return ValType(h)
	}
	return ValType(h) | nonNull
}

// IsRef reports whether t is a reference type.
func (t ValType) IsRef() bool { return HeapType(t) >= firstDefinedHeap || HeapType(t).isAbstract() }

// Heap returns what the reference type t points to.
func (t ValType) Heap() HeapType { return HeapType(t &^ nonNull) }

// Nullable reports whether t is a reference type that includes null.
func (t ValType) Nullable() bool { return t.IsRef() && t&nonNull == 0 }

// Defaultable reports whether t has a default value: zero, or null.
func (t ValType) Defaultable() bool { return t&nonNull == 0 }

// IsPacked reports whether t is I8 or I16.
func (t ValType) IsPacked() bool { return t == I8 || t == I16 }

// Unpacked returns the type of a value that is read from a field of type t.
func (t ValType) Unpacked() ValType {
	if t.IsPacked() {
		return I32
	}
	return t
}

// Feature returns the extension that introduced t, if any.
func (t ValType) Feature() Features {
	switch h := t.Heap(); {
	case t.IsPacked():
		return GC
	case h.isAbstract() && abstractHeaps[h].feature != V2:
		return abstractHeaps[h].feature
	case HeapType(t) >= firstDefinedHeap:
		return FunctionReferences
	}
	return V2
}

var plainTypeNames = map[ValType]string{I32: "i32", I64: "i64", F32: "f32", F64: "f64", V128: "v128", I8: "i8", I16: "i16"}

// String gives the type as the text format writes it, or says what is known of
// an operand in unreachable code.
func (t ValType) String() string {
	switch {
	case t == anyType:
		return "a value"
	case t == anyRefType:
		return "a reference"
	case HeapType(t).isAbstract():
		return abstractHeaps[t].refName
	case t.Nullable():
		return "(ref null " + t.Heap().String() + ")"
	case t.IsRef():
		return "(ref " + t.Heap().String() + ")"
	}
	if name, ok := plainTypeNames[t]; ok {
		return name
	}
	return fmt.Sprintf("type(%#x)", uint32(t))
}

func typeList(types []ValType) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.String()
	}
	return "(" + strings.Join(names, ", ") + ")"
}
