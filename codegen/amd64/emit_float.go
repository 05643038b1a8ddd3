package amd64

import "github.com/ingot-wasm/ingot/ssa"

func emitSSEBinary(e *emitter, r *row, in *ssa.Inst) {
	if e.avx {
		e.vex(r.enc, e.dst, e.reg(0), e.rm(in), e.immediateOf(r, in))
	} else {
		e.opImm(r.enc, e.dst, e.tie(in), e.immediateOf(r, in))
	}
}

// emitScalarUnary avoids waiting for whatever last wrote the destination, whose
// upper lanes these instructions keep.
func emitScalarUnary(e *emitter, r *row, in *ssa.Inst) {
	rm, upper := e.rm(in), e.dst
	switch {
	case e.avx && !rm.isMem:
		upper = rm.base
	case !rm.is(e.dst):
		e.computeVector(e.dst, [16]byte{})
	}
	e.sse3(r.enc, e.dst, upper, rm, e.immediateOf(r, in))
}

func emitFromInt(e *emitter, r *row, in *ssa.Inst) {
	e.computeVector(e.dst, [16]byte{})
	e.sse3(r.enc.sized(in.Size), e.dst, e.dst, e.rm(in), noImm)
}

func emitToInt(e *emitter, r *row, in *ssa.Inst) {
	e.sse(r.enc.sized(in.Type.Size()), e.dst, e.rm(in), noImm)
}

func emitMoveToFloat(e *emitter, _ *row, in *ssa.Inst) {
	e.sse(encMovdIn.sized(in.Size), e.dst, e.rm(in), noImm)
}

func emitMoveToInt(e *emitter, _ *row, in *ssa.Inst) {
	e.sse(encMovdOut.sized(in.Size), e.reg(0), register(e.dst), noImm)
}

func emitBlendScalar(e *emitter, _ *row, _ *ssa.Inst) {
	e.vex(0x66_3a_4a, e.dst, e.reg(0), register(e.reg(1)), imm8(uint8(e.reg(2)-xmm0)<<4))
}

func ucomis(size uint8) encoding {
	if size == 8 {
		return 0x66_0f_2e
	}
	return 0x0f_2e
}

// emitMinMax adds to the machine's min and max the two cases that they get
// wrong: a NaN must propagate, and -0 is less than +0.
func emitMinMax(e *emitter, r *row, in *ssa.Inst) {
	other := e.tie(in)
	if other.isMem {
		e.load(scratch, other, in.Type)
		other = register(scratch)
	}
	mergeSigns := encOrps
	if r.enc&0xffff == encMaxs {
		mergeSigns = encAndps
	}
	ordinary, unordered, done := e.NewLabel(), e.NewLabel(), e.NewLabel()
	e.sse(ucomis(in.Type.Size()), e.dst, other, noImm)
	e.jump(ifNotEqual, ordinary)
	e.jump(ifParity, unordered)
	e.sse3(mergeSigns, e.dst, e.dst, other, noImm)
	e.jump(always, done)
	e.Bind(unordered)
	e.sse3(r.enc&^0xffff|encAdds, e.dst, e.dst, other, noImm)
	e.jump(always, done)
	e.Bind(ordinary)
	e.sse3(r.enc, e.dst, e.dst, other, noImm)
	e.Bind(done)
}
