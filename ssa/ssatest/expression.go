package ssatest

import (
	"math/rand/v2"

	"github.com/ingot-wasm/ingot/ssa"
)

const (
	memoryHeap = ssa.FirstHeap + iota
	globalHeap
	// distantHeap is one of many, so that some share whatever a pass keeps by class.
	distantHeap
)

// repeated is expression, but often makes the same choices as a recent one.
func (g *generator) repeated(t ssa.Type, depth int) ssa.Value {
	seed := g.r.Uint64()<<2 | uint64(depth)
	if len(g.recent) > 0 && g.r.IntN(2) == 0 {
		seed = pick(g.r, g.recent[max(len(g.recent)-3, 0):]...)
	} else {
		g.recent = append(g.recent, seed)
	}
	outer := g.r
	defer func() { g.r = outer }()
	g.r = rand.New(rand.NewPCG(seed, 1))
	return g.expression(t, int(seed&3))
}

func (g *generator) condition() ssa.Value {
	cond := g.repeated(ssa.I32, 1)
	if g.r.IntN(2) == 0 {
		cond = g.Cmp(pick(g.r, ssa.LtS, ssa.GeS, ssa.LtU), cond, g.Get(g.vars[1]))
	}
	if g.r.IntN(3) == 0 {
		cond = g.Cmp(pick(g.r, ssa.Eq, ssa.Ne), cond, g.F.Const(ssa.I32, 0))
	}
	return cond
}

func (g *generator) constant(t ssa.Type) ssa.Value {
	return g.F.Const(t, int64(Bits(g.r, min(t, ssa.F64))))
}

func (g *generator) variable(t ssa.Type) ssa.Value {
	for {
		if i := g.r.IntN(len(g.vars)); variableTypes[i] == t {
			return g.Get(g.vars[i])
		}
	}
}

// operand is an expression that is often a constant or a variable.
func (g *generator) operand(t ssa.Type, depth int) ssa.Value {
	if g.r.IntN(2) == 0 {
		return g.constant(t)
	}
	return g.expression(t, depth*g.r.IntN(2))
}

func (g *generator) expression(t ssa.Type, depth int) ssa.Value {
	if depth == 0 {
		if g.r.IntN(12) == 0 {
			return g.constant(t)
		}
		return g.variable(t)
	}
	depth--
	switch n := g.r.IntN(12); {
	case n < 3:
		mem := g.address(t, false)
		if t.IsInt() && mem.Size < t.Size() && g.r.IntN(2) == 0 {
			return g.Load(ssa.OpLoadS, t, mem)
		}
		return g.Load(ssa.OpLoad, t, mem)
	case n < 4:
		return g.Select(g.expression(ssa.I32, depth), g.operand(t, depth), g.operand(t, depth))
	case t == ssa.V128:
		return g.Binary(pick(g.r, ssa.OpVAnd, ssa.OpVAndNot), g.expression(t, depth), g.operand(t, depth))
	case t.IsFloat():
		return g.float(t, depth)
	}
	return g.integer(t, depth)
}

// sibling returns the other integer or float type, and cousin the other type of the same size.
func sibling(t ssa.Type) ssa.Type { return (t - 1) ^ 1 + 1 }
func cousin(t ssa.Type) ssa.Type  { return (t - 1) ^ 2 + 1 }

func (g *generator) between(first, last ssa.Op) ssa.Op {
	return first + ssa.Op(g.r.IntN(int(last-first)+1))
}

func (g *generator) float(t ssa.Type, depth int) ssa.Value {
	switch g.r.IntN(7) {
	case 0:
		return g.Emit(ssa.OpBitcast, t, g.expression(cousin(t), depth))
	case 1:
		return g.Emit(ssa.OpFConvert, t, g.expression(sibling(t), depth))
	case 2:
		return g.Emit(pick(g.r, ssa.OpConvertS, ssa.OpConvertU), t, g.expression(pick(g.r, ssa.I32, ssa.I64), depth))
	case 3, 4:
		return g.Emit(g.between(ssa.OpFAbs, ssa.OpFNearest), t, g.expression(t, depth))
	}
	return g.Binary(g.between(ssa.OpFAdd, ssa.OpFCopySign), g.expression(t, depth), g.operand(t, depth))
}

