// Package machine runs modules as Ingot's machine code, in a child process that
// it drives over a pipe. A crash or a hang there is an error here.
//
// It is a testing tool, not an offered API: it may change in any release.
package machine

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/exefile"
	"github.com/ingot-wasm/ingot/ssa/fromwasm"
	"github.com/ingot-wasm/ingot/wasm"
)

// Executable is a set of compiled modules, in a temporary file.
type Executable struct {
	program *compile.Program
	modules map[*wasm.Module]*compiled
	types   wasm.Registry
	closed  bool
	target  string
	path    string
}

// compiled is a module of an executable.
type compiled struct {
	module  *wasm.Module
	unit    *fromwasm.Unit
	typeIDs []wasm.TypeID // in Executable.types, by type index
}

// CompileError is the compiler's failure on modules that are valid.
type CompileError struct{ error }

// Error adds where the compiler panicked, if it did.
func (e CompileError) Error() string {
	bug, ok := errors.AsType[*compile.InternalError](e.error)
	if !ok {
		return e.error.Error()
	}
	_, frames, _ := strings.Cut(string(bug.Stack), "\npanic(")
	lines := strings.Split(frames, "\n")
	const panicLines, shownLines = 2, 10
	return strings.Join(append([]string{bug.Error()}, lines[min(len(lines), panicLines):min(len(lines), panicLines+shownLines)]...), "\n")
}

func (e CompileError) Unwrap() error { return e.error }

// Build compiles modules that may be linked with each other. With closed set it
// takes one module without imports, and compiles it as commands are compiled.
func Build(ctx context.Context, cfg compile.Config, modules []*wasm.Module, closed bool) (*Executable, error) {
	program, err := compile.Server(ctx, cfg, modules, closed)
	if _, ok := errors.AsType[*compile.ConfigError](err); ok && cfg.PrintFunc != "" {
		// The function to print may well be in another of a script's modules.
		cfg.PrintAfter, cfg.PrintFunc = "", ""
		program, err = compile.Server(ctx, cfg, modules, closed)
	}
	if err != nil {
		return nil, CompileError{err}
	}
	path := filepath.Join(os.TempDir(), "ingot-"+rand.Text())
	if err := exefile.Write(path, program.Bytes); err != nil {
		return nil, err
	}
	e := &Executable{program: program, modules: map[*wasm.Module]*compiled{}, closed: closed, target: cfg.Target, path: path}
	for i, m := range modules {
		e.modules[m] = &compiled{m, program.Units[i], e.types.Add(m)}
	}
	return e, nil
}

// Remove deletes the file.
func (e *Executable) Remove() {
	_ = os.Remove(e.path) // at worst a temporary file stays
}

func (e *Executable) address(symbol string) (uint64, error) {
	address, ok := e.program.Address(symbol)
	if !ok {
		return 0, fmt.Errorf("the executable lacks the symbol %q", symbol)
	}
	return address, nil
}
