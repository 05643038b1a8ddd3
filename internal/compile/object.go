package compile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/elf"
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/internal/cheader"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/ssa/fromwasm"
	"github.com/ingot-wasm/ingot/wasm"
)

// ObjectSettings holds what is decided when an object file is built.
type ObjectSettings struct {
	// Settings grants nothing: C does that, for each instance.
	image.Settings
	// Prefix starts every identifier. It must pass cheader.CheckPrefix.
	Prefix         string
	ExplicitBounds bool
}

// objectBuild is the making of one object file.
type objectBuild struct {
	*build
	settings ObjectSettings
	target   codegen.Embedder
	module   *wasm.Module
	api      *cheader.Interface
	unit     *fromwasm.Unit
	globals  []string // the symbols that C can see
}

// Object compiles a valid module to a relocatable ELF file and its C header.
func Object(ctx context.Context, cfg Config, m *wasm.Module, settings ObjectSettings) (file, header []byte, err error) {
	cfg.PositionIndependent = true
	if err := settings.FitLimits(m); err != nil {
		return nil, nil, &ConfigError{err}
	}
	err = Guard(driver, func() error {
		b, err := newBuild(cfg)
		if err != nil {
			return err
		}
		o := &objectBuild{
			build: b, settings: settings, target: b.tools.target.(codegen.Embedder),
			module: m, api: cheader.New(m, settings.Prefix),
		}
		if err := o.checkImports(); err != nil {
			return err
		}
		for _, step := range []func(context.Context) error{o.addGuest, o.addRuntime} {
			if err := step(ctx); err != nil {
				return err
			}
		}
		if file, err = o.encode(ctx); err != nil {
			return err
		}
		header, err = o.api.Header(settings.ExplicitBounds || slices.ContainsFunc(m.Exports, o.unit.Moves))
		return err
	})
	return file, header, err
}

func (o *objectBuild) checkImports() error {
	if o.api.Unsupplied == nil {
		return nil
	}
	err := &ImportError{ForObject: true}
	for _, imp := range o.api.Unsupplied {
		missing := unresolvedImport(o.module, imp)
		if imp.Kind == wasm.KindMemory {
			missing.Reason = "it is not shared"
			if o.module.Memories[imp.Index].Limits.Shared {
				missing.Reason = "an earlier memory has that name"
			}
		}
		err.Imports = append(err.Imports, missing)
	}
	return err
}

func (o *objectBuild) newUnit() *fromwasm.Unit {
	library := &fromwasm.Library{
		Slots: map[uint32]int{}, NumSlots: len(o.api.Imports),
		Initialize: o.api.Initialize, ExplicitBounds: o.settings.ExplicitBounds,
	}
	library.C.IntRegs, library.C.FloatRegs, library.C.StackArgs = o.target.CArguments()
	for slot, imp := range o.api.Imports {
		for _, index := range imp.Funcs {
			library.Slots[index] = slot
		}
	}
	for _, export := range o.api.Exports {
		library.Exports = append(library.Exports, export.Export)
	}
	// No C identifier holds a dot, so no export can take one of the unit's names.
	return fromwasm.NewUnit(OwnMemories(o.module), fromwasm.Options{
		Prefix: "wasm.", Inline: o.cfg.inlines(), ProbeStores: o.target.TearsStores(), Host: wasiSymbol, Library: library,
		Profile: o.cfg.Profile,
	})
}

// addGuest compiles the module, and gives each export its C function.
func (o *objectBuild) addGuest(ctx context.Context) error {
	o.unit = o.newUnit()
	o.define(&obj.Symbol{Name: abi.GuestCodeSymbol, Section: obj.Text, Align: 4})
	if err := o.addUnits(ctx, o.unit); err != nil {
		return err
	}
	o.define(&obj.Symbol{Name: abi.GuestCodeEndSymbol, Section: obj.Text, Align: 4})

	o.define(o.target.Entry(abi.LibraryStartSymbol, o.unit.StartSymbol()))
	o.api.ManagedExterns = o.unit.IsManaged(wasm.ExternRef)
	for i := range o.api.Exports {
		o.addExport(&o.api.Exports[i], o.unit.ExportSymbol(i))
	}
	return nil
}

func (o *objectBuild) addExport(export *cheader.Export, body string) {
	export.Copied = o.unit.HasAccessors(export.Export)
	if export.Kind == wasm.KindFunc || export.Copied {
		o.define(o.target.Entry(export.Identifier, body))
	} else {
		o.defineAs(export.Identifier, o.defined[body])
	}
	o.globals = append(o.globals, export.Identifier)
	if setter := o.unit.SetterSymbol(export.Export); setter != "" {
		o.define(o.target.Entry(o.api.Setter(*export), setter))
		o.globals = append(o.globals, o.api.Setter(*export))
	}
}

// defineAs defines a copy of a function under another name.
func (o *objectBuild) defineAs(name string, s *obj.Symbol) {
	renamed := *s
	renamed.Name, renamed.Label = name, ""
	o.define(&renamed)
}

// encode writes out what the global symbols reach.
func (o *objectBuild) encode(ctx context.Context) ([]byte, error) {
	settings := o.settings.Settings
	settings.Baseline, settings.StackSize = o.target.Baseline(), cmp.Or(settings.StackSize, abi.DefaultLibraryStackSize)
	encoded, err := settings.Symbol()
	if err != nil {
		return nil, &ConfigError{err}
	}
	o.define(encoded, o.libraryInfo(), image.Messages())

	symbols, err := o.keep(ctx, o.globals)
	if err != nil {
		return nil, err
	}
	for _, s := range symbols {
		if err = checkShareable(s); err != nil {
			return nil, &InternalError{Pass: "link", Cause: err}
		}
	}
	labelStackSwitches(symbols)
	file, err := elf.Relocatable(o.object(symbols), o.globals)
	if _, ok := errors.AsType[*elf.FuncSizeError](err); ok {
		return nil, fmt.Errorf("the object is too large: %w", err)
	} else if err != nil {
		return nil, &InternalError{Pass: "link", Cause: err}
	}
	return file, nil
}

// checkShareable catches code that assumes it owns the process.
func checkShareable(s *obj.Symbol) error {
	if s.Section >= obj.Data && !slices.Contains(sharedVariables, s.Name) {
		return fmt.Errorf("every thread would share the variable %s", s.Name)
	}
	for _, r := range s.Relocs {
		if r.Kind == obj.Abs32 || r.Kind == obj.Abs64 {
			return fmt.Errorf("%s holds the absolute address of %s", s.Name, r.Target)
		}
	}
	return nil
}
