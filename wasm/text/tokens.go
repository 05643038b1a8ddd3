package text

import (
	"errors"
	"slices"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// tokens is a stream with one token of lookahead, and the small productions
// that modules and scripts share. Assigning a saved copy rewinds it.
type tokens struct {
	lexer
	tok, next token
}

func newTokens(src *source, features wasm.Features) tokens {
	t := tokens{lexer: lexer{src: src, features: features & wasm.Supported}}
	t.seek(src.start)
	return t
}

// seek makes the token at pos the current one.
func (t *tokens) seek(pos int) {
	t.pos = pos
	t.tok = t.scan()
	t.next = t.scan()
}

// take returns the current token and moves on.
func (t *tokens) take() token {
	taken := t.tok
	t.tok, t.next = t.next, t.scan()
	return taken
}

func (t *tokens) isWord(word string) bool { return t.tok.kind == tokenWord && t.tok.text == word }

// opener returns the keyword of the list that starts here, if one does.
func (t *tokens) opener() string {
	if t.tok.kind == tokenOpen && t.next.kind == tokenWord {
		return t.next.text
	}
	return ""
}

func (t *tokens) acceptWord(word string) bool {
	found := t.isWord(word)
	if found {
		t.take()
	}
	return found
}

// acceptOpen takes "(" and keyword if they are next.
func (t *tokens) acceptOpen(keyword string) bool {
	found := t.opener() == keyword
	if found {
		t.take()
		t.take()
	}
	return found
}

func (t *tokens) open(keyword string) {
	if !t.acceptOpen(keyword) {
		t.unexpected("(" + keyword + " ...)")
	}
}

func (t *tokens) close() {
	if t.tok.kind != tokenClose {
		t.unexpected(`")"`)
	}
	t.take()
}

// skipToClose takes the rest of the list that opened at start, and returns the
// position after it.
func (t *tokens) skipToClose(start int) (end int) {
	for depth := 1; depth > 0; {
		tok := t.take()
		switch tok.kind {
		case tokenEOF:
			t.errorf(start, `unexpected end of input: this "(" is never closed`)
		case tokenOpen:
			depth++
		case tokenClose:
			depth, end = depth-1, tok.pos+1
		}
	}
	return end
}

// optionalID takes an identifier. If there is none, the result's text is empty.
func (t *tokens) optionalID() token {
	if t.tok.kind != tokenID {
		return token{}
	}
	return t.take()
}

func (t *tokens) string() string {
	if t.tok.kind != tokenString {
		t.unexpected("a string")
	}
	return t.take().text
}

func (t *tokens) name() string {
	pos := t.tok.pos
	name := t.string()
	t.checkUTF8(pos, name)
	return name
}

// strings joins any number of strings.
func (t *tokens) strings() (joined []byte) {
	for t.tok.kind == tokenString {
		joined = append(joined, t.take().text...)
	}
	return joined
}

func (tok token) isUnsigned() bool {
	return tok.kind == tokenWord && '0' <= tok.text[0] && tok.text[0] <= '9'
}

func (tok token) isIndex() bool { return tok.kind == tokenID || tok.isUnsigned() }

// number takes a literal that parse accepts at the given width.
func (t *tokens) number(parse func(string, int) (uint64, error), bits int, want string) uint64 {
	if t.tok.kind != tokenWord {
		t.unexpected(want)
	}
	value, err := parse(t.tok.text, bits)
	if errors.Is(err, errOutOfRange) {
		t.errorf(t.tok.pos, "constant out of range: %s does not fit %s of %d bits", quote(t.tok.text), want, bits)
	} else if err != nil {
		t.unexpected(want)
	}
	t.take()
	return value
}

func (t *tokens) u32(want string) uint32 { return uint32(t.number(parseUint, 32, want)) }

// scalar takes a constant, or one lane of a vector.
func (t *tokens) scalar(shape Shape) uint64 {
	if shape.Float {
		return t.number(parseFloat, shape.Bits, "a float")
	}
	return t.number(parseInt, shape.Bits, "an integer")
}

// constant takes the immediates of a number's or a vector's const instruction.
func (t *tokens) constant(typ wasm.ValType, allowPatterns bool) Value {
	v := Value{Type: typ}
	if typ == wasm.V128 {
		if v.Shape = shapes[t.tok.text]; v.Shape.Bits == 0 || t.tok.kind != tokenWord {
			t.unexpected("a shape such as i32x4")
		}
		t.take()
	}
	shape, lanes := v.layout()
	for i := range lanes {
		switch pattern, first := allowPatterns && shape.Float, i*shape.Bits; {
		case pattern && t.acceptWord(nanPatternNames[CanonicalNaN]):
			v.NaN[i] = CanonicalNaN
		case pattern && t.acceptWord(nanPatternNames[ArithmeticNaN]):
			v.NaN[i] = ArithmeticNaN
		case first < 64:
			v.Lo |= t.scalar(shape) << first
		default:
			v.Hi |= t.scalar(shape) << (first - 64)
		}
	}
	return v
}

// abstractHeaps finds an abstract heap type by its name.
var abstractHeaps = func() map[string]wasm.HeapType {
	byName := map[string]wasm.HeapType{}
	for h := wasm.HeapExn; h <= wasm.HeapNoExn; h++ {
		byName[h.String()] = h
	}
	return byName
}()

func (t *tokens) abstractHeap() wasm.HeapType {
	h, ok := abstractHeaps[t.tok.text]
	if !ok || t.tok.kind != tokenWord {
		t.unexpected("a heap type such as func or extern")
	}
	t.requireWord(wasm.RefType(h, true).Feature())
	t.take()
	return h
}

// requireWord refuses the current token unless its feature is enabled.
func (t *tokens) requireWord(feature wasm.Features) {
	if !t.features.Has(feature) {
		t.require(t.tok.pos, feature, quote(t.tok.text))
	}
}

// acceptOpenOf is acceptOpen for a keyword that belongs to an extension.
func (t *tokens) acceptOpenOf(feature wasm.Features, keyword string) bool {
	if t.opener() != keyword {
		return false
	}
	t.take()
	t.requireWord(feature)
	t.take()
	return true
}

// unexpected refuses the current token, by feature if an extension has it.
func (t *tokens) unexpected(want string) {
	tok := t.tok
	if t.opener() != "" {
		t.refuseUnsupported(t.next)
		tok.text += t.next.text
	}
	t.refuseUnsupported(tok)
	switch tok.kind {
	case tokenEOF:
		t.errorf(tok.pos, "unexpected end of input, want %s", want)
	case tokenString:
		t.errorf(tok.pos, "unexpected token: the string %s, want %s", quote(tok.text), want)
	case tokenID:
		tok.text = "$" + tok.text
	}
	t.errorf(tok.pos, "unexpected token %s, want %s", quote(tok.text), want)
}

func (t *tokens) refuseUnsupported(tok token) {
	if tok.kind != tokenWord {
		return
	}
	feature := unsupportedKeywords[tok.text]
	if slices.Contains(wasm.StackSwitchingOps, tok.text) {
		feature = wasm.StackSwitching
	}
	t.require(tok.pos, feature, quote(tok.text))
}

// isMemArg reports whether tok is offset=N or align=N.
func (tok token) isMemArg() bool {
	return tok.kind == tokenWord && (strings.HasPrefix(tok.text, "offset=") || strings.HasPrefix(tok.text, "align="))
}

// unsupportedKeywords holds the words, other than instructions, of the
// extensions that are recognised only to be refused.
var unsupportedKeywords = map[string]wasm.Features{
	"pagesize": wasm.CustomPageSizes,
	"cont":     wasm.StackSwitching, "nocont": wasm.StackSwitching, "contref": wasm.StackSwitching,
	"nullcontref": wasm.StackSwitching, "assert_suspension": wasm.StackSwitching,
}
