package inspect

import (
	"fmt"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/ssa"
)

// ControlFlow returns the control-flow graph after a pass, as DOT.
func (s *Subject) ControlFlow(pass string) (string, error) {
	return s.after(pass, func(stage compile.Stage) string { return s.drawing(stage).ControlFlow() })
}

// ValueGraph returns the graph of values and their uses after a pass, as DOT.
func (s *Subject) ValueGraph(pass string) (string, error) {
	return s.after(pass, func(stage compile.Stage) string { return s.drawing(stage).ValueGraph() })
}

func (s *Subject) drawing(stage compile.Stage) ssa.Drawing {
	d := ssa.Drawing{Func: stage.Func, Title: fmt.Sprintf("after %s: %s", stage.Pass, s.function.Label)}
	if stage.Allocation == nil {
		return d
	}
	d.Remark = func(b ssa.Block) string {
		if region := stage.Allocator.Region(b); region != 0 {
			return fmt.Sprintf("region %d", region)
		}
		return "on an edge"
	}
	d.Lines = func(v ssa.Value) (lines []string) {
		for _, line := range s.irLines(stage, v) {
			switch {
			case line.Places != "":
				lines = append(lines, line.Text+" ; "+line.Places)
			case line.Kind != "":
				lines = append(lines, "  "+line.Kind+" "+line.Text)
			default:
				lines = append(lines, line.Text)
			}
		}
		return lines
	}
	return d
}
