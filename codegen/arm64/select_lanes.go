package arm64

import "github.com/ingot-wasm/ingot/ssa"

// lowerLanes handles the vector ops that move lanes, or make a scalar of them.
func (s *selector) lowerLanes(in *ssa.Inst) ssa.Value {
	t, x, size := in.Type, in.Args[0], in.Size
	lane := element(size, in.Lane)
	switch in.Op {
	case ssa.OpVSplat:
		if load := s.F.At(x); s.CanAbsorb(x) && load.Size == size {
			s.Absorb(x)
			return s.loadSplat(load)
		}
		if from, n, ok := s.laneOf(x, size); ok {
			return s.vector(opDupLane, element(size, n), from)
		}
		return s.inst(opDupInt, t, element(size, 0), s.source(x, size))
	case ssa.OpVInsert:
		if from, n, ok := s.laneOf(in.Args[1], size); ok {
			return s.vector(opInsLane, lane|sourceElement(size, n), x, from)
		}
		return s.inst(opInsInt, t, lane, s.reg(x), s.source(in.Args[1], size))
	case ssa.OpVExtract:
		if t.IsFloat() {
			return s.inst(opDupScalar, t, lane, s.reg(x))
		}
		if size == 8 {
			lane |= upperHalf
		}
		return s.inst(opUmov, t, lane, s.reg(x))
	case ssa.OpVExtractS:
		return s.inst(opSmov, t, lane, s.reg(x))
	case ssa.OpVAnyTrue, ssa.OpVAllTrue:
		summary, holds := s.summarise(in)
		return s.set(s.comparison(holds, summary, s.zero(), forValue))
	case ssa.OpVBitmask:
		return s.bitmask(size, x)
	case ssa.OpVShuffle:
		picks, _ := s.F.VectorBytes(in.Args[2])
		return s.shuffle(x, in.Args[1], picks)
	}
	panic("arm64: no selection for " + s.F.Info(in.Op).Name)
}

// laneOf finds the low size bytes of a scalar in a lane of a vector register.
func (s *selector) laneOf(v ssa.Value, size uint8) (from ssa.Value, lane uint8, ok bool) {
	switch in := s.F.At(v); {
	case in.Op == ssa.OpVExtract && in.Size == size && s.IsLocal(v):
		return in.Args[0], in.Lane, true
	case in.Type.IsInt() && in.Size == size && s.CanAbsorb(v):
		s.Absorb(v)
		return s.load(ssa.V128, in, false), 0, true
	default:
		return v, 0, in.Type.IsFloat()
	}
}

// summarise returns an integer that has the relation holds to zero exactly when
// in, which asks whether any or all lanes are true, gives 1.
func (s *selector) summarise(in *ssa.Inst) (summary ssa.Value, holds ssa.Cond) {
	x := in.Args[0]
	holds = ssa.Ne
	if in.Op == ssa.OpVAllTrue {
		if in.Size < 8 {
			return s.acrossBanks(ssa.I32, s.vector(opVUminv, lanes(in.Size), x), 4), holds
		}
		x, holds = s.vector(opVCmeqZero, lanes(8), x), ssa.Eq
	}
	return s.acrossBanks(ssa.I64, s.vector(opVUmaxp, lanes(4), x, x), 8), holds
}

// bitmask gives each negative lane its own bit, and adds the lanes up.
func (s *selector) bitmask(size uint8, x ssa.Value) ssa.Value {
	var weights [16]byte
	for lane := range 16 / size {
		weights[lane*size] = 1 << (lane % 8)
	}
	if in := s.F.At(x); in.Op != ssa.OpVCmp || in.Size < size {
		x = s.vector(opVCmltZero, lanes(size), x)
	}
	x = s.vector(opVAnd, 0, x, s.F.VectorConst(weights))
	switch size {
	case 1:
		x, size = s.vector(opVZip1, lanes(1), x, s.vector(opVExt, sourceElement(1, 8), x, x)), 2
	case 8:
		size = 4
	}
	return s.acrossBanks(ssa.I32, s.vector(opVAddv, lanes(size), x), 4)
}
