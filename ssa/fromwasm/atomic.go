package fromwasm

import "github.com/ingot-wasm/ingot/wasm"

func (*Translator) atomicInstruction(in *wasm.Instr) {
	panic("fromwasm: cannot translate " + in.Op.String())
}
