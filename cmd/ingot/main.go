// Ingot compiles WebAssembly to standalone Linux executables.
//
// Run "ingot help" for the commands; docs/cli.md is the reference.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"
)

// commands lists the subcommands in the order that help shows them.
var commands = []*command{
	buildCommand,
	runCommand,
	inspectCommand,
	specCommand,
	diffCommand,
	completionCommand,
	versionCommand,
}

// heapFloor is never touched, so it takes no pages, but it puts off Go's first
// collections, which would be a sixth of the time of a small build.
var heapFloor = make([]byte, 6<<20)

func main() {
	runtime.KeepAlive(heapFloor) // or the linker could drop it
	// The first signal lets a command clean up; a second one ends it at once.
	signals := []os.Signal{syscall.SIGTERM}
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as they are in a background job, and under nohup
			signals = append(signals, s)
		}
	}
	ctx, restoreSignals := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, restoreSignals)
	os.Exit(execute(ctx, streams{os.Stdin, os.Stdout, os.Stderr}, os.Args[1:]))
}
