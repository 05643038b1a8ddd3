// Package ssa is the intermediate representation, before and after instruction
// selection, with the edits and analyses that every pass shares.
//
// A function is a graph of blocks. Each holds phis, then instructions in
// execution order, then one terminator. An instruction and the value it defines
// share one id. Constants are interned and belong to no block. What an
// instruction may do is read from its row in an OpTable, never from its opcode.
//
// It is a compiler internal, not an offered API: it may change in any release.
package ssa

// Cleared returns a slice of n zero elements, in s's storage if it fits.
// Passes keep their side tables from one function to the next this way.
func Cleared[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, n+n/4)
	}
	s = s[:n]
	clear(s)
	return s
}
