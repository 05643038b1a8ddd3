package ingot

import (
	"context"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// The exit statuses that an executable gives of itself. Any other is the
// guest's, which is free to use these too.
const (
	// ExitTrap follows a trap, whose cause and backtrace are on standard error.
	ExitTrap = abi.ExitTrap
	// ExitTimeout means that the guest ran for all of Options.Timeout.
	ExitTimeout = abi.ExitTimeout
	// ExitStartup means that the guest never ran, as when a granted directory
	// is missing or the processor is too old. The reason is on standard error.
	ExitStartup = abi.ExitStartup
)

// Compile returns a static executable for a WASI command, given in the binary
// or the text format. The same module and options give the same bytes, on any
// host. It is safe to call from several goroutines, and keeps no reference to
// module once it returns.
//
// Use [errors.As] to tell the errors apart: they are [*OptionError],
// [*ModuleError], [*EntryError], [*ImportError], [*ProfileError] and
// [*InternalError]. If ctx ends first, Compile finishes the functions in hand
// and returns ctx's error.
func Compile(ctx context.Context, module []byte, opts Options) ([]byte, error) {
	cfg, err := opts.config()
	if err != nil {
		return nil, err
	}
	m, err := load(opts.Name, module)
	if err != nil {
		return nil, err
	}
	if err := opts.addProfiles(&cfg, module, m); err != nil {
		return nil, err
	}
	exe, err := compile.Command(ctx, cfg, m, opts.settings())
	if err != nil {
		return nil, publicError(opts.Name, err)
	}
	return exe, nil
}

// load reads and validates a module in either format.
func load(name string, module []byte) (m *wasm.Module, err error) {
	err = compile.Guard("the decoder", func() (err error) {
		m, err = text.Load(name, module, wasm.Supported)
		return err
	})
	if err != nil {
		return nil, publicError(name, err)
	}
	return m, nil
}
