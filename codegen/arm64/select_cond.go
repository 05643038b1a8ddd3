package arm64

import (
	"math/bits"

	"github.com/ingot-wasm/ingot/ssa"
)

const maxTestOperands = 4

// flagTest is a test, matched and ready to be fused with its consumer.
type flagTest struct {
	cond ssa.Cond
	// words are a comparison and, perhaps, a conditional one, without their
	// operands. If first is 0, they are instead one branch that tests a register.
	words        [2]uint32
	operands     [maxTestOperands]ssa.Value
	first, count uint8 // of the operands: those of the first word, and all
}

// purpose says whether a test may be a branch of its own, which sets no flags.
type purpose bool

const (
	forValue  purpose = false
	forBranch purpose = true
)

func testOf(cond ssa.Cond, word uint32, operands ...ssa.Value) flagTest {
	test := flagTest{cond: cond, words: [2]uint32{word}, first: uint8(len(operands))}
	test.count = uint8(copy(test.operands[:], operands))
	return test
}

// registerTest is a cbz or tbz for Eq, and its negation for Ne.
func registerTest(cond ssa.Cond, isZero branch, x ssa.Value) flagTest {
	if cond == ssa.Ne {
		isZero = isZero.negated()
	}
	return flagTest{cond: cond, words: [2]uint32{uint32(isZero)}, operands: [maxTestOperands]ssa.Value{x}, count: 1}
}

// negated is for a test that sets the flags.
func (t flagTest) negated() flagTest {
	t.cond = t.cond.Negated()
	return t
}

func (s *selector) fuse(op ssa.Op, t ssa.Type, test flagTest, args ...ssa.Value) (ssa.Value, *ssa.Inst) {
	var buffer [2 + maxTestOperands]ssa.Value
	v, in := s.Emit(op, t, append(append(buffer[:0], args...), test.operands[:test.count]...)...)
	in.Cond, in.Mode, in.Aux = test.cond, test.first, int64(test.words[1])<<32|int64(test.words[0])
	return v, in
}

func (s *selector) choose(op ssa.Op, t ssa.Type, test flagTest, x, y ssa.Value) ssa.Value {
	v, _ := s.fuse(op, t, test, x, y)
	return v
}

// set returns 1 if the test holds, and else 0.
func (s *selector) set(test flagTest) ssa.Value {
	return s.choose(opCsinc, ssa.I32, test.negated(), s.zero(), s.zero())
}

// condition matches the test that v is not zero. A comparison is repeated at
// each consumer, unless that would keep two distant values alive instead of one.
func (s *selector) condition(v ssa.Value, p purpose) flagTest {
	if in := s.F.At(v); in.Op == ssa.OpCmp && (s.IsLocal(v) || s.F.At(in.Args[1]).IsConst()) {
		return s.comparison(in.Cond, in.Args[0], in.Args[1], p)
	}
	return s.comparison(ssa.Ne, v, s.zero(), p)
}

// comparison matches x cond y.
func (s *selector) comparison(cond ssa.Cond, x, y ssa.Value, p purpose) flagTest {
	if s.F.At(x).Op == ssa.OpConst {
		cond, x, y = cond.Swapped(), y, x
	}
	size := s.typeOf(x).Size()
	constant, isConst := s.F.ConstBits(y)
	switch {
	case cond.IsFloat() && isConst && constant == 0:
		return testOf(cond, encode(opFcmpZero, precision(size)), s.reg(x))
	case cond.IsFloat():
		return testOf(cond, encode(opFcmp, precision(size)), s.reg(x), s.reg(y))
	case isConst:
		if test, ok := s.compareConst(cond, x, constant, p); ok {
			return test
		}
	}
	o := s.arithmeticOperand(y)
	if other := s.arithmeticOperand(x); other.absorbs && !o.absorbs {
		cond, x, o = cond.Swapped(), y, other
	}
	first, second := s.operands(x, o, size)
	return testOf(cond, encode(opsSubs.reg, width(size)|o.modifier, zr), first, second)
}

