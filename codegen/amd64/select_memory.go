package amd64

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
)

// address is base + index<<scale + disp, where base and index may be absent.
type address struct {
	base, index ssa.Value
	disp        int64
	mode        uint8
	absorbed    int // how many instructions it stands for
}

// sumKind is the arithmetic in which an address is matched.
type sumKind uint8

const (
	sum64 sumKind = iota
	// sumWrapping wraps at 32 bits, and ignores the upper halves of registers.
	sumWrapping
	// sumExact is of I32 values whose sum is known not to wrap.
	sumExact
)

const maxSumDepth = 3

// addTerm adds v to a, looking into it as far as depth. It reports whether v
// fits, and otherwise leaves a as it was.
func (s *selector) addTerm(a *address, v ssa.Value, kind sumKind, depth int) bool {
	in := s.F.At(v)
	if in.Op == ssa.OpConst {
		disp := a.disp + in.Aux
		switch kind {
		case sumWrapping:
			disp = int64(int32(disp))
		case sumExact:
			disp = a.disp + int64(uint32(in.Aux))
		}
		if fitsInt32(in.Aux) && fitsInt32(disp) {
			a.disp = disp
			return true
		}
	}
	if depth > 0 && (depth == maxSumDepth || s.IsSole(v) || s.isScaling(in) && s.IsLocal(v)) {
		if trial := *a; s.addParts(&trial, in, kind, depth-1) {
			*a = trial
			a.absorbed++
			return true
		}
	}
	switch {
	case a.base == 0:
		a.base = v
	case a.index == 0:
		a.index = v
	default:
		return false
	}
	return true
}

func (s *selector) isScaling(in *ssa.Inst) bool {
	if in.Op != ssa.OpShl {
		return false
	}
	count, ok := s.F.ConstBits(in.Args[1])
	return ok && count >= 1 && count <= modeScale
}

func (s *selector) addParts(a *address, in *ssa.Inst, kind sumKind, depth int) bool {
	switch {
	case in.Op == ssa.OpAdd:
		start := *a
		if s.addTerm(a, in.Args[0], kind, depth) && s.addTerm(a, in.Args[1], kind, depth) {
			return true
		}
		*a = start
		return s.addTerm(a, in.Args[0], kind, 0) && s.addTerm(a, in.Args[1], kind, min(depth, 1))
	case s.isScaling(in) && a.index == 0:
		a.index, a.mode = in.Args[0], uint8(s.F.At(in.Args[1]).Aux)
		if kind == sumWrapping {
			a.index = s.low(a.index, ssa.I32)
		}
		return true
	case in.Op == ssa.OpWrap && kind == sumWrapping:
		return s.addTerm(a, in.Args[0], kind, depth)
	}
	return false
}

// inRegisters materialises the constants that an address could not absorb. A
// symbol stays as a base, where it is part of the displacement, unless that
// would take an absolute address in position-independent code.
func (s *selector) inRegisters(a address) address {
	if a.base != 0 && (!s.isSymbol(a.base) || s.pic && a.index != 0) {
		a.base = s.reg(a.base)
	}
	if a.index != 0 {
		a.index = s.reg(a.index)
	}
	return a
}

// depthFor returns how far to look into a value that an access uses. Looking
// into one that is computed anyway would only keep its operands alive too.
func (s *selector) depthFor(v ssa.Value) int {
	in := s.F.At(v)
	isOffset := in.Op == ssa.OpAdd && s.F.At(in.Args[1]).IsConst()
	if s.IsSole(v) || s.IsOnlyIndex(v) && (isOffset || s.IsLocal(v)) {
		return maxSumDepth
	}
	return 0
}

