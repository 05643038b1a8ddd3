package script

import (
	"context"
	"errors"
	"fmt"

	"github.com/ingot-wasm/ingot/spec-tests/machine"
	"github.com/ingot-wasm/ingot/wasm"
)

// execute does what a command says, without regard to what it expects.
func (s *step) execute(ctx context.Context) ([]machine.Value, error) {
	m := s.subject
	switch {
	case s.err != nil:
		return nil, s.err
	case m.err != nil && (s.Module != nil || instantiates(s.Kind)):
		return nil, m.err
	case m.err != nil:
		return nil, m.unusable()
	case s.Action == nil && !instantiates(s.Kind):
		return nil, nil
	}
	return m.world.run(ctx, s)
}

// unusable is the error of a command that needs a module which failed. It does
// not wrap the cause, or a trap at instantiation could satisfy a later assertion.
func (m *member) unusable() error {
	err := fmt.Errorf("no instance of the module at line %d", m.line)
	if _, ok := errors.AsType[lacking](m.err); ok {
		return lacking{err}
	}
	return err
}

// perform instantiates a module or takes an action, in a running process.
func (s *step) perform() ([]machine.Value, error) {
	if s.Action == nil {
		return nil, s.subject.instantiate()
	}
	want := wasm.KindFunc
	if s.Action.Get {
		want = wasm.KindGlobal
	}
	x, ok := s.subject.instance.Export(s.Action.Name)
	if !ok || x.Kind != want {
		return nil, fmt.Errorf("the module at line %d exports no %s named %q", s.subject.line, want, s.Action.Name)
	}
	if s.Action.Get {
		value, err := x.Global()
		return []machine.Value{value}, err
	}
	args := make([]machine.Value, len(s.Action.Args))
	for i, arg := range s.Action.Args {
		if arg.NonNull || len(arg.Either) > 0 || arg.Type == wasm.FuncRef && !arg.Null {
			return nil, fmt.Errorf("argument %d is the pattern %s, want a value", i+1, arg)
		}
		args[i] = machine.FromScript(arg)
	}
	return x.Call(args)
}

func (m *member) instantiate() (err error) {
	if _, uncompiled := errors.AsType[machine.CompileError](m.err); uncompiled {
		return m.err
	}
	providers := map[string]*machine.Instance{}
	for _, imp := range m.module.Imports {
		if provider := m.providers[imp.Module]; provider != nil {
			if provider.err != nil {
				return provider.unusable()
			}
			providers[imp.Module] = provider.instance
		}
	}
	m.instance, err = m.world.process.Instantiate(m.module, providers)
	return err
}