// neighbours gives, for an ordering, the same relation to the next constant.
var neighbours = [ssa.FEq]struct {
	cond ssa.Cond
	step int64
}{
	ssa.Eq: {ssa.Eq, 0}, ssa.Ne: {ssa.Ne, 0},
	ssa.LtS: {ssa.LeS, -1}, ssa.GeS: {ssa.GtS, -1}, ssa.LeS: {ssa.LtS, 1}, ssa.GtS: {ssa.GeS, 1},
	ssa.LtU: {ssa.LeU, -1}, ssa.GeU: {ssa.GtU, -1}, ssa.LeU: {ssa.LtU, 1}, ssa.GtU: {ssa.GeU, 1},
}

func (s *selector) compareConst(cond ssa.Cond, x ssa.Value, constant int64, p purpose) (flagTest, bool) {
	t := s.typeOf(x)
	size := t.Size()
	switch {
	case constant == 0 && (cond == ssa.Eq || cond == ssa.Ne):
		if test, ok := s.compareZero(cond, x, p); ok {
			return test, true
		}
	case p == forValue:
	case constant == 0 && cond == ssa.LtS, constant == -1 && cond == ssa.LeS:
		return s.bitTest(ssa.Ne, x, t.Bits()-1), true
	case constant == 0 && cond == ssa.GeS, constant == -1 && cond == ssa.GtS:
		return s.bitTest(ssa.Eq, x, t.Bits()-1), true
	}
	// The constants at which a step would wrap either fit, or have no neighbour that does.
	for range 2 {
		if imm, ok := arithmeticImm(constant); ok {
			return testOf(cond, encode(opsSubs.imm, width(size)|imm, zr), s.nonZero(x, size)), true
		}
		if imm, ok := arithmeticImm(-constant); ok {
			return testOf(cond, encode(opsAdds.imm, width(size)|imm, zr), s.nonZero(x, size)), true
		}
		cond, constant = neighbours[cond].cond, constant+neighbours[cond].step
	}
	return flagTest{}, false
}

// compareZero matches the tests for Eq or Ne that do better than a subtraction.
func (s *selector) compareZero(cond ssa.Cond, x ssa.Value, p purpose) (flagTest, bool) {
	in := s.F.At(x)
	size := in.Type.Size()
	switch {
	case !s.IsSole(x):
	case s.canChain(in):
		test := s.chain(in)
		if cond == ssa.Eq {
			test = test.negated()
		}
		return test, true
	case in.Op == ssa.OpAnd:
		return s.commonBits(cond, in.Args[0], in.Args[1], p), true
	case in.Op == ssa.OpVAnyTrue || in.Op == ssa.OpVAllTrue:
		summary, holds := s.summarise(in)
		if cond == ssa.Eq {
			holds = holds.Negated()
		}
		return s.comparison(holds, summary, s.zero(), p), true
	}
	if p == forValue {
		return flagTest{}, false
	}
	return registerTest(cond, ifZero(0, size), s.source(x, size)), true
}

// commonBits matches a comparison of x and y with zero.
func (s *selector) commonBits(cond ssa.Cond, x, y ssa.Value, p purpose) flagTest {
	t := s.typeOf(x)
	size := t.Size()
	if mask, ok := s.F.ConstBits(y); ok {
		if only := uint64(mask) & t.Mask(); p == forBranch && bits.OnesCount64(only) == 1 {
			return s.bitTest(cond, x, bits.TrailingZeros64(only))
		}
		if imm, ok := logicalImm(mask, size); ok {
			return testOf(cond, encode(opsAnds.imm, width(size)|imm, zr), s.source(x, size))
		}
	}
	op := opsAnds.reg
	if inverted, ok := s.complement(y); ok {
		op, y = opsAnds.inverted, inverted
	}
	o := s.shiftedOperand(y, ror)
	first, second := s.operands(x, o, size)
	return testOf(cond, encode(op, width(size)|o.modifier, zr), first, second)
}

