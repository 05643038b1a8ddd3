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
)

// Assembly returns the function's machine code, disassembled.
func (s *Subject) Assembly() (string, error) {
	code, err := s.inspector.Compile(s.function, func(compile.Stage) {})
	if err != nil {
		return "", err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "; %q, %d bytes\n", s.function.Label, len(code.Symbol.Bytes))
	annotate := s.annotator(code)
	for _, line := range disassemble(code) {
		for _, b := range line.Blocks {
			fmt.Fprintf(&out, "%s:\n", disasm.BlockLabel(b))
		}
		if line.Label != "" {
			fmt.Fprintf(&out, "%s:\n", line.Label)
		}
		fmt.Fprintf(&out, "%6x  %s  %s", line.Offset, encoding(code.Machine, line), line.Text)
		if note := annotate(line); note != "" {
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

// annotator returns what to say beside each line of the code. No jump shows how an
// exception gets from a call to its landing.
func (s *Subject) annotator(code *compile.Emitted) func(disasm.Line) string {
	landingOf, isLanding := map[uint32]uint32{}, map[uint32]bool{}
	for _, call := range code.Symbol.Unwind.Calls {
		if call.Landing != 0 {
			landingOf[call.Return], isLanding[call.Landing] = call.Landing, true
		}
	}
	return func(line disasm.Line) string {
		note := s.explain(line.Symbol)
		if landing, ok := landingOf[line.Offset+uint32(len(line.Bytes))]; ok {
			note += fmt.Sprintf(" (throws to %x)", landing)
		}
		if isLanding[line.Offset] {
			note += " (an exception lands here)"
		}
		return strings.TrimPrefix(note, " ")
	}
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
