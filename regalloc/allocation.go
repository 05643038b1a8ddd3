package regalloc

import (
	"fmt"
	"strings"

	"github.com/ingot-wasm/ingot/ssa"
)

// LocKind is a kind of place.
type LocKind uint8

// The kinds of place. Those on the stack are numbered by byte offset.
const (
	InReg    LocKind = iota + 1
	InSlot           // among the function's spill slots
	Incoming         // among its stack parameters and results
	Outgoing         // among the stack arguments and results of its calls
	Computed         // nowhere: a constant, or a cheap op to be repeated
	InLocals         // among the function's locals, which the allocator leaves alone
)

// Loc is the place of a value.
type Loc uint32

// NoLoc is no place.
const NoLoc Loc = 0

const locKindShift = 29

func makeLoc(kind LocKind, n int32) Loc { return Loc(kind)<<locKindShift | Loc(n) }

// RegLoc returns a register as a place.
func RegLoc(r ssa.Reg) Loc { return makeLoc(InReg, int32(r)) }

// LocalLoc returns the place that lies offset bytes into a function's locals.
func LocalLoc(offset int64) Loc { return makeLoc(InLocals, int32(offset)) }

// ComputedLoc stands for a constant or a cheap op.
func ComputedLoc(v ssa.Value) Loc { return makeLoc(Computed, int32(v)) }

// Kind returns the kind of place.
func (l Loc) Kind() LocKind { return LocKind(l >> locKindShift) }

// IsReg reports whether l is a register.
func (l Loc) IsReg() bool { return l.Kind() == InReg }

// Reg returns the register of an InReg place.
func (l Loc) Reg() ssa.Reg { return ssa.Reg(l) }

// Offset returns the position of a place on the stack.
func (l Loc) Offset() int32 { return int32(l & (1<<locKindShift - 1)) }

// Value returns what a Computed place stands for.
func (l Loc) Value() ssa.Value { return ssa.Value(l.Offset()) }

// Move copies a value between any two places, memory to memory included.
type Move struct {
	From, To Loc
	Type     ssa.Type
	// Swap exchanges the whole of two registers of one bank instead.
	Swap bool
}

// Allocation is the allocator's result.
type Allocation struct {
	// Used holds every register that the function writes, calls apart.
	Used ssa.RegSet
	// SlotBytes and OutgoingBytes are the 16-aligned sizes of those areas.
	SlotBytes, OutgoingBytes int32

	locs      []Loc
	firstLoc  []int32 // by instruction: its result's place, then its operands'
	moves     []Move
	moveEnd   []int32 // by instruction
	frameless []bool  // by block
}

func (a *Allocation) reset(f *ssa.Func) {
	*a = Allocation{
		locs: append(a.locs[:0], NoLoc), firstLoc: ssa.Cleared(a.firstLoc, f.NumValues()),
		moves: a.moves[:0], moveEnd: a.moveEnd,
	}
}

// Result returns where an instruction writes its result. It is Computed for a
// cheap op that need not run where it stands.
func (a *Allocation) Result(v ssa.Value) Loc {
	if int(v) >= len(a.firstLoc) {
		return NoLoc
	}
	return a.locs[a.firstLoc[v]]
}

// Args returns where an instruction, other than a phi or an OpResult, finds its operands.
func (a *Allocation) Args(f *ssa.Func, v ssa.Value) []Loc {
	if n := len(f.At(v).Args); n > 0 {
		return a.locs[a.firstLoc[v]+1:][:n]
	}
	return nil
}

// Before returns the moves to make, in order, before an instruction.
func (a *Allocation) Before(v ssa.Value) []Move { return a.moves[a.moveEnd[v-1]:a.moveEnd[v]] }

// HasFrame reports whether the frame exists while b runs. A target is free to
// build it on entry all the same.
func (a *Allocation) HasFrame(b ssa.Block) bool { return int(b) >= len(a.frameless) || !a.frameless[b] }

// OpensFrame reports whether the prologue goes at the start of b. Parameters and
// other values are then live in any caller-saved register.
func (a *Allocation) OpensFrame(f *ssa.Func, b ssa.Block) bool {
	return a.HasFrame(b) && (b == ssa.Entry || !a.HasFrame(f.Block(b).Preds[0].Block))
}

// Format lists the function with its places and moves.
func (a *Allocation) Format(f *ssa.Func, m *Machine) string {
	var out strings.Builder
	fmt.Fprintf(&out, "func %q {\n", f.Name)
	for _, b := range f.Order() {
		fmt.Fprintf(&out, "b%d: ; frequency %.3g\n", b, f.Frequencies().Block(b))
		for _, phi := range f.Block(b).Phis {
			fmt.Fprintf(&out, "  %s\n", f.Format(phi))
		}
		for _, v := range f.Block(b).Insts {
			for _, move := range a.Before(v) {
				fmt.Fprintf(&out, "    ; %s\n", move.Format(m))
			}
			fmt.Fprintf(&out, "  %-60s ; %s\n", f.Format(v), a.FormatPlaces(f, m, v))
		}
	}
	out.WriteString("}\n")
	return out.String()
}

func (m *Machine) describe(l Loc) string {
	switch l.Kind() {
	case InReg:
		return m.Names[l.Reg()]
	case InSlot:
		return fmt.Sprintf("slot%d", l.Offset())
	case Incoming:
		return fmt.Sprintf("in%d", l.Offset())
	case Outgoing:
		return fmt.Sprintf("out%d", l.Offset())
	case Computed:
		return fmt.Sprintf("=v%d", l.Value())
	}
	return "_"
}