func (s *selector) bitTest(cond ssa.Cond, x ssa.Value, bit int) flagTest {
	t := s.typeOf(x)
	if y, count, ok := s.shiftByConst(x, ssa.OpShrU); ok && s.IsSole(x) && bit+count < t.Bits() {
		x, bit = y, bit+count
	} else if in := s.sole(x, ssa.OpSignExtend); in != nil {
		x, bit = in.Args[0], min(bit, 8*int(in.Size)-1)
	}
	return registerTest(cond, ifClear(0, bit), s.source(x, t.Size()))
}

// canChain reports whether in is an and or an or of two comparisons.
func (s *selector) canChain(in *ssa.Inst) bool {
	return (in.Op == ssa.OpAnd || in.Op == ssa.OpOr) && s.sole(in.Args[0], ssa.OpCmp) != nil && s.sole(in.Args[1], ssa.OpCmp) != nil &&
		s.isSimple(s.F.At(in.Args[0]))
}

// isSimple reports whether a comparison is sure to be one instruction, and no chain itself.
func (s *selector) isSimple(cmp *ssa.Inst) bool {
	for _, arg := range cmp.Args {
		if in := s.F.At(arg); (in.Op == ssa.OpAnd || in.Op == ssa.OpOr) && s.F.At(in.Args[0]).Op == ssa.OpCmp {
			return false
		}
	}
	return true
}

// chain makes the second comparison only if the first leaves the answer open.
func (s *selector) chain(in *ssa.Inst) flagTest {
	one, two := s.F.At(in.Args[0]), s.F.At(in.Args[1])
	test := s.comparison(one.Cond, one.Args[0], one.Args[1], forValue)
	open, decided := conditions[test.cond], conditions[two.Cond].negated()
	if in.Op == ssa.OpOr {
		open, decided = open.negated(), decided.negated()
	}
	x, y := two.Args[0], two.Args[1]
	size, f := s.typeOf(x).Size(), otherwise(open, decided)
	var second flagTest
	switch constant, isConst := s.F.ConstBits(y); {
	case two.Cond.IsFloat():
		second = testOf(two.Cond, encode(opFccmp, precision(size)|f), s.reg(x), s.reg(y))
	case isConst && 0 <= constant && constant < 32:
		second = testOf(two.Cond, encode(opCcmpImm, width(size)|f|fields(constant)<<16), s.source(x, size))
	case isConst && -32 < constant && constant < 0:
		second = testOf(two.Cond, encode(opCcmnImm, width(size)|f|fields(-constant)<<16), s.source(x, size))
	default:
		second = testOf(two.Cond, encode(opCcmp, width(size)|f), s.source(x, size), s.source(y, size))
	}
	test.cond, test.words[1] = second.cond, second.words[0]
	test.count += uint8(copy(test.operands[test.first:], second.operands[:second.count]))
	return test
}

func (s *selector) lowerSelect(in *ssa.Inst) ssa.Value {
	t, x, y := in.Type, in.Args[0], in.Args[1]
	test := s.condition(in.Args[2], forValue)
	switch {
	case t == ssa.V128:
		return s.choose(opSelectVector, t, test, s.reg(x), s.reg(y))
	case t.IsFloat():
		return s.choose(opFcsel, t, test, s.reg(x), s.reg(y))
	}
	op, changed := s.alternative(y)
	if other, from := s.alternative(x); op == opCsel && other != opCsel {
		op, changed, x, test = other, from, y, test.negated()
	}
	return s.choose(op, t, test, s.source(x, t.Size()), s.source(changed, t.Size()))
}

// alternative returns the conditional select that makes v of its second operand.
func (s *selector) alternative(v ssa.Value) (ssa.Op, ssa.Value) {
	if s.F.IsConstBits(v, 1) {
		return opCsinc, s.zero()
	}
	if s.F.IsConstBits(v, -1) {
		return opCsinv, s.zero()
	}
	if x, c, ok := s.withConst(v, ssa.OpAdd); ok && c == 1 && s.IsSole(v) {
		return opCsinc, x
	}
	if x, ok := s.complement(v); ok {
		return opCsinv, x
	}
	if sub := s.sole(v, ssa.OpSub); sub != nil && s.F.IsConstBits(sub.Args[0], 0) {
		return opCsneg, sub.Args[1]
	}
	return opCsel, v
}
