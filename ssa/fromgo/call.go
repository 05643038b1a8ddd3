package fromgo

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/ingot-wasm/ingot/ssa"
)

func (t *translator) call(e *ast.CallExpr) value {
	if t.info.Types[e.Fun].IsType() {
		return t.conversion(e)
	}
	object := t.referent(e.Fun)
	if builtin, ok := object.(*types.Builtin); ok {
		return t.builtin(builtin.Name(), e)
	}
	callee := t.namedFunc(e.Fun)
	if callee.givesAddress {
		return value{t.F.Addr(t.namedFunc(e.Args[0]).symbol)}
	}
	signature := callee.object.Signature()
	if signature.Variadic() {
		t.outside(e, "a variadic function")
	}
	var args value
	if signature.Recv() != nil {
		args = t.receiver(ast.Unparen(e.Fun).(*ast.SelectorExpr))
	}
	t.passed(e, signature.Params())
	args = append(args, t.exprsAs(e.Args, signature.Params())...)
	results := t.passed(e, signature.Results())
	if inlined := t.program.inlineBody(callee); inlined != nil {
		caller := t.body
		defer func() { t.body = caller }()
		t.body = inlined
		t.bind(args)
		return t.exprsAs(inlined.inline.Results, inlined.signature.Results())
	}
	return t.callSymbol(callee.symbol, results, args...)
}

// exprsAs evaluates a list of expressions, or one call that gives them all.
func (t *translator) exprsAs(list []ast.Expr, tuple *types.Tuple) value {
	var all value
	for i, e := range list {
		all = append(all, t.exprAs(e, tuple.At(i).Type())...)
	}
	return all
}

// referent is the object that a name denotes, or nil if e is not a name.
func (t *translator) referent(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return t.info.Uses[e]
	case *ast.SelectorExpr:
		return t.info.Uses[e.Sel]
	}
	return nil
}

func (t *translator) namedFunc(e ast.Expr) *function {
	fn := t.program.funcOf[t.referent(e)]
	if fn == nil || fn.decl.Type.TypeParams != nil {
		t.outside(e, "a function that is generic, or a value,")
	}
	return fn
}

func (t *translator) receiver(e *ast.SelectorExpr) value {
	method := t.info.Selections[e]
	if method.Kind() != types.MethodVal || len(method.Index()) > 1 {
		t.outside(e, "a method expression or promoted method")
	}
	want, have := receiverOf(method), t.info.TypeOf(e.X)
	switch {
	case isAggregate(want):
		t.outside(e, "passing "+want.String()+" by value")
	case isPointer(want) && !isPointer(have):
		return value{t.address(t.locate(e.X))}
	case isPointer(have) && !isPointer(want):
		return t.load(t.placeAt(e, want, t.scalar(e.X), 0))
	}
	return t.expr(e.X)
}

func (t *translator) conversion(e *ast.CallExpr) value {
	from, to := t.info.TypeOf(e.Args[0]), t.info.TypeOf(e)
	parts, v := t.shape(e, to), t.exprAs(e.Args[0], to)
	switch {
	case t.info.Types[e.Args[0]].IsNil(), types.IdenticalIgnoreTags(types.Default(from).Underlying(), to.Underlying()):
		return v
	case len(parts) != 1 || len(v) != 1:
		t.outside(e, "converting "+from.String()+" to "+to.String())
	}
	return value{t.convertScalar(v[0], from, to)}
}

func (t *translator) builtin(name string, e *ast.CallExpr) value {
	if len(e.Args) > 0 {
		if _, spread := t.info.TypeOf(e.Args[0]).(*types.Tuple); spread {
			t.outside(e, "passing a call's results to "+name)
		}
	}
	switch name {
	case "len":
		return value{t.sequence(e.Args[0]).length}
	case "min":
		return t.extreme(e, token.LSS)
	case "max":
		return t.extreme(e, token.GTR)
	case "copy":
		to, from := t.sequence(e.Args[0]), t.sequence(e.Args[1])
		count := t.Select(t.Cmp(ssa.LtU, to.length, from.length), to.length, from.length)
		t.callSymbol(moveSymbol, nil, to.base, from.base, t.byteCount(to, count))
		return value{count}
	case "clear":
		s := t.sequence(e.Args[0])
		return t.callSymbol(fillSymbol, nil, s.base, t.F.Const(ssa.I32, 0), t.byteCount(s, s.length))
	case "Add":
		return value{t.Binary(ssa.OpAdd, t.exprAs(e.Args[0], types.Typ[types.UnsafePointer])[0], t.index(e.Args[1]))}
	case "Slice", "String":
		return value{t.exprAs(e.Args[0], types.Typ[types.UnsafePointer])[0], t.index(e.Args[1])}
	case "SliceData", "StringData":
		return t.expr(e.Args[0])[:1:1]
	}
	t.outside(e, name)
	return nil
}

// extreme picks the argument that has the relation to all the others.
func (t *translator) extreme(e *ast.CallExpr, relation token.Token) value {
	best := t.expr(e.Args[0])
	for _, arg := range e.Args[1:] {
		next := t.expr(arg)
		best = value{t.Select(t.compare(e, relation, t.info.TypeOf(e), next, best), next[0], best[0])}
	}
	return best
}
