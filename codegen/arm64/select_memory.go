package arm64

import (
	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
)

// The address modes besides a base and an offset.
const (
	modeIndexed = 1 << iota
	modeScaled  // the index counts elements
	modeSymbol  // the base is the page of a symbol, which stands for the index
)

// address is the memory operand of an instruction about to be emitted.
type address struct {
	base, index ssa.Value
	offset      int64
	mode        uint8
	extension   extension
}

// maxSymbolOffset keeps the sum with a symbol's address within adrp's reach.
const maxSymbolOffset = 1 << 24

// matchAccess finds the address mode of a generic load or store.
func (s *selector) matchAccess(access *ssa.Inst) address {
	base, index := access.Address()
	offset, size := access.Aux, access.Size
	if element, ok := s.MatchElement(access); ok {
		return s.elementAddress(element, index, offset, size)
	}
	if a, ok := s.inFixedMemory(access); ok {
		return a
	}
	if x, constant, ok := s.withConst(base, ssa.OpAdd); ok && (s.F.At(x).Op == ssa.OpAddr || fitsOffset(offset+constant, size)) {
		base, offset = x, offset+constant
	}
	if constant, ok := s.F.ConstBits(index); ok {
		return s.withoutIndex(base, offset+int64(uint32(constant)), size)
	}
	// An index wraps at 32 bits, so its shift joins the address only if it cannot.
	element, shift, ok := s.shiftByConst(index, ssa.OpShl)
	if !ok || shift > maxExtendedShift || !s.IsLocal(index) || s.UpperBound(element)<<shift>>32 != 0 {
		element, shift = index, 0
	}
	// Accesses through one pointer share the sum of base and index. A lone one is
	// better served by the sum of base and offset, which no loop changes.
	_, isFixed := s.F.ConstBits(base)
	shared := offset != 0 && (s.Uses(index) > 1 || !isFixed && fitsOffset(offset, size))
	if shared && offset>>24 == 0 && fitsOffset(offset&0xfff, size) {
		return s.withOffset(s.addIndex(base, element, shift), offset, size)
	}
	a := address{base: s.reg(s.plus(base, offset)), mode: modeIndexed, extension: uxtw}
	if shift != 0 && shift == log2(size) {
		index, a.mode = element, modeIndexed|modeScaled
	}
	a.index = s.nonZero(index, 4)
	return a
}

// elementAddress starts from the array's address, which the load of its length
// shares, and adds the number last, so that the rest can leave a loop.
func (s *selector) elementAddress(element codegen.Element, reference ssa.Value, offset int64, size uint8) address {
	array := s.addIndex(element.Heap, reference, 0)
	if element.Shift != log2(size) {
		number := s.Op(ssa.OpShl, ssa.I64, s.Op(ssa.OpExtendU, ssa.I64, element.Number), s.F.Const(ssa.I64, int64(element.Shift)))
		return s.withOffset(s.Op(ssa.OpAdd, ssa.I64, array, number), offset, size)
	}
	a := address{base: s.plus(array, offset), index: s.nonZero(element.Number, 4), mode: modeIndexed, extension: uxtw}
	if element.Shift != 0 {
		a.mode |= modeScaled
	}
	return a
}

// inFixedMemory matches a 64-bit address in an executable's memory. As with an
// index, a lone access adds its offset to the base, and several share their sum.
func (s *selector) inFixedMemory(access *ssa.Inst) (address, bool) {
	base, index := access.Address()
	sum := s.F.At(base)
	if sum.Op != ssa.OpAdd || !s.F.IsConstBits(index, 0) {
		return address{}, false
	}
	for i, term := range sum.Args {
		start, ok := s.F.ConstBits(term)
		start += access.Aux
		if ok && (start == abi.FixedMemoryBase || uint64(start-abi.FixedMemoryBase) < 1<<12 && s.IsSole(base)) {
			return s.sumOf(s.F.Const(ssa.I64, start), sum.Args[1-i], access.Size), true
		}
	}
	return address{}, false
}

// addIndex extends the index only if it must, since that takes many cores a cycle.
func (s *selector) addIndex(base, index ssa.Value, shift int) ssa.Value {
	modifier := shifted(lsl, shift)
	if s.F.At(index).Op == ssa.OpWrap {
		modifier = extended(uxtw, shift)
	}
	return s.combine(opsAdd.reg, ssa.I64, base, operand{index, 4, modifier, true})
}

// plus returns base + offset, as a constant if it can.
func (s *selector) plus(base ssa.Value, offset int64) ssa.Value {
	if constant, ok := s.F.ConstBits(base); ok {
		return s.F.Const(ssa.I64, constant+offset)
	}
	if offset == 0 {
		return base
	}
	return s.Op(ssa.OpAdd, ssa.I64, base, s.F.Const(ssa.I64, offset))
}

