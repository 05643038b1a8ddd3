package amd64

import "github.com/ingot-wasm/ingot/ssa"

func locked(place operand) operand {
	place.locked = true
	return place
}

// emitFence changes nothing under a lock, which is quicker than mfence.
func emitFence(e *emitter, _ *row, _ *ssa.Inst) {
	e.aluImm(aluOr, 4, locked(at(rsp, 0)), 0)
}

func emitLockedInPlace(e *emitter, r *row, in *ssa.Inst) {
	e.aluInPlace(r.digit, in, locked(e.rm(in)))
}

// emitExchange has no prefix, because xchg with memory always locks.
func emitExchange(e *emitter, _ *row, in *ssa.Inst) {
	e.op(encoding(0x87).sized(in.Size), e.dst, e.tie(in))
}

func emitExchangeAdd(e *emitter, _ *row, in *ssa.Inst) {
	e.op(encoding(0x0f_c1).sized(in.Size), e.dst, locked(e.tie(in)))
}

func emitCompareExchange(e *emitter, _ *row, in *ssa.Inst) {
	e.op(encCmpxchg.sized(in.Size), e.reg(1), locked(e.rm(in)))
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
	e.op(encCmpxchg.sized(in.Size), r11, locked(place))
	e.jump(ifNotEqual, retry)
}
