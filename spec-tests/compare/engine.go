package compare

import (
	"context"
	"errors"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/spec-tests/machine"
	"github.com/ingot-wasm/ingot/wasm"
)

// ingotSide is a library under Ingot.
type ingotSide struct {
	executable *machine.Executable
	module     *wasm.Module
	process    *machine.Process
	instance   *machine.Instance
}

// restart replaces the instance by a new one.
func (s *ingotSide) restart(ctx context.Context, timeout time.Duration) (err error) {
	s.stop()
	if s.process, err = s.executable.Start(ctx, timeout); err != nil {
		return inconclusive("%v", err)
	}
	s.instance, err = s.process.Instantiate(s.module, nil)
	return err
}

func (s *ingotSide) stop() {
	if s.process != nil {
		s.process.Stop()
	}
}

func (s *ingotSide) export(name string) machine.Extern {
	x, _ := s.instance.Export(name) // the names come from the module
	return x
}

// oracleSide is a library under wazero. Its traps are machine.Traps too.
type oracleSide struct {
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
	timeout  time.Duration
	instance api.Module
	funcs    map[string]api.Function
}

var errOracleTimeout = errors.New("wazero ran out of time")

func (s *oracleSide) restart(ctx context.Context) (err error) {
	if s.instance != nil {
		if err := s.instance.Close(ctx); err != nil {
			return oracleFailure(err)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	s.funcs = map[string]api.Function{}
	instance, err := s.runtime.InstantiateModule(ctx, s.compiled, wazero.NewModuleConfig().WithName("").WithStartFunctions())
	if err != nil {
		s.instance = nil
		return oracleError(err)
	}
	s.instance = instance
	return nil
}

func (s *oracleSide) call(ctx context.Context, name string, args []machine.Value, types []wasm.ValType) ([]machine.Value, error) {
	if s.funcs[name] == nil {
		s.funcs[name] = s.instance.ExportedFunction(name)
	}
	var words []uint64
	for _, arg := range args {
		words = append(words, arg.Bits[:wordsIn(arg.Type)]...)
	}
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	words, err := s.funcs[name].Call(ctx, words...)
	if err != nil {
		return nil, oracleError(err)
	}
	results := make([]machine.Value, len(types))
	for i, t := range types {
		results[i], words = machine.NewValue(t, words[0], words[wordsIn(t)-1]), words[wordsIn(t):]
	}
	return results, nil
}

func (s *oracleSide) global(ctx context.Context, name string, t wasm.ValType) (machine.Value, error) {
	if t != wasm.V128 {
		return machine.NewValue(t, s.instance.ExportedGlobal(name).Get(), 0), nil
	}
	values, err := s.call(ctx, name, nil, []wasm.ValType{t})
	if err != nil {
		return machine.Value{}, err
	}
	return values[0], nil
}

func wordsIn(t wasm.ValType) int {
	if t == wasm.V128 {
		return 2
	}
	return 1
}

func oracleError(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errOracleTimeout
	}
	if trap := oracleTrap(err); trap != 0 {
		return machine.Trap(trap)
	}
	return oracleFailure(err)
}

func exhausted(err error) bool { return errors.Is(err, machine.Trap(abi.TrapStackExhausted)) }