func (s *selector) withoutIndex(base ssa.Value, offset int64, size uint8) address {
	switch in := s.F.At(base); {
	case in.Op == ssa.OpConst:
		base, offset = s.F.Const(ssa.I64, abi.FixedMemoryBase), offset+in.Aux-abi.FixedMemoryBase
	case in.Op == ssa.OpAddr && offset&int64(size-1) == 0 && uint64(offset) < maxSymbolOffset:
		// The linker aligns data to 16 bytes, so that many share a page.
		return address{base: s.inst(opPage, ssa.I64, fields(offset&^15), base), index: base, offset: offset, mode: modeSymbol}
	case in.Op == ssa.OpAdd && offset == 0 && s.IsSole(base):
		return s.sumOf(in.Args[0], in.Args[1], size)
	}
	return s.withOffset(base, offset, size)
}

// withOffset leaves the instruction as much of the offset as it can hold.
func (s *selector) withOffset(base ssa.Value, offset int64, size uint8) address {
	low := offset
	if !fitsOffset(low, size) {
		low &= 0xfff
	}
	if !fitsOffset(low, size) {
		low = 0
	}
	return address{base: s.reg(s.plus(base, offset-low)), index: s.zero(), offset: low}
}

// sumOf makes an address of two 64-bit values.
func (s *selector) sumOf(base, index ssa.Value, size uint8) address {
	if s.F.At(base).Op == ssa.OpShl {
		base, index = index, base
	}
	a := address{base: s.reg(base), mode: modeIndexed, extension: uxtx}
	if x, count, ok := s.shiftByConst(index, ssa.OpShl); ok && count == log2(size) && s.IsLocal(index) {
		index, a.mode = x, modeIndexed|modeScaled
	}
	if x, e, ok := s.extensionOf(index); ok && e&3 == uxtw && s.IsLocal(index) {
		a.index, a.extension = s.nonZero(x, 4), e
	} else {
		a.index = s.reg(index)
	}
	return a
}

// perform emits an op that stands for a generic access.
func (s *selector) perform(op ssa.Op, t ssa.Type, access *ssa.Inst, a address, args ...ssa.Value) ssa.Value {
	var buffer [4]ssa.Value
	v, in := s.Emit(op, t, append(append(buffer[:0], args...), a.base, a.index)...)
	in.Aux, in.Mode, in.Lane = a.offset, a.mode, uint8(a.extension)
	in.Size, in.Heap, in.Access, in.Pos = access.Size, access.Heap, access.Access, access.Pos
	// An index may be in range only thanks to a branch. Code motion must still
	// know that once the index is part of the base.
	if _, index := access.Address(); in.Access == ssa.Free && !s.F.At(index).IsConst() {
		in.Access = ssa.Checked
	}
	return v
}

// load performs a generic load, for a result of type t.
func (s *selector) load(t ssa.Type, access *ssa.Inst, signed bool) ssa.Value {
	op := opLoad
	if signed && access.Size < t.Size() {
		op = opLoadSigned
	}
	return s.perform(op, t, access, s.matchAccess(access))
}

// loadSplat performs a load into every lane.
func (s *selector) loadSplat(access *ssa.Inst) ssa.Value {
	return s.perform(opLoadSplat, ssa.V128, access, s.inOneRegister(access))
}

// inOneRegister is the address of an instruction that has no other mode.
func (s *selector) inOneRegister(access *ssa.Inst) address {
	base, index := access.Address()
	sum := s.plus(base, access.Aux)
	if constant, ok := s.F.ConstBits(index); ok {
		sum = s.plus(sum, int64(uint32(constant)))
	} else {
		sum = s.addIndex(sum, index, 0)
	}
	return address{base: s.reg(sum), index: s.zero()}
}

func (s *selector) lowerStore(in *ssa.Inst) ssa.Value {
	stored := in.Args[0]
	// The bits are stored from whichever bank has them, or makes them sooner.
	switch def := s.F.At(stored); {
	case def.Op == ssa.OpConst && def.Type == ssa.F32:
		stored = s.F.Const(ssa.I32, def.Aux)
	case def.Op == ssa.OpConst && def.Type == ssa.F64:
		stored = s.F.Const(ssa.I64, def.Aux)
	case def.Op == ssa.OpBitcast && s.IsSole(stored),
		def.Op == ssa.OpVExtract && s.IsSole(stored) && def.Lane == 0 && in.Size <= def.Size:
		stored = def.Args[0]
	}
	stored = s.source(stored, in.Size)
	return s.perform(opStore, ssa.Void, in, s.matchAccess(in), stored)
}
