package inspect

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/disasm"
	"github.com/ingot-wasm/ingot/internal/terminal"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
)

// Assembly returns the function's machine code, disassembled.
func (s *Subject) Assembly() (string, error) {
	landings := map[ssa.Block]bool{}
	code, err := s.inspector.Compile(s.function, func(stage compile.Stage) {
		for _, b := range stage.Func.Order() {
			landings[b] = isLanding(stage.Func, b)
		}
	})
	if err != nil {
		return "", err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "; %q, %d bytes\n", s.function.Label, len(code.Symbol.Bytes))
	for _, line := range disassemble(code) {
		for _, b := range line.Blocks {
			fmt.Fprintf(&out, "%s:", disasm.BlockLabel(b))
			if landings[b] {
				out.WriteString("  ; landing") // no jump leads here
			}
			out.WriteByte('\n')
		}
		if line.Label != "" {
			fmt.Fprintf(&out, "%s:\n", line.Label)
		}
		fmt.Fprintf(&out, "%6x  %s  %s", line.Offset, encoding(code.Machine, line), line.Text)
		if note := s.explain(line.Symbol); note != "" {
			fmt.Fprintf(&out, "  ; %s", note)
		}
		out.WriteByte('\n')
	}
	return out.String(), nil
}

func disassemble(code *compile.Emitted) []disasm.Line {
	return disasm.List(disasm.Function{Machine: code.Machine, Symbol: code.Symbol, Landmarks: code.Landmarks, Blocks: code.Blocks})
}

// encoding shows an instruction's bytes in a column. Data shows its own.
func encoding(machine obj.Machine, line disasm.Line) string {
	bytes, width := line.Bytes, 24
	if strings.HasPrefix(line.Text, ".") {
		bytes = nil
	}
	if machine == obj.ARM64 {
		width = 8
	}
	return fmt.Sprintf("%-*x", width, bytes)
}

// explain says what a symbol stands for, if its own name does not.
func (s *Subject) explain(symbol string) string {
	if number, ok := strings.CutPrefix(symbol, "runtime.trap"); ok {
		if code, err := strconv.Atoi(number); err == nil {
			return abi.Trap(code).Message()
		}
	}
	if label := s.labels[symbol]; label != "" && label != symbol {
		return terminal.Printable(label)
	}
	return ""
}
