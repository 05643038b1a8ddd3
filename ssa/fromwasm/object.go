package fromwasm

import "github.com/ingot-wasm/ingot/wasm"

func isObjectInstruction(op wasm.Opcode) bool {
	return op.Info().Prefix == wasm.PrefixGC || op == wasm.OpRefEq
}

// objectUse notes what an instruction of n needs, writes and may do.
func (s *scanner) objectUse(*wasm.Instr, *node) { s.objects = true }

func (*Translator) objectInstruction(in *wasm.Instr) {
	panic("fromwasm: cannot translate " + in.Op.String())
}

// startHeap readies the heap for an instance.
func (*Translator) startHeap() {}
