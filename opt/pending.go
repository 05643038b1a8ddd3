package opt

import "github.com/ingot-wasm/ingot/ssa"

// Simplify is not written yet.
func (o *Optimizer) Simplify(*ssa.Func) {}

// PropagateConstants is not written yet.
func (o *Optimizer) PropagateConstants(*ssa.Func) {}

// DeadCode is not written yet.
func (o *Optimizer) DeadCode(*ssa.Func) {}

// CleanGraph is not written yet.
func (o *Optimizer) CleanGraph(*ssa.Func) {}

// IfConvert is not written yet.
func (o *Optimizer) IfConvert(*ssa.Func) {}

// EliminatePartialRedundancy is not written yet.
func (o *Optimizer) EliminatePartialRedundancy(*ssa.Func) {}

// MoveCode is not written yet.
func (o *Optimizer) MoveCode(*ssa.Func) {}

// NumberMachineValues is not written yet.
func (o *Optimizer) NumberMachineValues(*ssa.Func) {}
