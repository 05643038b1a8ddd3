package inspect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/ssa/fromwasm"
	"github.com/ingot-wasm/ingot/wasm"
)

// Subject is one function, ready to be compiled as a build would compile it.
type Subject struct {
	module    *wasm.Module
	inspector *compile.Inspector
	function  fromwasm.Function
	labels    map[string]string // by symbol
}

// ChoiceError reports a name that does not stand for one function with code.
type ChoiceError struct{ error }

func choiceErrorf(format string, args ...any) error { return &ChoiceError{fmt.Errorf(format, args...)} }

// Choose finds a function by its index, its name or an export's name.
func Choose(m *wasm.Module, inspector *compile.Inspector, name string) (*Subject, error) {
	s := &Subject{module: m, inspector: inspector, labels: map[string]string{}}
	funcs := inspector.Unit().Funcs()
	for _, fn := range funcs {
		s.labels[fn.Symbol] = fn.Label
	}
	index, err := findIndex(m, name)
	i := slices.IndexFunc(funcs, func(fn fromwasm.Function) bool {
		if err != nil {
			return fn.Symbol == name // as the IR and the code refer to it
		}
		own, hasBody := fn.Index()
		return hasBody && own == index
	})
	switch {
	case i >= 0:
		s.function = funcs[i]
		return s, nil
	case err != nil:
		return nil, err
	case m.Funcs[index].Imported:
		return nil, choiceErrorf("function %q is imported, so it has no code in the module", name)
	}
	return nil, choiceErrorf("function %q gets no code of its own: nothing calls it, or every call is inlined, which --disable inline prevents", name)
}

func findIndex(m *wasm.Module, name string) (uint32, error) {
	if index, err := strconv.ParseUint(name, 10, 64); err == nil {
		if index >= uint64(len(m.Funcs)) {
			return 0, choiceErrorf("there is no function %d; the module has %d, counted from 0", index, len(m.Funcs))
		}
		return uint32(index), nil
	}
	const mostListed = 5
	var same []uint32
	var similar []string
	wanted := strings.ToLower(name)
	for i, own := range Names(m) {
		if own == name || "$"+own == name {
			same = append(same, uint32(i))
		} else if len(similar) < mostListed && !m.Funcs[i].Imported && strings.Contains(strings.ToLower(own), wanted) {
			similar = append(similar, fmt.Sprintf("\n  %d %.200q", i, own))
		}
	}
	export, exported := m.Export(name)
	switch {
	case len(same) == 1:
		return same[0], nil
	case len(same) > 1:
		return 0, choiceErrorf("%d functions are named %q; choose one by its index, such as %d or %d", len(same), name, same[0], same[1])
	case exported && export.Kind == wasm.KindFunc:
		return export.Index, nil
	case similar != nil:
		return 0, choiceErrorf("there is no function %q; give a whole name or an index, such as:%s", name, strings.Join(similar, ""))
	}
	return 0, choiceErrorf("there is no function %q; without --func, inspect lists the largest", name)
}

// after compiles the function, and returns what show makes of it after a pass.
func (s *Subject) after(pass string, show func(compile.Stage) string) (shown string, err error) {
	_, err = s.inspector.Compile(s.function, func(stage compile.Stage) {
		if stage.Pass == pass {
			shown = show(stage)
		}
	})
	return shown, err
}

// IR returns the function's text after a pass, as --print-after gives it.
func (s *Subject) IR(pass string) (string, error) {
	return s.after(pass, func(stage compile.Stage) string {
		heading := fmt.Sprintf("; %q\n", s.function.Label)
		if stage.Allocation != nil {
			return heading + stage.Allocation.Format(stage.Func, stage.Allocator.Machine)
		}
		return heading + stage.Func.String()
	})
}
