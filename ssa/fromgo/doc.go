// Package fromgo translates a subset of Go to SSA. It is how the runtime gets
// into an output without a C toolchain, a Go installation or a stored binary.
//
// The subset has integers, booleans, pointers, strings, slices, structs and
// arrays; functions and methods; if, for, range and expression switches; the
// built-ins len, min, max, copy and clear; and package unsafe. Anything else
// is an error, as are these:
//
//   - structs and arrays as parameters, as results or in a tuple assignment
//   - variables at package level that have an initial value, and init functions
//   - functions as values, and variadic ones
//   - ranging over a string, and any operator on strings but == and !=
//   - goto and fallthrough
//
// Two things differ from Go, because nothing is ever allocated. A local
// variable lasts only until its function returns, wherever its address goes.
// And a slice has no capacity, so it cannot be sliced beyond its length.
//
// Symbols are named package.Name, or package.Type.Method. Two directives may
// stand in a declaration's comment:
//
//	//ingot:extern [SYMBOL]  it is defined elsewhere, and a body is ignored
//	//ingot:address          calling it gives the address of the function passed
//
// Translated code calls runtime.Move, runtime.Fill, runtime.equalStrings and,
// where Go would panic, runtime.outOfRange.
//
// It is a compiler internal, not an offered API: it may change in any release.
package fromgo
