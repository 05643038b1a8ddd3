package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/inspect"
	"github.com/ingot-wasm/ingot/internal/terminal"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// completeCommand is what the shells' scripts run. Help does not list it.
const completeCommand = "__complete"

// candidate is a word that could come next.
type candidate struct{ word, meaning string }

// complete prints the candidates for the last of the words, a line each, with a
// tab before the meaning. If there are none, the shell offers files.
func complete(ctx context.Context, w io.Writer, words []string) {
	if len(words) == 0 {
		return
	}
	typed := words[len(words)-1]
	for _, c := range candidates(ctx, words[:len(words)-1], typed) {
		if strings.HasPrefix(c.word, typed) {
			fmt.Fprintf(w, "%s\t%s\n", c.word, c.meaning)
		}
	}
}

func candidates(ctx context.Context, before []string, typed string) (list []candidate) {
	if len(before) == 0 || slices.Equal(before, []string{"help"}) {
		for _, c := range commands {
			list = append(list, candidate{c.name, c.summary})
		}
		return append(list, candidate{"help", "Describe a command"})
	}
	c := findCommand(before[0])
	if c == nil {
		return nil
	}
	if c == completionCommand && len(before) == 1 {
		return plain("", shells)
	}
	flags, _ := c.newFlags()
	// A word that ends up among the operands with its dashes is the guest's.
	const probe = "--help=false"
	flags.Bool("help", false, "show this command's help")
	_ = flags.Parse(append(slices.Clone(before[1:]), probe)) // the line is unfinished
	if slices.Contains(flags.Args(), probe) {
		return nil
	}
	if flag := awaitingValue(flags, before[len(before)-1]); flag != nil {
		return values(ctx, flags, flag.Name, "", typed)
	}
	if name, value, ok := strings.Cut(typed, "="); ok && strings.HasPrefix(name, "--") {
		return values(ctx, flags, name[2:], name+"=", value)
	}
	if strings.HasPrefix(typed, "-") {
		flags.VisitAll(func(flag *pflag.Flag) {
			if _, usage := pflag.UnquoteUsage(flag); !flag.Hidden {
				list = append(list, candidate{"--" + flag.Name, usage})
			}
		})
	}
	return list
}

// awaitingValue returns the flag that word names, if the next word is its value.
func awaitingValue(flags *pflag.FlagSet, word string) (flag *pflag.Flag) {
	if name, ok := strings.CutPrefix(word, "--"); ok {
		flag = flags.Lookup(name)
	} else if len(word) == 2 && word[0] == '-' {
		flag = flags.ShorthandLookup(word[1:])
	}
	if flag == nil || flag.NoOptDefVal != "" {
		return nil
	}
	return flag
}

// values lists what a flag accepts, each after prefix.
func values(ctx context.Context, flags *pflag.FlagSet, flag, prefix, typed string) []candidate {
	targets, cpus := compile.TargetNames()
	listed := prefix + typed[:strings.LastIndexByte(typed, ',')+1]
	switch flag {
	case "disable":
		return plain(listed, compile.OptionalNames())
	case "features":
		if flags.Lookup("generate") != nil {
			return plain(listed, slices.Sorted(maps.Keys(generatedFeatureNames)))
		}
	case "func", "print-func":
		return plain(prefix, functionNames(ctx, flags.Arg(0)))
	}
	return plain(prefix, map[string][]string{
		"target": targets, "cpu": cpus, "optimize": {"0", "1", "2"},
		"emit": {emitExecutable, emitObject}, "bounds-checks": boundsChecks,
		"after": compile.PassNames(), "print-after": compile.PassNames(), "show": views,
		"oracle": oracles, "features": {"2.0", "3.0"},
	}[flag])
}

// functionNames leaves out the names that a terminal could take for commands.
func functionNames(ctx context.Context, path string) (names []string) {
	// Reading a pipe would hang the shell.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, err := readModule(ctx, path)
	if err != nil {
		return nil
	}
	m, err := text.Load(path, data, wasm.Supported)
	if err != nil {
		return nil
	}
	for i, name := range inspect.Names(m) {
		if !m.Funcs[i].Imported && terminal.Printable(name) == name {
			names = append(names, name)
		}
	}
	return names
}

func plain(prefix string, words []string) (list []candidate) {
	for _, word := range words {
		list = append(list, candidate{word: prefix + word})
	}
	return list
}
