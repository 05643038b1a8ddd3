// Package fromwasm translates a validated WebAssembly module into SSA functions
// and the data that they refer to.
//
// NewUnit looks at the whole module once: which functions are reachable, what
// each may write, which calls are inlined, and which globals and tables never
// change. A Unit is read-only from then on, so any number of Translators can
// work on it at once. A profile, if there is one, only guides these choices and
// the hints on branches.
//
// In general a function's first parameter is the address of its instance. In a
// closed unit the instance is a symbol and the memory is at a fixed address.
//
// It is a compiler internal, not an offered API: it may change in any release.
package fromwasm
