package arm64

import "github.com/ingot-wasm/ingot/ssa"

// floatOps holds the instruction for each generic op that is just one. The
// conversions saturate, and the minimum and maximum treat NaN, as WebAssembly's do.
var floatOps = [...]ssa.Op{
	ssa.OpFAdd: opFadd, ssa.OpFSub: opFsub, ssa.OpFMul: opFmul, ssa.OpFDiv: opFdiv, ssa.OpFMin: opFmin, ssa.OpFMax: opFmax,
	ssa.OpFAbs: opFabs, ssa.OpFNeg: opFneg, ssa.OpFSqrt: opFsqrt,
	ssa.OpFCeil: opFrintp, ssa.OpFFloor: opFrintm, ssa.OpFTrunc: opFrintz, ssa.OpFNearest: opFrintn,
	ssa.OpConvertS: opScvtf, ssa.OpConvertU: opUcvtf,
	ssa.OpTruncS: opFcvtzs, ssa.OpTruncU: opFcvtzu, ssa.OpTruncSatS: opFcvtzs, ssa.OpTruncSatU: opFcvtzu,
}

// lowerFloat handles the ops that read or write a scalar float.
func (s *selector) lowerFloat(in *ssa.Inst) ssa.Value {
	t, x := in.Type, in.Args[0]
	size, from := t.Size(), s.typeOf(x).Size()
	switch in.Op {
	case ssa.OpFCopySign:
		return s.Op(opBitSelect, t, s.reg(in.Args[1]), s.reg(x), s.reg(s.F.Const(t, -1<<(t.Bits()-1))))
	case ssa.OpFConvert:
		if t == ssa.F64 {
			return s.Op(opPromote, t, s.reg(x))
		}
		return s.Op(opDemote, t, s.reg(x))
	case ssa.OpBitcast:
		if load := s.F.At(x); s.CanAbsorb(x) && load.Size == size {
			s.Absorb(x)
			return s.load(t, load, false)
		}
		return s.acrossBanks(t, x, size)
	case ssa.OpConvertS, ssa.OpConvertU:
		return s.inst(floatOps[in.Op], t, width(from)|precision(size), s.source(x, from))
	case ssa.OpTruncS, ssa.OpTruncU, ssa.OpTruncSatS, ssa.OpTruncSatU:
		return s.inst(floatOps[in.Op], t, width(size)|precision(from), s.reg(x))
	}
	return s.onAll(floatOps[in.Op], precision(size), in)
}

// onAll emits an instruction on the one or two operands of in.
func (s *selector) onAll(op ssa.Op, f fields, in *ssa.Inst) ssa.Value {
	if len(in.Args) == 1 {
		return s.inst(op, in.Type, f, s.reg(in.Args[0]))
	}
	return s.inst(op, in.Type, f, s.reg(in.Args[0]), s.reg(in.Args[1]))
}

// acrossBanks copies the low size bytes of x into a value of type t, and clears the rest.
func (s *selector) acrossBanks(t ssa.Type, x ssa.Value, size uint8) ssa.Value {
	op := opFromInt
	if t.IsInt() {
		op = opToInt
	}
	return s.inst(op, t, width(size)|precision(size), s.source(x, size))
}
