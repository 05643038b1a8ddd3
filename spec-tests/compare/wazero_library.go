package compare

import (
	"context"
	"slices"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/ingot-wasm/ingot/spec-tests/machine"
	"github.com/ingot-wasm/ingot/wasm"
)

// wazeroLibrary is the oracle of a library under wazero.
type wazeroLibrary struct {
	module   *wasm.Module
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
	timeout  time.Duration
	instance api.Module
	funcs    map[string]api.Function
}

func loadInWazero(ctx context.Context, opts Options, m *wasm.Module, interruptible bool) (_ oracle, err error) {
	w := &wazeroLibrary{module: m, runtime: newWazero(ctx, opts, interruptible), timeout: opts.callTimeout()}
	if w.compiled, err = wazeroCompile(ctx, w.runtime, withGetters(m)); err != nil {
		w.close(ctx)
		return nil, err
	}
	return w, nil
}

func (w *wazeroLibrary) close(ctx context.Context) {
	_ = w.runtime.Close(ctx) // it holds only memory
}

func (w *wazeroLibrary) restart(ctx context.Context) (err error) {
	if w.instance != nil {
		if err := w.instance.Close(ctx); err != nil {
			return wazeroFailure(err)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, w.timeout)
	defer cancel()
	w.funcs = map[string]api.Function{}
	instance, err := untilDone(ctx, w.module, func() (api.Module, error) {
		return w.runtime.InstantiateModule(ctx, w.compiled, wazero.NewModuleConfig().WithName("").WithStartFunctions())
	})
	if err != nil {
		w.instance = nil
		return wazeroError(err)
	}
	w.instance = instance
	return nil
}

func (w *wazeroLibrary) call(ctx context.Context, export int, args []machine.Value) ([]machine.Value, error) {
	e := w.module.Exports[export]
	return w.invoke(ctx, e.Name, args, w.module.FuncType(e.Index).Results)
}

func (w *wazeroLibrary) invoke(ctx context.Context, name string, args []machine.Value, types []wasm.ValType) ([]machine.Value, error) {
	if w.funcs[name] == nil {
		w.funcs[name] = w.instance.ExportedFunction(name)
	}
	var words []uint64
	for _, arg := range args {
		words = append(words, arg.Bits[:wordsIn(arg.Type)]...)
	}
	ctx, cancel := context.WithTimeout(ctx, w.timeout)
	defer cancel()
	function := w.funcs[name]
	returned, err := untilDone(ctx, w.module, func() ([]uint64, error) { return function.Call(ctx, words...) })
	if err != nil {
		return nil, wazeroError(err)
	}
	results := make([]machine.Value, len(types))
	for i, t := range types {
		results[i], returned = w.value(t, returned[0], returned[wordsIn(t)-1]), returned[wordsIn(t):]
	}
	return results, nil
}

func (w *wazeroLibrary) value(t wasm.ValType, low, high uint64) machine.Value {
	if t.IsRef() {
		t = hierarchy(w.module, t)
	}
	switch {
	case t == wasm.FuncRef && low != 0:
		return machine.Value{Type: t, Bits: [2]uint64{1}, Referent: machine.Func}
	case t == wasm.ExnRef && low != 0:
		return machine.Value{Type: t, Bits: [2]uint64{1}, Referent: machine.Exception}
	}
	return machine.NewValue(t, low, high)
}

func (w *wazeroLibrary) global(ctx context.Context, export int) (machine.Value, error) {
	e := w.module.Exports[export]
	t := w.module.Globals[e.Index].Type
	if t != wasm.V128 {
		return w.value(t, w.instance.ExportedGlobal(e.Name).Get(), 0), nil
	}
	values, err := w.invoke(ctx, e.Name, nil, []wasm.ValType{t})
	if err != nil {
		return machine.Value{}, err
	}
	return values[0], nil
}

func (w *wazeroLibrary) memorySize(export int) uint64 {
	pages, _ := w.instance.ExportedMemory(w.module.Exports[export].Name).Grow(0) // Size overflows at 4 GiB
	return uint64(pages) * wasm.PageSize
}

func (w *wazeroLibrary) read(_ context.Context, export int, start uint64, ours []byte) ([]byte, error) {
	bytes, _ := w.instance.ExportedMemory(w.module.Exports[export].Name).Read(uint32(start), uint32(len(ours)))
	return bytes, nil
}

func wordsIn(t wasm.ValType) int {
	if t == wasm.V128 {
		return 2
	}
	return 1
}

// withGetters encodes a module with each exported vector global behind a
// function of the same name, since wazero's API shows only half of one.
func withGetters(m *wasm.Module) []byte {
	extended := *m
	m = &extended
	m.Types, m.Funcs, m.Exports = slices.Clone(m.Types), slices.Clone(m.Funcs), slices.Clone(m.Exports)
	for i, e := range m.Exports {
		if e.Kind != wasm.KindGlobal || m.Globals[e.Index].Type != wasm.V128 {
			continue
		}
		m.Exports[i] = wasm.Export{Name: e.Name, Kind: wasm.KindFunc, Index: uint32(len(m.Funcs))}
		m.Funcs = append(m.Funcs, wasm.Func{Type: uint32(len(m.Types)), Body: wasm.NewExpr(wasm.Instr{Op: wasm.OpGlobalGet, Index: e.Index})})
		m.Types = append(m.Types, wasm.Type{FuncType: wasm.FuncType{Results: []wasm.ValType{m.Globals[e.Index].Type}}})
	}
	return wasm.Encode(m)
}
