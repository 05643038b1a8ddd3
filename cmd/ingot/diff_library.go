package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/ingot-wasm/ingot/spec-tests/compare"
	"github.com/ingot-wasm/ingot/spec-tests/machine"
	"github.com/ingot-wasm/ingot/wasm"
)

func (d *diffFlags) compareLibrary(ctx context.Context, std streams, path string, m *wasm.Module, args []string) error {
	args, err := d.parseTrailingFlags(args)
	if err != nil {
		return err
	}
	if err := d.completeOptions(ctx, std); err != nil {
		return err
	}
	calls, err := d.chooseCalls(m, args)
	if err != nil {
		return err
	}
	if len(m.Imports) > 0 {
		fmt.Fprintf(std.err, "ingot: the module's %d imports are stood in for: functions trap, and the rest start at zero\n", len(m.Imports))
	}
	if m, err = compare.Isolate(m); err != nil {
		return err
	}
	result, err := compare.Library(ctx, d.opts, m, calls)
	if err != nil {
		return err
	}
	if result.Difference == nil {
		fmt.Fprintf(std.out, "no difference in %d calls (%d trapped)", result.Compared, result.Trapped)
		if result.Unfinished > 0 {
			fmt.Fprintf(std.out, "; %d more ran out of stack or time, and were not compared", result.Unfinished)
		}
		fmt.Fprintln(std.out)
		return nil
	}
	again := d.commandLine("--seed", strconv.FormatUint(d.seed, 10), "--rounds", strconv.Itoa(d.rounds), path)
	if call := result.Difference.Call; result.Difference.Alone {
		words := []string{path, "--invoke", call.Name}
		for _, arg := range call.Args {
			words = append(words, arg.Literal())
		}
		again = d.commandLine(words...)
	}
	return d.reportDifference(std, m, result.Difference, again)
}

// parseTrailingFlags reads the flags that follow a library's path, and returns
// the arguments of --invoke. Those may be negative numbers, so flags end there.
func (d *diffFlags) parseTrailingFlags(args []string) ([]string, error) {
	if d.set.Changed("invoke") {
		return args, nil
	}
	end := len(args)
	if i := slices.Index(args, "--invoke"); i >= 0 {
		end = min(i+2, end)
	}
	if err := d.set.Parse(args[:end]); err != nil {
		return nil, usageError{err}
	}
	return slices.Concat(d.set.Args()[:min(end, d.set.NArg())], args[end:]), nil
}

func (d *diffFlags) chooseCalls(m *wasm.Module, args []string) ([]compare.Call, error) {
	const mostRounds = 100_000
	if !d.set.Changed("invoke") {
		switch {
		case len(args) > 0:
			return nil, usagef("unexpected argument %q; the module has no _start, so arguments need --invoke NAME", args[0])
		case d.rounds < 1 || d.rounds > mostRounds:
			return nil, usagef("--rounds is %d, want 1 to %d", d.rounds, mostRounds)
		}
		calls := compare.SeededCalls(m, d.seed, d.rounds)
		if len(calls) == 0 {
			return nil, &compare.Inconclusive{Reason: "the module exports no functions, or only ones that need its own objects as arguments"}
		}
		return calls, nil
	}
	export, ok := m.Export(d.invoke)
	if !ok || export.Kind != wasm.KindFunc {
		return nil, usagef("the module exports no function named %q", d.invoke)
	}
	t := m.FuncType(export.Index)
	if len(args) != len(t.Params) {
		return nil, usagef("%q has type %s, so it takes %d arguments, not %d", d.invoke, t, len(t.Params), len(args))
	}
	call := compare.Call{Name: d.invoke}
	for i, arg := range args {
		value, err := machine.ParseLiteral(t.Params[i], arg)
		if err != nil {
			return nil, usagef("argument %d of %q: %w", i+1, d.invoke, err)
		}
		call.Args = append(call.Args, value)
	}
	return []compare.Call{call}, nil
}
