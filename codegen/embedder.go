package codegen

import "github.com/ingot-wasm/ingot/codegen/obj"

// Embedder is a Target whose code can be linked into C programs. Its stubs
// include those that runtime/library_intrinsics.go declares.
type Embedder interface {
	Target
	// PositionIndependent returns the same target, but using no absolute address.
	PositionIndependent() Embedder
	// CArguments returns how many integers and floats C passes in registers, and
	// how far above abi.Library.HostSP the others start.
	CArguments() (ints, floats int, stackOffset int64)
	// Entry returns a C function that calls body with the same arguments, on the
	// stack of the instance that is the first, and returns its trap or 0.
	Entry(name, body string) *obj.Symbol
}
