package compile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// The exports by which WASI tells a command from a reactor.
const (
	commandEntry = "_start"
	reactorEntry = "_initialize"
)

// EntryError reports a module that is not a command.
type EntryError struct {
	// Found is the type of the export "_start", if there is one.
	Found string
	// Funcs names the exported functions.
	Funcs []string
}

func (e *EntryError) Error() string {
	if e.Found != "" {
		return fmt.Sprintf("the export %q is a %s, want %s", commandEntry, e.Found, describeFunc(wasm.FuncType{}))
	}
	const mostListed = 10
	var b strings.Builder
	what := "a library"
	if slices.Contains(e.Funcs, reactorEntry) {
		what = "a WASI reactor"
	}
	if len(e.Funcs) == 0 {
		fmt.Fprintf(&b, "the module exports no functions, and an executable begins at the export %q", commandEntry)
	} else {
		fmt.Fprintf(&b, "the module has no export %q, where an executable begins; it looks like %s, with", commandEntry, what)
		for _, name := range e.Funcs[:min(len(e.Funcs), mostListed)] {
			fmt.Fprintf(&b, " %q", name)
		}
		if more := len(e.Funcs) - mostListed; more > 0 {
			fmt.Fprintf(&b, " and %d more", more)
		}
	}
	fmt.Fprintf(&b, "\n  To make it a command, give it a main function and link it for WASI without --no-entry or"+
		"\n  -mexec-model=reactor, or in the text format write (func (export %q) ...)."+
		"\n  To call it from C instead, build it with --emit object.", commandEntry)
	return b.String()
}

// checkEntry returns an *EntryError unless m can be started.
func checkEntry(m *wasm.Module) error {
	if entry, ok := m.Export(commandEntry); ok {
		if entry.Kind == wasm.KindFunc && m.FuncType(entry.Index).Equal(wasm.FuncType{}) {
			return nil
		}
		return &EntryError{Found: describe(m, entry.Kind, entry.Index)}
	}
	err := new(EntryError)
	for _, export := range m.Exports {
		if export.Kind == wasm.KindFunc {
			err.Funcs = append(err.Funcs, export.Name)
		}
	}
	return err
}
