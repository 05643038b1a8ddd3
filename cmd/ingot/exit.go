package main

import (
	"context"
	"errors"
	"fmt"
	"io"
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
	fmt.Fprintf(w, "ingot: %v\n", err)
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(w, "Run '%s' for usage.\n", helpCommand)
		return exitUsage
	}
	return exitFailure
}
