// Package clang tests Ingot on what clang really emits for the features beyond
// WebAssembly 2.0. Each program in testdata is also built for the host, and
// the two must print the same.
package clang
