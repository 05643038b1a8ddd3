// Package compare runs a module under Ingot and under an oracle, wazero or
// Node.js, and finds the first thing on which they differ.
//
// It is a testing tool, not an offered API: it may change in any release.
package compare

import (
	"bytes"
	"cmp"
	"fmt"
	"time"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/spec-tests/node"
)

// Options says how the two sides run.
type Options struct {
	Config compile.Config
	// General compiles a library as linked modules are, not as executables are.
	General bool
	// OracleCompiler uses wazero's compiler in place of its interpreter.
	OracleCompiler bool
	// Node, if set, is the oracle in place of wazero.
	Node *node.Pool
	// Timeout bounds each side's time for a call, or for a whole command. Zero
	// means DefaultTimeout for a call, and no bound for a command.
	Timeout time.Duration
}

// DefaultTimeout bounds a call of a library's function.
const DefaultTimeout = 10 * time.Second

func (opts Options) callTimeout() time.Duration { return cmp.Or(opts.Timeout, DefaultTimeout) }

// Difference is something on which the two sides disagree.
type Difference struct {
	Subject       string // such as "exit code" or "memory at 0x10"
	Ingot, Oracle string
	// Call is the call of a library after which the difference showed, if any.
	Call *Call
	// Alone says that Call shows it on a new instance, without earlier calls.
	Alone bool

	oracleName string
}

// compilation is the Subject when Ingot fails to compile a valid module.
const compilation = "compilation"

func (d *Difference) String() string {
	where := ""
	if d.Call != nil {
		where = ", after " + d.Call.String()
	}
	return fmt.Sprintf("difference in %s%s\n  ingot:  %s\n  %-7s %s", d.Subject, where, d.Ingot, d.oracleName+":", d.Oracle)
}

// against notes which oracle a difference is with, if there is a difference.
func (d *Difference) against(opts Options) *Difference {
	if d != nil {
		d.oracleName = opts.oracleName()
	}
	return d
}

// Inconclusive is the error of a comparison that could not be made.
type Inconclusive struct{ Reason string }

func (e *Inconclusive) Error() string { return "cannot compare: " + e.Reason }

func inconclusive(format string, args ...any) error {
	return &Inconclusive{fmt.Sprintf(format, args...)}
}

// firstMismatch returns the first index at which the two differ or one ends,
// or -1 if they are equal.
func firstMismatch(a, b []byte) int {
	if bytes.Equal(a, b) {
		return -1
	}
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	return i
}
