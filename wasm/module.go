package wasm

import (
	"cmp"
	"iter"
	"slices"
)

// Module is a WebAssembly module. Funcs, Tables, Memories, Tags and Globals are
// whole index spaces: imports come first.
type Module struct {
	Name     string // from the name section
	Types    []Type
	Imports  []Import
	Funcs    []Func
	Tables   []Table
	Memories []Memory
	Tags     []Tag
	Globals  []Global
	Exports  []Export
	Start    uint32
	HasStart bool
	Elems    []Elem
	Datas    []Data
	// Customs holds the custom sections, except for names and branch hints,
	// which are in the fields that they describe.
	Customs []Custom

	// entryOffsets says where each entry of each section was decoded from.
	entryOffsets [numSections][]uint32
	// codeOffset is where the contents of the code section were decoded from.
	codeOffset uint32
	// lacksDataCount is set for a binary without a data count section.
	lacksDataCount bool
	// typeSpans is filled in by validation, to answer questions about subtypes.
	typeSpans []typeSpan
	// used collects the extensions that decoding and validation come across.
	used Features
}

// Import names the entry at Index of one of the module's index spaces.
type Import struct {
	Module, Name string
	Kind         Kind
	Index        uint32
}

// Export offers the entry at Index of one of the module's index spaces.
type Export struct {
	Name  string
	Kind  Kind
	Index uint32
}

// Func is a function. An imported one has no locals and no body.
type Func struct {
	Type     uint32 // index into Module.Types
	Imported bool
	Name     string     // from the name section: any UTF-8, not unique, maybe empty
	Locals   []LocalRun // not counting the parameters
	Body     Expr
	Hints    []BranchHint // in order of Offset
}

// LocalRun declares Count locals of one type.
type LocalRun struct {
	Count uint32
	Type  ValType
}

// BranchHint says which way an if or br_if usually goes.
type BranchHint struct {
	Offset uint32 // of the instruction, within Body.Code
	Likely bool   // the condition is usually true
}

// Hint returns the branch hint on in, an instruction read from f.Body.
func (f *Func) Hint(in *Instr) (likely, ok bool) {
	i, ok := slices.BinarySearchFunc(f.Hints, in.Offset-f.Body.Offset, func(h BranchHint, offset uint32) int {
		return cmp.Compare(h.Offset, offset)
	})
	return ok && f.Hints[i].Likely, ok
}

// Expr is a sequence of encoded instructions, including its final end.
type Expr struct {
	Code   []byte
	Offset uint32 // of Code[0] in the module's binary
}

// Table is a table of references.
type Table struct {
	Elem     ValType
	Limits   Limits
	Imported bool
	Init     Expr // of every element; without Code they are null
}

// Tag tells one kind of exception from the others.
type Tag struct {
	Type     uint32 // index into Module.Types: the parameters are what it carries
	Imported bool
}

// Memory is a linear memory.
type Memory struct {
	Limits   Limits
	Imported bool
}

// Global is a global variable. An imported one has no Init.
type Global struct {
	Type     ValType
	Mutable  bool
	Imported bool
	Init     Expr
}

// Mode says when a segment is used.
type Mode uint8

// The modes.
const (
	Active      Mode = iota // copied in at instantiation
	Passive                 // kept for table.init or memory.init
	Declarative             // only announces the targets of ref.func
)

// Elem is an element segment. Its elements are either in Funcs or in Exprs.
// One that the formats write as a list of functions has the type [FuncIndices].
type Elem struct {
	Type   ValType
	Mode   Mode
	Table  uint32 // if Active
	Offset Expr   // if Active
	Funcs  []uint32
	Exprs  []Expr
}

// FuncIndices is (ref func), the type of a segment that lists functions by index.
const FuncIndices = FuncRef | nonNull

// Len returns the number of elements.
func (e *Elem) Len() int { return len(e.Funcs) + len(e.Exprs) }

// Data is a data segment.
type Data struct {
	Mode   Mode
	Memory uint32 // if Active
	Offset Expr   // if Active
	Bytes  []byte
}

// Custom is a custom section.
type Custom struct {
	Name  string
	Bytes []byte
}

// CodeOffset returns where the contents of the code section begin in the binary.
// DWARF's addresses count from there.
func (m *Module) CodeOffset() uint32 { return m.codeOffset }

// Uses returns the extensions that a loaded module needs. Annotations are not
// among them: they leave no trace in a module.
func (m *Module) Uses() Features { return m.used }

// FuncType returns the signature of function i.
func (m *Module) FuncType(i uint32) FuncType { return m.Types[m.Funcs[i].Type].FuncType }

// TagType returns the signature of tag i, which has no results.
func (m *Module) TagType(i uint32) FuncType { return m.Types[m.Tags[i].Type].FuncType }

// RecGroups yields each recursion group, with the index of its first type.
func (m *Module) RecGroups() iter.Seq2[uint32, []Type] {
	return func(yield func(uint32, []Type) bool) {
		for first, end := 0, 0; first < len(m.Types); first = end {
			for end = first + 1; end < len(m.Types) && m.Types[end].Grouped; {
				end++
			}
			if !yield(uint32(first), m.Types[first:end]) {
				return
			}
		}
	}
}

// BlockType returns the signature of a block, loop, if or try. The caller must
// not change its slices.
func (m *Module) BlockType(in *Instr) FuncType {
	if in.Block.HasIndex {
		return m.Types[in.Block.Index].FuncType
	}
	if in.Block.Result == 0 {
		return FuncType{}
	}
	if i := slices.Index(ValTypes[:], in.Block.Result); i >= 0 {
		return FuncType{Results: ValTypes[i : i+1 : i+1]}
	}
	return FuncType{Results: []ValType{in.Block.Result}}
}

// Export finds an export by name, in time linear in their number.
func (m *Module) Export(name string) (Export, bool) {
	for _, e := range m.Exports {
		if e.Name == name {
			return e, true
		}
	}
	return Export{}, false
}
