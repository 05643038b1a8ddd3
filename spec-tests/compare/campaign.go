package compare

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/spec-tests/generate"
	"github.com/ingot-wasm/ingot/spec-tests/reduce"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// Campaign compares the generated programs of Count seeds in a row.
type Campaign struct {
	// Options.General makes every program a library in general mode. Otherwise
	// one in four is, one in eight is a command, and the rest are closed libraries.
	// Config.GCStress makes every program collect at each allocation. Otherwise two in three do.
	Options
	SIMD bool
	// Features are the extensions that programs draw on. The oracle must have them.
	Features wasm.Features
	Seed     uint64
	Count    int
	// KeepGoing tries the remaining programs after one has differed.
	KeepGoing bool
	// Progress, if set, is called after each program, one call at a time.
	Progress func(Totals)
}

// Finding is a generated program on which the sides differ.
type Finding struct {
	Seed              uint64
	General, GCStress bool
	Text              string
	Difference        *Difference
}

// Totals counts what a campaign has compared.
type Totals struct {
	Programs, Calls, Trapped, Differed int
}

func (t Totals) String() string {
	return fmt.Sprintf("%d programs, %d calls (%d trapped), %d differed", t.Programs, t.Calls, t.Trapped, t.Differed)
}

// Run calls found for each finding, one call at a time.
func (c *Campaign) Run(ctx context.Context, found func(Finding)) (Totals, error) {
	var totals Totals
	var mutex sync.Mutex
	finished := func() bool {
		mutex.Lock()
		defer mutex.Unlock()
		return totals.Differed > 0 && !c.KeepGoing
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(c.workers())
	for i := 0; i < c.Count && running.Err() == nil && !finished(); i++ {
		group.Go(func() error {
			f := Finding{Seed: c.Seed + uint64(i)}
			f.General = c.General || f.Seed%4 == 3
			f.GCStress = c.Config.GCStress || c.Features != wasm.V2 && f.Seed%3 != 0
			f.Text = generate.Program(f.Seed, generate.Options{SIMD: c.SIMD, Features: c.Features, Command: !f.General && f.Seed%8 == 5})
			result, err := c.try(running, f, &library{opts: c.Options, ends: true})
			if err != nil {
				return fmt.Errorf("the program of seed %d: %w", f.Seed, err)
			}
			mutex.Lock()
			defer mutex.Unlock()
			totals.Programs++
			totals.Calls += result.Compared
			totals.Trapped += result.Trapped
			if f.Difference = result.Difference; f.Difference != nil {
				totals.Differed++
				found(f)
			}
			if c.Progress != nil {
				c.Progress(totals)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return totals, err
	}
	return totals, ctx.Err()
}

func (c *Campaign) workers() int {
	if c.Config.Workers > 0 {
		return c.Config.Workers
	}
	return runtime.GOMAXPROCS(0)
}

func (c *Campaign) try(ctx context.Context, f Finding, l *library) (LibraryResult, error) {
	m, err := text.Load("generated.wat", []byte(f.Text), wasm.Supported)
	if err != nil {
		return LibraryResult{}, err
	}
	l.determined, l.opts.General, l.opts.Config.Workers = true, f.General, 1
	l.opts.Config.GCStress = f.GCStress
	if len(m.Imports) > 0 {
		return tryCommand(ctx, l.opts, m)
	}
	return l.run(ctx, m, m, SeededCalls(m, f.Seed, Rounds))
}

// tryCommand counts a whole run as one call.
func tryCommand(ctx context.Context, opts Options, m *wasm.Module) (LibraryResult, error) {
	opts.Timeout = opts.callTimeout()
	d, err := Command(ctx, opts, m, Invocation{Args: []string{"generated"}})
	if _, ok := errors.AsType[*compile.InternalError](err); ok {
		d, err = &Difference{Subject: compilation, Ingot: err.Error(), Oracle: "compiled"}, nil
	}
	return LibraryResult{Difference: d.against(opts), Compared: 1}, err
}

// Reduce shrinks a finding to a small program with the same kind of difference.
// If ctx ends, it returns the smallest so far.
func (c *Campaign) Reduce(ctx context.Context, f Finding) Finding {
	return reduceFinding(ctx, f, func(candidate Finding) *Difference {
		l := &library{opts: c.Options}
		l.opts.Timeout = 100 * time.Millisecond // an edit often breaks a loop's count
		result, err := c.try(ctx, candidate, l)
		if err != nil {
			return nil
		}
		return result.Difference
	})
}

func reduceFinding(ctx context.Context, f Finding, try func(Finding) *Difference) Finding {
	kind := f.Difference.kind()
	f.Text = reduce.Program(ctx, f.Text, func(text string) bool {
		d := try(Finding{Seed: f.Seed, General: f.General, GCStress: f.GCStress, Text: text})
		if d == nil || d.kind() != kind {
			return false
		}
		f.Difference = d
		return true
	})
	return f
}

// kind keeps a reduction from slipping to an unrelated failure, such as from a
// wrong result to a timeout on a busy machine.
func (d *Difference) kind() string {
	switch {
	case d.Subject == compilation:
		return d.Subject
	case strings.HasPrefix(d.Ingot, "a hang"):
		return "hang"
	}
	return "behaviour"
}
