package compile

import (
	"fmt"
	"strings"

	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/wasm"
)

// ImportError lists every import that an output cannot supply.
type ImportError struct {
	Imports   []Unresolved
	ForObject bool
}

// Unresolved is an import that nothing supplies.
type Unresolved struct {
	Module, Name string
	// Type is what the module asks for, such as "func (i32) -> ()".
	Type string
	// Offered is the type that WASI gives the name, if it has it.
	Offered string
	// Reason says what else is wrong, if anything is.
	Reason string
}

func (e *ImportError) Error() string {
	var b strings.Builder
	plural := "s"
	if len(e.Imports) == 1 {
		plural = ""
	}
	limit := fmt.Sprintf("an executable provides only the functions of %q, \"wasi\" \"thread-spawn\" and shared memories", image.WASIModule)
	if e.ForObject {
		limit = "an object file can import only tags, shared memories and functions without funcref in their types"
	}
	fmt.Fprintf(&b, "%d unresolved import%s; %s:", len(e.Imports), plural, limit)
	for _, imp := range e.Imports {
		fmt.Fprintf(&b, "\n  %q %q: %s", imp.Module, imp.Name, imp.Type)
		if imp.Offered != "" {
			fmt.Fprintf(&b, ", but WASI defines it as %s", imp.Offered)
		}
		if imp.Reason != "" {
			fmt.Fprintf(&b, ", but %s", imp.Reason)
		}
	}
	return b.String()
}

// checkImports returns an *ImportError unless m imports only WASI and shared memories.
func checkImports(m *wasm.Module) error {
	var unresolved []Unresolved
	memories := map[[2]string]bool{}
	for _, imp := range m.Imports {
		missing := unresolvedImport(m, imp)
		switch host, known := image.CommandImport(imp.Module, imp.Name); {
		case known && imp.Kind == wasm.KindFunc && m.FuncType(imp.Index).Equal(host.Type):
			continue
		case known:
			missing.Offered = describeFunc(host.Type)
		case imp.Kind != wasm.KindMemory:
		case !m.Memories[imp.Index].Limits.Shared:
			missing.Reason = "it is not shared"
		case memories[[2]string{imp.Module, imp.Name}]:
			missing.Reason = "an earlier memory has that name"
		default:
			memories[[2]string{imp.Module, imp.Name}] = true
			continue
		}
		unresolved = append(unresolved, missing)
	}
	if unresolved != nil {
		return &ImportError{Imports: unresolved}
	}
	return nil
}

func unresolvedImport(m *wasm.Module, imp wasm.Import) Unresolved {
	u := Unresolved{Module: imp.Module, Name: imp.Name, Type: describe(m, imp.Kind, imp.Index)}
	if host, known := image.Import(imp.Module, imp.Name); known {
		u.Offered = describeFunc(host.Type)
	}
	return u
}

// describe gives the kind and type of something that m imports or exports.
func describe(m *wasm.Module, kind wasm.Kind, index uint32) string {
	switch kind {
	case wasm.KindFunc:
		return describeFunc(m.FuncType(index))
	case wasm.KindTable:
		return fmt.Sprintf("table %s %s", describeLimits(m.Tables[index].Limits), m.Tables[index].Elem)
	case wasm.KindMemory:
		return "memory " + describeLimits(m.Memories[index].Limits)
	case wasm.KindTag:
		return "tag " + m.Types[m.Tags[index].Type].FuncType.String()
	case wasm.KindGlobal:
		if m.Globals[index].Mutable {
			return fmt.Sprintf("global (mut %s)", m.Globals[index].Type)
		}
		return fmt.Sprintf("global %s", m.Globals[index].Type)
	}
	return kind.String()
}

func describeFunc(t wasm.FuncType) string { return "func " + t.String() }

func describeLimits(l wasm.Limits) string {
	text := fmt.Sprint(l.Min)
	if l.Is64 {
		text = "i64 " + text
	}
	if l.HasMax {
		text += fmt.Sprint(" ", l.Max)
	}
	if l.Shared {
		text += " shared"
	}
	return text
}
