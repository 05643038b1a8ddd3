package fromgo

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// breakable is a loop or a switch. Only a loop has a next.
type breakable struct {
	label      string
	exit, next ssa.Block
}

func (t *translator) statements(list []ast.Stmt) {
	for _, s := range list {
		t.statement(s, "")
	}
}

func (t *translator) statement(s ast.Stmt, label string) {
	if t.Current() == 0 {
		t.SetBlock(t.F.NewBlock()) // dead code must be in the subset too
	}
	switch s := s.(type) {
	case nil, *ast.EmptyStmt:
	case *ast.BlockStmt:
		t.statements(s.List)
	case *ast.LabeledStmt:
		t.statement(s.Stmt, s.Label.Name)
	case *ast.ExprStmt:
		t.expr(s.X)
	case *ast.DeclStmt:
		t.declaration(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		t.assignment(s)
	case *ast.IncDecStmt:
		t.increment(s)
	case *ast.ReturnStmt:
		t.returnStatement(s)
	case *ast.BranchStmt:
		t.branchStatement(s)
	case *ast.IfStmt:
		t.ifStatement(s)
	case *ast.SwitchStmt:
		t.switchStatement(s, label)
	case *ast.ForStmt:
		t.forStatement(s, label)
	case *ast.RangeStmt:
		t.rangeStatement(s, label)
	default:
		t.outside(s, "this kind of statement")
	}
}

func (t *translator) returnStatement(s *ast.ReturnStmt) {
	results := t.exprsAs(s.Results, t.signature.Results())
	if len(s.Results) == 0 {
		for named := range t.signature.Results().Variables() {
			results = append(results, t.load(t.locals[named])...)
		}
	}
	t.Return(results...)
}

func (t *translator) branchStatement(s *ast.BranchStmt) {
	for _, outer := range slices.Backward(t.enclosing) {
		switch {
		case s.Label != nil && s.Label.Name != outer.label:
		case s.Tok == token.BREAK:
			t.Jump(outer.exit)
			return
		case s.Tok == token.CONTINUE && outer.next != 0:
			t.Jump(outer.next)
			return
		}
	}
	t.outside(s, s.Tok.String())
}

func (t *translator) within(outer breakable, list []ast.Stmt) {
	t.enclosing = append(t.enclosing, outer)
	t.statements(list)
	t.enclosing = t.enclosing[:len(t.enclosing)-1]
}

func (t *translator) ifStatement(s *ast.IfStmt) {
	t.statement(s.Init, "")
	then, otherwise, done := t.F.NewBlock(), t.F.NewBlock(), t.F.NewBlock()
	t.condition(s.Cond, then, otherwise)
	t.SetBlock(then)
	t.statements(s.Body.List)
	t.goTo(done)
	t.SetBlock(otherwise)
	t.statement(s.Else, "")
	t.enter(done)
}

func (t *translator) switchStatement(s *ast.SwitchStmt, label string) {
	t.statement(s.Init, "")
	var tag value
	if s.Tag != nil {
		tag = t.expr(s.Tag)
	}
	done := t.F.NewBlock()
	unmatched, bodies := done, make([]ssa.Block, len(s.Body.List))
	for i, clause := range s.Body.List {
		bodies[i] = t.F.NewBlock()
		cases := clause.(*ast.CaseClause).List
		if cases == nil {
			unmatched = bodies[i]
		}
		for _, e := range cases {
			next := t.F.NewBlock()
			if s.Tag == nil {
				t.condition(e, bodies[i], next)
			} else {
				typ := t.info.TypeOf(s.Tag)
				t.Branch(t.compare(e, token.EQL, typ, tag, t.exprAs(e, typ)), bodies[i], next)
			}
			t.SetBlock(next)
		}
	}
	t.Jump(unmatched)
	for i, clause := range s.Body.List {
		t.SetBlock(bodies[i])
		t.within(breakable{label: label, exit: done}, clause.(*ast.CaseClause).Body)
		t.goTo(done)
	}
	t.SetBlock(done)
}

func (t *translator) forStatement(s *ast.ForStmt, label string) {
	t.statement(s.Init, "")
	head, next, done := t.F.NewBlock(), t.F.NewBlock(), t.F.NewBlock()
	t.enter(head)
	if s.Cond != nil {
		loop := t.F.NewBlock()
		t.condition(s.Cond, loop, done)
		t.SetBlock(loop)
	}
	t.within(breakable{label, done, next}, s.Body.List)
	t.enter(next)
	t.statement(s.Post, "")
	t.Jump(head)
	t.SetBlock(done)
}

func (t *translator) rangeStatement(s *ast.RangeStmt, label string) {
	var over sequence
	keyType := t.info.TypeOf(s.X)
	switch {
	case isString(keyType):
		t.outside(s, "ranging over a string")
	case isInteger(keyType):
		over.length = t.scalar(s.X)
	default:
		over = t.sequence(s.X)
		if isAggregate(keyType) && s.Value != nil { // Go ranges over a copy of an array
			snapshot := t.temporary(s, keyType)
			t.store(snapshot, value{over.base})
			over.base = snapshot.base
		}
		keyType = types.Typ[types.Int]
	}
	counter := t.NewVar(t.F.At(over.length).Type)
	t.Set(counter, t.constLike(over.length, 0))
	head, loop, next, done := t.F.NewBlock(), t.F.NewBlock(), t.F.NewBlock(), t.F.NewBlock()
	t.enter(head)
	index := t.Get(counter)
	t.Branch(t.Cmp(relations[token.LSS].of(keyType), index, over.length), loop, done)
	t.SetBlock(loop)
	var key, element place
	if s.Key != nil {
		key = t.target(s.Key)
	}
	if s.Value != nil {
		element = t.target(s.Value)
		t.store(element, t.load(t.element(s, over, index)))
	}
	t.store(key, value{index})
	t.within(breakable{label, done, next}, s.Body.List)
	t.enter(next)
	t.Set(counter, t.Binary(ssa.OpAdd, index, t.constLike(index, 1)))
	t.Jump(head)
	t.SetBlock(done)
}
