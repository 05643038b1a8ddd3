package script

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ingot-wasm/ingot/spec-tests/machine"
	"github.com/ingot-wasm/ingot/wasm"
)

// world is a set of modules that run in one process.
type world struct {
	opts     *Options
	closed   bool
	members  []*member
	stateful bool  // a call can change what later ones see
	last     *step // the last to need the process

	executable *machine.Executable
	process    *machine.Process
	// history rebuilds the process's state after a crash or a hang.
	history []*step
	err     error
}

func (w *world) add(m *member) {
	m.world, w.members = w, append(w.members, m)
	w.stateful = w.stateful || hasState(m.module)
}

// hasState counts segments, which can be dropped, and constant references, whose
// objects can change.
func hasState(m *wasm.Module) bool {
	return len(m.Memories)+len(m.Tables)+len(m.Datas)+len(m.Elems) > 0 ||
		slices.ContainsFunc(m.Globals, func(g wasm.Global) bool { return g.Mutable || g.Type.IsRef() })
}

// build compiles the modules. One that does not compile is left out, so that
// only the commands that need it fail.
func (w *world) build(ctx context.Context) (err error) {
	compile := func(members ...*member) (*machine.Executable, error) {
		var modules []*wasm.Module
		for _, m := range members {
			if m.err == nil && !slices.Contains(modules, m.module) {
				modules = append(modules, m.module)
			}
		}
		return machine.Build(ctx, w.opts.Config, modules, w.closed)
	}
	if w.executable, err = compile(w.members...); err == nil || len(w.members) == 1 {
		return err
	}
	for _, m := range w.members {
		var alone *machine.Executable
		if alone, m.err = compile(m); m.err == nil {
			alone.Remove()
		}
	}
	w.executable, err = compile(w.members...)
	return err
}

// start makes sure that there is a process, in the state that the script has
// reached.
func (w *world) start(ctx context.Context) (err error) {
	if w.executable == nil {
		if err := w.build(ctx); err != nil {
			return err
		}
	}
	if w.process != nil {
		return nil
	}
	if w.process, err = w.executable.Start(ctx, w.opts.Timeout); err != nil {
		return err
	}
	for _, s := range w.history {
		if _, err := s.perform(); died(err) {
			return fmt.Errorf("restoring the state that line %d left: %w", s.Line, err)
		}
	}
	return nil
}

func (w *world) run(ctx context.Context, s *step) ([]machine.Value, error) {
	results, err := w.perform(ctx, s)
	if s.Action == nil {
		s.subject.err = err
	}
	return results, err
}

func (w *world) perform(ctx context.Context, s *step) ([]machine.Value, error) {
	if w.err == nil {
		w.err = w.start(ctx)
	}
	if w.err != nil {
		return nil, w.err
	}
	results, err := s.perform()
	switch {
	case died(err):
		w.process = nil
	case w.stateful || s.Action == nil:
		w.history = append(w.history, s)
	}
	return results, err
}

func died(err error) bool {
	_, ok := errors.AsType[*machine.Death](err)
	return ok
}

func (w *world) close() {
	if w.process != nil {
		w.process.Stop()
	}
	if w.executable != nil {
		w.executable.Remove()
	}
	for _, m := range w.members {
		m.instance = nil
	}
	w.executable, w.process, w.history = nil, nil, nil
}
