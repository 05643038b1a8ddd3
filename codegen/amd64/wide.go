package amd64

import (
	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/ssa"
)

// The ops of 128-bit arithmetic.
var (
	// These are add and sub, for an upper half that wants their carry.
	opAddLow = define("add_low", row{OpInfo: twoAddress(true), emit: emitLowHalf, digit: aluAdd})
	opSubLow = define("sub_low", row{OpInfo: twoAddress(false), emit: emitLowHalf, digit: aluSub})

	// The operands are a codegen.UpperHalf's X, Y, Low and Second.
	opAdc = define("adc", row{OpInfo: twoAddress(true), emit: emitUpperHalf, digit: aluAdc})
	opSbb = define("sbb", row{OpInfo: twoAddress(false), emit: emitUpperHalf, digit: aluSbb})

	// These give the lower half, and the upper as their second result.
	opMulWideU = wideProduct("mul_wide", digitMul)
	opMulWideS = wideProduct("imul_wide", digitIMul)
)

func wideProduct(name string, digit ssa.Reg) ssa.Op {
	info := ssa.OpInfo{Effects: ssa.Pinned, Constraints: ssa.Constraints{
		FixedArgs: [3]ssa.RegSet{1 << rax}, FixedResult: 1 << rax, SecondResult: 1 << rdx, Clobbers: ssa.Regs(rax, rdx), SlotArgs: 2,
	}}
	return define(name, row{OpInfo: info, emit: emitDoubleWidth, digit: digit})
}

// lowerCarrying lowers an OpAdd or OpSub that gives or takes a carry, or returns 0.
func (s *selector) lowerCarrying(in *ssa.Inst) ssa.Value {
	if codegen.SetsCarry(in) {
		op := opAddLow
		if in.Op == ssa.OpSub {
			op = opSubLow
		}
		return value(s.binary(op, in.Type, in.Args[0], in.Args[1]))
	}
	if half, ok := s.MatchUpperHalf(in); ok {
		return s.upperHalf(half)
	}
	return 0
}

// lowerCarry gives a carry or borrow as a number.
func (s *selector) lowerCarry(in *ssa.Inst) ssa.Value {
	half, ok := s.MatchUpperHalf(in)
	switch {
	case !ok:
		return s.CompareForCarry(in)
	case half.Borrows:
		return s.Op(opNeg, in.Type, s.upperHalf(half))
	}
	return s.upperHalf(half)
}

func (s *selector) upperHalf(half codegen.UpperHalf) ssa.Value {
	op, x, y := opSbb, half.X, half.Y
	if !half.Borrows {
		if op = opAdc; s.F.At(x).IsConst() {
			x, y = y, x
		}
	}
	return s.Op(op, ssa.I64, s.reg(x), s.regOrImm(y, 8), half.Low, s.regOrImm(half.Second, 8))
}

// lowerHighProduct takes the lower half from the same instruction, if it is wanted too.
func (s *selector) lowerHighProduct(in *ssa.Inst) ssa.Value {
	x, y := in.Args[0], in.Args[1]
	alone, both := opMulHighU, opMulWideU
	if in.Op == ssa.OpMulHighS {
		alone, both = opMulHighS, opMulWideS
	}
	low := s.LowProduct(in)
	if low == 0 {
		return value(s.withRM(alone, in.Type, s.rm(y, 8), x))
	}
	// The factor that was made here is the likelier to end here, and so goes to rax.
	if s.IsLocal(y) && !s.IsLocal(x) {
		x, y = y, x
	}
	product, _ := s.withRM(both, in.Type, s.rm(y, 8), x)
	high, result := s.Emit(ssa.OpResult, in.Type, product)
	result.Aux = 1
	s.ReplaceLowProduct(low, product)
	return high
}

func emitLowHalf(e *emitter, r *row, in *ssa.Inst) {
	e.aluInDestination(r.digit, in, 8)
	e.flags.carryOf = e.value
}

func emitUpperHalf(e *emitter, r *row, in *ssa.Inst) {
	combine := func(operation, dst ssa.Reg, arg int) {
		if value, ok := e.constant(in, arg); ok {
			e.aluImm(operation, 8, register(dst), value)
		} else {
			e.op(aluLoad(operation)|wide, dst, e.place(e.locs[arg]))
		}
	}
	const low, second = 2, 3
	switch {
	case e.flagsValid() && e.flags.carryOf == in.Args[low]:
	case r.digit == aluAdc:
		combine(aluCmp, e.reg(low), second)
	default:
		// The subtraction is undone and done again.
		combine(aluAdd, e.reg(low), second)
		combine(aluSub, e.reg(low), second)
	}
	first, other := 0, 1
	if e.locs[other] == regalloc.RegLoc(e.dst) {
		first, other = other, first
	}
	e.load(e.dst, e.place(e.locs[first]), in.Type)
	combine(r.digit, e.dst, other)
}
