package main

import (
	"context"
	"embed"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// The scripts only pass the command line to "ingot __complete", so they need no
// renewing when Ingot changes.
//
//go:embed completion
var completionScripts embed.FS

var shells = []string{"bash", "zsh", "fish"}

var completionCommand = &command{
	name:     "completion",
	operands: strings.Join(shells, "|"),
	summary:  "Print a script that completes commands, flags and their values",
	examples: `
source <(ingot completion bash)   # in ~/.bashrc
source <(ingot completion zsh)    # in ~/.zshrc, after compinit
ingot completion fish >~/.config/fish/completions/ingot.fish`,
	setup: func(*pflag.FlagSet) action {
		return func(_ context.Context, std streams, operands []string) error {
			if len(operands) == 0 {
				return usagef("no shell; name one of %s", strings.Join(shells, ", "))
			}
			if len(operands) > 1 || !slices.Contains(shells, operands[0]) {
				return usagef("completion takes one of %s, not %q", strings.Join(shells, ", "), strings.Join(operands, " "))
			}
			script, err := completionScripts.ReadFile("completion/ingot." + operands[0])
			if err == nil {
				_, err = std.out.Write(script)
			}
			return err
		}
	},
}