// matchAccess finds the address mode of a generic load or store.
//
// In an executable the memory's base is a displacement, which leaves both
// registers to an index that cannot wrap. One that may wrap can still be folded,
// if the access has no offset, by a 32-bit address counted from GS.
func (s *selector) matchAccess(access *ssa.Inst) address {
	if a, ok := s.matchElement(access); ok {
		return a
	}
	base, index := access.Address()
	a := address{disp: access.Aux}
	if !fitsInt32(a.disp) {
		base, a.disp = s.Op(ssa.OpAdd, ssa.I64, base, s.F.Const(ssa.I64, a.disp)), 0
		a.base = base
	} else if s.F.IsConstBits(index, 0) {
		s.addTerm(&a, base, sum64, s.depthFor(base))
	} else {
		s.addTerm(&a, base, sum64, 0)
	}
	depth := s.depthFor(index)
	switch {
	case depth > 0 && s.UpperBound(index) < 1<<31:
		s.addTerm(&a, index, sumExact, depth)
		return s.inRegisters(a)
	case depth > 0 && access.Aux == 0 && s.F.IsConstBits(base, abi.FixedMemoryBase):
		var wrapping address
		if s.addTerm(&wrapping, index, sumWrapping, depth); wrapping.absorbed > 0 && !s.isSymbol(wrapping.base) {
			wrapping.mode |= modeInMemory
			return s.inRegisters(wrapping)
		}
	}
	s.addTerm(&a, index, sumExact, 0)
	return s.inRegisters(a)
}

// matchElement leaves the scaled register to an element's number. A heap that is
// not at a fixed address is added to the reference, a sum that can leave a loop.
func (s *selector) matchElement(access *ssa.Inst) (address, bool) {
	element, ok := s.MatchElement(access)
	if !ok || !fitsInt32(access.Aux) {
		return address{}, false
	}
	_, reference := access.Address()
	a := address{base: reference, index: element.Number, disp: access.Aux, mode: uint8(min(element.Shift, modeScale))}
	if excess := int64(element.Shift - modeScale); excess > 0 {
		a.index = s.Op(ssa.OpShl, ssa.I64, s.Op(ssa.OpExtendU, ssa.I64, a.index), s.F.Const(ssa.I64, excess))
	}
	if start, ok := s.F.ConstBits(element.Heap); ok && fitsInt32(start) && fitsInt32(start+a.disp) {
		a.disp += start
	} else {
		a.base = s.Op(ssa.OpAdd, ssa.I64, element.Heap, s.Op(ssa.OpExtendU, ssa.I64, reference))
	}
	return a, true
}

func (s *selector) isSymbol(v ssa.Value) bool { return s.F.At(v).Op == ssa.OpAddr }

func (s *selector) lowerLoad(in *ssa.Inst) ssa.Value {
	op := opZeroExtend
	switch {
	case !in.Type.IsInt():
		op = opLoadFloat
	case in.Op == ssa.OpLoadS && in.Size < in.Type.Size():
		op = opSignExtend
	}
	return value(s.withRM(op, in.Type, s.memory(in)))
}

var inPlaceOps = map[ssa.Op]ssa.Op{
	ssa.OpAdd: opAddInPlace, ssa.OpSub: opSubInPlace, ssa.OpAnd: opAndInPlace, ssa.OpOr: opOrInPlace, ssa.OpXor: opXorInPlace,
}

func (s *selector) lowerStore(in *ssa.Inst) ssa.Value {
	if v, ok := s.storeLane(in); ok {
		return v
	}
	op, stored := opStore, in.Args[0]
	if update := s.F.At(stored); len(update.Args) == 2 && s.IsSole(stored) {
		old, other := update.Args[0], update.Args[1]
		if s.F.Info(update.Op).Commutative && s.loadsStoredPlace(other, in) {
			old, other = other, old
		}
		if s.loadsStoredPlace(old, in) && inPlaceOps[update.Op] != 0 {
			s.Absorb(old)
			op, stored = inPlaceOps[update.Op], other
		}
	}
	if in.Size <= 4 {
		stored = s.low(stored, ssa.I32)
	}
	stored = s.regOrImm(stored, in.Size)
	return value(s.withRM(op, ssa.Void, s.memory(in), stored))
}

func (s *selector) loadsStoredPlace(v ssa.Value, store *ssa.Inst) bool {
	load := s.F.At(v)
	return s.CanAbsorb(v) && load.Size == store.Size && load.Aux == store.Aux && load.Access == store.Access &&
		load.Args[0] == store.Args[1] && load.Args[1] == store.Args[2]
}
