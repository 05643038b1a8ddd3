package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/ingot-wasm/ingot"
	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/inspect"
	"github.com/ingot-wasm/ingot/internal/terminal"
)

// Ingot's own exit statuses. docs/cli.md lists them.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitInternal    = 70 // EX_SOFTWARE
	exitInterrupted = 130
)

// exitStatus ends a command that has already said all it has to.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// report prints a command's error, if any, and returns the exit status for it.
func report(ctx context.Context, w io.Writer, helpCommand string, err error) int {
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if ctx.Err() != nil {
		fmt.Fprintln(w, "ingot: interrupted")
		return exitInterrupted
	}
	fmt.Fprintln(w, terminal.StyleFor(w).Bad("ingot:"), err)
	if is[*inspect.ChoiceError](err) {
		return exitUsage
	}
	if is[usageError](err) || is[*ingot.OptionError](err) || is[*compile.ConfigError](err) {
		fmt.Fprintf(w, "Run '%s' for usage.\n", helpCommand)
		return exitUsage
	}
	if bug, ok := errors.AsType[*ingot.InternalError](err); ok {
		return reportBug(w, bug.Stack)
	}
	if bug, ok := errors.AsType[*compile.InternalError](err); ok {
		return reportBug(w, bug.Stack)
	}
	return exitFailure
}

func reportBug(w io.Writer, stack []byte) int {
	fmt.Fprintf(w, "This is a bug in Ingot %s. Please report it, with the module and this message.\n", ingot.Version())
	fmt.Fprintf(w, "Building with -O0 may avoid it.\n%s", stack)
	return exitInternal
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
