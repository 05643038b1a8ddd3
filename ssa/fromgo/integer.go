package fromgo

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/ingot-wasm/ingot/ssa"
)

// bySign holds what an operator means for unsigned and for signed operands.
type bySign[T any] struct{ unsigned, signed T }

func (b bySign[T]) of(typ types.Type) T {
	if isSigned(typ) {
		return b.signed
	}
	return b.unsigned
}

var relations = map[token.Token]bySign[ssa.Cond]{
	token.EQL: {ssa.Eq, ssa.Eq},
	token.NEQ: {ssa.Ne, ssa.Ne},
	token.LSS: {ssa.LtU, ssa.LtS},
	token.LEQ: {ssa.LeU, ssa.LeS},
	token.GTR: {ssa.GtU, ssa.GtS},
	token.GEQ: {ssa.GeU, ssa.GeS},
}

var operators = map[token.Token]bySign[ssa.Op]{
	token.ADD:     {ssa.OpAdd, ssa.OpAdd},
	token.SUB:     {ssa.OpSub, ssa.OpSub},
	token.MUL:     {ssa.OpMul, ssa.OpMul},
	token.QUO:     {ssa.OpDivU, ssa.OpDivS},
	token.REM:     {ssa.OpRemU, ssa.OpRemS},
	token.AND:     {ssa.OpAnd, ssa.OpAnd},
	token.AND_NOT: {ssa.OpAnd, ssa.OpAnd},
	token.OR:      {ssa.OpOr, ssa.OpOr},
	token.XOR:     {ssa.OpXor, ssa.OpXor},
	token.SHL:     {ssa.OpShl, ssa.OpShl},
	token.SHR:     {ssa.OpShrU, ssa.OpShrS},
}

func (t *translator) compare(at positioned, operator token.Token, typ types.Type, x, y value) ssa.Value {
	cond := relations[operator].of(typ)
	switch {
	case isAggregate(typ), isString(typ) && cond != ssa.Eq && cond != ssa.Ne:
		t.outside(at, operator.String()+" on "+typ.String())
	case isString(typ) && (t.F.IsConstBits(x[1], 0) || t.F.IsConstBits(y[1], 0)):
		return t.Cmp(cond, x[1], y[1])
	case isString(typ):
		return t.Cmp(cond, t.callSymbol(equalStringsSymbol, oneI32, x[0], x[1], y[0], y[1])[0], t.F.Const(ssa.I32, 1))
	}
	return t.Cmp(cond, x[0], y[0])
}

func (t *translator) arithmetic(at positioned, operator token.Token, typ types.Type, x ssa.Value, right ast.Expr) ssa.Value {
	if !isInteger(typ) {
		t.outside(at, operator.String()+" on "+typ.String())
	}
	op := operators[operator].of(typ)
	if operator == token.SHL || operator == token.SHR {
		return t.narrow(t.shift(op, x, right), typ)
	}
	y := t.scalar(right)
	switch operator {
	case token.QUO, token.REM:
		return t.narrow(t.divide(op, x, y), typ)
	case token.AND_NOT:
		return t.Binary(op, x, t.Binary(ssa.OpXor, y, t.constLike(y, -1)))
	case token.AND, token.OR, token.XOR:
		return t.Binary(op, x, y)
	}
	return t.narrow(t.Binary(op, x, y), typ)
}

// shift shifts out everything when the count is large, where SSA would wrap it.
func (t *translator) shift(op ssa.Op, x ssa.Value, by ast.Expr) ssa.Value {
	count, typ := t.index(by), t.F.At(x).Type
	width := int64(typ.Bits())
	n, known := t.F.ConstBits(count)
	if known && uint64(n) < uint64(width) {
		return t.Binary(op, x, t.constLike(x, n))
	}
	if isSigned(t.info.TypeOf(by)) {
		t.require(t.Cmp(ssa.GeS, count, t.word(0)))
	}
	fits := t.Cmp(ssa.LtU, count, t.word(width))
	if typ == ssa.I32 {
		count = t.Emit(ssa.OpWrap, ssa.I32, count)
	}
	if op == ssa.OpShrS {
		return t.Binary(op, x, t.Select(fits, count, t.constLike(x, width-1)))
	}
	return t.Select(fits, t.Binary(op, x, count), t.constLike(x, 0))
}

// divide gives Go's result for the least integer and -1, which SSA leaves undefined.
func (t *translator) divide(op ssa.Op, x, y ssa.Value) ssa.Value {
	if n, known := t.F.ConstBits(y); known && n > 0 {
		return t.Binary(op, x, y)
	}
	zero := t.constLike(y, 0)
	t.require(t.Cmp(ssa.Ne, y, zero))
	if op == ssa.OpDivS || op == ssa.OpRemS {
		minusOne := t.Cmp(ssa.Eq, y, t.constLike(y, -1))
		x, y = t.Select(minusOne, t.Binary(ssa.OpSub, zero, x), x), t.Select(minusOne, t.constLike(y, 1), y)
	}
	return t.Binary(op, x, y)
}

// narrow wraps an I32 to the range of a smaller type.
func (t *translator) narrow(v ssa.Value, typ types.Type) ssa.Value {
	size := sizeOf(typ)
	switch {
	case size >= 4 || !isInteger(typ):
		return v
	case isSigned(typ):
		v = t.Emit(ssa.OpSignExtend, ssa.I32, v)
		t.F.At(v).Size = uint8(size)
		return v
	}
	return t.Binary(ssa.OpAnd, v, t.constLike(v, 1<<(8*size)-1))
}

// convertScalar converts between integers, pointers or booleans.
func (t *translator) convertScalar(v ssa.Value, from, to types.Type) ssa.Value {
	wide := t.F.At(v).Type == ssa.I64
	switch {
	case sizeOf(to) == 8 && !wide:
		return t.Emit(bySign[ssa.Op]{ssa.OpExtendU, ssa.OpExtendS}.of(from), ssa.I64, v)
	case sizeOf(to) < 8 && wide:
		v = t.Emit(ssa.OpWrap, ssa.I32, v)
	}
	return t.narrow(v, to)
}
