package amd64

import (
	"math"

	"github.com/ingot-wasm/ingot/ssa"
)

func allLanes(op ssa.Op) laneOps { return laneOps{op, op, op, op} }

// packedOps holds the binary ops that are one instruction, at the sizes for
// which they are.
var packedOps = map[ssa.Op]laneOps{
	ssa.OpVAdd: opsPadd, ssa.OpVSub: opsPsub, ssa.OpVAverageU: opsPavg, ssa.OpVDot: allLanes(opPmaddwd),
	ssa.OpVAddSatS: opsPadds, ssa.OpVAddSatU: opsPaddus, ssa.OpVSubSatS: opsPsubs, ssa.OpVSubSatU: opsPsubus,
	ssa.OpVMinS: opsPmins, ssa.OpVMinU: opsPminu, ssa.OpVMaxS: opsPmaxs, ssa.OpVMaxU: opsPmaxu,
	ssa.OpVNarrowS: opsPackss, ssa.OpVNarrowU: opsPackus,
	ssa.OpVFAdd: opsAddp, ssa.OpVFSub: opsSubp, ssa.OpVFMul: opsMulp, ssa.OpVFDiv: opsDivp,
}

// lowerVector expands what takes several instructions here, so that the steps
// are ordinary values which can be shared, hoisted and allocated.
func (s *selector) lowerVector(in *ssa.Inst) ssa.Value {
	x, y, size := in.Args[0], in.Args[len(in.Args)-1], in.Size
	if ops, ok := packedOps[in.Op]; ok {
		return s.packed(ops.of(size), x, y)
	}
	switch in.Op {
	case ssa.OpVSplat:
		return s.lowerSplat(x, size)
	case ssa.OpVExtract:
		return s.extract(in.Type, x, size, in.Lane)
	case ssa.OpVExtractS:
		return s.extend(opSignExtend, ssa.I32, s.extract(ssa.I32, x, size, in.Lane), size)
	case ssa.OpVInsert:
		return s.lowerInsert(x, y, size, in.Lane)
	case ssa.OpVShuffle:
		picks, _ := s.F.VectorBytes(y)
		return s.shuffle(x, in.Args[1], picks)
	case ssa.OpVSwizzle:
		return s.lowerSwizzle(x, y)
	case ssa.OpVNot:
		return s.invert(x)
	case ssa.OpVAnd:
		return s.lowerVectorAnd(x, y)
	case ssa.OpVAndNot:
		return s.packed(opPandn, y, x)
	case ssa.OpVOr:
		return s.packed(opPor, x, y)
	case ssa.OpVXor:
		return s.packed(opPxor, x, y)
	case ssa.OpVBitSelect:
		return s.lowerBitSelect(x, in.Args[1], y)
	case ssa.OpVAnyTrue, ssa.OpVAllTrue:
		return value(s.fuse(opsSet, ssa.I32, s.truthTest(in)))
	case ssa.OpVBitmask:
		return s.bitmask(x, size)
	case ssa.OpVCmp:
		return s.lowerVectorCmp(in)
	}
	switch {
	case in.Op >= ssa.OpVRelaxedSwizzle:
		return s.lowerRelaxed(in)
	case in.Op >= ssa.OpVDemote:
		return s.lowerFloatVector(in)
	}
	return s.lowerIntVector(in)
}

// packed emits a binary op that is the only use of its operands, and so may
// perform the load of one.
func (s *selector) packed(op ssa.Op, x, y ssa.Value) ssa.Value {
	if x == y {
		return s.step(op, x, y)
	}
	return value(s.binary(op, ssa.V128, x, s.cheapInRegister(y)))
}

// step emits a binary op whose operands the sequence may use again.
func (s *selector) step(op ssa.Op, x, y ssa.Value) ssa.Value {
	if s.F.Info(op).Commutative && s.F.At(x).IsConst() {
		x, y = y, x
	}
	return s.Op(op, ssa.V128, s.reg(x), s.cheapInRegister(y))
}

// cheapInRegister keeps out of memory the two constants that need no load.
func (s *selector) cheapInRegister(v ssa.Value) ssa.Value {
	if bytes, ok := s.F.VectorBytes(v); ok && (bytes == [16]byte{} || bytes == allOnes) {
		return s.reg(v)
	}
	return v
}

// packedUnary emits an op that reads size bytes of x, and is its only use.
func (s *selector) packedUnary(op ssa.Op, x ssa.Value, size uint8) ssa.Value {
	return value(s.unary(op, ssa.V128, x, size))
}

// withImm gives a machine op its immediate.
func (s *selector) withImm(v ssa.Value, imm uint8) ssa.Value {
	s.F.At(v).Lane = imm
	return v
}

// generic emits a vector op that is still to be lowered.
func (s *selector) generic(op ssa.Op, size uint8, args ...ssa.Value) ssa.Value {
	v, in := s.Emit(op, ssa.V128, args...)
	in.Size = size
	return v
}

func (s *selector) zeros() ssa.Value { return s.F.VectorConst([16]byte{}) }

// lanes returns the constant with the low size bytes of bits in every lane.
func (s *selector) lanes(size uint8, bits uint64) ssa.Value {
	var bytes [16]byte
	for i := range uint8(16) {
		bytes[i] = byte(bits >> (i % size * 8))
	}
	return s.F.VectorConst(bytes)
}

// floatLanes returns the constant with x in every lane.
func (s *selector) floatLanes(size uint8, x float64) ssa.Value {
	if size == 4 {
		return s.lanes(size, uint64(math.Float32bits(float32(x))))
	}
	return s.lanes(size, math.Float64bits(x))
}

func signBit(size uint8) uint64 { return 1 << (8*size - 1) }
