package fromgo

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// function is a declared function or method.
type function struct {
	file                 *ast.File
	decl                 *ast.FuncDecl
	object               *types.Func
	symbol               string
	extern, givesAddress bool

	body *body // once checked
}

// body is what checking a function's body found.
type body struct {
	info      *types.Info
	signature *types.Signature // a receiver is the first parameter
	addressed map[types.Object]bool
	// inline is set if the function only returns expressions that make no real
	// call. Such helpers are mostly conversions, and cost less than calling them.
	inline *ast.ReturnStmt
}

// check checks a body as if it were a function literal at the top of its file,
// which is the one way that go/types offers to check part of a package.
func (p *Program) check(fn *function) (*body, error) {
	if fn.body != nil {
		return fn.body, nil
	}
	if fn.decl.Body == nil || fn.decl.Type.TypeParams != nil {
		return nil, p.outside(fn.decl, "a function that is generic or has no body")
	}
	signature := *fn.decl.Type
	if receiver := fn.decl.Recv; receiver != nil {
		signature.Params = &ast.FieldList{List: named(slices.Concat(receiver.List, signature.Params.List))}
	}
	literal := &ast.FuncLit{Type: &signature, Body: fn.decl.Body}
	info := &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
	if err := types.CheckExpr(p.files, fn.object.Pkg(), fn.file.Package, literal, info); err != nil {
		return nil, err
	}
	b := &body{info: info, signature: info.TypeOf(literal).(*types.Signature), addressed: addressed(literal.Body, info)}
	fn.body = b // before looking at callees, one of which may be fn itself
	if list := literal.Body.List; len(list) == 1 && len(b.addressed) == 0 {
		if result, ok := list[0].(*ast.ReturnStmt); ok && len(result.Results) > 0 && p.callsOnlyInline(result, info) {
			b.inline = result
		}
	}
	return b, nil
}

// named gives a blank name to each field that has none, since a parameter list
// cannot mix the two kinds.
func named(fields []*ast.Field) []*ast.Field {
	for i, field := range fields {
		if field.Names == nil {
			fields[i] = &ast.Field{Names: []*ast.Ident{{NamePos: field.Pos(), Name: "_"}}, Type: field.Type}
		}
	}
	return fields
}

// addressed finds the variables whose address is taken, by & or by a method call.
func addressed(root ast.Node, info *types.Info) map[types.Object]bool {
	found := map[types.Object]bool{}
	for node := range ast.Preorder(root) {
		var operand ast.Expr
		switch node := node.(type) {
		case *ast.UnaryExpr:
			if node.Op == token.AND {
				operand = node.X
			}
		case *ast.SelectorExpr:
			if s := info.Selections[node]; s != nil && s.Kind() == types.MethodVal && !isPointer(s.Recv()) && isPointer(receiverOf(s)) {
				operand = node.X
			}
		}
		if name, ok := ast.Unparen(operand).(*ast.Ident); ok {
			found[info.Uses[name]] = true
		}
	}
	return found
}

func receiverOf(method *types.Selection) types.Type {
	return method.Obj().(*types.Func).Signature().Recv().Type()
}

func (p *Program) callsOnlyInline(root ast.Node, info *types.Info) bool {
	for node := range ast.Preorder(root) {
		if name, ok := node.(*ast.Ident); ok {
			if callee := p.funcOf[info.Uses[name]]; callee != nil && p.inlineBody(callee) == nil {
				return false
			}
		}
	}
	return true
}

// inlineBody returns the function's body if calls to it are to be replaced by it.
func (p *Program) inlineBody(fn *function) *body {
	if fn.extern || fn.givesAddress || fn.decl.Body == nil || len(fn.decl.Body.List) != 1 {
		return nil
	}
	// A body that does not check is called, and reported when it is translated.
	if b, err := p.check(fn); err == nil && b.inline != nil {
		return b
	}
	return nil
}
