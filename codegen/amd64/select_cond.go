package amd64

import "github.com/ingot-wasm/ingot/ssa"

// flagTest is a test, matched and ready to be fused with its consumer.
type flagTest struct {
	kind testKind
	cond ssa.Cond
	size uint8
	x    ssa.Value
	y    rmOperand
}

func (s *selector) fuse(ops consumerOps, t ssa.Type, test flagTest, args ...ssa.Value) (ssa.Value, *ssa.Inst) {
	var buffer [3]ssa.Value
	v, in := s.withRM(ops[test.kind], t, test.y, append(append(buffer[:0], args...), test.x)...)
	in.Cond, in.Size = test.cond, test.size
	return v, in
}

// condition matches the test that v is not zero. A comparison is repeated at
// each consumer, unless that would keep two distant values alive instead of one.
func (s *selector) condition(v ssa.Value) flagTest {
	in := s.F.At(v)
	if in.Op == ssa.OpCmp && (s.IsLocal(v) || s.F.At(in.Args[1]).IsConst()) {
		return s.comparison(in.Cond, in.Args[0], in.Args[1], s.IsSole(v))
	}
	if test, ok := s.vectorCondition(v); ok {
		return test
	}
	return s.nonZero(v)
}

func (s *selector) nonZero(v ssa.Value) flagTest {
	return s.comparison(ssa.Ne, v, s.F.Const(ssa.I32, 0), true)
}

// comparison matches x cond y. It absorbs operands only if it is made once.
func (s *selector) comparison(cond ssa.Cond, x, y ssa.Value, once bool) flagTest {
	t := s.typeOf(x)
	test := flagTest{kind: testCompare, cond: cond, size: t.Size()}
	constant, isImm := s.F.ConstBits(y)
	isImm = isImm && t.IsInt() && fitsInt32(constant)
	equality := cond == ssa.Eq || cond == ssa.Ne
	swap := isImm || once && s.isAbsorbable(x, test.size) && !s.F.At(y).IsConst()
	switch in := s.F.At(x); {
	case t.IsFloat():
		test.kind = testFloat
		swap = cond == ssa.FLt || cond == ssa.FNotLt || cond == ssa.FLe || cond == ssa.FNotLe
	case isImm && constant == 0 && equality && in.Op == ssa.OpAnd && once && s.IsSole(x):
		return s.commonBits(cond, in)
	case isImm && once && s.CanAbsorb(x) && in.Size < test.size:
		if narrowed, ok := narrowComparison(cond, in, constant); ok {
			return flagTest{testCompare, narrowed.Swapped(), in.Size, y, s.absorb(x)}
		}
	}
	if swap {
		x, y, test.cond = y, x, cond.Swapped()
	}
	if test.x = x; !isImm {
		test.x = s.reg(x)
	}
	if once {
		test.y = s.rm(s.low(y, t), test.size)
	} else {
		test.y = rmOperand{value: y}
	}
	// An immediate is compared with a register or memory, never with another.
	if y := test.y.value; y != 0 && (isImm || s.isSymbol(y)) {
		test.y.value = s.reg(y)
	}
	return test
}

var unsignedConds = map[ssa.Cond]ssa.Cond{ssa.LtS: ssa.LtU, ssa.LeS: ssa.LeU, ssa.GtS: ssa.GtU, ssa.GeS: ssa.GeU}

// narrowComparison returns the relation that compares a narrow load with a
// constant in memory, without extending it.
func narrowComparison(cond ssa.Cond, load *ssa.Inst, constant int64) (ssa.Cond, bool) {
	limit := int64(1) << (8*load.Size - 1)
	if load.Op == ssa.OpLoadS {
		return cond, -limit <= constant && constant < limit
	}
	if unsigned, ok := unsignedConds[cond]; ok {
		cond = unsigned
	}
	// A 16-bit immediate stalls some decoders.
	return cond, 0 <= constant && constant < 2*limit && (load.Size != 2 || fitsInt8(constant))
}

