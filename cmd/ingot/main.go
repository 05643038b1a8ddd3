// Ingot compiles WebAssembly to standalone Linux executables.
//
// Run "ingot help" for the commands; docs/cli.md is the reference.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// commands lists the subcommands in the order that help shows them.
var commands = []*command{
	buildCommand,
	runCommand,
	specCommand,
	diffCommand,
	versionCommand,
}

func main() {
	// The first signal lets a command clean up; a second one ends it at once.
	ctx, restoreSignals := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, restoreSignals)
	os.Exit(execute(ctx, streams{os.Stdin, os.Stdout, os.Stderr}, os.Args[1:]))
}
