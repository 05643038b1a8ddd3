// Package compile drives the compiler: it takes validated modules through the
// pipeline, adds the part of the runtime that they reach, and links the result.
// Package ingot and the conformance runner are both built on it.
package compile

import (
	"io"

	"github.com/ingot-wasm/ingot/internal/profile"
	"github.com/ingot-wasm/ingot/ssa/fromwasm"
)

// The optimisation levels are 0 to MaxLevel.
const (
	MaxLevel     = 2
	DefaultLevel = MaxLevel
)

// Config says how code is generated.
type Config struct {
	// Target is an OS/architecture pair, and CPU the oldest processor that the
	// output must run on. Each has a default when empty.
	Target, CPU string
	// Level is the optimisation level. Its zero value is not DefaultLevel.
	Level int
	// Disabled holds the names of techniques and passes to leave out.
	Disabled map[string]bool
	// Verify runs the SSA verifier after every pass, and the allocation checker.
	Verify bool
	// PrintAfter names a pass whose result is written to Dump: for every
	// function, or for those named PrintFunc if that is set.
	PrintAfter, PrintFunc string
	Dump                  io.Writer
	// PositionIndependent code can be part of a shared library.
	PositionIndependent bool
	// Strip leaves out symbols, backtraces and debugging sections.
	Strip bool
	// GCStress makes the output collect its heap at every allocation.
	GCStress bool
	// Report, if set, receives the time of each pass and the allocator's counts.
	Report io.Writer
	// Instrument makes a command write a profile, and Profile guides the
	// optimisation of a command or an object. Each belongs to one module.
	Instrument *fromwasm.Instrumentation
	Profile    *profile.Profile
	// Workers is how many functions are compiled at once; zero means one per
	// core. It never changes the output.
	Workers int
}
