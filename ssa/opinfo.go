package ssa

import (
	"iter"
	"math/bits"
	"slices"
)

// Op indexes an OpTable.
type Op uint16

// The three ranges of an OpTable; scalar ops start at zero.
const (
	FirstVectorOp  Op = 96
	FirstMachineOp Op = 256
)

// OpInfo is everything that target-independent code knows about an op.
type OpInfo struct {
	Name string
	// Sig gives the result type, a colon, and the operand types, a letter each:
	// w is I32, l is I64, v is V128, r is Ref, x is I32 or Ref, i any integer,
	// f any float, * any type, - Void, ? any type or Void, and = the same as the one
	// before. A final dot admits any further operands. An empty Sig admits everything.
	Sig     string
	Effects Effects
	// Commutative ops may exchange their first two operands.
	Commutative bool
	// Cheap machine ops have only constant operands, and are better repeated
	// than spilled. They leave the condition flags alone or do not need them kept.
	Cheap bool
	// Latency is how many cycles a machine op's result takes. A target gives it for
	// every op, or for none if its processors all reorder instructions themselves.
	Latency uint8
	// Fold computes a scalar op whose operands are constants.
	Fold Folder
	Constraints
}

// Constraints are what a machine op demands of the register allocator. An
// operand that is a constant is an immediate, and takes no register.
type Constraints struct {
	// FixedArgs and FixedResult each hold the one register that is acceptable,
	// or nothing if any will do.
	FixedArgs   [3]RegSet
	FixedResult RegSet
	// SecondResult is where a Pinned op with a FixedResult leaves another, which
	// an OpResult names. It is among the Clobbers.
	SecondResult RegSet
	// Clobbers are overwritten by the op. They may hold its operands only if it
	// is neither Early nor has a fixed operand.
	Clobbers RegSet
	// SlotArgs has a bit for the operand that can be read from a stack slot,
	// if the instruction has no other memory operand.
	SlotArgs uint8
	Tie      Tie
	// Early ops write the result while operands are still to be read.
	Early bool
}

// Tie says that a machine op overwrites an operand with its result. If the two
// are given different places, the target first copies that operand, which may
// therefore be in a stack slot.
type Tie uint8

// The kinds of tie.
const (
	TieFirst  Tie = iota + 1
	TieEither     // the target can exchange the first two operands, if neither is in memory
)

// OpTable describes the generic ops and those of one target.
type OpTable []OpInfo

// GenericOps is the table in force before instruction selection.
var GenericOps = genericOps()

func genericOps() OpTable {
	table := make(OpTable, FirstMachineOp)
	copy(table, wideOps[:])
	copy(table, atomicOps[:])
	copy(table, vectorOps[:])
	copy(table, scalarOps[:])
	return table
}

// NewOpTable returns the generic ops followed by machine, from FirstMachineOp.
func NewOpTable(machine []OpInfo) OpTable { return slices.Concat(GenericOps, machine) }

// Effects is what an instruction does besides computing its value.
type Effects uint8

const (
	// Reads and Writes concern the instruction's heap class.
	Reads Effects = 1 << iota
	Writes
	// MayTrap instructions can end the program, or never finish.
	MayTrap
	// NeedsCheck instructions are safe only thanks to an earlier test or branch.
	NeedsCheck
	// Pinned instructions take their meaning from where they stand.
	Pinned
	// Terminates marks the last instruction of a block.
	Terminates
)

// Removable reports whether the instruction can go once its value is unused.
func (e Effects) Removable() bool { return e&(Writes|MayTrap|Terminates) == 0 }

// CanMoveUp reports whether the instruction may run earlier, and on paths where
// it did not. One that Reads must also stay below the last write to its class.
func (e Effects) CanMoveUp() bool { return e&^Reads == 0 }

// CanMoveDown reports whether the instruction may run later, or not at all on
// paths that do not use it.
func (e Effects) CanMoveDown() bool { return e&^NeedsCheck == 0 }

// Info returns the row that describes op.
func (f *Func) Info(op Op) *OpInfo { return &f.Ops[op] }

var accessEffects = [...]Effects{Checked: NeedsCheck, Guarded: MayTrap}

// Effects derives an instruction's effects from its row and its memory operand.
func (f *Func) Effects(in *Inst) Effects {
	e := f.Ops[in.Op].Effects
	if in.Access != NoAccess {
		e |= accessEffects[in.Access]
		if e&Writes == 0 && in.Heap != HeapNone {
			e |= Reads
		}
	}
	return e
}

// Reg is a machine register, numbered by its target.
type Reg uint8

// RegSet is a set of registers.
type RegSet uint64

// Regs returns the set of the given registers.
func Regs(regs ...Reg) RegSet {
	var s RegSet
	for _, r := range regs {
		s |= 1 << r
	}
	return s
}

// Has reports whether r is in the set.
func (s RegSet) Has(r Reg) bool { return s>>(r&63)&1 != 0 }

// First returns the lowest register of a set that is not empty.
func (s RegSet) First() Reg { return Reg(bits.TrailingZeros64(uint64(s))) }

// Len returns how many registers the set holds.
func (s RegSet) Len() int { return bits.OnesCount64(uint64(s)) }

// All yields the registers in rising order.
func (s RegSet) All() iter.Seq[Reg] {
	return func(yield func(Reg) bool) {
		for rest := s; rest != 0 && yield(rest.First()); rest &= rest - 1 {
		}
	}
}
