package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/ingot-wasm/ingot/internal/exefile"
	"github.com/ingot-wasm/ingot/internal/launch"
	"github.com/ingot-wasm/ingot/spec-tests/script"
	"github.com/ingot-wasm/ingot/wasm"
)

var specCommand = &command{
	name:     "spec",
	operands: "[flags] FILE|DIR...",
	summary:  "Run .wast scripts on Ingot's machine code",
	details: `
A directory stands for the .wast files beneath it. Files run in parallel. The
last line is "N passed, N failed, N skipped", and the exit status is 1 if any
command failed. Only a command that needs an extension Ingot lacks is skipped.

A module that shares nothing with another is compiled as executables are.`,
	examples: `
ingot spec testsuite/
ingot spec --gc-stress --target linux/arm64 array.wast
ingot spec -O1 --verify --junit report.xml i32.wast loop.wast`,
	setup: func(flags *pflag.FlagSet) action {
		s := new(specFlags)
		flags.StringVar(&s.features, "features", "3.0", "hold modules to the rules of `VERSION`: 2.0, or 3.0 with Ingot's extensions")
		flags.BoolVar(&s.opts.General, "general", false, "compile every module as linked ones are")
		flags.DurationVar(&s.opts.Timeout, "timeout", script.DefaultTimeout, "fail a command that runs for longer than `TIME`")
		flags.BoolVarP(&s.verbose, "verbose", "v", false, "show every file, failure and skipped command")
		flags.BoolVar(&s.json, "json", false, "write JSON to standard output, and the usual report to standard error")
		flags.StringVar(&s.junit, "junit", "", "also write a JUnit XML report to `FILE`")
		s.compile = addCompileFlags(flags)
		return s.run
	},
}

type specFlags struct {
	compile         *compileFlags
	opts            script.Options
	features, junit string
	verbose, json   bool
}

func (s *specFlags) run(ctx context.Context, std streams, operands []string) error {
	if len(operands) == 0 {
		return usagef("no scripts; name .wast files, or directories of them")
	}
	if err := s.completeOptions(std); err != nil {
		return err
	}
	paths, err := script.Find(operands)
	if err != nil {
		return err
	}
	std, progress := std.withProgress("Testing")
	progress.Update(0, len(paths))
	out := std.out
	if s.json {
		out = std.err
	}
	var files []script.File
	err = script.RunFiles(ctx, s.opts, paths, func(file script.File) {
		files = append(files, file)
		s.printFile(out, file)
		progress.Update(len(files), len(paths))
	})
	progress.Stop()
	if err != nil {
		return err
	}
	totals := script.Count(files...)
	fmt.Fprintln(out, totals)
	if err := s.writeReports(std.out, files); err != nil {
		return err
	}
	if totals.Failed > 0 {
		return exitStatus(exitFailure)
	}
	return nil
}

func (s *specFlags) completeOptions(std streams) (err error) {
	switch s.features {
	case "3.0", "": // scripts pass an empty one for the default
		s.opts.Features = wasm.Supported
	case "2.0":
		s.opts.Features = wasm.V2
	default:
		return usagef("unknown version %q for --features, want 2.0 or 3.0", s.features)
	}
	if s.opts.Timeout <= 0 {
		return usagef("--timeout is %v, want a positive time", s.opts.Timeout)
	}
	if s.opts.Config, err = s.compile.config(std.err); err != nil {
		return err
	}
	_, err = launch.Emulator(s.opts.Config.Target)
	return err
}

// printFile shows a file's first failures: one fault often causes hundreds.
func (s *specFlags) printFile(w io.Writer, file script.File) {
	const mostShown = 10
	shown := 0
	for _, outcome := range file.Outcomes {
		if outcome.Status == script.Failed && shown < mostShown || outcome.Status != script.Passed && s.verbose {
			fmt.Fprintln(w, outcome.Describe(file.Path))
			shown++
		}
	}
	totals := script.Count(file)
	if totals.Failed > shown {
		fmt.Fprintf(w, "%s: %d more failures; --verbose shows them\n", file.Path, totals.Failed-shown)
	}
	if s.verbose || totals.Failed+totals.Skipped > 0 {
		fmt.Fprintf(w, "%s: %s\n", file.Path, totals)
	}
}

func (s *specFlags) writeReports(stdout io.Writer, files []script.File) error {
	if s.json {
		if err := script.WriteJSON(stdout, files); err != nil {
			return err
		}
	}
	if s.junit == "" {
		return nil
	}
	report, err := script.JUnit(files)
	if err != nil {
		return err
	}
	return exefile.WriteAll(exefile.File{Path: s.junit, Data: report, Mode: 0o666})
}
