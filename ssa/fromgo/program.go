package fromgo

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ingot-wasm/ingot/codegen/obj"
)

// Package is the source of a package.
type Package struct {
	Path  string
	Files []File
}

// File is a source file. Its build constraints are not consulted.
type File struct {
	Name   string
	Source []byte
}

// Program is a set of packages whose declarations have been checked. A
// function's body is checked only when it is needed, which keeps the cost of a
// small build small. It is safe for concurrent use.
type Program struct {
	files     *token.FileSet
	packages  map[string]*types.Package
	funcs     map[string]*function // by symbol
	funcOf    map[types.Object]*function
	variables map[string]*variable // by symbol
	varOf     map[types.Object]*variable

	checking sync.Mutex // go/types adds to a package's scopes while it checks a body
}

// variable is one at package level.
type variable struct {
	object      types.Object
	symbol      string
	initialised bool
}

// stringPrefix starts the symbol of a string constant. The quoted text follows,
// so that equal strings are one symbol and no function has to own it.
const stringPrefix = "string."

// Load reads packages, each of which may import unsafe and those before it.
func Load(packages ...Package) (*Program, error) {
	p := &Program{
		files:     token.NewFileSet(),
		packages:  map[string]*types.Package{"unsafe": types.Unsafe},
		funcs:     map[string]*function{},
		funcOf:    map[types.Object]*function{},
		variables: map[string]*variable{},
		varOf:     map[types.Object]*variable{},
	}
	for _, source := range packages {
		if err := p.load(source); err != nil {
			return nil, err
		}
	}
	return p, nil
}

type importer map[string]*types.Package

func (known importer) Import(path string) (*types.Package, error) {
	if pkg, ok := known[path]; ok {
		return pkg, nil
	}
	return nil, fmt.Errorf("package %s is outside the subset", path)
}

func (p *Program) load(source Package) error {
	var files []*ast.File
	for _, file := range source.Files {
		parsed, err := parser.ParseFile(p.files, file.Name, file.Source, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		files = append(files, parsed)
	}
	config := types.Config{IgnoreFuncBodies: true, Importer: importer(p.packages), Sizes: sizes}
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}}
	pkg, err := config.Check(source.Path, p.files, files, info)
	if err != nil {
		return err
	}
	p.packages[source.Path] = pkg
	for _, file := range files {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if decl.Recv == nil && decl.Name.Name == "init" {
					return p.outside(decl, "an init function")
				}
				p.declareFunc(file, decl, info.Defs[decl.Name])
			case *ast.GenDecl:
				if decl.Tok == token.VAR {
					p.declareVariables(decl, info)
				}
			}
		}
	}
	return nil
}

func (p *Program) declareFunc(file *ast.File, decl *ast.FuncDecl, object types.Object) {
	fn := &function{file: file, decl: decl, object: object.(*types.Func)}
	name := object.Name()
	if receiver := fn.object.Signature().Recv(); receiver != nil {
		name = strings.TrimPrefix(types.TypeString(receiver.Type(), func(*types.Package) string { return "" }), "*") + "." + name
	}
	fn.symbol, fn.extern = symbolOf(object.Pkg(), name, decl.Doc)
	_, fn.givesAddress = directive(decl.Doc, "address")
	p.funcOf[object] = fn
	if !fn.extern && !fn.givesAddress {
		p.funcs[fn.symbol] = fn
	}
}

func (p *Program) declareVariables(decl *ast.GenDecl, info *types.Info) {
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		for _, name := range spec.Names {
			object := info.Defs[name]
			symbol, extern := symbolOf(object.Pkg(), name.Name, decl.Doc)
			v := &variable{object: object, symbol: symbol, initialised: spec.Values != nil}
			p.varOf[object] = v
			if !extern {
				p.variables[symbol] = v
			}
		}
	}
}

func symbolOf(pkg *types.Package, name string, doc *ast.CommentGroup) (symbol string, extern bool) {
	if symbol, extern = directive(doc, "extern"); symbol == "" {
		symbol = pkg.Name() + "." + name
	}
	return symbol, extern
}

func directive(doc *ast.CommentGroup, name string) (argument string, found bool) {
	if doc != nil {
		for _, comment := range doc.List {
			if word, argument, _ := strings.Cut(comment.Text, " "); word == "//ingot:"+name {
				return argument, true
			}
		}
	}
	return "", false
}

// HasFunc reports whether Translate can give the symbol.
func (p *Program) HasFunc(symbol string) bool { return p.funcs[symbol] != nil }

// Funcs lists the symbols that Translate can give, in order.
func (p *Program) Funcs() []string { return slices.Sorted(maps.Keys(p.funcs)) }

// Data returns a variable or a string constant, or nil if the symbol is neither.
func (p *Program) Data(symbol string) (*obj.Symbol, error) {
	if quoted, ok := strings.CutPrefix(symbol, stringPrefix); ok {
		text, err := strconv.Unquote(quoted)
		if err != nil {
			return nil, fmt.Errorf("symbol %s: %w", symbol, err)
		}
		return &obj.Symbol{Name: symbol, Label: "go.string", Literal: true, Section: obj.ReadOnly, Align: 1, Bytes: []byte(text)}, nil
	}
	v := p.variables[symbol]
	if v == nil {
		return nil, nil
	}
	if v.initialised {
		return nil, p.outside(v.object, "an initial value for "+v.object.Name())
	}
	t := v.object.Type()
	return &obj.Symbol{Name: symbol, Section: obj.Zero, Align: uint32(sizes.Alignof(t)), Size: uint64(sizes.Sizeof(t))}, nil
}

type positioned interface{ Pos() token.Pos }

func (p *Program) outside(at positioned, what string) error {
	return fmt.Errorf("%s: %s is outside the subset", p.files.Position(at.Pos()), what)
}
