// Package wasm models a WebAssembly module, and decodes, validates and encodes
// its binary format.
//
// [Load] is the usual way in. A [Module] shares the bytes it was decoded from:
// function bodies and constant expressions stay encoded, and a [Reader] walks
// them one [Instr] at a time. Whatever is wrong with an input is an [*Error].
//
// It is a compiler internal, not an offered API: it may change in any release.
package wasm
