// Package amd64 is the x86-64 back end: op descriptions, selection and encoding.
//
// It is a compiler internal, not an offered API: it may change in any release.
package amd64

import (
	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
)

// The registers, numbered as they are encoded, with the vector ones from 16.
const (
	rax ssa.Reg = iota
	rcx
	rdx
	rbx
	rsp
	rbp
	rsi
	rdi
	r8
	r9
	r10
	r11
	r12
	r13
	r14
	r15
	xmm0

	// scratch is never allocated: it serves within one op or one move.
	scratch = xmm0 + 15
)

var registers = regalloc.Machine{
	Names: []string{
		"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
		"xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",
		"xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15",
	},
	Allocatable: [...]ssa.RegSet{0xffff &^ ssa.Regs(rsp, rbp), 0x7fff << xmm0},
	CalleeSaved: ssa.Regs(rbx, r12, r13, r14, r15),
	Args: [...][]ssa.Reg{
		{rdi, rsi, rdx, rcx, r8, r9, r10, rax},
		{xmm0, xmm0 + 1, xmm0 + 2, xmm0 + 3, xmm0 + 4, xmm0 + 5, xmm0 + 6, xmm0 + 7},
	},
	Results:    [...][]ssa.Reg{{rax, rdx}, {xmm0, xmm0 + 1}},
	CallTarget: r11,
}

type target struct {
	baseline abi.Baseline
	ops      ssa.OpTable
	pic      bool
}

// NewTarget returns the target for a baseline. x86-64-v2 has SSE4.2 and POPCNT,
// and x86-64-v3 adds AVX2, BMI2 and LZCNT.
func NewTarget(baseline abi.Baseline) codegen.Target {
	return &target{baseline: baseline, ops: opTable(baseline == abi.BaselineAMD64V3)}
}

func (t *target) Baseline() abi.Baseline     { return t.baseline }
func (*target) Machine() obj.Machine         { return obj.AMD64 }
func (*target) Registers() *regalloc.Machine { return &registers }
func (t *target) Ops() ssa.OpTable           { return t.ops }
func (*target) Stub(name string) *obj.Symbol { return Stub(name) }
func (*target) TearsStores() bool            { return false }

type backend struct {
	selector
	emitter
}

func (t *target) NewBackend() codegen.Backend {
	b := &backend{selector: selector{ops: t.ops, v3: t.baseline == abi.BaselineAMD64V3, pic: t.pic}}
	b.avx = b.v3
	b.bindControl()
	return b
}

func (b *backend) Select(f *ssa.Func) { b.Run(f, b.ops, b.lower) }

func (b *backend) Emit(f *ssa.Func, alloc *regalloc.Allocation, layout *codegen.Layout) *codegen.Code {
	return b.function(f, alloc, layout)
}
