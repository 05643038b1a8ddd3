package text

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/ingot-wasm/ingot/wasm"
)

type tokenKind uint8

const (
	tokenEOF tokenKind = iota
	tokenOpen
	tokenClose
	tokenWord // a keyword, a number, or something that the grammar never accepts
	tokenID
	tokenString
)

type token struct {
	kind tokenKind
	hint branchHint // from an annotation just before the token
	pos  int
	text string // a word as written, an identifier's name, or a string's bytes
}

type branchHint uint8

const (
	noHint branchHint = iota
	unlikely
	likely
)

// lexer splits a source into tokens. A copy continues independently.
//
// Like the parsers above it, it reports a fault by panicking with an *Error,
// which catch turns back into a result.
type lexer struct {
	src      *source
	pos      int
	features wasm.Features
	// sawAnnotation is set once an annotation with a meaning has been skipped.
	sawAnnotation bool
}

func catch(parse func()) (err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *Error:
			err = fault
		default:
			panic(fault)
		}
	}()
	parse()
	return nil
}

func malformed(format string, args ...any) *wasm.Error {
	return &wasm.Error{Kind: wasm.Malformed, Message: fmt.Sprintf(format, args...)}
}

func (l *lexer) fail(pos int, err *wasm.Error) { panic(l.src.errorAt(pos, err)) }

func (l *lexer) errorf(pos int, format string, args ...any) { l.fail(pos, malformed(format, args...)) }

// require refuses what, a construct at pos, unless its feature is enabled.
func (l *lexer) require(pos int, feature wasm.Features, what string) {
	if !l.features.Has(feature) {
		l.fail(pos, wasm.FeatureError(wasm.Malformed, feature, what))
	}
}

// isIDChar marks the characters of keywords, numbers and plain identifiers.
var isIDChar = func() (set [256]bool) {
	for c := '!'; c <= '~'; c++ {
		set[c] = !strings.ContainsRune(`"(),;[]{}`, c)
	}
	return set
}()

func (l *lexer) at(prefix string) bool { return strings.HasPrefix(l.src.text[l.pos:], prefix) }

// scan returns the next token, past any annotations.
func (l *lexer) scan() token {
	hint := noHint
	for l.skipSpace(); l.at("(@"); l.skipSpace() {
		start := l.pos
		if next := l.annotation(); next != noHint {
			if hint != noHint {
				l.errorf(start, "duplicate annotation: an instruction takes one branch hint")
			}
			hint = next
		}
	}
	tok := l.scanPlain()
	tok.hint = hint
	return tok
}

// scanPlain returns the token that starts at l.pos.
func (l *lexer) scanPlain() token {
	text, start := l.src.text, l.pos
	switch {
	case start == len(text):
		return token{kind: tokenEOF, pos: start}
	case text[start] == '(':
		l.pos++
		return token{kind: tokenOpen, pos: start, text: "("}
	case text[start] == ')':
		l.pos++
		return token{kind: tokenClose, pos: start, text: ")"}
	}
	// A token runs to the next space or parenthesis, through any strings.
	var value string
	stringStart, stringEnd, plain := -1, -1, true
run:
	for l.pos < len(text) {
		switch c := text[l.pos]; {
		case isIDChar[c]:
			l.pos++
		case c == '"':
			stringStart = l.pos
			value = l.scanString()
			stringEnd, plain = l.pos, false
		case strings.IndexByte(",;[]{}", c) >= 0 && !l.at(";;"):
			l.pos, plain = l.pos+1, false
		default:
			break run
		}
	}
	word := text[start:l.pos]
	switch endsInString := stringEnd == l.pos; {
	case word == "":
		l.illegalCharacter()
	case endsInString && stringStart == start:
		return token{kind: tokenString, pos: start, text: value}
	case word[0] == '$' && plain:
		return l.identifier(start, word[1:])
	case word[0] == '$' && endsInString && stringStart == start+1:
		l.require(start, wasm.Annotations, "a quoted identifier")
		return l.identifier(start, value)
	}
	return token{kind: tokenWord, pos: start, text: word}
}

func (l *lexer) identifier(pos int, name string) token {
	if name == "" {
		l.errorf(pos, "empty identifier")
	}
	l.checkUTF8(pos, name)
	return token{kind: tokenID, pos: pos, text: name}
}

func (l *lexer) checkUTF8(pos int, name string) {
	if !utf8.ValidString(name) {
		l.errorf(pos, "malformed UTF-8 encoding in the name %s", quote(name))
	}
}

func (l *lexer) illegalCharacter() {
	start := l.pos
	r := l.character()
	if r == 0 {
		l.errorf(start, "illegal character %U: text must be UTF-8, or UTF-16 with a byte order mark", r)
	}
	l.errorf(start, "illegal character %#U", r)
}

// character takes one character, of any length.
func (l *lexer) character() rune {
	r, size := utf8.DecodeRuneInString(l.src.text[l.pos:])
	if r == utf8.RuneError && size == 1 {
		l.errorf(l.pos, "malformed UTF-8 encoding: byte %#x; save the file as UTF-8", l.src.text[l.pos])
	}
	l.pos += size
	return r
}

func (l *lexer) skipSpace() {
	for text := l.src.text; l.pos < len(text); {
		switch c := text[l.pos]; {
		case c == ' ' || c == '\n' || c == '\t' || c == '\r':
			l.pos++
		case c == ';' && l.at(";;"):
			for l.pos < len(text) && text[l.pos] != '\n' && text[l.pos] != '\r' {
				l.character()
			}
		case c == '(' && l.at("(;"):
			l.skipBlockComment()
		default:
			return
		}
	}
}

func (l *lexer) skipBlockComment() {
	start := l.pos
	l.pos += 2
	for depth := 1; depth > 0; {
		switch {
		case l.pos == len(l.src.text):
			l.errorf(start, "unclosed comment: want ;)")
		case l.at("(;"):
			l.pos, depth = l.pos+2, depth+1
		case l.at(";)"):
			l.pos, depth = l.pos+2, depth-1
		default:
			l.character()
		}
	}
}
