package wasm

import "slices"

// Reader decodes an expression one instruction at a time. A copy of a Reader
// continues independently from the same place.
type Reader struct {
	cursor
}

// NewReader returns a Reader at the start of e.
func NewReader(e Expr) Reader { return Reader{cursor{data: e.Code, base: e.Offset}} }

// Offset returns the position of the next instruction in the module's binary.
func (r *Reader) Offset() uint32 { return r.offset() }

// Err returns the [*Error] that stopped Next, if any. There is none in a
// module that has been validated.
func (r *Reader) Err() error {
	if r.err == nil {
		return nil
	}
	return r.err
}

// Next reads an instruction into in. It returns false once the final end has
// been read, or on an error. It allocates only to grow in.Labels.
func (r *Reader) Next(in *Instr) bool {
	if r.pos >= len(r.data) {
		return false
	}
	code := r.data[r.pos]
	// Assigning a whole Instr would go through a temporary, at twice the cost.
	in.Op, in.Align, in.Lane, in.Offset = plainOps[code], 0, 0, r.offset()
	in.Index, in.Index2, in.MemOffset, in.Bits, in.V128 = 0, 0, 0, 0, [16]byte{}
	in.Type, in.Block, in.Labels = 0, BlockType{}, in.Labels[:0]
	r.pos++
	if in.Op == OpInvalid {
		in.Op = r.prefixed(code, in.Offset)
	}
	switch opTable[in.Op].Imm {
	case ImmNone:
	case ImmLabel, ImmFunc, ImmLocal, ImmGlobal, ImmTable, ImmElem, ImmData:
		in.Index = r.u32()
	case ImmIndirect, ImmTableInit, ImmTableCopy:
		in.Index, in.Index2 = r.u32(), r.u32()
	case ImmMemory:
		in.Index = r.memoryIndex()
	case ImmMemoryInit:
		in.Index, in.Index2 = r.u32(), r.memoryIndex()
	case ImmMemoryCopy:
		in.Index, in.Index2 = r.memoryIndex(), r.memoryIndex()
	case ImmBlock:
		in.Block = r.blockType()
	case ImmLabels:
		n := r.length() + 1
		in.Labels = slices.Grow(in.Labels, n)[:n]
		for i := range in.Labels {
			in.Labels[i] = r.u32()
		}
	case ImmMemArg:
		r.memArg(in)
	case ImmMemArgLane:
		r.memArg(in)
		in.Lane = r.byte()
	case ImmLane:
		in.Lane = r.byte()
	case ImmI32:
		in.Bits = uint64(uint32(r.leb(32, true)))
	case ImmI64:
		in.Bits = r.leb(64, true)
	case ImmF32:
		in.Bits = r.fixed(4)
	case ImmF64:
		in.Bits = r.fixed(8)
	case ImmV128, ImmShuffle:
		copy(in.V128[:], r.bytes(16))
	case ImmHeapType:
		in.Type = r.heapType()
	case ImmSelect:
		in.Type = r.selectType()
	}
	return r.err == nil
}

// prefixed finishes reading an opcode whose first byte is not one by itself.
func (r *Reader) prefixed(first byte, start uint32) Opcode {
	if first < PrefixGC || first > PrefixAtomic {
		if later, ok := laterOpByCode(0, uint32(first)); ok {
			r.needs(start, later.feature, later.name)
		}
		r.malformed(start, "illegal opcode %#02x", first)
		return OpInvalid
	}
	code := r.u32()
	if ops := prefixedOps[first-PrefixGC]; code < uint32(len(ops)) && ops[code] != OpInvalid {
		return ops[code]
	}
	if later, ok := laterOpByCode(first, code); ok {
		r.needs(start, later.feature, later.name)
	}
	r.malformed(start, "illegal opcode %#02x %#02x", first, code)
	return OpInvalid
}

func (r *Reader) blockType() BlockType {
	switch first := r.peek(); {
	case first == emptyBlockType:
		r.pos++
		return BlockType{}
	case first > emptyBlockType && first < 0x80: // a negative number of one byte
		return BlockType{Result: r.valType()}
	}
	start := r.offset()
	index := int64(r.leb(33, true))
	if index < 0 {
		r.malformed(start, "malformed block type %d", index)
	}
	return BlockType{Index: uint32(index), HasIndex: true}
}

func (r *Reader) heapType() ValType {
	if first := r.peek(); r.left() > 0 && (first < 0x40 || first >= 0x80) {
		r.needs(r.offset(), FunctionReferences, "a reference to a defined type")
	}
	return r.refType()
}

// selectType returns zero for a list of other than one type, which is well
// formed and left to the validator to refuse.
func (r *Reader) selectType() (t ValType) {
	n := r.length()
	for range n {
		t = r.valType()
	}
	if n != 1 {
		return 0
	}
	return t
}

func (r *Reader) memoryIndex() uint32 {
	start := r.offset()
	if r.byte() != 0 {
		r.needs(start, MultiMemory, "zero byte expected: a memory index")
	}
	return 0
}

func (r *Reader) memArg(in *Instr) {
	start := r.offset()
	align := r.u32()
	if align >= 32 {
		if align&^(memArgHasIndex-1) == memArgHasIndex {
			r.needs(start, MultiMemory, "malformed memop flags: a memory index")
		}
		r.malformed(start, "malformed memop flags %#x", align)
	}
	in.Align, in.MemOffset = uint8(align), uint64(r.u32())
}
