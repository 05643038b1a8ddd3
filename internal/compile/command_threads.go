package compile

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/ssa/fromwasm"
	"github.com/ingot-wasm/ingot/wasm"
)

// threadAliases stand in for the functions of the runtime that assume one thread.
var threadAliases = []alias{
	{"runtime.noteTrap", "runtime.threadTrap"},
	{"runtime.finish", "runtime.threadFinish"},
	{"runtime.CountTarget", "runtime.sharedCountTarget"},
	{"runtime.System.lookup", "runtime.sharedLookup"},
	{"runtime.System.publish", "runtime.sharedPublish"},
	{"runtime.descriptor.transferNow", "runtime.sharedTransferNow"},
	{"runtime.WasiFdClose", "runtime.sharedFdClose"},
	{"runtime.WasiFdRenumber", "runtime.sharedFdRenumber"},
	{"runtime.WasiFdFdstatSetFlags", "runtime.sharedFdFdstatSetFlags"},
	{"runtime.WasiFdFdstatSetRights", "runtime.sharedFdFdstatSetRights"},
	{"runtime.WasiFdReaddir", "runtime.sharedFdReaddir"},
}

func (b *build) addThreadRuntime(ctx context.Context) error {
	names := make([]string, len(threadAliases))
	for i, a := range threadAliases {
		names[i] = a.code
	}
	symbols, err := b.runtimeSymbols(ctx, names)
	for i, s := range symbols {
		renamed := *s
		renamed.Name, renamed.Label = threadAliases[i].name, threadAliases[i].code
		b.define(&renamed)
	}
	return err
}

// SpawnsThreads reports whether m follows wasi-threads.
func SpawnsThreads(m *wasm.Module) bool {
	return slices.ContainsFunc(m.Imports, func(imp wasm.Import) bool {
		return imp.Kind == wasm.KindFunc && image.IsThreadSpawn(imp.Module, imp.Name)
	})
}

// OwnMemories returns m with its imported memories made its own, which is the same
// to a program that has one instance.
func OwnMemories(m *wasm.Module) *wasm.Module {
	if len(m.Memories) == 0 || !m.Memories[0].Imported {
		return m
	}
	owner := *m
	owner.Imports = slices.DeleteFunc(slices.Clone(m.Imports), func(imp wasm.Import) bool { return imp.Kind == wasm.KindMemory })
	owner.Memories = slices.Clone(m.Memories)
	for i := range owner.Memories {
		owner.Memories[i].Imported = false
	}
	return &owner
}

// ThreadsError reports a module that spawns threads, and lacks what a new one needs.
type ThreadsError struct {
	Faults []string
}

func (e *ThreadsError) Error() string {
	return `the module imports "wasi" "thread-spawn", but ` + strings.Join(e.Faults, ",\n  and ")
}

// checkThreads returns a *ThreadsError if m misuses wasi-threads, apart from its imports.
func checkThreads(m *wasm.Module) error {
	if !SpawnsThreads(m) {
		return nil
	}
	var faults []string
	want := wasm.FuncType{Params: []wasm.ValType{wasm.I32, wasm.I32}}
	if entry, ok := m.Export(fromwasm.ThreadEntry); !ok {
		faults = append(faults, fmt.Sprintf("has no export %q, a %s, where a new thread begins", fromwasm.ThreadEntry, describeFunc(want)))
	} else if entry.Kind != wasm.KindFunc || !m.FuncType(entry.Index).Equal(want) {
		faults = append(faults, fmt.Sprintf("its export %q is a %s, want %s", fromwasm.ThreadEntry, describe(m, entry.Kind, entry.Index), describeFunc(want)))
	}
	if own := slices.IndexFunc(m.Memories, func(memory wasm.Memory) bool { return !memory.Imported }); own >= 0 {
		faults = append(faults, fmt.Sprintf("defines memory %d itself, so its threads could not share it; want an imported, shared memory"+
			"\n  With clang, compile with -pthread and link with -Wl,--import-memory,--export-memory,--max-memory=BYTES", own))
	}
	if faults == nil {
		return nil
	}
	return &ThreadsError{faults}
}
