package wasm

import "strings"

// Opcode identifies an instruction. Opcodes are dense, so that they can index
// tables; they are not the codes of the binary format.
type Opcode uint16

// OpInfo describes an instruction.
type OpInfo struct {
	Name   string // in the text format
	Prefix byte   // in the binary format; zero for a one-byte instruction
	Code   uint32
	Imm    Imm
	// Type is what the instruction pops and pushes, or nil where that depends
	// on its immediates or its place. It is for a 32-bit memory or table: with a
	// 64-bit one, addresses and sizes are i64 instead.
	Type    *FuncType
	Width   uint8 // bytes that a load or store accesses
	Lanes   uint8 // bound on Instr.Lane
	Atomic  AtomicOp
	Feature Features // the extension that the instruction belongs to, if any
}

// AtomicOp says what an atomic instruction does. It accesses OpInfo.Width bytes,
// and zero-extends what it reads.
type AtomicOp uint8

// The operations. Those from AtomicAdd to AtomicCmpxchg return the old value.
const (
	NotAtomic AtomicOp = iota
	AtomicLoad
	AtomicStore
	AtomicAdd
	AtomicSub
	AtomicAnd
	AtomicOr
	AtomicXor
	AtomicXchg
	AtomicCmpxchg
	AtomicNotify
	AtomicWait
	AtomicFence
)

// The bytes that start a two-part code.
const (
	PrefixGC     = 0xfb
	PrefixMisc   = 0xfc
	PrefixVector = 0xfd
	PrefixAtomic = 0xfe
)

// Imm says which immediates follow an opcode, and so which fields of an
// [Instr] have a meaning.
type Imm uint8

// The forms of immediates.
const (
	ImmNone       Imm = iota
	ImmBlock          // Block
	ImmLabel          // Index: a depth
	ImmLabels         // Labels: depths, the default last
	ImmFunc           // Index
	ImmIndirect       // Index: type, Index2: table
	ImmLocal          // Index
	ImmGlobal         // Index
	ImmTable          // Index
	ImmTableInit      // Index: element segment, Index2: table
	ImmTableCopy      // Index: destination, Index2: source
	ImmElem           // Index
	ImmMemory         // Index
	ImmMemoryInit     // Index: data segment, Index2: memory
	ImmMemoryCopy     // Index: destination, Index2: source
	ImmData           // Index
	ImmMemArg         // Index: memory, MemOffset, Align
	ImmMemArgLane     // the same, and Lane
	ImmLane           // Lane
	ImmI32            // Bits, zero-extended
	ImmI64            // Bits
	ImmF32            // Bits, zero-extended
	ImmF64            // Bits
	ImmV128           // V128, little-endian
	ImmShuffle        // V128: sixteen lane indices
	ImmHeapType       // Type: the reference type
	ImmSelect         // Type
	ImmTag            // Index
	ImmTryTable       // Block, Catches
	ImmType           // Index
	ImmField          // Index: struct type, Index2: field
	ImmArrayFixed     // Index: array type, Index2: number of elements
	ImmArrayData      // Index: array type, Index2: data segment
	ImmArrayElem      // Index: array type, Index2: element segment
	ImmArrayCopy      // Index: destination's type, Index2: source's type
	ImmCast           // Type: the target, nullable as the opcode says
	ImmBrOnCast       // Index: a depth, Type: the target, Type2: the source
	ImmFence          // a reserved zero byte
)

// Info returns the opcode's description, which the caller must not change.
func (op Opcode) Info() *OpInfo { return &opTable[op] }

func (op Opcode) String() string { return opTable[op].Name }

// IsTailCall reports whether op is a call that takes the place of its caller.
func (op Opcode) IsTailCall() bool { return op >= OpReturnCall && op <= OpReturnCallRef }

// OpensBlock reports whether op begins a block, which an end or a delegate closes.
func (op Opcode) OpensBlock() bool { return opTable[op].Imm == ImmBlock || op == OpTryTable }

// DividesBlock reports whether op ends one arm of a block and begins the next.
func (op Opcode) DividesBlock() bool { return op == OpElse || op == OpCatch || op == OpCatchAll }

// ClosesBlock reports whether op is an end or a delegate.
func (op Opcode) ClosesBlock() bool { return op == OpEnd || op == OpDelegate }

// Follows reports whether op, which divides or closes a block, may do so after
// the arm that the instruction arm began.
func (op Opcode) Follows(arm Opcode) bool {
	switch op {
	case OpElse:
		return arm == OpIf
	case OpCatch, OpCatchAll:
		return arm == OpTry || arm == OpCatch
	case OpDelegate:
		return arm == OpTry
	}
	return true
}

// sig builds a signature from "params:results", at a letter a type.
func sig(letters string) *FuncType {
	types := func(s string) (list []ValType) {
		for _, letter := range s {
			list = append(list, ValTypes[strings.IndexRune("iIfFv", letter)])
		}
		return list
	}
	params, results, _ := strings.Cut(letters, ":")
	return &FuncType{types(params), types(results)}
}

// plainOps finds a one-byte instruction of WebAssembly 2.0 by its code, and
// laterOps one of an extension. prefixedOps finds the others by prefix, counted
// from PrefixGC, and code.
var plainOps, laterOps, prefixedOps = func() (plain, later [256]Opcode, prefixed [4][]Opcode) {
	for op := OpInvalid + 1; op < NumOpcodes; op++ {
		info := op.Info()
		if info.Prefix == 0 {
			if info.Feature == V2 {
				plain[info.Code] = op
			} else {
				later[info.Code] = op
			}
			continue
		}
		codes := &prefixed[info.Prefix-PrefixGC]
		for len(*codes) <= int(info.Code) {
			*codes = append(*codes, OpInvalid)
		}
		(*codes)[info.Code] = op
	}
	return plain, later, prefixed
}()
