package amd64

import (
	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/ssa"
)

const (
	encLoad     encoding = 0x8b
	encStore    encoding = 0x89
	encStoreImm encoding = 0xc7
	encLea      encoding = 0x8d
	encMovaps   encoding = 0x0f_28
	encMovdIn   encoding = 0x66_0f_6e
	encMovdOut  encoding = 0x66_0f_7e
)

// floatLoads are movss, movsd and movups by size. One more is the store.
var floatLoads = [...]encoding{4: 0xf3_0f_10, 8: 0xf2_0f_10, 16: 0x0f_10}

// load copies a value to a register, and leaves the flags alone.
func (a *assembler) load(dst ssa.Reg, src operand, t ssa.Type) {
	switch {
	case src.is(dst):
	case dst < xmm0:
		a.op(encLoad.sized(t.Size()), dst, src)
	case src.isMem:
		a.sse(floatLoads[t.Size()], dst, src, noImm)
	default:
		a.sse(encMovaps, dst, src, noImm)
	}
}

func (a *assembler) store(dst operand, src ssa.Reg, size uint8) {
	if src < xmm0 {
		a.op(encStore.sized(size), src, dst)
	} else {
		a.sse(floatLoads[size]+1, src, dst, noImm)
	}
}

func (a *assembler) storeImm(dst operand, value int64, size uint8) {
	a.opImm(encStoreImm.sized(size), 0, dst, immediate{int32(value), min(size, 4)})
}

// move makes one of the allocator's moves. On the stack an I32 takes 8 bytes.
func (e *emitter) move(m regalloc.Move) {
	keepsFlags := e.flagsValid()
	size := m.Type.Size()
	if m.Type == ssa.I32 {
		size = 8
	}
	switch {
	case m.Swap:
		e.swap(m.From.Reg(), m.To.Reg())
	case m.From.Kind() == regalloc.Computed && m.To.IsReg():
		e.compute(m.To.Reg(), m.From.Value())
		return
	case m.From.Kind() == regalloc.Computed:
		e.storeComputed(e.place(m.To), m.From.Value(), size)
		return
	case m.To.IsReg():
		e.load(m.To.Reg(), e.place(m.From), m.Type)
	case m.From.IsReg():
		e.store(e.place(m.To), m.From.Reg(), size)
	default:
		e.sse(floatLoads[size], scratch, e.place(m.From), noImm)
		e.store(e.place(m.To), scratch, size)
	}
	e.keepFlags(keepsFlags)
}

func (e *emitter) swap(x, y ssa.Reg) {
	if x < xmm0 {
		e.op(0x87|wide, x, register(y))
		return
	}
	e.load(scratch, register(x), ssa.V128)
	e.load(x, register(y), ssa.V128)
	e.load(y, register(scratch), ssa.V128)
}

// constantOf returns the constant that v is or materialises, or else v.
func (e *emitter) constantOf(v ssa.Value) ssa.Value {
	if in := e.f.At(v); in.Op >= ssa.FirstMachineOp {
		return in.Args[0]
	}
	return v
}

// integerBits returns a scalar constant as a register holds it.
func integerBits(in *ssa.Inst) int64 {
	if in.Type.Size() == 4 {
		return int64(uint32(in.Aux))
	}
	return in.Aux
}

// compute puts a constant, or the value of a cheap op, in a register.
func (e *emitter) compute(dst ssa.Reg, v ssa.Value) {
	v = e.constantOf(v)
	keepsFlags := e.flagsValid()
	switch in := e.f.At(v); {
	case in.Op == ssa.OpSlot:
		e.op(encLea|wide, dst, at(rbp, e.frame.Local(in)))
	case in.Op == ssa.OpAddr:
		address := at(noReg, 0)
		address.symbol, _ = e.f.Symbol(v)
		e.op(encLea|wide, dst, address)
	case dst >= xmm0:
		e.computeVector(dst, e.constantBytes(v))
	case in.Aux == 0 && !keepsFlags:
		e.op(aluLoad(aluXor), dst, register(dst))
	default:
		e.moveImm(dst, integerBits(in))
	}
	e.keepFlags(keepsFlags)
}

var allOnes = [16]byte{255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255}

func (e *emitter) computeVector(dst ssa.Reg, bytes [16]byte) {
	switch bytes {
	case [16]byte{}:
		e.sse3(encXorps, dst, dst, register(dst), noImm)
	case allOnes:
		e.sse3(0x66_0f_76, dst, dst, register(dst), noImm) // pcmpeqd
	default:
		e.sse(encMovaps, dst, atLabel(e.Constant(bytes)), noImm)
	}
}

func (e *emitter) storeComputed(dst operand, v ssa.Value, size uint8) {
	switch in := e.f.At(e.constantOf(v)); {
	case in.Op != ssa.OpConst:
		// No integer register is free, so one is borrowed.
		e.sse(encMovdIn|wide, scratch, register(rax), noImm)
		e.compute(rax, v)
		e.store(dst, rax, size)
		e.sse(encMovdOut|wide, scratch, register(rax), noImm)
	case size == 4 || size == 8 && fitsInt32(integerBits(in)):
		e.storeImm(dst, in.Aux, size)
	default:
		e.compute(scratch, v)
		e.store(dst, scratch, size)
	}
}

func emitConst(e *emitter, _ *row, in *ssa.Inst) { e.compute(e.dst, in.Args[0]) }

var (
	zeroExtensions = [...]encoding{1: 0x0f_b6 | byteRM, 2: 0x0f_b7, 4: encLoad, 8: encLoad | wide}
	signExtensions = [...]encoding{1: 0x0f_be | byteRM, 2: 0x0f_bf, 4: 0x63}
)

func emitZeroExtend(e *emitter, _ *row, in *ssa.Inst) {
	keepsFlags := e.flagsValid()
	e.op(zeroExtensions[in.Size], e.dst, e.rm(in))
	e.keepFlags(keepsFlags)
}

func emitSignExtend(e *emitter, _ *row, in *ssa.Inst) {
	e.op(signExtensions[in.Size].sized(in.Type.Size()), e.dst, e.rm(in))
}

func emitLoadFloat(e *emitter, _ *row, in *ssa.Inst) {
	e.sse(floatLoads[in.Size], e.dst, e.rm(in), noImm)
}

func emitStore(e *emitter, _ *row, in *ssa.Inst) {
	keepsFlags := e.flagsValid()
	if value, ok := e.constant(in, 0); ok {
		e.storeImm(e.rm(in), value, in.Size)
	} else {
		e.store(e.rm(in), e.reg(0), in.Size)
	}
	e.keepFlags(keepsFlags)
}

func emitLea(e *emitter, _ *row, in *ssa.Inst) {
	e.op(encLea.sized(in.Type.Size()), e.dst, e.address(in))
}
