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
	Supported = (Annotations<<1 - 1) &^ (CustomPageSizes | StackSwitching)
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

// featureGate decides which extensions may be used, and notes those that are.
type featureGate struct {
	disabled, used Features
}

// enabling returns a gate that admits features, as far as they are supported.
func enabling(features Features) featureGate { return featureGate{disabled: ^(features & Supported)} }

func (g *featureGate) enabled(feature Features) bool { return g.disabled&feature == 0 }

// allows is enabled, for a construct that has been met.
func (g *featureGate) allows(feature Features) bool {
	g.used |= feature
	return g.enabled(feature)
}

// StackSwitchingOps names that extension's instructions, in order of code, so
// that a module which uses one is told what it needs.
var StackSwitchingOps = []string{"cont.new", "cont.bind", "suspend", "resume", "resume_throw", "resume_throw_ref", "switch"}

// The codes of its first instruction and of its heap types.
const (
	firstStackSwitchingCode = 0xe0
	codeCont                = 0x68
	codeNoCont              = 0x75
)
