package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"
)

const helpWidth = 80

func printOverview(w io.Writer) {
	fmt.Fprint(w, `Ingot compiles WebAssembly to standalone Linux executables and object files.

Usage:
  ingot COMMAND [flags] [ARG...]

Commands:
`)
	for _, c := range commands {
		fmt.Fprintf(w, "  %-11s %s\n", c.name, c.summary)
	}
	fmt.Fprint(w, `
Examples:
  ingot build app.wasm -o app && ./app
  ingot run --dir . app.wasm input.txt

Run 'ingot help COMMAND' for a command's flags.
`)
}

func (c *command) printHelp(w io.Writer, flags *pflag.FlagSet) {
	fmt.Fprintf(w, "%s.\n\nUsage:\n  %s\n", c.summary, strings.TrimSpace("ingot "+c.name+" "+c.operands))
	if c.details != "" {
		fmt.Fprintf(w, "\n%s\n", strings.TrimSpace(c.details))
	}
	printFlags(w, flags)
	if c.examples != "" {
		fmt.Fprintf(w, "\nExamples:\n  %s\n", strings.ReplaceAll(strings.TrimSpace(c.examples), "\n", "\n  "))
	}
}

func commandNames() string {
	var names []string
	for _, c := range commands {
		names = append(names, c.name)
	}
	return strings.Join(names, ", ")
}

// wrapWords lays out a list in a command's details.
func wrapWords(words []string) string { return wrap(words, 2) }
