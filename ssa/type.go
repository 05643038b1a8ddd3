package ssa

// Type is the type of a value. Addresses are I64.
type Type uint8

// The types. An instruction that defines no value is Void.
const (
	Void Type = iota
	I32
	I64
	F32
	F64
	V128
	// Ref is a reference that the collector may move: 0 for null, odd for an integer,
	// and otherwise an offset into the heap. It takes no arithmetic, but may be the
	// index of a memory operand, so no derived pointer exists. None reaches selection.
	Ref

	NumTypes
)

var (
	typeNames = [...]string{"void", "i32", "i64", "f32", "f64", "v128", "ref"}
	typeSizes = [...]uint8{0, 4, 8, 4, 8, 16, 4}
)

func (t Type) String() string { return typeNames[t] }

var singleTypes = [...][]Type{I32: {I32}, I64: {I64}, F32: {F32}, F64: {F64}, V128: {V128}, Ref: {Ref}}

// List returns the list of just t, or an empty one for Void. It must not be changed.
func (t Type) List() []Type { return singleTypes[t] }

// Size is the type's size in bytes.
func (t Type) Size() uint8 { return typeSizes[t] }

// Bits is the type's size in bits.
func (t Type) Bits() int { return 8 * int(typeSizes[t]) }

// IsInt reports whether t is I32 or I64.
func (t Type) IsInt() bool { return t == I32 || t == I64 }

// IsFloat reports whether t is F32 or F64.
func (t Type) IsFloat() bool { return t == F32 || t == F64 }

// Cond is the relation that a comparison tests.
type Cond uint8

// The relations, each beside its negation. With a NaN operand FNe and the FNot
// relations hold, and the other floating-point ones do not.
const (
	NoCond Cond = iota
	_
	Eq
	Ne
	LtS
	GeS
	GtS
	LeS
	LtU
	GeU
	GtU
	LeU
	FEq
	FNe
	FLt
	FNotLt
	FGt
	FNotGt
	FLe
	FNotLe
	FGe
	FNotGe
)

var condNames = [...]string{
	"", "", "eq", "ne", "lt_s", "ge_s", "gt_s", "le_s", "lt_u", "ge_u", "gt_u", "le_u",
	"feq", "fne", "flt", "fnlt", "fgt", "fngt", "fle", "fnle", "fge", "fnge",
}

var swappedConds = [...]Cond{
	Eq: Eq, Ne: Ne, LtS: GtS, GeS: LeS, GtS: LtS, LeS: GeS, LtU: GtU, GeU: LeU, GtU: LtU, LeU: GeU,
	FEq: FEq, FNe: FNe, FLt: FGt, FNotLt: FNotGt, FGt: FLt, FNotGt: FNotLt,
	FLe: FGe, FNotLe: FNotGe, FGe: FLe, FNotGe: FNotLe,
}

func (c Cond) String() string { return condNames[c] }

// Negated returns the relation that holds exactly when c does not.
func (c Cond) Negated() Cond { return c ^ 1 }

// Swapped returns the relation that b has to a when a has c to b.
func (c Cond) Swapped() Cond { return swappedConds[c] }

// IsFloat reports whether c compares floating-point numbers.
func (c Cond) IsFloat() bool { return c >= FEq }

// Heap is a class of storage. Accesses to different classes never overlap.
type Heap uint16

const (
	// HeapNone is storage that does not change while the function runs. A call
	// of this class writes nothing.
	HeapNone Heap = iota
	// HeapAll overlaps every class but HeapNone. Only calls and fences have it.
	HeapAll
	// FirstHeap is the first of the classes that a front end hands out.
	FirstHeap
	// HeapRoots is where references are kept while the collector may move them.
	HeapRoots Heap = 1<<16 - 1
)

// Overlaps reports whether a write to one class can change a read of the other.
func (h Heap) Overlaps(other Heap) bool {
	return h != HeapNone && other != HeapNone && (h == other || h == HeapAll || other == HeapAll)
}

// Access says what is known about the address of a memory operand.
type Access uint8

const (
	// NoAccess marks an instruction without a memory operand.
	NoAccess Access = iota
	// Free addresses are valid wherever the instruction's operands exist.
	Free
	// Checked addresses are valid because of a test that ran earlier.
	Checked
	// Guarded addresses may be invalid, and the access is then a trap.
	Guarded
)

var accessNames = [...]string{"", "free", "checked", "guarded"}

func (a Access) String() string { return accessNames[a] }
