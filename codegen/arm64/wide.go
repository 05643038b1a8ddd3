package arm64

import (
	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/ssa"
)

// The ops of 128-bit sums and differences.
var (
	// These are for an upper half that wants their carry.
	opAddLow = define("adds_low", row{emit: func(e *emitter, in *ssa.Inst) { e.lowHalf(opsAdds.reg, in) }})
	opSubLow = define("subs_low", row{emit: func(e *emitter, in *ssa.Inst) { e.lowHalf(opsSubs.reg, in) }})

	// The operands are a codegen.UpperHalf's X, Y, Low and Second. They are pinned,
	// or the scheduler would start the next lower half first, and lose the carry.
	opAdc = define("adc", row{OpInfo: ssa.OpInfo{Effects: ssa.Pinned}, word: 0x1a000000, emit: emitAddWithCarry})
	opSbc = define("sbc", row{OpInfo: ssa.OpInfo{Effects: ssa.Pinned}, word: 0x5a000000, emit: emitSubWithBorrow})
)

// lowerCarrying lowers an OpAdd or OpSub that gives or takes a carry, or returns 0.
func (s *selector) lowerCarrying(in *ssa.Inst) ssa.Value {
	if codegen.SetsCarry(in) {
		op := opAddLow
		if in.Op == ssa.OpSub {
			op = opSubLow
		}
		return s.Op(op, in.Type, s.source(in.Args[0], 8), s.source(in.Args[1], 8))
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
		return s.inst(opsSub.reg, in.Type, width(8), s.zero(), s.upperHalf(half))
	}
	return s.upperHalf(half)
}

func (s *selector) upperHalf(half codegen.UpperHalf) ssa.Value {
	op := opAdc
	if half.Borrows {
		op = opSbc
	}
	return s.Op(op, ssa.I64, s.source(half.X, 8), s.source(half.Y, 8), half.Low, s.source(half.Second, 8))
}

// carryOf is the state of the flags after a lower half. An op's number is no
// instruction, so it cannot be taken for a test.
func carryOf(low *ssa.Inst) flagState {
	state := flagState{words: int64(low.Op)}
	copy(state.operands[:], low.Args)
	return state
}

func (e *emitter) lowHalf(op ssa.Op, in *ssa.Inst) {
	e.op(op, width(8), e.dst, e.reg(0), e.reg(1))
	e.flags = carryOf(in)
}

func emitAddWithCarry(e *emitter, in *ssa.Inst) {
	if e.flags != carryOf(e.f.At(in.Args[2])) {
		// This carries if the sum is less than its addend.
		e.op(opsOrr.inverted, width(8), scratch, zr, e.reg(2))
		e.op(opsAdds.reg, width(8), zr, scratch, e.reg(3))
		e.flags = flagState{}
	}
	e.op(in.Op, width(8), e.dst, e.reg(0), e.reg(1))
}

func emitSubWithBorrow(e *emitter, in *ssa.Inst) {
	if e.flags != carryOf(e.f.At(in.Args[2])) {
		// The subtraction is undone and done again.
		e.op(opsAdd.reg, width(8), scratch, e.reg(2), e.reg(3))
		e.op(opsSubs.reg, width(8), zr, scratch, e.reg(3))
		e.flags = flagState{}
	}
	e.op(in.Op, width(8), e.dst, e.reg(0), e.reg(1))
}
