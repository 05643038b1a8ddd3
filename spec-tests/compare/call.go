package compare

import (
	"fmt"
	"math/rand/v2"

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
// seed, so that removing other functions does not change them.
func SeededCalls(m *wasm.Module, seed uint64, rounds int) []Call {
	var calls []Call
	for round := range rounds {
		for _, e := range m.Exports {
			if e.Kind != wasm.KindFunc {
				continue
			}
			stream := uint64(round)
			for _, b := range []byte(e.Name) {
				stream = stream*257 + uint64(b)
			}
			r := rand.New(rand.NewPCG(seed, stream))
			call := Call{Name: e.Name}
			for _, t := range m.FuncType(e.Index).Params {
				call.Args = append(call.Args, randomValue(r, t))
			}
			calls = append(calls, call)
		}
	}
	return calls
}

func randomValue(r *rand.Rand, t wasm.ValType) machine.Value {
	switch t {
	case wasm.FuncRef:
		return machine.Value{Type: t}
	case wasm.ExternRef:
		return machine.NewValue(t, r.Uint64N(3), 0)
	}
	return machine.Value{Type: t, Bits: generate.Bits(r, t)}
}
