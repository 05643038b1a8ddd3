package amd64

import "github.com/ingot-wasm/ingot/ssa"

func emitALU(e *emitter, r *row, in *ssa.Inst) {
	size := in.Type.Size()
	value, isImm := e.constant(in, 1)
	if in.Size != 0 && in.Access == ssa.NoAccess {
		size = in.Size // a mask that clears the upper half anyway
	}
	isImm = isImm && (size == 4 || fitsInt32(value))
	if first := e.locs[0]; r.digit == aluAdd && in.Access == ssa.NoAccess && first.IsReg() && first.Reg() != e.dst {
		if isImm {
			e.op(encLea.sized(size), e.dst, at(first.Reg(), int32(value)))
			return
		}
		if second := e.locs[1]; second.IsReg() && second.Reg() != e.dst {
			e.op(encLea.sized(size), e.dst, operand{base: first.Reg(), index: second.Reg(), isMem: true})
			return
		}
	}
	e.aluInDestination(r.digit, in, size)
}

// aluInDestination emits the two-address form, which sets the flags.
func (e *emitter) aluInDestination(operation ssa.Reg, in *ssa.Inst, size uint8) {
	if value, ok := e.constant(in, 1); ok && (size == 4 || fitsInt32(value)) {
		e.load(e.dst, e.place(e.locs[0]), in.Type)
		e.aluImm(operation, size, register(e.dst), int64(int32(value)))
	} else {
		e.op(aluLoad(operation).sized(size), e.dst, e.tie(in))
	}
	e.setFlags(flagState{zeroOf: e.value, size: in.Type.Size()})
}

func emitInPlace(e *emitter, r *row, in *ssa.Inst) { e.aluInPlace(r.digit, in, e.rm(in)) }

func (e *emitter) aluInPlace(operation ssa.Reg, in *ssa.Inst, place operand) {
	if value, ok := e.constant(in, 0); ok {
		e.aluImm(operation, in.Size, place, value)
	} else {
		e.op(aluStore(operation).sized(in.Size), e.reg(0), place)
	}
}

const encUnaryGroup encoding = 0xf7

func emitUnaryInPlace(e *emitter, r *row, in *ssa.Inst) {
	e.tie(in)
	e.op(encUnaryGroup.sized(in.Type.Size()), r.digit, register(e.dst))
}

func emitUnary(e *emitter, r *row, in *ssa.Inst) { e.op(r.enc.sized(in.Type.Size()), e.dst, e.rm(in)) }

func emitMul(e *emitter, _ *row, in *ssa.Inst) {
	e.op(encoding(0x0f_af).sized(in.Type.Size()), e.dst, e.tie(in))
}

func emitMulImm(e *emitter, _ *row, in *ssa.Inst) {
	value, _ := e.constant(in, 0)
	enc, imm := encoding(0x69), immediate{int32(value), 4}
	if fitsInt8(value) {
		enc, imm.size = 0x6b, 1
	}
	e.opImm(enc.sized(in.Type.Size()), e.dst, e.rm(in), imm)
}

func emitAndNot(e *emitter, _ *row, in *ssa.Inst) {
	e.vex(encoding(0x38_f2).sized(in.Type.Size()), e.dst, e.reg(0), e.rm(in), noImm)
}

func emitDoubleWidth(e *emitter, r *row, in *ssa.Inst) {
	switch {
	case r.digit == digitDiv:
		e.op(aluLoad(aluXor), rdx, register(rdx))
	case r.digit == digitIDiv && in.Type == ssa.I64:
		e.bytes(0x48, 0x99) // cqo
	case r.digit == digitIDiv:
		e.bytes(0x99) // cdq
	}
	e.op(encUnaryGroup.sized(in.Type.Size()), r.digit, e.rm(in))
}

// scanBits finds a set bit by bsf or bsr, which give nothing for zero.
func (e *emitter) scanBits(enc encoding, in *ssa.Inst, ifZero int) {
	found := e.NewLabel()
	e.op(enc.sized(in.Type.Size()), e.dst, e.rm(in))
	e.jump(ifNotEqual, found)
	e.moveImm(e.dst, int64(ifZero))
	e.Bind(found)
}

func emitCtzByScan(e *emitter, _ *row, in *ssa.Inst) { e.scanBits(0x0f_bc, in, in.Type.Bits()) }

func emitClzByScan(e *emitter, _ *row, in *ssa.Inst) {
	e.scanBits(0x0f_bd, in, 2*in.Type.Bits()-1)
	e.aluImm(aluXor, 4, register(e.dst), int64(in.Type.Bits()-1))
}

func emitShiftImm(e *emitter, r *row, in *ssa.Inst) {
	size := in.Type.Size()
	if source := e.locs[0]; r.digit == digitShl && in.Lane == 1 && source.IsReg() {
		e.op(encLea.sized(size), e.dst, operand{base: source.Reg(), index: source.Reg(), isMem: true})
		return
	}
	e.tie(in)
	e.opImm(encoding(0xc1).sized(size), r.digit, register(e.dst), imm8(in.Lane))
}

func emitShiftCL(e *emitter, r *row, in *ssa.Inst) {
	e.op(encoding(0xd3).sized(in.Type.Size()), r.digit, register(e.dst))
}

func emitShiftReg(e *emitter, r *row, in *ssa.Inst) {
	e.vex(r.enc.sized(in.Type.Size()), e.dst, e.reg(0), e.rm(in), noImm)
}

func emitRorx(e *emitter, _ *row, in *ssa.Inst) {
	e.vex(encoding(0xf2_3a_f0).sized(in.Type.Size()), e.dst, 0, e.rm(in), imm8(in.Lane))
}
