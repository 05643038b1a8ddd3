package amd64

import "github.com/ingot-wasm/ingot/ssa"

func emitSSEUnary(e *emitter, r *row, in *ssa.Inst) {
	e.sse(r.enc, e.dst, e.rm(in), e.immediateOf(r, in))
}

// emitVectorShiftImm has its digit in the reg field, so VEX names the
// destination where it would name a source.
func emitVectorShiftImm(e *emitter, r *row, in *ssa.Inst) {
	if e.avx {
		e.vex(r.enc, r.digit, e.dst, register(e.reg(0)), imm8(in.Lane))
		return
	}
	e.tie(in)
	e.opImm(r.enc, r.digit, register(e.dst), imm8(in.Lane))
}

func emitBlendVector(e *emitter, r *row, in *ssa.Inst) {
	e.vex(r.enc, e.dst, e.reg(1), e.rm(in), imm8(uint8(e.reg(0)-xmm0)<<4))
}

func emitFused(e *emitter, r *row, in *ssa.Inst) {
	e.vex(r.enc, e.dst, e.reg(1), e.tie(in), noImm)
}

func emitExtract(e *emitter, r *row, in *ssa.Inst) {
	e.sse(r.enc, e.reg(0), register(e.dst), imm8(in.Lane))
}

func emitStoreLane(e *emitter, r *row, in *ssa.Inst) {
	e.sse(r.enc, e.reg(0), e.rm(in), e.immediateOf(r, in))
}

func emitLowLane(e *emitter, _ *row, in *ssa.Inst) { e.load(e.dst, e.rm(in), in.Type) }
