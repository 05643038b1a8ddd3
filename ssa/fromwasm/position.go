package fromwasm

import "github.com/ingot-wasm/ingot/wasm"

// The Pos of an instruction is its offset in the module, unless it was inlined.
// Then it is firstInlined plus an index in Translator.inlined, which no offset can be.
const firstInlined = 1 << 31

// inlinedPos is an instruction of one inlined copy of a body.
type inlinedPos struct {
	offset uint32
	call   uint32 // the Pos of the call that the copy replaced
}

// position returns the Pos of the instruction at offset in the body being read.
func (t *Translator) position(offset uint32) uint32 {
	if len(t.callers) == 0 {
		return offset
	}
	t.inlined = append(t.inlined, inlinedPos{offset, t.body.call})
	return firstInlined + uint32(len(t.inlined)-1)
}

// Origin explains a Pos in the function last translated. It returns the offset in
// the module, and the Pos of the call that it was inlined at, or 0.
func (t *Translator) Origin(pos uint32) (offset, call uint32) {
	if pos < firstInlined {
		return pos, 0
	}
	origin := t.inlined[pos-firstInlined]
	return origin.offset, origin.call
}

// Module returns the module that the unit was made from.
func (u *Unit) Module() *wasm.Module { return u.module }

// Offset returns where a function's code starts in the module, or 0 if it is
// one that the unit generates.
func (u *Unit) Offset(fn Function) uint32 {
	if fn.kind != guestFunction {
		return 0
	}
	return u.module.Funcs[fn.index].Body.Offset
}
