// Package tests checks the runtime where it runs: in executables that Ingot
// built. It is apart from package runtime, whose directory the compiler embeds.
package tests
