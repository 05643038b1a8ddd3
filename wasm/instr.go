package wasm

import "encoding/binary"

// Instr is a decoded instruction. Op.Info().Imm says which fields it uses.
type Instr struct {
	Op        Opcode
	Align     uint8 // log2 of the promised alignment
	Lane      uint8
	Offset    uint32 // in the module's binary
	Index     uint32
	Index2    uint32
	MemOffset uint64
	Bits      uint64
	V128      [16]byte
	Type      ValType
	Type2     ValType
	Block     BlockType
	// Labels is overwritten in place by the next br_table read into this Instr.
	Labels []uint32
	// Catches is overwritten in place by the next try_table read into this Instr.
	Catches []Catch
}

// Catch is a clause of a try_table.
type Catch struct {
	Kind  CatchKind
	Tag   uint32 // if Kind.HasTag()
	Label uint32 // a depth, counted from outside the try_table
}

// CatchKind says which exceptions a clause takes, and what it passes to its label.
type CatchKind uint8

// The kinds, numbered as in the binary format.
const (
	CatchTag    CatchKind = iota // one tag: its values
	CatchTagRef                  // one tag: its values, then the exception
	CatchAll                     // any: nothing
	CatchAllRef                  // any: the exception
)

// HasTag reports whether the clause takes only one tag.
func (k CatchKind) HasTag() bool { return k == CatchTag || k == CatchTagRef }

// HasRef reports whether the clause passes on the exception itself.
func (k CatchKind) HasRef() bool { return k == CatchTagRef || k == CatchAllRef }

// String gives the clause's keyword in the text format.
func (k CatchKind) String() string {
	return [...]string{"catch", "catch_ref", "catch_all", "catch_all_ref"}[k]
}

const (
	emptyBlockType = 0x40
	codeRefNull    = 0x63
	codeRef        = 0x64
	// memArgHasIndex, set in the alignment, announces a memory index.
	memArgHasIndex = 0x40
	// The flags of br_on_cast say which of its types are nullable.
	castFromNull = 1
	castToNull   = 2
)

// AppendInstr appends the binary form of in to code.
func AppendInstr(code []byte, in *Instr) []byte {
	info := in.Op.Info()
	if info.Prefix == 0 {
		code = append(code, byte(info.Code))
	} else {
		code = appendU32(append(code, info.Prefix), info.Code)
	}
	switch info.Imm {
	case ImmBlock:
		code = appendBlockType(code, in.Block)
	case ImmTryTable:
		code = appendVector(appendBlockType(code, in.Block), in.Catches, appendCatch)
	case ImmLabel, ImmFunc, ImmLocal, ImmGlobal, ImmTable, ImmElem, ImmMemory, ImmData, ImmTag, ImmType:
		code = appendU32(code, in.Index)
	case ImmIndirect, ImmTableInit, ImmTableCopy, ImmMemoryInit, ImmMemoryCopy,
		ImmField, ImmArrayFixed, ImmArrayData, ImmArrayElem, ImmArrayCopy:
		code = appendU32(appendU32(code, in.Index), in.Index2)
	case ImmLabels:
		code = appendU32(code, uint32(len(in.Labels)-1))
		for _, label := range in.Labels {
			code = appendU32(code, label)
		}
	case ImmMemArg:
		code = appendMemArg(code, in)
	case ImmMemArgLane:
		code = append(appendMemArg(code, in), in.Lane)
	case ImmLane:
		code = append(code, in.Lane)
	case ImmI32:
		code = appendSigned(code, int64(int32(in.Bits)))
	case ImmI64:
		code = appendSigned(code, int64(in.Bits))
	case ImmF32:
		code = binary.LittleEndian.AppendUint32(code, uint32(in.Bits))
	case ImmF64:
		code = binary.LittleEndian.AppendUint64(code, in.Bits)
	case ImmV128, ImmShuffle:
		code = append(code, in.V128[:]...)
	case ImmHeapType, ImmCast:
		code = appendHeapType(code, in.Type.Heap())
	case ImmBrOnCast:
		flags := flagIf(in.Type2.Nullable(), castFromNull) | flagIf(in.Type.Nullable(), castToNull)
		code = appendU32(append(code, flags), in.Index)
		code = appendHeapType(appendHeapType(code, in.Type2.Heap()), in.Type.Heap())
	case ImmFence:
		code = append(code, 0)
	case ImmSelect:
		if in.Type == 0 {
			return append(code, 0)
		}
		code = appendValType(append(code, 1), in.Type)
	}
	return code
}

// NewExpr encodes instrs and the end that closes them.
func NewExpr(instrs ...Instr) Expr {
	var code []byte
	for i := range instrs {
		code = AppendInstr(code, &instrs[i])
	}
	return Expr{Code: AppendInstr(code, &Instr{Op: OpEnd})}
}

func appendBlockType(b []byte, t BlockType) []byte {
	switch {
	case t.HasIndex:
		return appendSigned(b, int64(t.Index))
	case t.Result != 0:
		return appendValType(b, t.Result)
	}
	return append(b, emptyBlockType)
}

func appendCatch(b []byte, c Catch) []byte {
	if b = append(b, byte(c.Kind)); c.Kind.HasTag() {
		b = appendU32(b, c.Tag)
	}
	return appendU32(b, c.Label)
}

func appendMemArg(b []byte, in *Instr) []byte {
	if in.Index == 0 {
		b = append(b, in.Align)
	} else {
		b = appendU32(append(b, in.Align|memArgHasIndex), in.Index)
	}
	return binary.AppendUvarint(b, in.MemOffset)
}

func appendValType(b []byte, t ValType) []byte {
	switch {
	case HeapType(t) < firstDefinedHeap:
		return append(b, byte(t))
	case t.Nullable():
		return appendHeapType(append(b, codeRefNull), t.Heap())
	}
	return appendHeapType(append(b, codeRef), t.Heap())
}

func appendHeapType(b []byte, h HeapType) []byte {
	if index, ok := h.Index(); ok {
		return appendSigned(b, int64(index))
	}
	return append(b, byte(h))
}

func appendU32(b []byte, n uint32) []byte { return binary.AppendUvarint(b, uint64(n)) }

// appendSigned appends signed LEB128, which is not the zigzag of binary.AppendVarint.
func appendSigned(b []byte, n int64) []byte {
	for ; n < -64 || n >= 64; n >>= 7 {
		b = append(b, byte(n)|0x80)
	}
	return append(b, byte(n)&0x7f)
}