// commonBits matches a comparison of an and with zero.
func (s *selector) commonBits(cond ssa.Cond, and *ssa.Inst) flagTest {
	x, y := and.Args[0], and.Args[1]
	test := flagTest{kind: testBits, cond: cond, size: and.Type.Size()}
	mask, isConst := s.F.ConstBits(y)
	if load := s.F.At(x); isConst && mask >= 0 && s.CanAbsorb(x) && load.Size == 1 && mask <= 0xff {
		test.size = 1
	} else if isConst && mask>>8 == 0 && !s.isAbsorbable(x, test.size) {
		test.size = 1
	}
	if test.x = s.regOrImm(y, test.size); s.F.At(x).IsConst() {
		x = s.reg(x)
	}
	test.y = s.rm(s.low(x, and.Type), test.size)
	return test
}

// needsParity reports whether a relation takes two flags to test.
func needsParity(cond ssa.Cond) bool { return cond == ssa.FEq || cond == ssa.FNe }

func (s *selector) lowerCmp(in *ssa.Inst) ssa.Value {
	x, y := in.Args[0], in.Args[1]
	if needsParity(in.Cond) {
		mask := s.moveAcrossBanks(ssa.I32, s.floatMask(in.Cond, x, y), 4)
		return s.Op(opAnd, ssa.I32, mask, s.F.Const(ssa.I32, 1))
	}
	return value(s.fuse(opsSet, ssa.I32, s.comparison(in.Cond, x, y, true)))
}

// floatMask returns all ones if the relation holds, and else zero.
func (s *selector) floatMask(cond ssa.Cond, x, y ssa.Value) ssa.Value {
	if _, ok := floatPredicates[cond]; !ok {
		cond, x, y = cond.Swapped(), y, x
	}
	t := s.typeOf(x)
	v, in := s.binary(opsFCmp.of(t), t, x, y)
	in.Lane = floatPredicates[cond]
	return v
}

func (s *selector) lowerSelect(in *ssa.Inst) ssa.Value {
	t, x, y, c := in.Type, in.Args[0], in.Args[1], in.Args[2]
	cmp := s.F.At(c)
	if t.IsFloat() && cmp.Op == ssa.OpCmp && s.typeOf(cmp.Args[0]) == t {
		if v := s.selectFloat(t, x, y, c); v != 0 {
			return v
		}
	}
	x, y = s.reg(s.low(x, t)), s.reg(s.low(y, t))
	if cmp.Op == ssa.OpCmp && needsParity(cmp.Cond) {
		return value(s.fuse(opsSelect, t, s.nonZero(c), x, y))
	}
	return value(s.fuse(opsSelect, t, s.condition(c), x, y))
}

// selectFloat chooses between floats without a branch, if it can.
func (s *selector) selectFloat(t ssa.Type, x, y, c ssa.Value) ssa.Value {
	cmp := s.F.At(c)
	cond, left, right := cmp.Cond, cmp.Args[0], cmp.Args[1]
	if cond == ssa.FNotLt || cond == ssa.FNotGt {
		cond, x, y = cond.Negated(), y, x
	}
	if left == y && right == x {
		cond, left, right = cond.Swapped(), right, left
	}
	switch chosenAreCompared := left == x && right == y; {
	case chosenAreCompared && cond == ssa.FLt:
		return s.Op(opsMins.of(t), t, s.reg(x), y)
	case chosenAreCompared && cond == ssa.FGt:
		return s.Op(opsMaxs.of(t), t, s.reg(x), y)
	case s.v3 && s.IsSole(c):
		mask := s.floatMask(cond, left, right)
		return s.Op(opBlendScalar, t, s.reg(y), s.reg(x), mask)
	}
	return 0
}

func (s *selector) lowerTrapIf(in *ssa.Inst) ssa.Value {
	v, check := s.fuse(opsTrapIf, ssa.Void, s.condition(in.Args[0]))
	check.Lane = uint8(in.Aux)
	return v
}

func (s *selector) lowerSwitch(in *ssa.Inst) ssa.Value {
	inRange := s.UpperBound(in.Args[0]) < uint64(len(s.F.SwitchTable(in)))
	v, jump := s.Emit(opSwitch, ssa.Void, s.reg(in.Args[0]))
	if jump.Aux = in.Aux; inRange {
		jump.Mode = 1
	}
	return v
}
