package ssa

// The atomic ops are sequentially consistent. All but the fence end in a memory
// operand, as OpLoad does, whose address is a multiple of its Size. They take the
// low Size bytes of their operands, and zero-extend what they read.
//
// Each counts as a read and a write of its whole class, even the load: another
// thread's writes may become visible there, and this one's may be published.
const (
	OpAtomicLoad  Op = firstAtomicOp + iota
	OpAtomicStore    // the value comes first

	// These combine their first operand into memory, and give what was there.
	OpAtomicAdd
	OpAtomicSub
	OpAtomicAnd
	OpAtomicOr
	OpAtomicXor
	OpAtomicExchange
	// OpAtomicCompareExchange stores its second operand if it finds the first.
	OpAtomicCompareExchange

	OpFence

	endAtomicOps
)

const firstAtomicOp Op = 224

var atomicOps = [endAtomicOps]OpInfo{
	OpAtomicLoad:            {Name: "atomic_load", Sig: "i:lw", Effects: Reads | Writes},
	OpAtomicStore:           {Name: "atomic_store", Sig: "-:ilw", Effects: Reads | Writes},
	OpAtomicAdd:             {Name: "atomic_add", Sig: "i:=lw", Effects: Reads | Writes},
	OpAtomicSub:             {Name: "atomic_sub", Sig: "i:=lw", Effects: Reads | Writes},
	OpAtomicAnd:             {Name: "atomic_and", Sig: "i:=lw", Effects: Reads | Writes},
	OpAtomicOr:              {Name: "atomic_or", Sig: "i:=lw", Effects: Reads | Writes},
	OpAtomicXor:             {Name: "atomic_xor", Sig: "i:=lw", Effects: Reads | Writes},
	OpAtomicExchange:        {Name: "atomic_exchange", Sig: "i:=lw", Effects: Reads | Writes},
	OpAtomicCompareExchange: {Name: "atomic_compare_exchange", Sig: "i:==lw", Effects: Reads | Writes},
	OpFence:                 {Name: "fence", Sig: "-:", Effects: Reads | Writes},
}

// IsAtomic reports whether op is a generic atomic access or the fence.
func (op Op) IsAtomic() bool { return firstAtomicOp <= op && op < endAtomicOps }

// AtomicLoad appends an atomic read of m.
func (b *Builder) AtomicLoad(t Type, m Mem) Value { return b.Load(OpAtomicLoad, t, m) }

// AtomicStore appends an atomic write of value to m.
func (b *Builder) AtomicStore(m Mem, value Value) Value {
	return b.access(OpAtomicStore, Void, b.F.At(value).Type, m, []Value{value})
}

// AtomicUpdate appends an op from OpAtomicAdd to OpAtomicExchange, and returns
// what m held before.
func (b *Builder) AtomicUpdate(op Op, m Mem, value Value) Value {
	return b.Load(op, b.F.At(value).Type, m, value)
}

// CompareExchange appends a write of replacement to m, if that holds expected,
// and returns what m held before.
func (b *Builder) CompareExchange(m Mem, expected, replacement Value) Value {
	return b.Load(OpAtomicCompareExchange, b.F.At(expected).Type, m, expected, replacement)
}

// Fence appends a barrier that no access to the class crosses.
func (b *Builder) Fence(heap Heap) { b.F.At(b.Emit(OpFence, Void)).Heap = heap }
