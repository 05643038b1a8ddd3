package codegen

import (
	"slices"

	"github.com/ingot-wasm/ingot/codegen/obj"
)

// unwinding is the part of a Buffer that follows the state of the frame.
type unwinding struct {
	state      obj.FrameState
	steps      []pendingStep
	saves      []obj.Save
	calls      []pendingCall
	rootBase   int32
	denseRoots uint32
}

type pendingCall struct {
	after   mark
	landing Label // or 0
	roots   []uint32
}

type pendingStep struct {
	at    mark
	state obj.FrameState
}

// FrameState returns the state in which the next instruction runs.
func (b *Buffer) FrameState() obj.FrameState { return b.unwinding.state }

// SetFrameState gives the state in which the code that follows runs.
func (b *Buffer) SetFrameState(state obj.FrameState) {
	u := &b.unwinding
	if state == u.state {
		return
	}
	if last := len(u.steps) - 1; last >= 0 && u.steps[last].at == b.here() {
		u.steps = u.steps[:last]
	}
	u.state, u.steps = state, append(u.steps, pendingStep{b.here(), state})
}

// NoteSave says where the function keeps a register while its state is Saved.
func (b *Buffer) NoteSave(save obj.Save) { b.unwinding.saves = append(b.unwinding.saves, save) }

// OpenState is the state between the prologue and an epilogue.
func (fr *Frame) OpenState(pushedBytes int32) obj.FrameState {
	if fr.Linked {
		return obj.FrameState{Kind: obj.Linked, Saved: fr.Saved != 0}
	}
	return obj.FrameState{Depth: pushedBytes, Saved: fr.Saved != 0}
}

func (b *Buffer) finishUnwind() obj.Unwind {
	u := &b.unwinding
	if len(u.steps) == 0 {
		return obj.Unwind{}
	}
	steps := make([]obj.Step, len(u.steps))
	for i, step := range u.steps {
		steps[i] = obj.Step{Offset: uint32(b.address(step.at)), FrameState: step.state}
	}
	unwind := obj.Unwind{Steps: steps, Saves: slices.Clone(u.saves), RootBase: u.rootBase, DenseRoots: u.denseRoots}
	for _, pending := range u.calls {
		call := obj.Call{Return: uint32(b.address(pending.after)), Roots: pending.roots}
		if pending.landing != 0 {
			call.Landing = uint32(b.address(b.labels[pending.landing]))
		}
		unwind.Calls = append(unwind.Calls, call)
	}
	return unwind
}
