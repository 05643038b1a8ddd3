package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ingot-wasm/ingot"
	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/exefile"
)

var buildCommand = &command{
	name:     "build",
	operands: "MODULE [flags]",
	summary:  "Compile a module to an executable, or to an object file for C",
	details: `
MODULE is WebAssembly in the binary or the text format. The executable passes
all its arguments to the guest and exits with the guest's status, or with 134
after a trap. The guest sees no files and no environment but those granted here.
A relative directory is looked up when the executable starts.

With --emit object, any module becomes a file to link into a C program, and a
header beside it that ends in .h.

Techniques, for --disable:
` + wrapWords(compile.TechniqueNames()) + `
Passes, for --disable and --print-after:
` + wrapWords(compile.PassNames()),
	examples: `
ingot build app.wasm && ./app
ingot build app.wasm -o bin/app --dir data::/data --env LANG=C
ingot build app.wasm --cpu x86-64-v2
ingot build app.wasm --profile-generate && ./app
ingot build app.wasm --profile-use ingot.profile
ingot build calc.wasm --emit object -o calc.o && gcc main.c calc.o
ingot build app.wat --print-after select --print-func main -o /dev/null`,
	setup: func(flags *pflag.FlagSet) action {
		output := flags.StringP("output", "o", "", "write the output to `FILE` (default MODULE's stem, with .o for an object)")
		emit, guide := addEmitFlags(flags), addGuideFlags(flags)
		grants, compiler, profiles := addGrantFlags(flags), addCompileFlags(flags), addProfileFlags(flags)
		limits := addOutputFlags(flags)
		return func(ctx context.Context, std streams, operands []string) error {
			switch {
			case len(operands) == 0:
				return usagef("no module to build")
			case len(operands) > 1:
				return usagef("unexpected argument %q; build takes one module", operands[1])
			case flags.Changed("output") && *output == "":
				return usagef("the output's name is empty")
			}
			if err := emit.check(flags); err != nil {
				return err
			}
			ctx, std, progress := std.withCompileProgress(ctx)
			defer progress.Stop()
			opts := limits.addTo(options(operands[0], compiler, grants, std.err))
			if err := cmp.Or(guide.checkOutput(cmp.Or(*output, defaultOutput(opts.Name))), guide.apply(ctx, &opts)); err != nil {
				return err
			}
			return profiles.during(func() error {
				if emit.kind == emitObject {
					return emit.buildObject(ctx, *output, opts)
				}
				return build(ctx, cmp.Or(*output, defaultOutput(opts.Name)), opts)
			})
		}
	},
}

func build(ctx context.Context, output string, opts ingot.Options) error {
	module, err := readModule(ctx, opts.Name)
	if err != nil {
		return err
	}
	if err := checkOutput(output, opts.Name); err != nil {
		return err
	}
	exe, err := ingot.Compile(ctx, module, opts)
	if err != nil {
		return err
	}
	return exefile.Write(output, exe)
}

// defaultOutput is in the working directory, wherever the input is.
func defaultOutput(input string) string {
	name := filepath.Base(input)
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}

// checkOutput finds the likely mistakes before the user has waited for a build.
func checkOutput(output, input string) error {
	if output == "-" {
		return usagef(`the output would be a file called "-"; name one with -o, which may be /dev/stdout`)
	}
	existing, err := os.Stat(output)
	if err != nil {
		if _, err := os.Stat(filepath.Dir(output)); err != nil {
			return fmt.Errorf("cannot write %s: %w", output, err)
		}
		return nil
	}
	if existing.IsDir() {
		return usagef("the output %s is a directory; name a file with -o", output)
	}
	if source, err := os.Stat(input); err == nil && os.SameFile(source, existing) {
		return usagef("the output %s would replace the module; name another with -o", output)
	}
	return nil
}
