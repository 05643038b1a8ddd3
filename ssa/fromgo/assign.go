package fromgo

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/ingot-wasm/ingot/ssa"
)

func (t *translator) declaration(decl *ast.GenDecl) {
	if decl.Tok != token.VAR {
		return // constants and types leave no code
	}
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		var targets []ast.Expr
		for _, name := range spec.Names {
			targets = append(targets, name)
			if spec.Values == nil {
				t.zero(t.declare(t.info.Defs[name]))
			}
		}
		if spec.Values != nil {
			t.assign(targets, spec.Values)
		}
	}
}

func (t *translator) assignment(s *ast.AssignStmt) {
	if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
		t.assign(s.Lhs, s.Rhs)
		return
	}
	p := t.locate(s.Lhs[0])
	operator := s.Tok - token.ADD_ASSIGN + token.ADD // the two runs of tokens are in the same order
	t.store(p, value{t.arithmetic(s, operator, p.typ, t.load(p)[0], s.Rhs[0])})
}

func (t *translator) increment(s *ast.IncDecStmt) {
	p, step := t.locate(s.X), int64(1)
	if s.Tok == token.DEC {
		step = -1
	}
	old := t.load(p)[0]
	t.store(p, value{t.narrow(t.Binary(ssa.OpAdd, old, t.constLike(old, step)), p.typ)})
}

// assign finds every place and value before it stores any, as Go does.
func (t *translator) assign(targets, sources []ast.Expr) {
	places := make([]place, len(targets))
	for i, target := range targets {
		places[i] = t.target(target)
		if len(targets) > 1 && places[i].base != 0 && isAggregate(places[i].typ) {
			t.outside(target, "a struct or array in a tuple assignment")
		}
	}
	var values []value
	if tuple, ok := t.info.TypeOf(sources[0]).(*types.Tuple); ok {
		rest := t.expr(sources[0])
		for member := range tuple.Variables() {
			n := len(t.shape(member, member.Type()))
			values, rest = append(values, rest[:n]), rest[n:]
		}
	} else {
		for i, source := range sources {
			values = append(values, t.exprAs(source, places[i].typ))
		}
	}
	for i, p := range places {
		t.store(p, values[i])
	}
}

// target is the place that e names or declares.
func (t *translator) target(e ast.Expr) place {
	if name, ok := ast.Unparen(e).(*ast.Ident); ok {
		if name.Name == "_" {
			return place{typ: types.Typ[types.UnsafePointer]}
		}
		if declared := t.info.Defs[name]; declared != nil {
			return t.declare(declared)
		}
	}
	return t.locate(e)
}
