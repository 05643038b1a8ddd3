package compile

import (
	"context"
	"fmt"
	"slices"

	"github.com/ingot-wasm/ingot/codegen/elf"
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/ssa/fromwasm"
	"github.com/ingot-wasm/ingot/wasm"
)

// serveSymbol is the runtime's request loop, which is a server's main function.
const serveSymbol = "runtime.Serve"

// ServerHeap names the abi.Heap that a server's modules share, unless it is closed.
const ServerHeap = "heap"

// Program is a script server, with what a client needs to drive it.
type Program struct {
	*elf.Executable
	Units []*fromwasm.Unit // one for each module, in order
}

// Server compiles an executable that serves requests to instantiate and call
// the modules. With closed set there must be exactly one, without imports,
// and it is compiled as commands are: as the only instance in the process.
func Server(ctx context.Context, cfg Config, modules []*wasm.Module, closed bool) (*Program, error) {
	p := new(Program)
	err := Guard(driver, func() error {
		if closed && (len(modules) != 1 || len(modules[0].Imports) > 0) {
			panic("a closed server takes one module, without imports")
		}
		b, err := newBuild(cfg)
		if err != nil {
			return err
		}
		p.Units = b.serverUnits(modules, closed)
		if err := b.addUnits(ctx, p.Units...); err != nil {
			return err
		}
		// The client may ask for the address of anything in a unit.
		roots := make([]string, len(b.symbols))
		for i, s := range b.symbols {
			roots[i] = s.Name
		}
		serve, err := b.runtimeSymbols(ctx, []string{serveSymbol})
		if err != nil {
			return err
		}
		main := *serve[0]
		main.Name = abi.MainSymbol
		b.define(&main)
		p.Executable, err = b.link(ctx, image.Settings{GCStress: cfg.GCStress}, roots...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// serverUnits prepares modules to share types and a heap.
func (b *build) serverUnits(modules []*wasm.Module, closed bool) []*fromwasm.Unit {
	options := fromwasm.Options{Closed: closed, Inline: b.cfg.inlines(), ProbeStores: b.tools.target.TearsStores()}
	if !closed {
		options.Heap = ServerHeap
		b.define(&obj.Symbol{Name: ServerHeap, Section: obj.Zero, Align: 16, Size: abi.SizeofHeap})
	}
	units := make([]*fromwasm.Unit, len(modules))
	prepare := func() {
		options.Types = fromwasm.NewTypeIDs(modules...)
		for i, m := range modules {
			options.Prefix = fmt.Sprintf("m%d.", i)
			units[i] = fromwasm.NewUnit(m, options)
		}
	}
	prepare()
	// An external reference that one module converts may reach any other.
	if len(units) > 1 && slices.ContainsFunc(units, func(u *fromwasm.Unit) bool { return u.IsManaged(wasm.ExternRef) }) {
		options.ManagedExterns = true
		prepare()
	}
	return units
}
