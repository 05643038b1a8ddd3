package codegen

import (
	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/ssa"
)

// Frame lays out a function's stack. From high addresses to low:
//
//	stack results, stack parameters
//	return address, caller's frame pointer    <- frame pointer
//	callee-saved registers
//	spill slots
//	locals
//	outgoing results, outgoing arguments      <- stack pointer
//
// Every part is 16-aligned.
type Frame struct {
	Saved ssa.RegSet
	// Linked frames have a frame pointer. Any other only saves registers.
	Linked bool
	// Size is the distance from the frame pointer to the stack pointer.
	Size int32
	// ParamBytes is what the function pops when it returns.
	ParamBytes int32

	savedBytes, localsOffset int32
}

// ProbeInterval is how far the stack pointer may move without touching the
// stack. The guard below the stack is larger.
const ProbeInterval = 4096

// NewFrame lays out the frame of an allocated function.
func NewFrame(f *ssa.Func, m *regalloc.Machine, alloc *regalloc.Allocation) Frame {
	fr := Frame{Saved: alloc.Used & m.CalleeSaved, ParamBytes: m.StackParams(f)}
	fr.savedBytes = int32(8*fr.Saved.Len()+15) &^ 15
	fr.localsOffset = -fr.savedBytes - alloc.SlotBytes - int32(f.Locals)
	fr.Size = alloc.OutgoingBytes - fr.localsOffset
	fr.Linked = fr.Size > fr.savedBytes || fr.ParamBytes > 0 || len(f.Results) > 1 || hasCall(f)
	return fr
}

func hasCall(f *ssa.Func) bool {
	for _, b := range f.Order() {
		for _, v := range f.Block(b).Insts {
			if f.At(v).Op == ssa.OpCall {
				return true
			}
		}
	}
	return false
}

// Offset returns the distance of a stack place from the frame pointer.
func (fr *Frame) Offset(loc regalloc.Loc) int32 {
	switch offset := loc.Offset(); loc.Kind() {
	case regalloc.Incoming:
		return 16 + offset
	case regalloc.Outgoing:
		return offset - fr.Size
	case regalloc.InLocals:
		return fr.localsOffset + offset
	default:
		// The first slots are nearest, where displacements are short.
		return -fr.savedBytes - offset&^15 - 16 + offset&15
	}
}

// Local returns the distance of an OpSlot's address from the frame pointer.
func (fr *Frame) Local(slot *ssa.Inst) int32 { return fr.localsOffset + int32(slot.Aux) }
