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
// memories and globals.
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
	oracle   oracle
	exports  map[string]int // positions in the oracle's module
	snapshot machine.Snapshot
	scratch  []byte
}

// run takes a module for each side, so that tests can plant differences.
func (l *library) run(ctx context.Context, ours, oracles *wasm.Module, calls []Call) (result LibraryResult, err error) {
	if l.opts.Node != nil {
		l.oracle, err = loadInNode(ctx, l.opts, oracles)
	} else {
		l.oracle, err = loadInWazero(ctx, l.opts, oracles, !l.ends)
	}
	if err != nil {
		return result, cmp.Or(ctx.Err(), err)
	}
	defer l.oracle.close(ctx)
	defer func() { result.Difference.against(l.opts) }()
	l.exports = map[string]int{}
	for i, e := range oracles.Exports {
		l.exports[e.Name] = i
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
		want, wantErr := l.oracle.call(ctx, l.exports[call.Name], call.Args)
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
			return result, inconclusive("%s did not finish a call: %v", l.opts.oracleName(), wantErr)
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
		return result, inconclusive("every call ran out of stack or of time%s", l.opts.moreRoom())
	}
	return result, nil
}

// restart gives each side a new instance, and compares them.
func (l *library) restart(ctx context.Context) (*Difference, error) {
	wantErr := l.oracle.restart(ctx)
	if _, trapped := errors.AsType[oracleTrap](wantErr); wantErr != nil && (!trapped || exhausted(wantErr)) {
		if _, failed := errors.AsType[*Inconclusive](wantErr); failed {
			return nil, wantErr
		}
		return nil, inconclusive("%s did not finish the start function: %v", l.opts.oracleName(), wantErr)
	}
	gotErr := l.ours.restart(ctx, l.opts.callTimeout())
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
	if oracles, _ := errors.AsType[oracleTrap](wantErr); trapped && oracles.allows(abi.Trap(ours)) {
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
