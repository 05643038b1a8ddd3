package compile

import (
	"context"

	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/ssa/fromwasm"
	"github.com/ingot-wasm/ingot/wasm"
)

// driver is the name, in errors, of all that is not the compiling of a function.
const driver = "the driver"

// Command compiles a valid module, which must be a WASI command, to an
// executable. It sets the baseline in settings itself.
func Command(ctx context.Context, cfg Config, m *wasm.Module, settings image.Settings) (file []byte, err error) {
	err = Guard(driver, func() error {
		b, err := newBuild(cfg)
		if err != nil {
			return err
		}
		if err := CheckCommand(m); err != nil {
			return err
		}
		if err := settings.FitLimits(m); err != nil {
			return &ConfigError{err}
		}
		b.interruptible = settings.Timeout != 0
		if err := b.addUnits(ctx, b.commandUnit(m)); err != nil {
			return err
		}
		if SpawnsThreads(m) {
			if err := b.addThreadRuntime(ctx); err != nil {
				return err
			}
		}
		exe, err := b.link(ctx, settings)
		if err == nil {
			file = exe.Bytes
		}
		return err
	})
	return file, err
}

func (b *build) commandUnit(m *wasm.Module) *fromwasm.Unit {
	threads := SpawnsThreads(m)
	if !threads {
		m = OwnMemories(m)
	}
	return fromwasm.NewUnit(m, fromwasm.Options{
		Closed: true, Command: true, Threads: threads, Inline: b.cfg.inlines(),
		Host: commandSymbol, HostContext: image.SystemSymbol,
		Instrument: b.cfg.Instrument, Profile: b.cfg.Profile,
	})
}

func commandSymbol(imp wasm.Import) string {
	host, _ := image.CommandImport(imp.Module, imp.Name)
	return host.Symbol
}

func wasiSymbol(imp wasm.Import) string {
	host, _ := image.Import(imp.Module, imp.Name)
	return host.Symbol
}
