package text

import (
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// parser translates a module's text in two passes over its fields. The first
// binds identifiers, since anything may refer to what comes after it, and is
// followed by reading the types. The second builds the module.
type parser struct {
	tokens
	m *wasm.Module

	types, funcs, tables, memories, tags, globals, elems, datas namespace
	typeTable
	// firstDefinition is the kind of the first field that an import may not follow.
	firstDefinition string

	code
	// entryStarts says where each entry of each section was written.
	entryStarts map[wasm.Section][]int
}

// namespace binds identifiers to the indices of one index space.
type namespace struct {
	what    string
	count   uint32
	indices map[string]uint32
}

// parseModule reads "(module ...)", or just its fields. It records where the
// instructions of function traced are.
func parseModule(src *source, features wasm.Features, traced int) (*parser, error) {
	p := &parser{
		types: namespace{what: "type"}, funcs: namespace{what: "func"}, tables: namespace{what: "table"},
		memories: namespace{what: "memory"}, tags: namespace{what: "tag"}, globals: namespace{what: "global"},
		elems: namespace{what: "elem segment"}, datas: namespace{what: "data segment"},
		code: code{traced: traced},
	}
	return p, catch(func() {
		p.tokens = newTokens(src, features)
		p.module()
	})
}

func (p *parser) module() {
	start := p.tok.pos
	if p.opener() == "component" {
		p.errorf(start, "this is a WebAssembly component, and Ingot compiles core modules")
	}
	var name string
	wrapped := p.acceptOpen("module")
	if wrapped {
		if p.src.inScript {
			p.acceptWord("definition")
		}
		name = p.optionalID().text
	}
	fields := p.tokens
	for p.tok.kind == tokenOpen {
		p.declareField()
	}
	if wrapped {
		if p.tok.kind == tokenEOF {
			p.skipToClose(start)
		}
		p.close()
	}
	p.expectEnd()
	annotated := p.sawAnnotation
	p.defineTypes()

	p.defineFields(fields)
	// A number may name a type that only a later signature brings into being.
	// Now that all types exist, a second try gets such uses right.
	if p.sawUnknownType {
		p.typesComplete = true
		p.defineFields(fields)
	}
	p.m.Name = name
	if annotated {
		p.applyAnnotations(wrapped)
	}
}

func (p *parser) expectEnd() {
	if keyword := p.opener(); keyword == "module" || keyword == "invoke" || keyword == "register" || strings.HasPrefix(keyword, "assert_") {
		p.errorf(p.tok.pos, "unexpected token %s after the module: this is a script, not a single module", quote("("+keyword))
	}
	if p.tok.kind != tokenEOF {
		p.unexpected("the end of the input")
	}
}

// fieldParsers holds the second pass over each kind of field, which starts
// after the keyword and stops before the closing parenthesis.
var fieldParsers = map[string]func(p *parser, start int){
	"type":   nil, // done by defineTypes
	"rec":    nil,
	"tag":    (*parser).tagField,
	"import": (*parser).importField,
	"func":   (*parser).funcField,
	"table":  (*parser).tableField,
	"memory": (*parser).memoryField,
	"global": (*parser).globalField,
	"export": (*parser).exportField,
	"start":  (*parser).startField,
	"elem":   (*parser).elemField,
	"data":   (*parser).dataField,
}

func (p *parser) declareField() {
	start, keyword := p.tok.pos, p.opener()
	if _, ok := fieldParsers[keyword]; !ok {
		p.unexpected("a module field such as (func ...)")
	}
	if keyword == "type" || keyword == "rec" {
		p.declareTypes()
		return
	}
	p.open(keyword)
	switch keyword {
	case "tag":
		p.require(start+1, wasm.Exceptions, `"tag"`)
		p.bind(&p.tags, p.optionalID())
	case "import":
		p.name()
		p.name()
		inner := p.tok.pos
		p.bind(p.space(p.openKind()), p.optionalID())
		p.skipToClose(inner)
	case "elem":
		p.bind(&p.elems, p.optionalID())
	case "data":
		p.bind(&p.datas, p.optionalID())
	case "global":
		p.bind(&p.globals, p.optionalID())
	case "table", "memory":
		p.bind(p.space(kinds[keyword]), p.optionalID())
		p.declareInlineSegment()
	case "func":
		p.bind(&p.funcs, p.optionalID())
		p.skipFunc(start)
		return
	}
	p.skipToClose(start)
}

// skipFunc is skipToClose for the field in which a parenthesis is most often
// forgotten. It blames that function, rather than the module that ends too soon.
func (p *parser) skipFunc(start int) {
	for depth := 1; depth > 0; {
		if p.tok.kind == tokenEOF || p.opener() == "func" {
			p.errorf(start, `this function is not closed by line %d: a ")" is missing`, p.src.line(p.tok.pos))
		}
		switch p.take().kind {
		case tokenOpen:
			depth++
		case tokenClose:
			depth--
		}
	}
}

// declareInlineSegment counts the segment that a table or memory may contain.
func (p *parser) declareInlineSegment() {
	for p.tok.kind != tokenClose && p.tok.kind != tokenEOF {
		switch p.opener() {
		case "elem":
			p.elems.count++
		case "data":
			p.datas.count++
		}
		if tok := p.take(); tok.kind == tokenOpen {
			p.skipToClose(tok.pos)
		}
	}
}

func (p *parser) defineFields(fields tokens) {
	p.tokens, p.m, p.firstDefinition = fields, &wasm.Module{}, ""
	p.entryStarts = map[wasm.Section][]int{}
	for p.tok.kind == tokenOpen {
		start := p.take().pos
		if define := fieldParsers[p.take().text]; define != nil {
			define(p, start)
			p.close()
		} else {
			p.skipToClose(start)
		}
	}
	p.m.Types, p.entryStarts[wasm.SectionType] = p.typeList, p.typeStarts
}

// addEntry appends an entry, written at start, to one of the module's lists.
func addEntry[T any](p *parser, section wasm.Section, list *[]T, start int, entry T) {
	*list = append(*list, entry)
	p.entryStarts[section] = append(p.entryStarts[section], start)
}

// bind takes the next index of a space, and gives it the name id if there is one.
func (p *parser) bind(space *namespace, id token) {
	if id.text != "" {
		if _, taken := space.indices[id.text]; taken {
			p.errorf(id.pos, "duplicate %s %s", space.what, quote("$"+id.text))
		}
		if space.indices == nil {
			space.indices = map[string]uint32{}
		}
		space.indices[id.text] = space.count
	}
	space.count++
}

// index takes an identifier or a number. Whether a number is in range is for
// the validator to say.
func (p *parser) index(space *namespace) uint32 {
	if p.tok.kind != tokenID {
		return p.u32("an index")
	}
	id := p.take()
	index, ok := space.indices[id.text]
	if !ok {
		p.errorf(id.pos, "unknown %s %s", space.what, quote("$"+id.text))
	}
	return index
}

// optionalIndex is index, or zero if there is none.
func (p *parser) optionalIndex(space *namespace) uint32 {
	if !p.tok.isIndex() {
		return 0
	}
	return p.index(space)
}

var kinds = map[string]wasm.Kind{
	"func": wasm.KindFunc, "table": wasm.KindTable, "memory": wasm.KindMemory, "global": wasm.KindGlobal, "tag": wasm.KindTag,
}

func (p *parser) space(kind wasm.Kind) *namespace {
	return [...]*namespace{&p.funcs, &p.tables, &p.memories, &p.globals, &p.tags}[kind]
}

// openKind takes the start of what an import or export describes.
func (p *parser) openKind() wasm.Kind {
	kind, ok := kinds[p.opener()]
	if !ok {
		p.unexpected("(func, (table, (memory, (global or (tag")
	}
	p.open(p.opener())
	return kind
}
