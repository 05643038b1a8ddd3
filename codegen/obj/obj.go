// Package obj models object code: named pieces of code and data, and the
// references between them. Front ends and code generators produce it, and
// package elf writes it out.
//
// It is a compiler internal, not an offered API: it may change in any release.
package obj

import "math/bits"

// Machine is an instruction set.
type Machine uint8

// The instruction sets.
const (
	AMD64 Machine = iota + 1
	ARM64
)

// Section says how a symbol's bytes are mapped.
type Section uint8

// The sections, in address order.
const (
	Text     Section = iota // executable, never writable
	ReadOnly                // constant data
	Data                    // writable, with initial contents
	Zero                    // writable, initially zero, absent from the file
)

// RelocKind says how a reference is encoded. S is the target's address plus
// the addend, and P the address of the patched field.
type RelocKind uint8

// The encodings of a reference.
const (
	Abs64 RelocKind = iota + 1 // S, in 64 bits
	Abs32                      // S, in 32 bits; S must be below 2³¹
	Rel32                      // S - P, in 32 signed bits

	// Offset32 is the place of S in its debugging section, in 32 bits.
	Offset32

	// These patch a field of an AArch64 instruction.
	Call26 // S - P, in a bl
	Jump26 // S - P, in a b
	Page21 // the distance from P's 4 KiB page to that of S, in an adrp
	Low12  // S within its page, in an add
	// The same, in a load or store of so many bits. S must be aligned for it.
	Low12Access8
	Low12Access16
	Low12Access32
	Low12Access64
	Low12Access128
)

// Low12Access returns the kind for a load or store of size bytes.
func Low12Access(size uint8) RelocKind { return Low12Access8 + RelocKind(bits.TrailingZeros8(size)) }

// Reloc is a reference from one symbol's bytes to another symbol.
type Reloc struct {
	Target string
	Addend int64
	Offset uint32
	Kind   RelocKind
}

// Symbol is one function or datum.
type Symbol struct {
	// Name is what relocations refer to. It is unique in its object.
	Name string
	// Label, if set, replaces Name in the symbol table. It may come from a
	// module, so it is arbitrary text and need not be unique.
	Label string
	// Literal is set for a constant that an executable's symbol table need not list.
	Literal bool
	Section Section
	Align   uint32 // a power of two
	Bytes   []byte
	Size    uint64 // of a Zero symbol; any other is as long as its Bytes
	Relocs  []Reloc
	Unwind  Unwind // of a function
}

// Object is a set of symbols. Those of one section are laid out in order.
type Object struct {
	Machine Machine
	Symbols []*Symbol
	// Debug holds sections that are not loaded, each named as its symbol is. They
	// may refer to Symbols, and by Offset32 to each other.
	Debug []*Symbol
	// UnwindIndex and UnwindTable are sections that an executable loads after its
	// code, each named as its symbol is. Both are set, or neither.
	UnwindIndex, UnwindTable *Symbol
	// Stripped leaves out of the symbol table all that linking does not need.
	Stripped bool
}
