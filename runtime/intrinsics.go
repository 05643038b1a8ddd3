package runtime

import "github.com/ingot-wasm/ingot/runtime/abi"

// What the Go subset cannot say is defined elsewhere: by a target's stubs or,
// where the directive names a symbol, by the compiler. The bodies here are for
// the Go toolchain only, so that the package can be vetted and tested natively.

//ingot:extern ingot.settings
var settings abi.Settings

//ingot:extern ingot.codemap
var codeMap abi.CodeMap

// guestMain instantiates the program and runs it.
//
//ingot:extern ingot.main
func guestMain(_, _ uintptr) { nativeUnavailable("guestMain") }

// funcAddress is the address of the code of a function, which must be named directly.
//
//ingot:address
func funcAddress(fn any) uintptr { return nativeFuncAddress(fn) }

// enterKernel makes a system call. A failure is a negated Linux error number.
//
//ingot:extern
//go:uintptrescapes
func enterKernel(number, a, b, c, d, e, f uintptr) int64 {
	return nativeSyscall(number, a, b, c, d, e, f)
}

// callC calls a C function of two integer arguments that returns an int.
//
//ingot:extern
func callC(fn, a, b uintptr) int32 {
	nativeUnavailable("callC", fn, a, b)
	return 0
}

// switchStack calls fn, which must not return, on the stack that ends at top.
//
//ingot:extern
func switchStack(top, fn uintptr) { nativeUnavailable("switchStack", top, fn) }

// cloneThread starts a thread that calls fn(top) on the stack that ends at top. Linux
// keeps its number at slot, if the flags ask. The result is as from enterKernel.
//
//ingot:extern
func cloneThread(flags, top uintptr, slot *uintptr, fn uintptr) int64 {
	nativeUnavailable("cloneThread", flags, top, slot, fn)
	return 0
}

// exitThread unmaps a range, which may hold the stack, and ends the calling thread.
//
//ingot:extern
func exitThread(base, size uintptr) { nativeUnavailable("exitThread", base, size) }

// Protect calls fn(a, b), and returns the trap that stopped it, if one did.
// Calls may nest.
//
//ingot:extern
func Protect(fn, a, b uintptr) abi.Trap {
	nativeUnavailable("Protect", fn, a, b)
	return 0
}

// unwind makes the innermost Protect return the trap.
//
//ingot:extern
func unwind(trap abi.Trap) { panic(trap) }

// signalReturn is where a signal handler returns to.
//
//ingot:extern
func signalReturn() { nativeUnavailable("signalReturn") }

// Move copies n bytes, which may overlap.
//
//ingot:extern
func Move(dst, src, n uintptr) { copy(bytesAt(dst, n), bytesAt(src, n)) }

// Fill sets n bytes to the low byte of value.
//
//ingot:extern
func Fill(dst uintptr, value uint32, n uintptr) {
	bytes := bytesAt(dst, n)
	for i := range bytes {
		bytes[i] = byte(value)
	}
}
