package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// command is one subcommand.
type command struct {
	name     string
	operands string // what follows the name in the usage line
	summary  string // one line, for the list of commands
	details  string // paragraphs, for the command's own help
	examples string // a line each
	// setup declares the command's flags and returns what runs once they are
	// parsed. Flags may follow operands, unless it calls SetInterspersed(false).
	setup func(flags *pflag.FlagSet) action
}

// action is a command's work. Returning an exitStatus ends the process without
// a message; any other error is printed.
type action func(ctx context.Context, std streams, operands []string) error

// streams are the process's standard files, which tests replace.
type streams struct {
	in       io.Reader
	out, err io.Writer
}

// execute runs a command line and returns the exit status.
func execute(ctx context.Context, std streams, args []string) int {
	if len(args) == 0 {
		printOverview(std.err)
		return exitUsage
	}
	name, args := args[0], args[1:]
	switch name {
	case "help", "--help", "-h":
		if len(args) == 0 || args[0] == "help" {
			printOverview(std.out)
			return 0
		}
		name, args = args[0], []string{"--help"}
	case "--version":
		name = versionCommand.name
	case completeCommand:
		complete(ctx, std.out, args)
		return 0
	}
	if c := findCommand(name); c != nil {
		return report(ctx, std.err, "ingot help "+name, c.run(ctx, std, args))
	}
	return report(ctx, std.err, "ingot help", unknownCommand(name))
}

func findCommand(name string) *command {
	for _, c := range commands {
		if c.name == name {
			return c
		}
	}
	return nil
}

func (c *command) newFlags() (*pflag.FlagSet, action) {
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	return flags, c.setup(flags)
}

func (c *command) run(ctx context.Context, std streams, args []string) error {
	flags, act := c.newFlags()
	err := flags.Parse(args)
	if errors.Is(err, pflag.ErrHelp) {
		c.printHelp(std.out, flags)
		return nil
	}
	if err := cmp.Or(checkDashes(flags, args, err == nil), err); err != nil {
		return usageError{err}
	}
	return act(ctx, std, flags.Args())
}

// checkDashes finds a long flag with one dash, as Go's own tools take them.
// Otherwise -output=app would quietly mean -o utput=app.
func checkDashes(flags *pflag.FlagSet, args []string, parsed bool) error {
	for i, arg := range args {
		name, _, _ := strings.Cut(strings.TrimPrefix(arg, "-"), "=")
		isOperand := !strings.HasPrefix(arg, "-") || parsed && slices.Contains(flags.Args(), arg)
		isValue := i > 0 && awaitingValue(flags, args[i-1]) != nil
		if !isOperand && !isValue && flags.Lookup(name) != nil {
			return fmt.Errorf("the flag -%s needs two dashes: --%s", name, name)
		}
	}
	return nil
}

func unknownCommand(name string) error {
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
		return usagef("%q is a file, and a command comes first: run, build or inspect", name)
	}
	return usagef("unknown command %q; the commands are %s", name, commandNames())
}

// usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
