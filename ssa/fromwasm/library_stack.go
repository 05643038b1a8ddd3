package fromwasm

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
)

// checkStack traps if the frame lies below the limit. A library cannot rely on a
// guard: its threads are the host's, and may have no stack to handle a fault on.
func (t *Translator) checkStack() {
	limit := t.field(t.object(0, false), abi.LibraryStackLimit, ssa.HeapNone)
	t.trapIf(ssa.LtU, t.b.Slot(0), limit, abi.TrapStackExhausted)
}

// needsStackCheck reports whether a library's function calls guest code and keeps
// its frame meanwhile. What it calls of the host's either takes bounded stack or
// checks for itself.
func (u *Unit) needsStackCheck(index uint32) bool {
	if u.options.Library == nil {
		return false
	}
	// An inlined body's tail calls give up the frame only if it was itself tail-called.
	type body struct {
		index uint32
		tail  bool
	}
	for pending := []body{{index, true}}; len(pending) > 0; pending = pending[1:] {
		caller := pending[0]
		for _, call := range u.nodes[caller.index].sites {
			tail := caller.tail && call.tail
			if call.inline {
				pending = append(pending, body{call.target, tail})
			} else if !tail && (call.indirect || u.nodes[call.target].host == "") {
				return true
			}
		}
	}
	return false
}
