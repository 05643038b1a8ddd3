package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// flagGroup is a heading in a command's help.
type flagGroup struct {
	title string
	names []string
}

// flagGroups follow the flags that are in none of them.
var flagGroups = []flagGroup{
	{"What the guest may use", []string{"dir", "env", "inherit-env", "max-memory", "stack-size"}},
	{"Code generation", []string{"target", "cpu", "optimize", "jobs", "profile-generate", "profile-use"}},
	{"Studying the compiler", []string{"disable", "verify", "gc-stress", "print-after", "print-func", "time-passes", "cpuprofile", "memprofile"}},
}

// usageColumn is where descriptions start. pflag would put them after the
// longest flag, and so leave them a few words to a line.
const usageColumn = 28

func printFlags(w io.Writer, flags *pflag.FlagSet) {
	texts := map[string]string{}
	const ungrouped = "Flags"
	flags.VisitAll(func(f *pflag.Flag) {
		title := ungrouped
		if i := slices.IndexFunc(flagGroups, func(g flagGroup) bool { return slices.Contains(g.names, f.Name) }); i >= 0 {
			title = flagGroups[i].title
		}
		if !f.Hidden {
			texts[title] += describeFlag(f)
		}
	})
	for _, group := range append([]flagGroup{{title: ungrouped}}, flagGroups...) {
		if text := texts[group.title]; text != "" {
			fmt.Fprintf(w, "\n%s:\n%s", group.title, text)
		}
	}
}

func describeFlag(f *pflag.Flag) string {
	value, usage := pflag.UnquoteUsage(f)
	head := "      --" + f.Name
	if f.Shorthand != "" {
		head = "  -" + f.Shorthand + ", --" + f.Name
	}
	switch isSwitch := f.Value.Type() == "bool"; {
	case isSwitch && f.DefValue == "true":
		head += "=false"
		usage = "do not " + usage
	case isSwitch:
	case f.NoOptDefVal != "":
		head += "[=" + value + "]"
		usage += " (default " + f.NoOptDefVal + ")"
	default:
		head += " " + value
		if !slices.Contains([]string{"", "0", "0s", "[]"}, f.DefValue) {
			usage += " (default " + f.DefValue + ")"
		}
	}
	text := wrap(strings.Fields(usage), usageColumn)
	if len(head)+2 > usageColumn {
		return head + "\n" + text
	}
	return head + text[len(head):]
}

// wrap lays out words in indented lines that fit the help's width.
func wrap(words []string, indent int) string {
	var text strings.Builder
	margin := strings.Repeat(" ", indent-1)
	line := margin
	for _, word := range words {
		if len(line)+1+len(word) > helpWidth {
			text.WriteString(line + "\n")
			line = margin
		}
		line += " " + word
	}
	return text.String() + line + "\n"
}
