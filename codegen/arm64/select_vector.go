package arm64

import "github.com/ingot-wasm/ingot/ssa"

// The instruction for each generic op that is just one, by the field that it takes.
var (
	bitwiseOps = [ssa.FirstMachineOp]ssa.Op{
		ssa.OpVNot: opVNot, ssa.OpVAnd: opVAnd, ssa.OpVAndNot: opVBic, ssa.OpVOr: opVOrr, ssa.OpVXor: opVEor,
		ssa.OpVSwizzle: opVTbl, ssa.OpVPopcnt: opVCnt, ssa.OpVDemote: opVFcvtn, ssa.OpVPromote: opVFcvtl,
		ssa.OpVRelaxedSwizzle: opVTbl,
	}
	intLaneOps = [ssa.FirstMachineOp]ssa.Op{
		ssa.OpVAbs: opVAbs, ssa.OpVNeg: opVNeg, ssa.OpVAdd: opVAdd, ssa.OpVSub: opVSub, ssa.OpVMul: opVMul,
		ssa.OpVAddSatS: opVSqadd, ssa.OpVAddSatU: opVUqadd, ssa.OpVSubSatS: opVSqsub, ssa.OpVSubSatU: opVUqsub,
		ssa.OpVMinS: opVSmin, ssa.OpVMinU: opVUmin, ssa.OpVMaxS: opVSmax, ssa.OpVMaxU: opVUmax,
		ssa.OpVAverageU: opVUrhadd, ssa.OpVQ15Mul: opVSqrdmulh, ssa.OpVRelaxedQ15Mul: opVSqrdmulh,
	}
	floatLaneOps = [ssa.FirstMachineOp]ssa.Op{
		ssa.OpVFAdd: opVFadd, ssa.OpVFSub: opVFsub, ssa.OpVFMul: opVFmul, ssa.OpVFDiv: opVFdiv,
		ssa.OpVFMin: opVFmin, ssa.OpVFMax: opVFmax, ssa.OpVFAbs: opVFabs, ssa.OpVFNeg: opVFneg, ssa.OpVFSqrt: opVFsqrt,
		ssa.OpVFCeil: opVFrintp, ssa.OpVFFloor: opVFrintm, ssa.OpVFTrunc: opVFrintz, ssa.OpVFNearest: opVFrintn,
		ssa.OpVConvertS: opVScvtf, ssa.OpVConvertU: opVUcvtf, ssa.OpVTruncSatS: opVFcvtzs, ssa.OpVTruncSatU: opVFcvtzu,
		ssa.OpVRelaxedMin: opVFmin, ssa.OpVRelaxedMax: opVFmax, ssa.OpVRelaxedTruncS: opVFcvtzs,
	}
)

// widening describes a generic op that doubles the size of lanes.
type widening struct {
	op    ssa.Op
	added ssa.Op // the same, added to a first operand
	half  fields
}

var widenings = [ssa.FirstMachineOp]widening{
	ssa.OpVExtendLowS: {opVSshll, opVSaddw, 0}, ssa.OpVExtendHighS: {opVSshll, opVSaddw, upperHalf},
	ssa.OpVExtendLowU: {opVUshll, opVUaddw, 0}, ssa.OpVExtendHighU: {opVUshll, opVUaddw, upperHalf},
	ssa.OpVExtMulLowS: {opVSmull, opVSmlal, 0}, ssa.OpVExtMulHighS: {opVSmull, opVSmlal, upperHalf},
	ssa.OpVExtMulLowU: {opVUmull, opVUmlal, 0}, ssa.OpVExtMulHighU: {opVUmull, opVUmlal, upperHalf},
	ssa.OpVExtAddPairsS: {opVSaddlp, opVSadalp, 0}, ssa.OpVExtAddPairsU: {opVUaddlp, opVUadalp, 0},
}

// vector emits an instruction whose result is a vector.
func (s *selector) vector(op ssa.Op, f fields, args ...ssa.Value) ssa.Value {
	var buffer [3]ssa.Value
	for i, arg := range args {
		buffer[i] = s.reg(arg)
	}
	return s.inst(op, ssa.V128, f, buffer[:len(args)]...)
}

func (s *selector) lowerVector(in *ssa.Inst) ssa.Value {
	if v := s.vectorSequence(in); v != 0 {
		return v
	}
	switch w := widenings[in.Op]; {
	case w.op == opVSshll || w.op == opVUshll:
		return s.onAll(w.op, w.half|lanesLeft(in.Size/2, 0), in)
	case w.op != 0:
		return s.onAll(w.op, w.half|lanes(in.Size/2), in)
	case intLaneOps[in.Op] != 0:
		return s.onAll(intLaneOps[in.Op], lanes(in.Size), in)
	case floatLaneOps[in.Op] != 0:
		return s.onAll(floatLaneOps[in.Op], precision(in.Size), in)
	case bitwiseOps[in.Op] != 0:
		return s.onAll(bitwiseOps[in.Op], 0, in)
	}
	return s.lowerLanes(in)
}

