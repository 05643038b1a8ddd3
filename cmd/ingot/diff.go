package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/ingot-wasm/ingot/internal/launch"
	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/spec-tests/compare"
	"github.com/ingot-wasm/ingot/spec-tests/node"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// exitInconclusive is diff's status when it found neither agreement nor a difference.
const exitInconclusive = 3

var oracles = []string{"interpreter", "compiler", "node"}

var diffCommand = &command{
	name:     "diff",
	operands: "[flags] IN [ARG...]",
	summary:  "Compare a module's behaviour under Ingot and another engine",
	details: `
A WASI command is compared by its output, exit code, trap and the files it
leaves. Both sides get the same input, clock and random bytes, and their own
copies of the granted directories. What follows IN goes to the command.

Any other module is a library. Each exported function is called on seeded
arguments, or one on the ARGs after --invoke NAME. Results, traps, memory and
globals are compared after every call.

wazero runs WebAssembly 2.0, tail calls, atomics, and some uses of try_table and
typed function references. --oracle node runs everything, with the node on PATH.

The exit status is 0 if the sides agree, 1 if they differ, and 3 if they could
not be compared.`,
	examples: `
ingot diff --dir . app.wasm input.txt
ingot diff lib.wasm --invoke gcd 12 -18
ingot diff --generate 1000 --seed 7
ingot diff --generate 1000 --features 3.0 --oracle node`,
	setup: func(flags *pflag.FlagSet) action {
		d := &diffFlags{set: flags}
		flags.SetInterspersed(false)
		flags.StringVar(&d.oracle, "oracle", "interpreter", "compare with `ENGINE`: wazero's interpreter or compiler, or node")
		flags.DurationVar(&d.opts.Timeout, "timeout", 0, "allow each side `TIME` for a call or a command (default 10s for a call)")
		flags.StringVar(&d.invoke, "invoke", "", "call only the export `NAME`, on the ARGs")
		flags.Uint64Var(&d.seed, "seed", 1, "choose a library's arguments, or the first program, by `N`")
		flags.IntVar(&d.rounds, "rounds", compare.Rounds, "call each of a library's functions `N` times")
		flags.BoolVar(&d.opts.General, "general", false, "compile a library as linked modules are")
		flags.IntVar(&d.generate, "generate", 0, "compare `N` generated programs in place of IN")
		flags.StringVar(&d.features, "features", "2.0", "let generated programs use `LIST`: 2.0, 3.0, or extensions such as gc,threads")
		flags.BoolVar(&d.simd, "simd", true, "let generated programs use SIMD")
		flags.BoolVar(&d.keepGoing, "keep-going", false, "list every generated program that differs, and reduce none")
		flags.StringVarP(&d.output, "output", "o", "", "write the reduced program to `FILE` (default diff-SEED.wat)")
		d.grants, d.compile = addGrantFlags(flags), addCompileFlags(flags)
		flags.Lookup("dir").Usage = "grant each side a copy of the directory `HOST[::GUEST]`; may be repeated"
		profiles := addProfileFlags(flags)
		return func(ctx context.Context, std streams, operands []string) error {
			return profiles.during(func() error { return d.run(ctx, std, operands) })
		}
	},
}

type diffFlags struct {
	set                              *pflag.FlagSet
	compile                          *compileFlags
	grants                           *grantFlags
	opts                             compare.Options
	oracle, invoke, output, features string
	seed                             uint64
	rounds, generate                 int
	simd, keepGoing                  bool
}

// run keeps status 1 for differences, so that a script can tell them from errors.
func (d *diffFlags) run(ctx context.Context, std streams, operands []string) error {
	err := d.compare(ctx, std, operands)
	if d.opts.Node != nil {
		d.opts.Node.Close()
	}
	status := report(ctx, std.err, "ingot help diff", err)
	if status == exitFailure && !is[exitStatus](err) {
		status = exitInconclusive
	}
	return exitStatus(status)
}

func (d *diffFlags) compare(ctx context.Context, std streams, operands []string) error {
	switch generating := d.set.Changed("generate"); {
	case generating && len(operands) > 0:
		return usagef("unexpected argument %q; --generate makes its own programs", operands[0])
	case generating:
		return d.compareGenerated(ctx, std)
	case len(operands) == 0:
		return usagef("no input; name a module, or use --generate N")
	}
	path, args := operands[0], operands[1:]
	source, err := readModule(ctx, path)
	if err != nil {
		return err
	}
	m, err := text.Load(path, source, wasm.Supported)
	if err != nil {
		return err
	}
	if _, ok := m.Export("_start"); ok && !d.set.Changed("invoke") && slices.Index(args, "--invoke") != 0 {
		return d.compareCommand(ctx, std, path, m, args)
	}
	return d.compareLibrary(ctx, std, path, m, args)
}

func (d *diffFlags) completeOptions(ctx context.Context, std streams) (err error) {
	switch {
	case !slices.Contains(oracles, d.oracle):
		return usagef("unknown engine %q for --oracle, want interpreter, compiler or node", d.oracle)
	case d.set.Changed("features") && !d.set.Changed("generate"):
		return usagef("--features chooses what --generate writes; a module needs no flag for its features")
	case d.opts.Timeout < 0:
		return usagef("--timeout is %v, want a positive time", d.opts.Timeout)
	}
	d.opts.OracleCompiler = d.oracle == "compiler"
	if d.opts.Config, err = d.compile.config(std.err); err != nil {
		return err
	}
	if _, err = launch.Emulator(d.opts.Config.Target); err == nil && d.oracle == "node" {
		d.opts.Node, err = node.Find(ctx)
	}
	return err
}

func (d *diffFlags) compareCommand(ctx context.Context, std streams, path string, m *wasm.Module, args []string) error {
	if err := d.completeOptions(ctx, std); err != nil {
		return err
	}
	inv := compare.Invocation{Args: append([]string{filepath.Base(path)}, args...), Env: d.grants.env, Stdin: std.in}
	if d.grants.inheritEnv {
		inv.Env = append(os.Environ(), inv.Env...)
	}
	for _, dir := range d.grants.dirs {
		if dir.ReadOnly {
			return usagef("diff cannot grant %s read-only; each engine gets a copy of it, so the original is safe", dir.Host)
		}
		inv.Dirs = append(inv.Dirs, image.Dir(dir))
	}
	if file, ok := std.in.(*os.File); ok {
		if info, err := file.Stat(); err != nil || info.Mode()&os.ModeCharDevice != 0 {
			inv.Stdin = nil // nobody expects to type a comparison's input
		}
	}
	difference, err := compare.Command(ctx, d.opts, m, inv)
	switch {
	case err != nil:
		return err
	case difference == nil:
		fmt.Fprintln(std.out, "no difference in output, exit code, trap or files")
		return nil
	}
	again := d.commandLine(append([]string{path}, args...)...)
	if inv.Stdin != nil {
		again += "  # on the same standard input"
	}
	return d.reportDifference(std, m, difference, again)
}
