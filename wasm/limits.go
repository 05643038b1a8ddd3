package wasm

import "fmt"

// What Ingot accepts at most. Each limit is at or above that of the
// WebAssembly JavaScript API, which toolchains keep within. docs/limits.md
// lists them for users.
const (
	MaxModuleSize    = 1 << 30 // bytes, in either format
	MaxTypes         = 1_000_000
	MaxSubtypeDepth  = 63     // supertypes above one type
	MaxFields        = 10_000 // in one struct
	MaxFixedElements = 10_000 // operands of one array.new_fixed
	MaxCatches       = 10_000 // clauses of one try_table
	MaxTags          = 1_000_000
	MaxImports       = 1_000_000
	MaxExports       = 1_000_000
	MaxFuncs         = 2_000_000
	MaxTables        = 100_000
	MaxMemories      = 100
	MaxGlobals       = 1_000_000
	MaxSegments      = 1_000_000  // of elements, and of data
	MaxElements      = 10_000_000 // in one segment
	MaxCustoms       = 100_000
	MaxParams        = 1_000
	MaxResults       = 1_000
	MaxBodySize      = 64 << 20  // bytes in one function
	MaxLocals        = 100_000   // in one function, besides its parameters
	MaxNesting       = 1_000_000 // blocks open at once
	MaxOperands      = 1_000_000 // values on the operand stack at once
	// MaxCallValues bounds the arguments and results of all of a function's
	// calls, with the values of its throws, catches and struct.new_defaults. Each
	// costs memory to compile, and two bytes can pass thousands.
	MaxCallValues = 4_000_000
)

// LimitError reports that there are n of what, a plural, where at most limit
// are accepted.
func LimitError(what string, n, limit int64) *Error {
	return &Error{Kind: TooLarge, Message: fmt.Sprintf("%d %s exceed Ingot's limit of %d", n, what, limit)}
}
