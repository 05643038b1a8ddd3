// Package opt holds the target-independent passes.
//
// Each pass is a method of Optimizer. It takes a function that is swept and
// has no unreachable block, and leaves it so.
//
// It is a compiler internal, not an offered API: it may change in any release.
package opt

// Optimizer runs passes, and keeps their storage from one function to the next.
// Its zero value is ready for use, by one goroutine at a time.
type Optimizer struct {
	// Registers is how many integer and floating-point values can be live at
	// once without spills. Zero stands for a usual number.
	Registers [2]int
}