func (g *generator) integer(t ssa.Type, depth int) ssa.Value {
	switch n := g.r.IntN(24); {
	case n < 4 && t == ssa.I32:
		return g.comparison(depth)
	case n < 7 && t == ssa.I32:
		return g.Emit(ssa.OpWrap, t, g.expression(ssa.I64, depth))
	case n < 7:
		return g.Emit(pick(g.r, ssa.OpExtendS, ssa.OpExtendU), t, g.expression(ssa.I32, depth))
	case n < 8:
		return g.Emit(pick(g.r, ssa.OpBitcast, ssa.OpTruncSatS, ssa.OpTruncSatU), t, g.expression(cousin(t), depth))
	case n < 9:
		return g.Emit(g.between(ssa.OpClz, ssa.OpPopcnt), t, g.expression(t, depth))
	case n < 10:
		v := g.Emit(ssa.OpSignExtend, t, g.expression(t, depth))
		g.F.At(v).Size = t.Size() / pick[uint8](g.r, 2, 4)
		return v
	case n < 12:
		return g.division(t, depth)
	case n < 14:
		return g.shiftPair(t, depth)
	case n < 15:
		return g.Binary(ssa.OpSub, g.operand(t, depth), g.expression(t, depth))
	case n < 19:
		return g.Binary(g.between(ssa.OpAdd, ssa.OpMul), g.expression(t, depth), g.operand(t, depth))
	}
	return g.Binary(g.between(ssa.OpAnd, ssa.OpRotr), g.expression(t, depth), g.operand(t, depth))
}

func (g *generator) comparison(depth int) ssa.Value {
	t := pick(g.r, ssa.I32, ssa.I32, ssa.I64, ssa.I64, ssa.F32, ssa.F64)
	cond := ssa.Eq + ssa.Cond(g.r.IntN(10))
	if t.IsFloat() {
		cond += ssa.FEq - ssa.Eq
	}
	x, y := g.expression(t, depth), g.operand(t, depth)
	if g.r.IntN(4) == 0 {
		x, y = y, x
	}
	return g.Cmp(cond, x, y)
}

func (g *generator) division(t ssa.Type, depth int) ssa.Value {
	x, y := g.expression(t, depth), g.operand(t, depth)
	is := func(v ssa.Value, bits int64) ssa.Value { return g.Cmp(ssa.Eq, v, g.F.Const(t, bits)) }
	g.TrapIf(is(y, 0), 3)
	g.TrapIf(g.Binary(ssa.OpAnd, is(y, -1), is(x, -1<<(t.Bits()-1))), 4)
	return g.Binary(g.between(ssa.OpDivS, ssa.OpRemU), x, y)
}

// shiftPair makes, and narrowly misses, rotations and extensions.
func (g *generator) shiftPair(t ssa.Type, depth int) ssa.Value {
	x, count := g.expression(t, depth), int64(4*g.r.IntN(t.Bits()/4))
	left := g.Binary(ssa.OpShl, x, g.F.Const(t, count))
	right := pick(g.r, ssa.OpShrS, ssa.OpShrU)
	if count += int64(g.r.IntN(8) / 7); g.r.IntN(2) == 0 {
		return g.Binary(right, left, g.F.Const(t, count))
	}
	rest := g.Binary(right, x, g.F.Const(t, int64(t.Bits())-count))
	return g.Binary(pick(g.r, ssa.OpOr, ssa.OpXor, ssa.OpAdd), rest, left)
}

// address returns one of a few places that overlap, and rarely a wild one.
func (g *generator) address(t ssa.Type, writable bool) ssa.Mem {
	mem := ssa.Mem{Base: g.F.Addr("memory"), Heap: memoryHeap, Access: ssa.Guarded, Size: t.Size()}
	mem.Offset = pick[int64](g.r, 0, 0, 0, 0, 1, 4, 4, 8)
	if (t.IsInt() || t == ssa.V128 && !writable) && g.r.IntN(3) == 0 {
		mem.Size >>= 1 + g.r.IntN(2)
	}
	number := func(choices ...int64) ssa.Value { return g.F.Const(ssa.I32, pick(g.r, choices...)) }
	switch n := g.r.IntN(40); {
	case n < 10:
		mem.Base, mem.Heap, mem.Access = g.F.Addr("globals"), globalHeap, ssa.Free
	case n < 13:
		mem.Heap, mem.Access = distantHeap+ssa.Heap(g.r.IntN(32)), ssa.Free
	case n < 15 && !writable:
		mem.Heap, mem.Access = ssa.HeapNone, ssa.Free
	case n < 19:
		mem.Index, mem.Access = number(0, 4), ssa.Free
	case n < 20:
		mem.Index = g.Binary(ssa.OpAdd, g.variable(ssa.I32), number(0, 4, -4))
	case n < 21:
		mem.Index, mem.Access = g.variable(ssa.I32), ssa.Checked
		g.TrapIf(g.Cmp(ssa.GeU, mem.Index, number(MemorySize/2)), 5)
	default:
		mem.Index = g.Binary(ssa.OpAnd, g.Get(g.vars[2+g.r.IntN(2)]), number(12))
		if g.r.IntN(2) == 0 {
			mem.Index = g.Binary(pick(g.r, ssa.OpAdd, ssa.OpAdd, ssa.OpOr), mem.Index, number(1, 4, 4, 8, 8, 16, 16, -4))
		}
	}
	return mem
}
