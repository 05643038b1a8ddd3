package arm64

import "github.com/ingot-wasm/ingot/ssa"

// ARMv8.0 updates memory by a loop around an exclusive load and store. Any other
// access within it may make it fail for ever, so a loop is one op, which no spill
// can enter. Every load acquires and every store releases: together that is
// sequential consistency.

// The instructions, for one byte. Their address is a register alone.
const (
	wordLDAR  = 0x08dffc00
	wordSTLR  = 0x089ffc00
	wordLDAXR = 0x085ffc00
	wordSTLXR = 0x0800fc00 // the third register is set if it fails
	wordDMB   = 0xd5033bbf // of the inner shareable domain
)

func (a *assembler) ordered(word uint32, size uint8, regs ...ssa.Reg) {
	a.Word(word | uint32(log2(size))<<30 | registerBits(regs...))
}

func atomic(name string, early bool, emit func(*emitter, *ssa.Inst)) ssa.Op {
	info := ssa.OpInfo{Effects: ssa.Reads | ssa.Writes, Latency: loadLatency, Constraints: ssa.Constraints{Early: early}}
	return define(name, row{OpInfo: info, emit: emit})
}

func updating(name string, ops *aluOps) ssa.Op {
	return atomic("atomic_"+name, true, func(e *emitter, in *ssa.Inst) { e.update(ops.reg, in) })
}

var (
	opFence = atomic("dmb", false, func(e *emitter, _ *ssa.Inst) { e.Word(wordDMB) })

	// The operands are those of the generic op.
	atomicOps = map[ssa.Op]ssa.Op{
		ssa.OpAtomicLoad:            atomic("ldar", false, emitAtomicLoad),
		ssa.OpAtomicStore:           atomic("stlr", false, emitAtomicStore),
		ssa.OpAtomicAdd:             updating("add", &opsAdd),
		ssa.OpAtomicSub:             updating("sub", &opsSub),
		ssa.OpAtomicAnd:             updating("and", &opsAnd),
		ssa.OpAtomicOr:              updating("orr", &opsOrr),
		ssa.OpAtomicXor:             updating("eor", &opsEor),
		ssa.OpAtomicExchange:        atomic("atomic_exchange", true, emitExchange),
		ssa.OpAtomicCompareExchange: atomic("atomic_compare_exchange", true, emitCompareExchange),
	}
)

func (s *selector) lowerAtomic(in *ssa.Inst) ssa.Value {
	if in.Op == ssa.OpFence {
		v, fence := s.Emit(opFence, ssa.Void)
		fence.Heap = in.Heap
		return v
	}
	var buffer [2]ssa.Value
	operands := buffer[:len(in.Args)-2]
	for i := range operands {
		operands[i] = s.source(in.Args[i], in.Size)
	}
	return s.perform(atomicOps[in.Op], in.Type, in, s.inOneRegister(in), operands...)
}

func emitAtomicLoad(e *emitter, in *ssa.Inst) { e.ordered(wordLDAR, in.Size, e.dst, e.reg(0)) }

func emitAtomicStore(e *emitter, in *ssa.Inst) { e.ordered(wordSTLR, in.Size, e.reg(0), e.reg(1)) }

// exclusively emits a loop that loads the result, runs body, and stores a register.
func (e *emitter) exclusively(in *ssa.Inst, stored ssa.Reg, body func()) {
	address, retry := e.reg(len(in.Args)-2), e.NewLabel()
	e.bind(retry)
	e.ordered(wordLDAXR, in.Size, e.dst, address)
	body()
	e.ordered(wordSTLXR, in.Size, stored, address, farScratch)
	e.jump(ifZero(farScratch, 4).negated(), retry)
}

func (e *emitter) update(op ssa.Op, in *ssa.Inst) {
	e.exclusively(in, scratch, func() { e.op(op, width(in.Size), scratch, e.dst, e.reg(0)) })
}

func emitExchange(e *emitter, in *ssa.Inst) { e.exclusively(in, e.reg(0), func() {}) }

func emitCompareExchange(e *emitter, in *ssa.Inst) {
	f, done := width(in.Size), e.NewLabel()
	if in.Size < 4 {
		f = extended(uxtb+extension(log2(in.Size)), 0)
	}
	e.exclusively(in, e.reg(1), func() {
		e.op(opsSubs.reg, f, zr, e.dst, e.reg(0))
		e.jump(ifFlags(ne), done)
	})
	e.bind(done)
	e.flags = flagState{}
}