// vectorSequence lowers the arithmetic that no table does, or returns 0.
func (s *selector) vectorSequence(in *ssa.Inst) ssa.Value {
	x, y, size := in.Args[0], in.Args[len(in.Args)-1], in.Size
	switch in.Op {
	case ssa.OpVBitSelect, ssa.OpVRelaxedSelect:
		return s.vector(opBitSelect, 0, in.Args...)
	case ssa.OpVCmp:
		return s.compareLanes(in.Cond, size, x, y)
	case ssa.OpVAdd:
		return s.accumulate(size, x, y)
	case ssa.OpVShl, ssa.OpVShrS, ssa.OpVShrU:
		return s.shiftLanes(in.Op, size, x, y)
	case ssa.OpVNarrowS:
		return s.vector(opVSqxtn2, lanes(size), s.vector(opVSqxtn, lanes(size), x), y)
	case ssa.OpVNarrowU:
		return s.vector(opVSqxtun2, lanes(size), s.vector(opVSqxtun, lanes(size), x), y)
	case ssa.OpVDot:
		return s.vector(opVAddp, lanes(4), s.vector(opVSmull, lanes(2), x, y), s.vector(opVSmull, lanes(2)|upperHalf, x, y))
	case ssa.OpVRelaxedDot:
		// The sum of a pair must saturate, which addp's would not.
		low, high := s.vector(opVSmull, lanes(1), x, y), s.vector(opVSmull, lanes(1)|upperHalf, x, y)
		return s.vector(opVSqadd, lanes(2), s.vector(opVUzp1, lanes(2), low, high), s.vector(opVUzp2, lanes(2), low, high))
	case ssa.OpVRelaxedMulAdd:
		return s.vector(opVFmla, precision(size), y, x, in.Args[1])
	case ssa.OpVRelaxedNegMulAdd:
		return s.vector(opVFmls, precision(size), y, x, in.Args[1])
	case ssa.OpVFPMin:
		return s.vector(opBitSelect, 0, y, x, s.compareLanes(ssa.FLt, size, y, x))
	case ssa.OpVFPMax:
		return s.vector(opBitSelect, 0, y, x, s.compareLanes(ssa.FLt, size, x, y))
	}
	if size == 8 {
		return s.wideLanes(in.Op, x, y)
	}
	return 0
}

// wideLanes lowers the ops that need a sequence only for 64-bit lanes, or returns 0.
func (s *selector) wideLanes(op ssa.Op, x, y ssa.Value) ssa.Value {
	switch op {
	case ssa.OpVMul:
		// The two cross products make the upper half, and the low halves' product is added.
		crossed := s.vector(opVUaddlp, lanes(4), s.vector(opVMul, lanes(4), x, s.vector(opVRev64, lanes(4), y)))
		return s.vector(opVUmlal, lanes(4), s.vector(opVShl, lanesLeft(8, 32), crossed),
			s.vector(opVXtn, lanes(4), x), s.vector(opVXtn, lanes(4), y))
	case ssa.OpVConvertS:
		return s.vector(opVScvtf, precision(8), s.vector(opVSshll, lanesLeft(4, 0), x))
	case ssa.OpVConvertU:
		return s.vector(opVUcvtf, precision(8), s.vector(opVUshll, lanesLeft(4, 0), x))
	case ssa.OpVTruncSatS, ssa.OpVRelaxedTruncS:
		return s.vector(opVSqxtn, lanes(4), s.vector(opVFcvtzs, precision(8), x))
	case ssa.OpVTruncSatU:
		return s.vector(opVUqxtn, lanes(4), s.vector(opVFcvtzu, precision(8), x))
	}
	return 0
}

// accumulate joins an addition with what makes one of its operands, or returns 0.
func (s *selector) accumulate(size uint8, x, y ssa.Value) ssa.Value {
	for range 2 {
		if in := s.F.At(y); in.Op < ssa.FirstMachineOp && in.Size == size && s.IsSole(y) {
			var buffer [3]ssa.Value
			if w := widenings[in.Op]; w.added != 0 {
				return s.vector(w.added, w.half|lanes(size/2), append(append(buffer[:0], x), in.Args...)...)
			}
			if in.Op == ssa.OpVMul && size < 8 {
				return s.vector(opVMla, lanes(size), x, in.Args[0], in.Args[1])
			}
		}
		x, y = y, x
	}
	return 0
}

// laneComparisons holds the relations that NEON has. The rest are these, swapped or negated.
var laneComparisons = [ssa.FNotGe + 1]ssa.Op{
	ssa.Eq: opVCmeq, ssa.GtS: opVCmgt, ssa.GeS: opVCmge, ssa.GtU: opVCmhi, ssa.GeU: opVCmhs,
	ssa.FEq: opVFcmeq, ssa.FGt: opVFcmgt, ssa.FGe: opVFcmge,
}

func (s *selector) compareLanes(cond ssa.Cond, size uint8, x, y ssa.Value) ssa.Value {
	f := lanes(size)
	if cond.IsFloat() {
		f = precision(size)
	}
	if op := laneComparisons[cond]; op != 0 {
		return s.vector(op, f, x, y)
	}
	if op := laneComparisons[cond.Swapped()]; op != 0 {
		return s.vector(op, f, y, x)
	}
	return s.vector(opVNot, 0, s.compareLanes(cond.Negated(), size, x, y))
}

func (s *selector) shiftLanes(op ssa.Op, size uint8, x, count ssa.Value) ssa.Value {
	mask := 8*int64(size) - 1
	if constant, ok := s.F.ConstBits(count); ok {
		switch n := int(constant & mask); {
		case op == ssa.OpVShl || n == 0:
			return s.vector(opVShl, lanesLeft(size, n), x)
		case op == ssa.OpVShrS:
			return s.vector(opVSshr, lanesRight(size, n), x)
		default:
			return s.vector(opVUshr, lanesRight(size, n), x)
		}
	}
	// NEON shifts left by the low byte of each lane, and right if that is negative.
	shift, count := opVUshl, s.Op(ssa.OpAnd, ssa.I32, count, s.F.Const(ssa.I32, mask))
	if op != ssa.OpVShl {
		count = s.Op(ssa.OpSub, ssa.I32, s.zero(), count)
	}
	if op == ssa.OpVShrS {
		shift = opVSshl
	}
	return s.vector(shift, lanes(size), x, s.vector(opDupInt, element(1, 0), count))
}
