package amd64

import "github.com/ingot-wasm/ingot/ssa"

// lowerRelaxed gives each op one meaning on a baseline, whatever its operands are.
func (s *selector) lowerRelaxed(in *ssa.Inst) ssa.Value {
	x, y, size := in.Args[0], in.Args[len(in.Args)-1], in.Size
	switch in.Op {
	case ssa.OpVRelaxedSwizzle:
		return s.relaxedSwizzle(x, y)
	case ssa.OpVRelaxedSelect:
		if !s.v3 {
			return s.generic(ssa.OpVBitSelect, 0, in.Args...)
		}
		return s.blend(x, in.Args[1], y, size)
	case ssa.OpVRelaxedQ15Mul:
		return s.packed(opPmulhrsw, x, y)
	case ssa.OpVRelaxedDot:
		return s.packed(opPmaddubsw, y, x)
	case ssa.OpVRelaxedMin:
		return s.packed(opsMinp.of(size), x, y)
	case ssa.OpVRelaxedMax:
		return s.packed(opsMaxp.of(size), x, y)
	case ssa.OpVRelaxedTruncS:
		if size == 8 {
			return s.packedUnary(opCvttpd2dq, x, 16)
		}
		return s.packedUnary(opCvttps2dq, x, 16)
	}
	return s.multiplyAdd(in)
}

// relaxedSwizzle reads constant indexes as pshufb would.
func (s *selector) relaxedSwizzle(x, indexes ssa.Value) ssa.Value {
	picks, ok := s.F.VectorBytes(indexes)
	if !ok {
		return s.packed(opPshufb, x, indexes)
	}
	for i, pick := range picks {
		if pick < clearedByte {
			picks[i] = pick % 16
		}
	}
	return s.lowerSwizzle(x, s.F.VectorConst(picks))
}

func (s *selector) multiplyAdd(in *ssa.Inst) ssa.Value {
	x, y, addend, size := in.Args[0], in.Args[1], in.Args[2], in.Size
	fused, sum := &opsFmadd, &opsAddp
	if in.Op == ssa.OpVRelaxedNegMulAdd {
		fused, sum = &opsFnmadd, &opsSubp
	}
	if !s.v3 {
		return s.step(sum.of(size), addend, s.packed(opsMulp.of(size), x, y))
	}
	// The instruction overwrites an operand, which should be one that ends here.
	if s.endsHere(addend) {
		if s.F.At(x).IsConst() || s.isAbsorbable(x, 16) {
			x, y = y, x
		}
		x = s.reg(x)
		return value(s.withRM(fused.intoAddend.of(size), ssa.V128, s.rm(y, 16), addend, x))
	}
	if s.endsHere(y) {
		x, y = y, x
	}
	x, y = s.reg(x), s.reg(y)
	return value(s.withRM(fused.intoFactor.of(size), ssa.V128, s.rm(addend, 16), x, y))
}

// endsHere reports whether v is in a register that its one user may overwrite.
func (s *selector) endsHere(v ssa.Value) bool {
	return s.Uses(v) == 1 && (s.IsLocal(v) || s.F.At(v).Op == ssa.OpPhi) && !s.isAbsorbable(v, 16)
}
