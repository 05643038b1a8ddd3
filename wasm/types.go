package wasm

import (
	"fmt"
	"slices"
)

// Type is an entry of the type section: a function, struct or array type. The
// zero value of everything but FuncType gives a function type of WebAssembly 2.0.
type Type struct {
	FuncType         // if Form is FormFunc
	Fields   []Field // of a struct; an array has one
	Form     Form
	// Open is set unless the type is final.
	Open bool
	// Grouped is set if the type is in the same recursion group as the one before.
	Grouped  bool
	HasSuper bool
	Super    uint32 // the index of the declared supertype
}

// Form says what a [Type] describes.
type Form uint8

// The forms.
const (
	FormFunc Form = iota
	FormStruct
	FormArray
)

// String gives the form's keyword in the text format.
func (f Form) String() string { return [...]string{"func", "struct", "array"}[f] }

// Field is a field of a struct, or the element of an array.
type Field struct {
	Type    ValType // may be packed
	Mutable bool
}

// String gives the field as the text format writes it.
func (f Field) String() string {
	if f.Mutable {
		return "(mut " + f.Type.String() + ")"
	}
	return f.Type.String()
}

// String gives a function type's signature, or else the form and the fields.
func (t Type) String() string {
	if t.Form == FormFunc {
		return t.FuncType.String()
	}
	return fmt.Sprint(t.Form, " ", t.Fields)
}

// FuncType is the signature of a function, block or instruction.
type FuncType struct {
	Params, Results []ValType
}

// Equal reports whether the two signatures are written the same. Where
// they name defined types, only a [Registry] tells if they are equivalent.
func (t FuncType) Equal(u FuncType) bool {
	return slices.Equal(t.Params, u.Params) && slices.Equal(t.Results, u.Results)
}

// String gives the form "(i32, i64) -> (f32)". Equal types, and only they,
// have equal strings.
func (t FuncType) String() string { return typeList(t.Params) + " -> " + typeList(t.Results) }

// BlockType is the type of a block, loop, if or try, as it is written: nothing (the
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
	Is64     bool // addresses are i64
	Shared   bool // between threads; only a memory can be
}

// AddressType returns the type of an address or index: I32 or I64.
func (l Limits) AddressType() ValType {
	if l.Is64 {
		return I64
	}
	return I32
}

// PageSize is the number of bytes in a page of memory. MaxPages and
// MaxPages64 are the most pages that a 32-bit and a 64-bit memory can declare.
const (
	PageSize   = 1 << 16
	MaxPages   = 1 << 16
	MaxPages64 = 1 << 48
)

// Kind is the index space that an import or export belongs to.
type Kind uint8

// The kinds, numbered as in the binary format.
const (
	KindFunc Kind = iota
	KindTable
	KindMemory
	KindGlobal
	KindTag
)

// String gives the kind's keyword in the text format.
func (k Kind) String() string {
	if k > KindTag {
		return fmt.Sprintf("kind(%d)", uint8(k))
	}
	return [...]string{"func", "table", "memory", "global", "tag"}[k]
}
