package amd64

import "github.com/ingot-wasm/ingot/ssa"

// extractedLane returns the vector and lane that a scalar was taken from.
func (s *selector) extractedLane(scalar ssa.Value, size uint8) (from ssa.Value, lane uint8, ok bool) {
	in := s.F.At(scalar)
	if in.Op != ssa.OpVExtract && in.Op != ssa.OpVExtractS || in.Size != size || !s.IsSole(scalar) {
		return 0, 0, false
	}
	return in.Args[0], in.Lane, true
}

func (s *selector) lowerSplat(x ssa.Value, size uint8) ssa.Value {
	if bits, ok := s.F.ConstBits(x); ok {
		return s.reg(s.lanes(size, uint64(bits)))
	}
	if from, lane, ok := s.extractedLane(x, size); ok {
		return s.shuffle(from, from, broadcasting(size, lane))
	}
	broadcasts := s.v3 || size == 8
	if s.typeOf(x).IsInt() && (!broadcasts || !s.isAbsorbable(x, size)) {
		x = s.moveAcrossBanks(ssa.V128, x, max(size, 4))
	}
	switch {
	case broadcasts:
		return s.packedUnary(opsBroadcast.of(size), x, size)
	case size == 1:
		return s.step(opPshufb, x, s.zeros())
	case size == 2:
		x = s.Op(opPshuflw, ssa.V128, x)
	}
	return s.Op(opPshufdScalar, ssa.V128, x)
}

func (s *selector) extract(t ssa.Type, x ssa.Value, size, lane uint8) ssa.Value {
	switch {
	case t.IsFloat() && lane == 0:
		return s.Op(opLowLane, t, x)
	case t == ssa.F32:
		return s.withImm(s.Op(opPshufd, t, x), lane)
	case t == ssa.F64:
		return s.withImm(s.Op(opPshufd, t, x), upperHalf)
	case size >= 4 && lane == 0:
		return s.moveAcrossBanks(t, x, size)
	}
	return s.withImm(s.Op(opsPextr.of(size), t, s.reg(x)), lane)
}

// upperHalf is the immediate with which pshufd puts the upper half in both.
const upperHalf = 0b11_10_11_10

func (s *selector) lowerInsert(x, scalar ssa.Value, size, lane uint8) ssa.Value {
	if from, fromLane, ok := s.extractedLane(scalar, size); ok && size >= 4 {
		picks := identity
		for i := range size {
			picks[lane*size+i] = 16 + fromLane*size + i
		}
		return s.shuffle(x, from, picks)
	}
	op, imm := opsPinsr.of(size), lane
	switch t := s.typeOf(scalar); {
	case t.IsInt() && size >= 4 && lane == 0 && x == s.zeros():
		return s.moveAcrossBanks(ssa.V128, scalar, size)
	case t == ssa.F32:
		op, imm = opInsertps, lane<<4
	case t == ssa.F64 && lane == 1:
		op, imm = opInsertHigh, 0
	case t == ssa.F64 && !s.isAbsorbable(scalar, size):
		return s.Op(opInsertLow, ssa.V128, s.reg(x), s.reg(scalar))
	}
	x = s.reg(x)
	return s.withImm(value(s.withRM(op, ssa.V128, s.rm(scalar, size), x)), imm)
}

// storeLane stores straight from a vector, if that is where the value is from.
func (s *selector) storeLane(store *ssa.Inst) (ssa.Value, bool) {
	from, lane, ok := s.extractedLane(store.Args[0], store.Size)
	if !ok {
		return 0, false
	}
	op := opsPextrStore.of(store.Size)
	switch {
	case store.Size >= 4 && lane == 0:
		op = opStore
	case store.Size == 8:
		op, lane = opStoreHigh, 0
	}
	from = s.reg(from)
	return s.withImm(value(s.withRM(op, ssa.Void, s.memory(store), from)), lane), true
}

func (s *selector) bitmask(x ssa.Value, size uint8) ssa.Value {
	if size == 2 {
		x, size = s.step(opsPackss.of(1), x, s.zeros()), 1
	}
	return s.Op(opsMovmsk.of(size), ssa.I32, s.reg(x))
}
