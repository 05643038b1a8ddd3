package wasm

import "strings"

// Features is a set of extensions to WebAssembly 2.0.
type Features uint32

// The extensions that have a name. Those outside [Supported] are recognised
// only in order to be refused by that name.
const (
	ExtendedConst Features = 1 << iota
	TailCalls
	Exceptions
	LegacyExceptions
	FunctionReferences
	GC
	MultiMemory
	Memory64
	RelaxedSIMD
	Threads
	WideArithmetic
	CustomPageSizes
	StackSwitching
	Annotations // of the text format
)

const (
	// V2 holds a module to the rules of WebAssembly 2.0, which includes SIMD.
	V2 Features = 0
	// Supported is everything that Ingot compiles.
	Supported = ExtendedConst | Annotations
)

var featureNames = [...]string{
	"extended constant expressions",
	"tail calls",
	"exception handling",
	"legacy exception handling",
	"typed function references",
	"garbage collection (GC)",
	"multiple memories",
	"64-bit memories and tables (memory64)",
	"relaxed SIMD",
	"threads",
	"wide arithmetic",
	"custom page sizes",
	"stack switching",
	"annotations",
}

// Has reports whether f includes all of other.
func (f Features) Has(other Features) bool { return f&other == other }

func (f Features) String() string {
	if f == V2 {
		return "WebAssembly 2.0"
	}
	var names []string
	for i, name := range featureNames {
		if f.Has(1 << i) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}
