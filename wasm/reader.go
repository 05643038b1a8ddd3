package wasm

import "slices"

// Reader decodes an expression one instruction at a time. A copy of a Reader
// continues independently from the same place.
type Reader struct {
	cursor
}

// NewReader returns a Reader at the start of e.
func NewReader(e Expr) Reader {
	return Reader{cursor{data: e.Code, base: e.Offset, featureGate: enabling(Supported)}}
}

// Uses returns the extensions that the instructions read so far belong to.
func (r *Reader) Uses() Features { return r.used }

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
// been read, or on an error. It allocates only to grow in.Labels and
// in.Catches.
func (r *Reader) Next(in *Instr) bool {
	if r.pos >= len(r.data) {
		return false
	}
	code := r.data[r.pos]
	// Assigning a whole Instr would go through a temporary, at twice the cost.
	in.Op, in.Align, in.Lane, in.Offset = plainOps[code], 0, 0, r.offset()
	in.Index, in.Index2, in.MemOffset, in.Bits, in.V128 = 0, 0, 0, 0, [16]byte{}
	in.Type, in.Type2, in.Block, in.Labels, in.Catches = 0, 0, BlockType{}, in.Labels[:0], in.Catches[:0]
	r.pos++
	if in.Op == OpInvalid {
		in.Op = r.rareOpcode(code, in.Offset)
	}
	switch opTable[in.Op].Imm {
	case ImmNone:
	case ImmLabel, ImmFunc, ImmLocal, ImmGlobal, ImmTable, ImmElem, ImmData, ImmTag, ImmType:
		in.Index = r.u32()
	case ImmIndirect, ImmTableInit, ImmTableCopy, ImmField, ImmArrayFixed, ImmArrayData, ImmArrayElem, ImmArrayCopy:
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
		in.Type = RefType(r.heapType(), true)
	case ImmCast:
		in.Type = RefType(r.heapType(), in.Op == OpRefTestNull || in.Op == OpRefCastNull)
	case ImmBrOnCast:
		r.brOnCast(in)
	case ImmTryTable:
		in.Block = r.blockType()
		r.catches(in)
	case ImmFence:
		r.zeroByte("atomic.fence")
	case ImmSelect:
		in.Type = r.selectType()
	}
	return r.err == nil
}

// rareOpcode finishes reading an opcode whose first byte is not by itself one of
// WebAssembly 2.0.
func (r *Reader) rareOpcode(first byte, start uint32) Opcode {
	op := laterOps[first]
	switch {
	case first >= PrefixGC && first <= PrefixAtomic:
		code := r.u32()
		if ops := prefixedOps[first-PrefixGC]; code < uint32(len(ops)) {
			op = ops[code]
		}
		if op == OpInvalid {
			r.malformed(start, "illegal opcode %#02x %#02x", first, code)
		}
	case first >= firstStackSwitchingCode && int(first-firstStackSwitchingCode) < len(StackSwitchingOps):
		r.needs(start, StackSwitching, StackSwitchingOps[first-firstStackSwitchingCode])
	case op == OpInvalid:
		r.malformed(start, "illegal opcode %#02x", first)
	}
	r.require(start, opTable[op].Feature, opTable[op].Name)
	return op
}

func (r *Reader) blockType() BlockType {
	switch first := r.peek(); {
	case first == emptyBlockType:
		r.pos++
		return BlockType{}
	case isNegativeByte(first):
		return BlockType{Result: r.valType()}
	}
	return BlockType{Index: r.typeIndex("block type"), HasIndex: true}
}

func (r *Reader) brOnCast(in *Instr) {
	start := r.offset()
	flags := r.byte()
	if flags > castFromNull|castToNull {
		r.malformed(start, "malformed br_on_cast flags %#02x, want 0 to 3", flags)
	}
	in.Index = r.u32()
	in.Type2 = RefType(r.heapType(), flags&castFromNull != 0)
	in.Type = RefType(r.heapType(), flags&castToNull != 0)
}

func (r *Reader) catches(in *Instr) {
	start := r.offset()
	n := r.length()
	if n > MaxCatches {
		r.fail(start, LimitError("clauses in a try_table", int64(n), MaxCatches))
	}
	for ; n > 0 && r.err == nil; n-- {
		start := r.offset()
		c := Catch{Kind: CatchKind(r.byte())}
		if c.Kind > CatchAllRef {
			r.malformed(start, "malformed catch clause %#02x, want 0 to 3", uint8(c.Kind))
			return
		}
		if c.Kind.HasTag() {
			c.Tag = r.u32()
		}
		c.Label = r.u32()
		in.Catches = append(in.Catches, c)
	}
}

// zeroByte reads a byte that is reserved in what.
func (r *Reader) zeroByte(what string) {
	if start, b := r.offset(), r.byte(); b != 0 {
		r.malformed(start, "zero byte expected in %s, found %#02x", what, b)
	}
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
	if r.peek() != 0 {
		r.require(r.offset(), MultiMemory, "zero byte expected: a memory index")
	}
	return r.u32()
}

func (r *Reader) memArg(in *Instr) {
	start := r.offset()
	flags := r.u32()
	// WebAssembly 2.0 has five bits for the alignment. The next version has six,
	// and a flag.
	if flags >= 32 {
		if flags&^(memArgHasIndex-1) == memArgHasIndex {
			r.require(start, MultiMemory, "malformed memop flags: a memory index")
			in.Index = r.u32()
		} else if flags > memArgHasIndex || !r.enabled(MultiMemory) {
			r.malformed(start, "malformed memop flags %#x, want the logarithm of an alignment", flags)
		}
	}
	in.Align, in.MemOffset = uint8(flags%memArgHasIndex), r.size()
}
