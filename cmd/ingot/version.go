package main

import (
	"context"
	"fmt"
	"runtime"

	"github.com/spf13/pflag"

	"github.com/ingot-wasm/ingot"
)

var versionCommand = &command{
	name:    "version",
	summary: "Print Ingot's version",
	setup: func(*pflag.FlagSet) action {
		return func(_ context.Context, std streams, operands []string) error {
			if len(operands) > 0 {
				return usagef("unexpected argument %q; version takes none", operands[0])
			}
			_, err := fmt.Fprintf(std.out, "ingot %s %s/%s\n", ingot.Version(), runtime.GOOS, runtime.GOARCH)
			return err
		}
	},
}
