package compile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ingot-wasm/ingot/codegen/dwarf"
	"github.com/ingot-wasm/ingot/codegen/elf"
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/ssa/fromwasm"
)

// build is the making of one executable.
type build struct {
	cfg   Config
	tools *toolchain
	// symbols holds all that is defined so far, in the order of the output.
	symbols []*obj.Symbol
	defined map[string]*obj.Symbol
	places  map[string]*image.Places // has an entry for each guest function
	units   map[string]*dwarf.Unit
	// interruptible is set if the guest has a time limit.
	interruptible bool
	// largestFrame is in bytes, among the guest's position-independent functions.
	largestFrame int32
}

func newBuild(cfg Config) (*build, error) {
	tools, err := toolchainFor(cfg)
	if err != nil {
		return nil, err
	}
	return &build{
		cfg: cfg, tools: tools, defined: map[string]*obj.Symbol{},
		places: map[string]*image.Places{}, units: map[string]*dwarf.Unit{},
	}, nil
}

func (b *build) define(symbols ...*obj.Symbol) {
	b.symbols = append(b.symbols, symbols...)
	for _, s := range symbols {
		b.defined[s.Name] = s
	}
}

// addUnits compiles the guest's functions and defines its data.
func (b *build) addUnits(ctx context.Context, units ...*fromwasm.Unit) error {
	var jobs []*job
	for _, u := range units {
		sources := b.readSources(u)
		for _, fn := range u.Funcs() {
			j := &job{symbol: fn.Symbol, label: cmp.Or(fn.Label, fn.Symbol), size: fn.Size, unit: u, function: fn, sources: sources}
			j.interruptible = b.interruptible
			if b.cfg.PrintFunc == "" || b.cfg.PrintFunc == j.label || b.cfg.PrintFunc == j.symbol {
				b.print(j)
			}
			if b.cfg.Report != nil {
				j.report = new(report)
			}
			jobs = append(jobs, j)
		}
	}
	if err := b.checkPrintFunc(jobs); err != nil {
		return err
	}
	if err := b.run(ctx, jobs); err != nil {
		return err
	}
	for _, j := range jobs {
		b.define(j.code)
		b.largestFrame = max(b.largestFrame, j.frame)
		b.keepDescription(j)
	}
	for _, u := range units {
		b.define(u.Data()...)
	}
	if b.cfg.Report != nil {
		return writeReport(b.cfg.Report, jobs)
	}
	return nil
}

// print makes j keep the IR that was asked for, if any was.
func (b *build) print(j *job) {
	if b.cfg.PrintAfter != "" {
		j.printAfter, j.dump = b.cfg.PrintAfter, new(bytes.Buffer)
	}
}

// checkPrintFunc saves waiting for a long build that will print nothing.
func (b *build) checkPrintFunc(guest []*job) error {
	if b.cfg.PrintFunc == "" || slices.ContainsFunc(guest, func(j *job) bool { return j.dump != nil }) {
		return nil
	}
	if program, err := b.runtimeSource(); err != nil || program.HasFunc(b.cfg.PrintFunc) {
		return err
	}
	return configErrorf("there is no function %q to print; names look like %q", b.cfg.PrintFunc, guest[0].label)
}

// link makes an executable of what the entry point and the roots reach.
func (b *build) link(ctx context.Context, settings image.Settings, roots ...string) (*elf.Executable, error) {
	settings.Baseline = b.tools.target.Baseline()
	encoded, err := settings.Symbol()
	if err != nil {
		return nil, &ConfigError{err}
	}
	codeMap := &obj.Symbol{Name: abi.CodeMapSymbol, Section: obj.ReadOnly} // filled in once it is known what stays
	b.define(encoded, codeMap)

	symbols, err := b.keep(ctx, append(roots, image.EntrySymbol, codeMap.Name))
	if err != nil {
		return nil, err
	}
	*codeMap = *image.CodeMap(b.tools.target.Machine(), symbols, b.places, b.cfg.Strip)

	exe, err := elf.Link(b.object(symbols), image.EntrySymbol, abi.FixedMemoryBase)
	_, longFunc := errors.AsType[*elf.FuncSizeError](err)
	if _, ok := errors.AsType[*elf.SizeError](err); ok || longFunc {
		return nil, fmt.Errorf("the executable is too large: %w", err)
	} else if err != nil {
		return nil, &InternalError{Pass: "link", Cause: err}
	}
	return exe, nil
}
