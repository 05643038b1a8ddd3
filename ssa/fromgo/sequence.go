package fromgo

import (
	"go/ast"
	"go/types"

	"github.com/ingot-wasm/ingot/ssa"
)

// sequence is a string, slice, array or pointer to an array.
type sequence struct {
	element      types.Type
	base, length ssa.Value
}

func (t *translator) sequence(e ast.Expr) sequence {
	typ := t.info.TypeOf(e)
	v := t.expr(e)
	if isPointer(typ) {
		typ = pointee(typ)
	}
	switch u := typ.Underlying().(type) {
	case *types.Array:
		return sequence{u.Elem(), v[0], t.word(u.Len())}
	case *types.Slice:
		return sequence{u.Elem(), v[0], v[1]}
	}
	return sequence{types.Typ[types.Byte], v[0], v[1]}
}

// index evaluates an integer as an I64. A negative one fails any unsigned bound.
func (t *translator) index(e ast.Expr) ssa.Value {
	return t.convertScalar(t.scalar(e), t.info.TypeOf(e), types.Typ[types.Int])
}

// requireIndex checks that index is less than limit, or with LeU at most limit.
func (t *translator) requireIndex(cond ssa.Cond, index, limit ssa.Value) {
	i, indexKnown := t.F.ConstBits(index)
	n, limitKnown := t.F.ConstBits(limit)
	if indexKnown && (limitKnown && uint64(i) < uint64(n) || i == 0 && cond == ssa.LeU) || index == limit && cond == ssa.LeU {
		return
	}
	t.require(t.Cmp(cond, index, limit))
}

func (t *translator) byteCount(s sequence, count ssa.Value) ssa.Value {
	if size := sizeOf(s.element); size != 1 {
		return t.Binary(ssa.OpMul, count, t.word(size))
	}
	return count
}

func (t *translator) element(at positioned, s sequence, index ssa.Value) place {
	if i, ok := t.F.ConstBits(index); ok && uint64(i) < 1<<16 {
		return t.placeAt(at, s.element, s.base, i*sizeOf(s.element))
	}
	return t.placeAt(at, s.element, t.Binary(ssa.OpAdd, s.base, t.byteCount(s, index)), 0)
}

func (t *translator) slice(e *ast.SliceExpr) value {
	if e.Slice3 {
		t.outside(e, "a slice's capacity")
	}
	s := t.sequence(e.X)
	low, high := t.word(0), s.length
	if e.Low != nil {
		low = t.index(e.Low)
	}
	if e.High != nil {
		high = t.index(e.High)
	}
	t.requireIndex(ssa.LeU, high, s.length)
	t.requireIndex(ssa.LeU, low, high)
	if e.Low == nil {
		return value{s.base, high}
	}
	return value{t.address(t.element(e, s, low)), t.Binary(ssa.OpSub, high, low)}
}
