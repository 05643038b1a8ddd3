// Package ingot compiles WebAssembly ahead of time to static Linux executables.
// It needs no C compiler, assembler or linker, and works on any host.
//
// The input is a WASI preview 1 command, in the binary or the text format.
// [Compile] turns it into an executable. [Cache.Command] runs it as a child
// process, compiling it only the first time. [CompileObject] turns a library
// into an object file and a header, for a program in C or one that uses cgo.
//
// This package is the module's only stable API. The others are the compiler's
// internals and may change in any release.
package ingot
