package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/exefile"
	"github.com/ingot-wasm/ingot/internal/inspect"
	"github.com/ingot-wasm/ingot/internal/terminal"
)

var inspectCommand = &command{
	name:     "inspect",
	operands: "MODULE [flags]",
	summary:  "Describe a module, or show how one function is compiled",
	details: `
Without --func it lists the module's features, imports, exports and largest
functions, and says whether Ingot can build it; if not, the exit status is 1.

With --func it compiles that function as a build would, and --show chooses:
  asm     the machine code (the default)
  ir      the IR after a pass (the default with --after)
  cfg     the control-flow graph after a pass, as Graphviz DOT
  values  the graph of values and their uses after a pass, as DOT
  html    a page with every pass side by side (the default with -o NAME.html)

Passes:
` + wrapWords(compile.PassNames()),
	examples: `
ingot inspect app.wasm
ingot inspect app.wasm --func main --target linux/arm64
ingot inspect app.wasm --func 12 --after select
ingot inspect app.wasm --func main --show cfg | dot -Tsvg -o main.svg
ingot inspect app.wasm --func main -o main.html`,
	setup: func(flags *pflag.FlagSet) action {
		f := &inspectFlags{set: flags}
		flags.BoolVar(&f.json, "json", false, "write the summary as JSON")
		flags.IntVar(&f.top, "top", 10, "list the `N` largest functions")
		flags.StringVarP(&f.function, "func", "f", "", "show the function with this `NAME` or index")
		flags.StringVar(&f.show, "show", "", "`WHAT` to show of it: "+strings.Join(views, ", "))
		flags.StringVar(&f.after, "after", "", "show the IR or a graph after `PASS` (default the last)")
		flags.StringVarP(&f.output, "output", "o", "", "write to `FILE` (default standard output)")
		flags.StringVar(&f.emit, "emit", "", "compile as for this `KIND` of output: executable or object (default executable, if the module can be one)")
		flags.StringVar(&f.boundsChecks, "bounds-checks", boundsChecks[0], "`HOW` an object's memory is confined: "+strings.Join(boundsChecks, " or "))
		flags.StringArrayVar(&f.profiles, "profile-use", nil, "optimise for the run that `FILE` recorded; may be repeated")
		f.compile = addCompileFlags(flags)
		for _, name := range wholeBuildFlags {
			flags.Lookup(name).Hidden = true
		}
		return f.run
	},
}

// wholeBuildFlags come with the compiler's, but mean nothing for one function.
var wholeBuildFlags = []string{"jobs", "print-after", "print-func", "time-passes"}

type inspectFlags struct {
	set                           *pflag.FlagSet
	compile                       *compileFlags
	json                          bool
	top                           int
	function, show, after, output string
	emit, boundsChecks            string
	profiles                      []string
}

func (f *inspectFlags) run(ctx context.Context, std streams, operands []string) error {
	switch {
	case len(operands) == 0:
		return usagef("no module to inspect")
	case len(operands) > 1:
		return usagef("unexpected argument %q; inspect takes one module, and a function after --func", operands[1])
	case f.set.Changed("output") && f.output == "":
		return usagef("the output's name is empty")
	}
	if err := f.checkCombination(); err != nil {
		return err
	}
	if f.output != "" {
		if err := cmp.Or(checkOutput(f.output, operands[0]), (&guideFlags{use: f.profiles}).checkOutput(f.output)); err != nil {
			return err
		}
	}
	if f.set.Changed("func") {
		return f.showFunction(ctx, std, operands[0])
	}
	return f.summarise(ctx, std, operands[0])
}

// checkCombination refuses a flag that would have no effect.
func (f *inspectFlags) checkCombination() (err error) {
	f.set.Visit(func(flag *pflag.Flag) {
		ofSummary := flag.Name == "json" || flag.Name == "top"
		switch {
		case flag.Name == "output":
		case slices.Contains(wholeBuildFlags, flag.Name):
			err = usagef("--%s is for building; inspect has --func and --after", flag.Name)
		case ofSummary && f.set.Changed("func"):
			err = usagef("--%s is for a module's summary, so it cannot go with --func", flag.Name)
		case !ofSummary && !f.set.Changed("func"):
			err = cmp.Or(err, usagef("--%s needs --func NAME", flag.Name))
		}
	})
	return err
}

func (f *inspectFlags) summarise(ctx context.Context, std streams, path string) error {
	if f.top < 0 {
		return usagef("--top is %d, want 0 or more", f.top)
	}
	data, err := readModule(ctx, path)
	if err != nil {
		return err
	}
	summary, err := inspect.Summarise(path, data, f.top)
	if err != nil {
		return err
	}
	var out strings.Builder
	switch {
	case f.json:
		encoder := json.NewEncoder(&out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(summary)
	case f.output == "":
		err = summary.WriteText(&out, terminal.StyleFor(std.out))
	default:
		err = summary.WriteText(&out, terminal.Style{})
	}
	if err == nil {
		err = f.write(ctx, std, out.String())
	}
	if err == nil && !summary.Executable.Buildable && !summary.Object.Buildable {
		return exitStatus(exitFailure)
	}
	return err
}

func (f *inspectFlags) write(ctx context.Context, std streams, text string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if f.output != "" {
		return exefile.WriteAll(exefile.File{Path: f.output, Data: []byte(text), Mode: 0o666})
	}
	_, err := fmt.Fprint(std.out, text)
	return err
}
