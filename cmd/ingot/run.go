package main

import (
	"context"
	"fmt"
	"os"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/ingot-wasm/ingot"
)

// cacheVariable moves the cache from its usual place.
const cacheVariable = "INGOT_CACHE"

var runCommand = &command{
	name:     "run",
	operands: "[flags] MODULE [ARG...]",
	summary:  "Compile a WASI command, once, and run it",
	details: `
Flags come before MODULE: everything after it goes to the guest. The executable
is kept in $` + cacheVariable + `, or else in "ingot" in your cache directory, and is
rebuilt when it is damaged or the module, the flags or Ingot have changed.`,
	examples: `
ingot run examples/hello.wat
ingot run --dir . app.wasm input.txt
ingot run --inherit-env esbuild.wasm --minify <app.js`,
	setup: func(flags *pflag.FlagSet) action {
		flags.SetInterspersed(false)
		grants, compiler, guide := addGrantFlags(flags), addCompileFlags(flags), addGuideFlags(flags)
		limits := addOutputFlags(flags)
		return func(ctx context.Context, std streams, operands []string) error {
			if len(operands) == 0 {
				return usagef("no module to run")
			}
			ctx, std, progress := std.withCompileProgress(ctx)
			defer progress.Stop()
			opts := limits.addTo(options(operands[0], compiler, grants, std.err))
			if err := guide.apply(ctx, &opts); err != nil {
				return err
			}
			return run(ctx, opts, operands[1:], progress.Stop)
		}
	},
}

// run turns this process into the guest's, so that its streams, signals and
// exit status need no forwarding. It returns only on failure.
func run(ctx context.Context, opts ingot.Options, args []string, beforeStart func()) error {
	module, err := readModule(ctx, opts.Name)
	if err != nil {
		return err
	}
	cmd, err := ingot.Cache{Dir: os.Getenv(cacheVariable)}.Command(ctx, module, opts, args...)
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	beforeStart()
	err = syscall.Exec(cmd.Path, cmd.Args, os.Environ())
	return fmt.Errorf("cannot run %s: %w; set %s to a directory where programs may run", cmd.Path, err, cacheVariable)
}
