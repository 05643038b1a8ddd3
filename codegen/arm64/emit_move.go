package arm64

import (
	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/ssa"
)

var scratchOfBank = [...]ssa.Reg{regalloc.IntBank: scratch, regalloc.FloatBank: floatScratch}

// move makes one of the allocator's moves. On the stack an I32 takes 8 bytes.
func (e *emitter) move(m regalloc.Move) {
	via, size := scratchOfBank[regalloc.Bank(m.Type)], m.Type.Size()
	if m.Type == ssa.I32 {
		size = 8
	}
	if m.Swap {
		e.copy(via, m.From.Reg())
		e.copy(m.From.Reg(), m.To.Reg())
		e.copy(m.To.Reg(), via)
		return
	}
	if m.To.IsReg() {
		via = m.To.Reg()
	}
	switch computed := m.From.Kind() == regalloc.Computed; {
	case m.From.IsReg() && m.To.IsReg():
		e.copy(via, m.From.Reg())
	case m.From.IsReg():
		via = m.From.Reg()
	case computed && !m.To.IsReg() && e.f.IsConstBits(e.constantOf(m.From.Value()), 0):
		via = zr
	case computed:
		e.compute(via, m.From.Value())
	default:
		e.accessStack(load(via, size), m.From)
	}
	if !m.To.IsReg() {
		e.accessStack(store(via, size), m.To)
	}
}

// accessStack counts from sp, which has the longer reach, unless only fp is near.
func (e *emitter) accessStack(t transfer, loc regalloc.Loc) {
	fromFrame := int64(e.frame.Offset(loc))
	if fromStack := fromFrame + int64(e.frame.Size); fitsPair(fromStack, t.size) || !fitsOffset(fromFrame, t.size) {
		e.accessOrPair(t, sp, fromStack)
	} else {
		e.accessOrPair(t, fp, fromFrame)
	}
}

// constantOf returns the constant that v is or materialises, or else v.
func (e *emitter) constantOf(v ssa.Value) ssa.Value {
	if in := e.f.At(v); in.Op == opConst {
		return in.Args[0]
	}
	return v
}

// compute puts a constant, or the value of a cheap op, in a register.
func (e *emitter) compute(dst ssa.Reg, v ssa.Value) {
	switch in := e.f.At(v); in.Op {
	case ssa.OpSlot:
		e.addImm(dst, sp, int64(e.frame.Size+e.frame.Local(in)))
	case ssa.OpAddr:
		symbol, _ := e.f.Symbol(v)
		e.addressOf(dst, symbol)
	case opPage:
		symbol, _ := e.f.Symbol(in.Args[0])
		e.page(dst, symbol, in.Aux)
	case opConst:
		e.compute(dst, in.Args[0])
	default:
		bits := uint64(in.Aux) & in.Type.Mask()
		if bytes, ok := e.f.VectorBytes(v); ok {
			e.moveVectorImm(dst, bytes)
		} else if in.Type.IsFloat() {
			e.moveFloatImm(dst, bits, in.Type.Size())
		} else {
			e.moveImm(dst, bits)
		}
	}
}

// accessOperand makes the transfer of an op with a memory operand.
func (e *emitter) accessOperand(t transfer, in *ssa.Inst) {
	last := len(in.Args) - 1
	switch base := e.reg(last - 1); {
	case in.Mode&modeIndexed != 0:
		e.accessIndexed(t, base, e.reg(last), extension(in.Lane), in.Mode&modeScaled != 0)
	case in.Mode&modeSymbol != 0:
		symbol, _ := e.f.Symbol(in.Args[last])
		e.accessSymbol(t, base, symbol, in.Aux)
	case in.Access == ssa.Guarded:
		e.access(t, base, in.Aux)
	default:
		e.accessOrPair(t, base, in.Aux)
	}
}

func emitLoad(e *emitter, in *ssa.Inst) { e.accessOperand(load(e.dst, in.Size), in) }

func emitLoadSigned(e *emitter, in *ssa.Inst) {
	kind := loadingSigned64
	if in.Type == ssa.I32 {
		kind = loadingSigned32
	}
	e.accessOperand(transfer{e.dst, in.Size, kind}, in)
}

func emitLoadSplat(e *emitter, in *ssa.Inst) { e.loadSplat(e.dst, e.reg(0), in.Size) }

func emitStore(e *emitter, in *ssa.Inst) { e.accessOperand(store(e.reg(0), in.Size), in) }
