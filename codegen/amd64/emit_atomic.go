package amd64

import "github.com/ingot-wasm/ingot/ssa"

// lock makes the next instruction atomic.
func (a *assembler) lock() { a.bytes(0xf0) }

// emitFence changes nothing under a lock, which is quicker than mfence.
func emitFence(e *emitter, _ *row, _ *ssa.Inst) {
	e.lock()
	e.aluImm(aluOr, 4, at(rsp, 0), 0)
}

func emitLockedInPlace(e *emitter, r *row, in *ssa.Inst) {
	e.lock()
	emitInPlace(e, r, in)
}

// emitExchange has no prefix, because xchg with memory always locks.
func emitExchange(e *emitter, _ *row, in *ssa.Inst) {
	e.op(encoding(0x87).sized(in.Size), e.dst, e.tie(in))
}

func emitExchangeAdd(e *emitter, _ *row, in *ssa.Inst) {
	place := e.tie(in)
	e.lock()
	e.op(encoding(0x0f_c1).sized(in.Size), e.dst, place)
}

func emitCompareExchange(e *emitter, _ *row, in *ssa.Inst) {
	e.lock()
	e.op(encCmpxchg.sized(in.Size), e.reg(1), e.rm(in))
}

// emitFetchLoop relies on a failed cmpxchg to reload the low bytes of rax.
func emitFetchLoop(e *emitter, r *row, in *ssa.Inst) {
	place, size, retry := e.rm(in), in.Type.Size(), e.NewLabel()
	e.op(zeroExtensions[in.Size], rax, place)
	e.Bind(retry)
	e.load(r11, register(rax), in.Type)
	if value, ok := e.constant(in, 0); ok {
		e.aluImm(r.digit, size, register(r11), value)
	} else {
		e.op(aluLoad(r.digit).sized(size), r11, register(e.reg(0)))
	}
	e.lock()
	e.op(encCmpxchg.sized(in.Size), r11, place)
	e.jump(ifNotEqual, retry)
}
