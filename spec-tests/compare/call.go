package compare

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/ingot-wasm/ingot/spec-tests/generate"
	"github.com/ingot-wasm/ingot/spec-tests/machine"
	"github.com/ingot-wasm/ingot/wasm"
)

// Call is a call of an exported function.
type Call struct {
	Name string
	Args []machine.Value
}

// String writes the call as a script does.
func (c *Call) String() string {
	if len(c.Args) == 0 {
		return fmt.Sprintf("(invoke %q)", c.Name)
	}
	return fmt.Sprintf("(invoke %q %s)", c.Name, machine.FormatValues(c.Args))
}

// Rounds is how often SeededCalls calls each function.
const Rounds = 6

// SeededCalls calls every exported function in turn, for several rounds, on edge
// and random arguments. A function's arguments depend only on its name and the
// seed, so that removing other functions does not change them. It leaves out
// a function that needs an object or a function as an argument.
func SeededCalls(m *wasm.Module, seed uint64, rounds int) []Call {
	var calls []Call
	for round := range rounds {
		for _, e := range m.Exports {
			if e.Kind != wasm.KindFunc || slices.ContainsFunc(m.FuncType(e.Index).Params, needsGuestObject) {
				continue
			}
			stream := uint64(round)
			for _, b := range []byte(e.Name) {
				stream = stream*257 + uint64(b)
			}
			r := rand.New(rand.NewPCG(seed, stream))
			call := Call{Name: e.Name}
			for _, t := range m.FuncType(e.Index).Params {
				call.Args = append(call.Args, randomValue(r, m, t))
			}
			calls = append(calls, call)
		}
	}
	return calls
}

// needsGuestObject says that no value of a type can be made from outside.
func needsGuestObject(t wasm.ValType) bool {
	return !t.Defaultable() && t.Heap() != wasm.HeapExtern && !machine.HoldsI31(t)
}

func randomValue(r *rand.Rand, m *wasm.Module, t wasm.ValType) machine.Value {
	switch {
	case !t.IsRef():
		return machine.Value{Type: t, Bits: generate.Bits(r, t)}
	case t == wasm.ExternRef:
		return machine.NewValue(t, r.Uint64N(3), 0)
	case t.Heap() == wasm.HeapExtern:
		return machine.NewValue(wasm.ExternRef, 1+r.Uint64N(2), 0)
	case machine.HoldsI31(t) && (!t.Nullable() || r.IntN(3) > 0):
		return machine.NewI31(uint32(generate.Bits(r, wasm.I32)[0]))
	}
	return machine.Value{Type: hierarchy(m, t)}
}
