package main

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ingot-wasm/ingot"
	"github.com/ingot-wasm/ingot/internal/cheader"
	"github.com/ingot-wasm/ingot/internal/exefile"
)

// The values of --emit.
const (
	emitExecutable = "executable"
	emitObject     = "object"
)

// emitFlags choose the kind of output.
type emitFlags struct {
	kind, prefix, boundsChecks string
}

func addEmitFlags(flags *pflag.FlagSet) *emitFlags {
	f := new(emitFlags)
	flags.StringVar(&f.kind, "emit", emitExecutable, "the `KIND` of output: executable, or object with a C header")
	flags.StringVar(&f.prefix, "prefix", "", "start an object's C identifiers with `NAME` (default the output's stem)")
	flags.StringVar(&f.boundsChecks, "bounds-checks", string(ingot.GuardPages), "`HOW` an object's memory is confined: guard or explicit")
	return f
}

func (f *emitFlags) check(flags *pflag.FlagSet) error {
	switch {
	case f.kind == emitObject && flags.Changed("prefix") && f.prefix == "":
		return usagef("the prefix is empty")
	case f.kind == emitObject:
		return nil
	case f.kind != emitExecutable:
		return usagef("cannot emit %q, want %s or %s", f.kind, emitExecutable, emitObject)
	case flags.Changed("prefix"):
		return usagef("--prefix needs --emit %s", emitObject)
	case f.boundsChecks != string(ingot.GuardPages):
		return usagef("--bounds-checks %s needs --emit %s", f.boundsChecks, emitObject)
	}
	return nil
}

// buildObject writes an object file, and beside it the header.
func (f *emitFlags) buildObject(ctx context.Context, output string, opts ingot.Options) error {
	module, err := readModule(ctx, opts.Name)
	if err != nil {
		return err
	}
	output = cmp.Or(output, defaultOutput(opts.Name)+".o")
	header := strings.TrimSuffix(output, filepath.Ext(output)) + ".h"
	if strings.EqualFold(header, output) {
		return usagef("the output %s has the name of its own header; end it in .o", output)
	}
	if err := cmp.Or(checkOutput(output, opts.Name), checkOutput(header, opts.Name), checkHeader(header)); err != nil {
		return err
	}
	object, err := ingot.CompileObject(ctx, module, ingot.ObjectOptions{
		Options: opts, BoundsChecks: ingot.BoundsChecks(f.boundsChecks),
		Prefix: cmp.Or(f.prefix, cheader.PrefixFor(defaultOutput(output))),
	})
	if err != nil {
		return err
	}
	files := []exefile.File{{Path: output, Data: object.File, Mode: 0o666}}
	// Nothing belongs beside a device, such as /dev/null.
	if info, err := os.Stat(output); err != nil || info.Mode().IsRegular() {
		files = append(files, exefile.File{Path: header, Data: object.Header, Mode: 0o666})
	}
	return exefile.WriteAll(files...)
}

// checkHeader protects a calc.h that was written by hand, which is likely to lie
// beside the calc.c that calc.wasm came from.
func checkHeader(path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	existing, err := os.ReadFile(path)
	if err == nil && !bytes.Contains(existing, []byte(cheader.Mark)) {
		return usagef("the header would replace %s, which Ingot did not write; remove it, or name another output with -o", path)
	}
	return err
}
