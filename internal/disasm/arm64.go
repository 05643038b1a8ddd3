package disasm

import (
	"strings"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/ingot-wasm/ingot/codegen/obj"
)

func decodeARM64(code []byte, at site) (string, int) {
	const size = 4
	inst, err := arm64asm.Decode(code)
	if err != nil {
		return "", min(size, len(code))
	}
	text, reloc := strings.TrimSpace(arm64asm.GNUSyntax(inst)), at.reloc(size)
	if inst.Op == arm64asm.FCMP && strings.HasSuffix(text, "#0") {
		text += ".0" // as the manual has it
	}
	// Whatever an instruction refers to is its last operand.
	head := text[:strings.LastIndexByte(text, ' ')+1]
	if reloc != nil {
		switch symbol := displaced(reloc.Target, reloc.Addend); reloc.Kind {
		case obj.Call26, obj.Jump26, obj.Page21:
			return head + symbol, size
		case obj.Low12:
			return head + ":lo12:" + symbol, size
		default:
			return strings.TrimSuffix(text, "]") + ",:lo12:" + symbol + "]", size
		}
	}
	for _, arg := range inst.Args {
		if distance, ok := arg.(arm64asm.PCRel); ok {
			return head + at.label(int64(distance)), size
		}
	}
	return text, size
}
