// Package runtime is the code that is linked into Ingot's outputs: start-up,
// memories, tables, traps and WASI.
//
// It is written in the subset of Go that package fromgo describes, and Ingot
// compiles it from embedded source with its own back end. Exported functions
// are those that generated code calls. All that differs between targets is in
// amd64.go and arm64.go, and in the stubs that intrinsics.go declares.
//
// It is a compiler internal, not an offered API: it may change in any release.
package runtime
