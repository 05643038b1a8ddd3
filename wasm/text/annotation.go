package text

import (
	"slices"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// The annotations that mean something to Ingot. The lexer attaches a branch hint
// to the next token; the others it skips, and applyAnnotations comes back for them.
const (
	customAnnotation = "custom"
	nameAnnotation   = "name"
	hintAnnotation   = wasm.BranchHintSection
)

// annotation reads "(@id ...)".
func (l *lexer) annotation() branchHint {
	start := l.pos
	id, hint := l.annotationID(), noHint
	if id == hintAnnotation {
		value := l.scanInAnnotation()
		if value.kind != tokenString || value.text != "\x00" && value.text != "\x01" {
			l.errorf(value.pos, `malformed branch hint, want "\00" or "\01"`)
		}
		hint = unlikely + branchHint(value.text[0])
	}
	l.sawAnnotation = l.sawAnnotation || id == customAnnotation || id == nameAnnotation || id == hintAnnotation
	l.skipAnnotation(start)
	return hint
}

// annotationID reads "(@id".
func (l *lexer) annotationID() string {
	start := l.pos
	l.require(start, wasm.Annotations, `"(@"`)
	l.pos += len("(@")
	var id token
	if l.pos < len(l.src.text) && (isIDChar[l.src.text[l.pos]] || l.at(`"`)) {
		id = l.scanInAnnotation()
	}
	if id.text == "" {
		l.errorf(start, "empty annotation id")
	}
	l.checkUTF8(start, id.text)
	return id.text
}

// skipAnnotation reads the rest of the annotation that opened at start.
func (l *lexer) skipAnnotation(start int) {
	for depth := 1; depth > 0; {
		switch l.scanInAnnotation().kind {
		case tokenEOF:
			l.errorf(start, "unclosed annotation")
		case tokenOpen:
			depth++
		case tokenClose:
			depth--
		}
	}
}

// scanInAnnotation is scanPlain for a place where a lone $ is no fault.
func (l *lexer) scanInAnnotation() token {
	if l.skipSpace(); l.at("$") {
		l.pos++
		return token{kind: tokenWord, pos: l.pos - 1, text: "$"}
	}
	return l.scanPlain()
}

// annotator walks a module that has been parsed, to check where its annotations
// are and to apply them.
type annotator struct {
	lexer
	m          *wasm.Module
	funcStarts []int

	depth      int    // of parentheses, where a field's own are the first
	field      string // the keyword of the latest field
	fieldStart int
	// binder is the keyword of what an annotation here would name, if anything.
	binder string
}

// binders are the keywords that an identifier, and so a name, can follow.
var binders = strings.Fields(`module type field func param local table memory global tag elem data
	block loop if try try_table`)

func (p *parser) applyAnnotations(wrapped bool) {
	a := annotator{
		lexer: lexer{src: p.src, pos: p.src.start, features: p.features},
		m:     p.m, funcStarts: p.entryStarts[wasm.SectionFunction],
	}
	if wrapped {
		a.depth = -1
	}
	for previous := (token{kind: tokenClose}); previous.kind != tokenEOF; {
		if a.skipSpace(); a.at("(@") {
			a.apply()
			continue
		}
		tok := a.scanPlain()
		a.pass(previous, tok)
		previous = tok
	}
}

// pass keeps track of the place after tok.
func (a *annotator) pass(previous, tok token) {
	switch {
	case tok.kind == tokenOpen:
		a.depth++
	case tok.kind == tokenClose:
		a.depth--
	case tok.kind == tokenID || tok.text == "definition":
		return
	case previous.kind == tokenOpen && a.depth == 1:
		a.field, a.fieldStart = tok.text, previous.pos
	}
	if a.binder = ""; tok.kind == tokenWord && slices.Contains(binders, tok.text) {
		a.binder = tok.text
	}
}

func (a *annotator) apply() {
	start := a.pos
	switch a.annotationID() {
	case customAnnotation:
		if a.depth != 0 {
			a.errorf(start, "misplaced @custom annotation: it belongs between the fields of a module")
		}
		a.custom()
	case nameAnnotation:
		if a.binder == "" {
			a.errorf(start, "misplaced @name annotation: it belongs once after the keyword or identifier of what it names")
		}
		a.name()
	case hintAnnotation:
		if a.depth < 1 || a.field != "func" {
			a.errorf(start, "this branch hint is not in a function")
		}
		fallthrough
	default:
		a.skipAnnotation(start)
	}
}

// leadingName reads the string that both @name and @custom start with.
func (a *annotator) leadingName(id string) string {
	name := a.scanInAnnotation()
	if name.kind != tokenString {
		a.errorf(name.pos, "@%s annotation: missing name: found %s, want a string", id, quote(name.text))
	}
	a.checkUTF8(name.pos, name.text)
	return name.text
}

func (a *annotator) expectClose(id string, tok token) {
	if tok.kind != tokenClose {
		a.errorf(tok.pos, `@%s annotation: unexpected token %s, want ")"`, id, quote(tok.text))
	}
}

// name reads the rest of a @name. Only modules and functions keep theirs.
func (a *annotator) name() {
	name := a.leadingName(nameAnnotation)
	a.expectClose(nameAnnotation, a.scanInAnnotation())
	if i, isFunc := slices.BinarySearch(a.funcStarts, a.fieldStart); a.binder == "func" && isFunc {
		a.m.Funcs[i].Name = name
	} else if a.binder == "module" {
		a.m.Name = name
	}
	a.binder = ""
}

// custom reads the rest of a @custom.
func (a *annotator) custom() {
	section := wasm.Custom{Name: a.leadingName(customAnnotation)}
	tok := a.scanInAnnotation()
	if tok.kind == tokenOpen {
		a.placement()
		tok = a.scanInAnnotation()
	}
	for ; tok.kind == tokenString; tok = a.scanInAnnotation() {
		section.Bytes = append(section.Bytes, tok.text...)
	}
	a.expectClose(customAnnotation, tok)
	a.m.Customs = append(a.m.Customs, section)
}

var sectionKeywords = strings.Fields("type import func table memory tag global export start elem datacount code data")

// placement checks the rest of "(before section)" or "(after section)". A module
// does not record where its custom sections are, so it has no effect.
func (a *annotator) placement() {
	side := a.scanInAnnotation()
	outermost, ok := map[string]string{"before": "first", "after": "last"}[side.text]
	if !ok || side.kind != tokenWord {
		a.errorf(side.pos, "@custom annotation: malformed placement %s, want before or after", quote(side.text))
	}
	if kind := a.scanInAnnotation(); kind.kind != tokenWord || kind.text != outermost && !slices.Contains(sectionKeywords, kind.text) {
		a.errorf(kind.pos, "@custom annotation: malformed section kind %s, want one such as func or %s", quote(kind.text), outermost)
	}
	a.expectClose(customAnnotation, a.scanInAnnotation())
}
