package fromwasm

import (
	"math"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// operation translates an instruction by its row in operations.
func (t *Translator) operation(in *wasm.Instr) {
	o := &operations[in.Op]
	args := t.popN(int(o.operands))
	switch o.form {
	case formPlain:
		v := t.b.Emit(o.op, o.result, args...)
		inst := t.f.At(v)
		inst.Cond, inst.Size, inst.Lane = o.cond, o.size, in.Lane
		t.push(v)
	case formLoad:
		t.push(t.b.Load(o.op, o.result, t.access(in.Index, args[0], in.MemOffset, o.width)))
	case formStore:
		t.store(t.access(in.Index, args[0], in.MemOffset, o.width), args[1])
	case formDivide:
		t.push(t.divide(o.op, o.result, args[0], args[1]))
	case formTruncate:
		t.push(t.truncate(o.op, o.result, args[0]))
	case formShuffle:
		t.push(t.b.Emit(o.op, ssa.V128, args[0], args[1], t.f.VectorConst(in.V128)))
	case formDotAdd:
		products := t.lanewise(o.op, o.size/2, args[0], args[1])
		t.push(t.lanewise(ssa.OpVAdd, o.size, args[2], t.lanewise(ssa.OpVExtAddPairsS, o.size, products)))
	case formWide:
		t.wideArithmetic(in.Op, args)
	case formLoadExtend, formLoadSplat, formLoadLane, formStoreLane:
		t.partialVectorAccess(in, o, args)
	default:
		panic("fromwasm: no translation for " + in.Op.String())
	}
}

func (t *Translator) lanewise(op ssa.Op, size uint8, args ...ssa.Value) ssa.Value {
	v := t.b.Emit(op, ssa.V128, args...)
	t.f.At(v).Size = size
	return v
}

// partialVectorAccess translates a load or store that is paired with a vector op.
func (t *Translator) partialVectorAccess(in *wasm.Instr, o *operation, args []ssa.Value) {
	m, scalar := t.access(in.Index, args[0], in.MemOffset, o.width), ssa.I32
	if o.width == wordSize {
		scalar = ssa.I64
	}
	emit := func(result ssa.Type, size uint8, operands ...ssa.Value) ssa.Value {
		v := t.b.Emit(o.op, result, operands...)
		t.f.At(v).Size, t.f.At(v).Lane = size, in.Lane
		return v
	}
	switch o.form {
	case formLoadExtend:
		t.push(emit(ssa.V128, o.size, t.b.Load(ssa.OpLoad, ssa.V128, m)))
	case formLoadSplat:
		t.push(emit(ssa.V128, o.width, t.b.Load(ssa.OpLoad, scalar, m)))
	case formLoadLane:
		t.push(emit(ssa.V128, o.width, args[1], t.b.Load(ssa.OpLoad, scalar, m)))
	default:
		t.store(m, emit(scalar, o.width, args[1]))
	}
}

func (t *Translator) divide(op ssa.Op, typ ssa.Type, x, y ssa.Value) ssa.Value {
	number := func(bits int64) ssa.Value { return t.f.Const(typ, bits) }
	mayBe := func(v ssa.Value, bits int64) bool {
		have, known := t.f.ConstBits(v)
		return !known || have == bits
	}
	if mayBe(y, 0) {
		t.trapIf(ssa.Eq, y, number(0), abi.TrapDivideByZero)
	}
	if least := int64(-1) << (typ.Bits() - 1); mayBe(x, least) && mayBe(y, -1) {
		switch op {
		case ssa.OpDivS:
			differences := t.b.Binary(ssa.OpOr, t.b.Binary(ssa.OpXor, x, number(least)), t.b.Binary(ssa.OpAdd, y, number(1)))
			t.trapIf(ssa.Eq, differences, number(0), abi.TrapIntegerOverflow)
		case ssa.OpRemS:
			// The remainder by 1 is the same, and does not overflow.
			y = t.b.Select(t.b.Cmp(ssa.Eq, y, number(-1)), number(1), y)
		}
	}
	return t.b.Binary(op, x, y)
}

// truncate converts a float that lies strictly between two bounds, or traps.
func (t *Translator) truncate(op ssa.Op, to ssa.Type, x ssa.Value) ssa.Value {
	from := t.f.At(x).Type
	below, above := -1.0, math.Ldexp(1, to.Bits())
	if op == ssa.OpTruncS {
		above = math.Ldexp(1, to.Bits()-1)
		// One less than the least integer may round to it, where floats are sparse.
		below = min(-above-1, math.Nextafter(-above, math.Inf(-1)))
		if from == ssa.F32 {
			below = float64(math.Nextafter32(float32(-above), float32(math.Inf(-1))))
		}
	}
	t.trapIfEither(t.b.Cmp(ssa.FNotLt, x, t.float(from, above)), ssa.FNe, x, x, abi.TrapInvalidConversion, abi.TrapIntegerOverflow)
	t.trapIf(ssa.FLe, x, t.float(from, below), abi.TrapIntegerOverflow)
	return t.b.Emit(op, to, x)
}

func (t *Translator) float(typ ssa.Type, value float64) ssa.Value {
	if typ == ssa.F32 {
		return t.f.Const(typ, int64(math.Float32bits(float32(value))))
	}
	return t.f.Const(typ, int64(math.Float64bits(value)))
}

// isZero, wrap and widen fold the chains that compilers leave around conditions
// and addresses, so that later instructions here can see constants through them.

func (t *Translator) isZero(x ssa.Value) ssa.Value {
	in := t.f.At(x)
	if in.Op == ssa.OpExtendU {
		x = in.Args[0]
		in = t.f.At(x)
	}
	switch {
	case in.Op == ssa.OpCmp:
		return t.b.Cmp(in.Cond.Negated(), in.Args[0], in.Args[1])
	case in.Op != ssa.OpConst:
		return t.b.Cmp(ssa.Eq, x, t.f.Const(in.Type, 0))
	case in.Aux == 0:
		return t.i32(1)
	}
	return t.i32(0)
}

func (t *Translator) wrap(x ssa.Value) ssa.Value {
	switch in := t.f.At(x); in.Op {
	case ssa.OpConst:
		return t.i32(in.Aux)
	case ssa.OpExtendU:
		return in.Args[0]
	}
	return t.b.Emit(ssa.OpWrap, ssa.I32, x)
}

func (t *Translator) widen(x ssa.Value) ssa.Value {
	if k, known := t.unsigned(x); known {
		return t.i64(k)
	}
	return t.b.Emit(ssa.OpExtendU, ssa.I64, x)
}
