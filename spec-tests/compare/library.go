package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/spec-tests/machine"
	"github.com/ingot-wasm/ingot/wasm"
)

// LibraryResult is what a comparison of calls found.
type LibraryResult struct {
	// Difference is nil if the sides agree.
	Difference *Difference
	// Compared counts the calls whose outcomes were compared, and Trapped those
	// of them that trapped.
	Compared, Trapped int
	// Unfinished counts the calls that ran out of stack on either side, or of
	// time under the oracle. Both sides go on from a new instance.
	Unfinished int
}

// Library makes the calls on one instance of a module without imports under
// each engine. After each it compares the results or the trap, and the exported
// memory and globals.
func Library(ctx context.Context, opts Options, m *wasm.Module, calls []Call) (LibraryResult, error) {
	return (&library{opts: opts}).run(ctx, m, m, calls)
}

// library is one comparison in progress.
type library struct {
	opts Options
	// determined says that the module is meant to finish, and to leave nothing
	// open but the bits of NaNs in float results and globals.
	determined bool
	// ends says that every call is known to end, so the oracle need not be watched.
	ends bool

	ours     ingotSide
	oracle   oracleSide
	snapshot machine.Snapshot
	scratch  []byte
}

// run takes a module for each side, so that tests can plant differences.
func (l *library) run(ctx context.Context, ours, oracles *wasm.Module, calls []Call) (result LibraryResult, err error) {
	l.oracle.timeout = cmp.Or(l.opts.Timeout, DefaultTimeout)
	l.oracle.runtime = newOracle(ctx, l.opts, !l.ends)
	defer l.oracle.runtime.Close(ctx) //nolint:errcheck // it holds only memory
	if l.oracle.compiled, err = oracleCompile(ctx, l.oracle.runtime, withGetters(oracles)); err != nil {
		return result, err
	}
	l.ours.module = ours
	l.ours.executable, err = machine.Build(ctx, l.opts.Config, []*wasm.Module{ours}, !l.opts.General)
	if _, failed := errors.AsType[machine.CompileError](err); failed && ctx.Err() == nil {
		return LibraryResult{Difference: &Difference{Subject: compilation, Ingot: err.Error(), Oracle: "compiled"}}, nil
	} else if err != nil {
		return result, err
	}
	defer l.ours.executable.Remove()
	defer l.ours.stop()

	result, err = l.makeCalls(ctx, calls)
	if d := result.Difference; err == nil && d != nil && d.Call != nil && !l.determined {
		alone, _ := l.makeCalls(ctx, []Call{*d.Call}) // on an error, the full sequence still shows it
		d.Alone = alone.Difference != nil
	}
	return result, cmp.Or(ctx.Err(), err)
}

func (l *library) makeCalls(ctx context.Context, calls []Call) (result LibraryResult, err error) {
	if result.Difference, err = l.restart(ctx); result.Difference != nil || err != nil {
		return result, err
	}
	for _, call := range calls {
		x := l.ours.export(call.Name)
		want, wantErr := l.oracle.call(ctx, call.Name, call.Args, x.FuncType().Results)
		if _, failed := errors.AsType[*Inconclusive](wantErr); failed {
			return result, wantErr
		}
		var got []machine.Value
		var gotErr error
		unfinished := errors.Is(wantErr, errOracleTimeout) || exhausted(wantErr)
		if !unfinished {
			got, gotErr = x.Call(call.Args)
			unfinished = exhausted(gotErr) && !l.determined
		}
		if unfinished && l.determined {
			return result, inconclusive("wazero did not finish a call: %v", wantErr)
		}
		if unfinished {
			result.Unfinished++
			result.Difference, err = l.restart(ctx)
		} else {
			result.Compared++
			if wantErr != nil {
				result.Trapped++
			}
			if result.Difference = l.compareOutcomes(got, gotErr, want, wantErr); result.Difference == nil {
				result.Difference, err = l.compareState(ctx)
			}
		}
		if result.Difference != nil {
			result.Difference.Call = &call
		}
		if result.Difference != nil || err != nil {
			return result, err
		}
	}
	if result.Compared == 0 && len(calls) > 0 {
		return result, inconclusive("every call ran out of stack or of time; --oracle compiler has more stack and is faster")
	}
	return result, nil
}

// restart gives each side a new instance, and compares them.
func (l *library) restart(ctx context.Context) (*Difference, error) {
	wantErr := l.oracle.restart(ctx)
	if _, trapped := errors.AsType[machine.Trap](wantErr); wantErr != nil && (!trapped || exhausted(wantErr)) {
		if _, failed := errors.AsType[*Inconclusive](wantErr); failed {
			return nil, wantErr
		}
		return nil, inconclusive("wazero did not finish the start function: %v", wantErr)
	}
	gotErr := l.ours.restart(ctx, l.oracle.timeout)
	if _, failed := errors.AsType[*Inconclusive](gotErr); failed {
		return nil, gotErr
	}
	if d := l.compareOutcomes(nil, gotErr, nil, wantErr); d != nil {
		d.Subject = "instantiation"
		return d, nil
	}
	if gotErr != nil {
		return nil, inconclusive("instantiation ends in %v on both sides, so nothing can be called", gotErr)
	}
	return l.compareState(ctx)
}

func (l *library) compareOutcomes(got []machine.Value, gotErr error, want []machine.Value, wantErr error) *Difference {
	if gotErr == nil && wantErr == nil {
		for i := range got {
			if !l.sameValue(got[i], want[i]) {
				return &Difference{Subject: fmt.Sprintf("result %d", i), Ingot: got[i].String(), Oracle: want[i].String()}
			}
		}
		return nil
	}
	ours, trapped := errors.AsType[machine.Trap](gotErr)
	if oracles, _ := errors.AsType[machine.Trap](wantErr); trapped && sameTrap(abi.Trap(ours), abi.Trap(oracles)) {
		return nil
	}
	describe := func(values []machine.Value, err error) string {
		if err != nil {
			return err.Error()
		}
		return "returned " + machine.FormatValues(values)
	}
	return &Difference{Subject: "trap", Ingot: describe(got, gotErr), Oracle: describe(want, wantErr)}
}
