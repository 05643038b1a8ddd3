// Package arm64 is the AArch64 back end, for ARMv8.0 with NEON: op descriptions,
// selection and encoding.
//
// It is a compiler internal, not an offered API: it may change in any release.
package arm64

import (
	"strconv"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
)

// The registers, numbered as they are encoded, with the vector ones from 32.
const (
	x0 ssa.Reg = iota
	x1
	x2
	x3
	x4
	x5
	x6
	x7
	x8

	// The scratch registers are never allocated: they serve within one op or one
	// move. A linker's veneer may overwrite the integer ones at any call.
	scratch      ssa.Reg = 16
	farScratch   ssa.Reg = 17 // for an offset that does not fit its instruction
	pairScratch          = v0 + 30
	floatScratch         = v0 + 31

	firstSaved ssa.Reg = 19
	// memoryBase always holds abi.FixedMemoryBase.
	memoryBase ssa.Reg = 28
	fp         ssa.Reg = 29
	lr         ssa.Reg = 30
	// Number 31 is one or the other, as each instruction defines.
	sp, zr ssa.Reg = 31, 31

	v0 ssa.Reg = 32
)

func span(first, last ssa.Reg) (regs []ssa.Reg) {
	for r := first; r <= last; r++ {
		regs = append(regs, r)
	}
	return regs
}

func registerNames() (names []string) {
	for _, bank := range [...]string{"x", "v"} {
		for n := range 32 {
			names = append(names, bank+strconv.Itoa(n))
		}
	}
	return names
}

// registers follows C's convention, except that a call keeps no vector register:
// C keeps only the low halves of v8 to v15, which would not hold a V128.
var registers = regalloc.Machine{
	Names: registerNames(),
	Allocatable: [...]ssa.RegSet{
		ssa.Regs(span(x0, memoryBase-1)...) &^ ssa.Regs(scratch, farScratch),
		ssa.Regs(span(v0, pairScratch-1)...),
	},
	CalleeSaved: ssa.Regs(span(firstSaved, memoryBase-1)...),
	Args:        [...][]ssa.Reg{span(x0, x7), span(v0, v0+7)},
	Results:     [...][]ssa.Reg{span(x0, x7), span(v0, v0+7)},
	CallTarget:  x8,
}

type target struct {
	baseline abi.Baseline
	ops      ssa.OpTable
}

// NewTarget returns the target. Every processor that runs Linux has its baseline.
func NewTarget(baseline abi.Baseline) codegen.Target { return &target{baseline, opTable()} }

func (t *target) Baseline() abi.Baseline     { return t.baseline }
func (*target) Machine() obj.Machine         { return obj.ARM64 }
func (*target) Registers() *regalloc.Machine { return &registers }
func (t *target) Ops() ssa.OpTable           { return t.ops }
func (*target) Stub(name string) *obj.Symbol { return stub(name) }
func (*target) TearsStores() bool            { return true }

type backend struct {
	selector
	emitter
	ops ssa.OpTable
}

func (t *target) NewBackend() codegen.Backend {
	b := &backend{ops: t.ops}
	b.bindControl()
	return b
}

func (b *backend) Select(f *ssa.Func) { b.Run(f, b.ops, b.lower) }

func (b *backend) Emit(f *ssa.Func, alloc *regalloc.Allocation, layout *codegen.Layout) *codegen.Code {
	return b.function(f, alloc, layout)
}
