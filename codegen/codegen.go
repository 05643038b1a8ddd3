// Package codegen is what the back ends share: the interface of a target, block
// layout, frames and the code buffer. It imports no target.
//
// It is a compiler internal, not an offered API: it may change in any release.
package codegen

import (
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
)

// Target is an instruction set at one CPU baseline. It is safe for concurrent use.
type Target interface {
	Machine() obj.Machine
	Baseline() abi.Baseline
	Registers() *regalloc.Machine
	// Ops describes the ops that selection produces.
	Ops() ssa.OpTable
	// Stub returns a hand-written part of the runtime, or nil if name is none.
	Stub(name string) *obj.Symbol
	// TearsStores reports whether a store that faults may have written some of its bytes.
	TearsStores() bool
	NewBackend() Backend
}

// Backend compiles one function at a time, and keeps its storage between them.
type Backend interface {
	// Select rewrites generic ops as machine ops. Phis, parameters, calls and
	// their results, roots, jumps, catches and returns stay generic. From here on an
	// I32 is always zero-extended, in a register or a slot.
	Select(f *ssa.Func)
	Emit(f *ssa.Func, alloc *regalloc.Allocation, layout *Layout) *Code
	// Landmarks describes the code that Emit last returned.
	Landmarks() Landmarks
}

// Code is a compiled function.
type Code struct {
	Symbol *obj.Symbol
	// Origins, in address order, cover every instruction that can trap or call, and
	// every other too if the function HasLines.
	Origins []Origin
}

// Origin says that the code from Offset on came from Pos in the module.
type Origin struct{ Offset, Pos uint32 }
