package codegen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/amd64"
	"github.com/ingot-wasm/ingot/codegen/arm64"
	"github.com/ingot-wasm/ingot/internal/disasm"
	"github.com/ingot-wasm/ingot/internal/golden"
	"github.com/ingot-wasm/ingot/opt"
	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
)

// TestGolden shows the machine code that both targets make of the same SSA.
func TestGolden(t *testing.T) {
	golden.Run(t, "testdata/*.txtar", func(t *testing.T, c *golden.Case) {
		for name, target := range map[string]codegen.Target{
			"x86-64-v3": amd64.NewTarget(abi.BaselineAMD64V3), "armv8.0": arm64.NewTarget(abi.BaselineAny),
		} {
			var got strings.Builder
			for text := range strings.SplitSeq(c.Section("in"), "\n\n") {
				f, err := ssa.Parse(text, ssa.GenericOps)
				if err != nil {
					t.Fatal(err)
				}
				got.WriteString(listing(t, target, f))
			}
			c.Check(name, got.String())
		}
	})
}

// listing takes f from selection on, and leaves out the padding.
func listing(t *testing.T, target codegen.Target, f *ssa.Func) string {
	var o opt.Optimizer
	var layout codegen.Layout
	backend, machine := target.NewBackend(), target.Registers()
	for bank, regs := range machine.Allocatable {
		o.Registers[bank] = regs.Len()
	}
	backend.Select(f)
	o.MoveCode(f)
	o.NumberMachineValues(f)
	new(codegen.Scheduler).Run(f, machine)
	if err := f.Verify(); err != nil {
		t.Fatalf("%v\n%s", err, f)
	}
	allocation := (&regalloc.Allocator{Machine: machine}).Allocate(f)
	if err := regalloc.Check(f, machine, allocation); err != nil {
		t.Fatalf("%v\n%s", err, f)
	}
	layout.Arrange(f, allocation)
	code := backend.Emit(f, allocation, &layout)
	out := f.Name + ":\n"
	for _, line := range disasm.List(disasm.Function{Machine: target.Machine(), Symbol: code.Symbol, Landmarks: backend.Landmarks(), Blocks: layout.Order}) {
		for _, b := range line.Blocks {
			if b != ssa.Entry {
				out += disasm.BlockLabel(b) + ":\n"
			}
		}
		if line.Label != "" {
			out += line.Label + ":\n"
		}
		if !strings.HasPrefix(line.Text, "nop") {
			out += fmt.Sprintln(" ", line.Text)
		}
	}
	return out
}
