package fromgo

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"

	"github.com/ingot-wasm/ingot/ssa"
)

func (t *translator) scalar(e ast.Expr) ssa.Value { return t.expr(e)[0] }

// exprAs evaluates an expression that is assignable to typ, and so may be nil.
func (t *translator) exprAs(e ast.Expr, typ types.Type) value {
	if t.info.Types[e].IsNil() {
		return t.zeroValue(t.shape(e, typ))
	}
	return t.expr(e)
}

func (t *translator) expr(e ast.Expr) value {
	known := t.info.Types[e]
	if known.Value != nil {
		return t.constant(e, known)
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return t.expr(e.X)
	case *ast.Ident, *ast.StarExpr, *ast.SelectorExpr, *ast.IndexExpr, *ast.CompositeLit:
		return t.load(t.locate(e))
	case *ast.SliceExpr:
		return t.slice(e)
	case *ast.CallExpr:
		return t.call(e)
	case *ast.UnaryExpr:
		return value{t.unary(e)}
	case *ast.BinaryExpr:
		return value{t.binary(e)}
	}
	t.outside(e, "this kind of expression")
	return nil
}

func (t *translator) constant(at positioned, known types.TypeAndValue) value {
	parts := t.shape(at, known.Type)
	if known.Value.Kind() != constant.String {
		return value{t.F.Const(parts[0], constantBits(known.Value))}
	}
	text := constant.StringVal(known.Value)
	if text == "" {
		return t.zeroValue(parts)
	}
	return value{t.F.Addr(stringPrefix + strconv.QuoteToASCII(text)), t.word(int64(len(text)))}
}

func constantBits(c constant.Value) int64 {
	if c.Kind() == constant.Bool {
		if constant.BoolVal(c) {
			return 1
		}
		return 0
	}
	c = constant.ToInt(c)
	if bits, exact := constant.Int64Val(c); exact {
		return bits
	}
	bits, _ := constant.Uint64Val(c)
	return int64(bits)
}

func (t *translator) unary(e *ast.UnaryExpr) ssa.Value {
	if e.Op == token.AND {
		return t.address(t.locate(e.X))
	}
	x, typ := t.scalar(e.X), t.info.TypeOf(e)
	switch e.Op {
	case token.NOT:
		return t.Cmp(ssa.Eq, x, t.constLike(x, 0))
	case token.SUB:
		return t.narrow(t.Binary(ssa.OpSub, t.constLike(x, 0), x), typ)
	case token.XOR:
		return t.narrow(t.Binary(ssa.OpXor, x, t.constLike(x, -1)), typ)
	}
	return x // unary plus; a channel's type has been refused already
}

func (t *translator) binary(e *ast.BinaryExpr) ssa.Value {
	if e.Op == token.LAND || e.Op == token.LOR {
		result := t.NewVar(ssa.I32)
		yes, no, done := t.F.NewBlock(), t.F.NewBlock(), t.F.NewBlock()
		t.condition(e, yes, no)
		for truth, block := range [...]ssa.Block{no, yes} {
			t.SetBlock(block)
			t.Set(result, t.F.Const(ssa.I32, int64(truth)))
			t.Jump(done)
		}
		t.SetBlock(done)
		return t.Get(result)
	}
	typ := t.info.TypeOf(e.X)
	if _, ok := relations[e.Op]; !ok {
		return t.arithmetic(e, e.Op, typ, t.scalar(e.X), e.Y)
	}
	if t.info.Types[e.X].IsNil() {
		typ = t.info.TypeOf(e.Y)
	}
	return t.compare(e, e.Op, typ, t.exprAs(e.X, typ), t.exprAs(e.Y, typ))
}

// condition ends the block by going to yes or no.
func (t *translator) condition(e ast.Expr, yes, no ssa.Block) {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			t.condition(e.X, no, yes)
			return
		}
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			second := t.F.NewBlock()
			if e.Op == token.LAND {
				t.condition(e.X, second, no)
			} else {
				t.condition(e.X, yes, second)
			}
			t.SetBlock(second)
			t.condition(e.Y, yes, no)
			return
		}
	}
	t.Branch(t.scalar(e), yes, no)
}
