package wasm

import (
	"fmt"
	"strconv"
)

// ErrorKind says which kind of rule a module breaks.
type ErrorKind uint8

// The kinds. The first two are the specification's.
const (
	Malformed ErrorKind = iota + 1 // it does not follow the grammar
	Invalid                        // it fails validation
	TooLarge                       // it exceeds one of Ingot's limits
)

// Error is a fault in a module, and its place.
type Error struct {
	Kind ErrorKind
	// Feature is set if the cause is an extension that is not enabled. Kind is
	// then what the rules without that extension make of the module.
	Feature Features
	Message string

	// Offset is the byte in the binary at which the fault was found.
	Offset uint32
	// Place is the part of the module that holds that byte.
	Place Place
}

// Place names a part of a module. The zero value names none.
type Place struct {
	InSection bool
	Section   Section
	// InEntry is set if the place is one entry of Section. Index then counts in
	// the entry's index space, imports included: in SectionCode it is a function.
	InEntry bool
	Index   uint32
	Name    string // of a function
}

func entryPlace(s Section, index int) Place {
	return Place{InSection: true, Section: s, InEntry: true, Index: uint32(index)}
}

func (p Place) String() string {
	switch {
	case !p.InSection:
		return ""
	case !p.InEntry:
		return p.Section.String() + " section"
	case p.Section == SectionElem || p.Section == SectionData:
		return fmt.Sprintf("%s segment %d", p.Section, p.Index)
	case p.Section != SectionCode && p.Section != SectionFunction:
		return fmt.Sprintf("%s %d", p.Section, p.Index)
	case p.Name == "":
		return fmt.Sprintf("func %d", p.Index)
	}
	return fmt.Sprintf("func %d %s", p.Index, quote(p.Name))
}

func (e *Error) Error() string {
	switch {
	case e.Place.InSection:
		return fmt.Sprintf("%s at %#x: %s", e.Place, e.Offset, e.Message)
	case e.Offset != 0:
		return fmt.Sprintf("at %#x: %s", e.Offset, e.Message)
	}
	return e.Message
}

// FeatureError reports that what, a construct, belongs to an extension that is
// not enabled.
func FeatureError(kind ErrorKind, feature Features, what string) *Error {
	why := "which Ingot does not support"
	if Supported.Has(feature) {
		why = "which WebAssembly 2.0 lacks"
	}
	return &Error{Kind: kind, Feature: feature, Message: fmt.Sprintf("%s needs %s, %s", what, feature, why)}
}

// quote makes a name from a module short and safe to print.
func quote(name string) string {
	const longest = 200
	if len(name) > longest {
		return strconv.Quote(name[:longest]) + "..."
	}
	return strconv.Quote(name)
}
