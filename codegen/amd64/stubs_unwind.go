package amd64

import (
	"strings"

	"github.com/ingot-wasm/ingot/codegen/obj"
)

// stubUnwind follows a listing's effect on the frame, from top to bottom. It
// leaves out the callee-saved registers, which no stub's caller needs to be found.
func stubUnwind(code stubCode) (unwind obj.Unwind) {
	var state obj.FrameState
	for _, line := range code.lines {
		next := state
		switch {
		case line.text == "xor ebp, ebp":
			next = obj.FrameState{Kind: obj.Outermost}
		case line.text == "mov rbp, rsp" && state.Kind == obj.Linked:
			next.Kind = obj.Relinked
		case line.text == "mov rbp, rsp":
			next = obj.FrameState{Kind: obj.Linked}
		case line.text == "pop rbp", line.text == "leave":
			next = obj.FrameState{}
		case state.Kind != obj.Unlinked:
		case strings.HasPrefix(line.text, "push "):
			next.Depth += 8
		case strings.HasPrefix(line.text, "pop "):
			next.Depth = max(next.Depth-8, 0)
		}
		if next != state {
			state, unwind.Steps = next, append(unwind.Steps, obj.Step{Offset: uint32(line.end), FrameState: next})
		}
	}
	return unwind
}
