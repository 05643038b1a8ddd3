package compile

import (
	"context"
	"fmt"
	"slices"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/ssa/fromgo"
)

// keep returns the symbols that the roots reach, in order. If that includes the
// table of frames, it describes the rest.
func (b *build) keep(ctx context.Context, roots []string) ([]*obj.Symbol, error) {
	frames := &obj.Symbol{Name: abi.FrameTableSymbol, Section: obj.ReadOnly}
	b.define(frames)
	reached, err := b.reach(ctx, roots)
	if err != nil {
		return nil, err
	}
	symbols := slices.DeleteFunc(b.symbols, func(s *obj.Symbol) bool { return !reached[s.Name] })
	if reached[frames.Name] {
		*frames = *image.FrameTable(symbols)
	}
	return symbols, nil
}

// reach returns the names that the roots refer to, directly or not. Those that
// the guest does not define it takes from the runtime, a wave at a time, so an
// executable carries only the part of the runtime that it can call.
func (b *build) reach(ctx context.Context, roots []string) (map[string]bool, error) {
	reached := make(map[string]bool, len(b.symbols))
	var pending []string
	visit := func(name string) {
		if !reached[name] {
			reached[name] = true
			pending = append(pending, name)
		}
	}
	for _, name := range roots {
		visit(name)
	}
	for len(pending) > 0 {
		var missing []string
		for len(pending) > 0 {
			name := pending[0]
			pending = pending[1:]
			s, ok := b.defined[name]
			if !ok {
				missing = append(missing, name)
				continue
			}
			for _, r := range s.Relocs {
				visit(r.Target)
			}
		}
		symbols, err := b.runtimeSymbols(ctx, missing)
		if err != nil {
			return nil, err
		}
		b.define(symbols...)
		pending = missing
	}
	return reached, nil
}

// runtimeSymbols returns the named stubs, variables and functions, in order.
func (b *build) runtimeSymbols(ctx context.Context, names []string) ([]*obj.Symbol, error) {
	program, err := b.runtimeSource()
	if err != nil {
		return nil, err
	}
	var jobs []*job
	for _, name := range names {
		printed := name == b.cfg.PrintFunc
		if _, cached := b.tools.runtime.Load(name); cached && !printed {
			continue
		}
		s := b.tools.target.Stub(name)
		if s == nil {
			if s, err = program.Data(name); err != nil {
				return nil, &InternalError{Pass: translation, Cause: err}
			}
		}
		switch {
		case s != nil:
			b.tools.runtime.Store(name, s)
		case program.HasFunc(name):
			j := &job{symbol: name, label: name, runtime: program}
			if printed {
				b.print(j)
			}
			jobs = append(jobs, j)
		default:
			return nil, &InternalError{Pass: "link", Cause: fmt.Errorf("nothing defines the symbol %q", name)}
		}
	}
	if err := b.run(ctx, jobs); err != nil {
		return nil, err
	}
	for _, j := range jobs {
		b.tools.runtime.Store(j.symbol, j.code)
	}
	symbols := make([]*obj.Symbol, len(names))
	for i, name := range names {
		s, _ := b.tools.runtime.Load(name)
		symbols[i] = s.(*obj.Symbol)
	}
	return symbols, nil
}

func (b *build) runtimeSource() (*fromgo.Program, error) {
	program, err := image.Runtime(b.tools.target.Machine())
	if err != nil {
		return nil, &InternalError{Pass: "the runtime's source", Cause: err}
	}
	return program, nil
}
