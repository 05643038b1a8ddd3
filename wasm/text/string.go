package text

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// The one-letter escapes, and what each stands for.
const (
	escapeLetters = `tnr"'\`
	escapedBytes  = "\t\n\r\"'\\"
)

// scanString reads a string literal and returns the bytes that it stands for.
func (l *lexer) scanString() string {
	text, start := l.src.text, l.pos
	l.pos++
	var value []byte
	for copied := l.pos; ; {
		if l.pos == len(text) || text[l.pos] == '\n' || text[l.pos] == '\r' {
			l.errorf(start, "unclosed string: it must end on the line that it starts on")
		}
		switch c := text[l.pos]; {
		case c == '"':
			l.pos++
			return string(value) + text[copied:l.pos-1]
		case c == '\\':
			value = l.escape(append(value, text[copied:l.pos]...))
			copied = l.pos
		case c < ' ' || c == 0x7f:
			l.errorf(l.pos, `illegal character %U in a string: write it as \%02x`, c, c)
		default:
			l.character()
		}
	}
}

// escape reads an escape sequence and appends what it stands for.
func (l *lexer) escape(value []byte) []byte {
	rest := l.src.text[l.pos+1:]
	if len(rest) >= 2 {
		high, highOK := hexValue(rest[0])
		low, lowOK := hexValue(rest[1])
		if highOK && lowOK {
			l.pos += len(`\00`)
			return append(value, byte(high<<4|low))
		}
		if i := strings.IndexByte(escapeLetters, rest[0]); i >= 0 {
			l.pos += len(`\n`)
			return append(value, escapedBytes[i])
		}
	}
	if inBraces, ok := strings.CutPrefix(rest, "u{"); ok {
		digits, after := cutDigits(inBraces, 16)
		if r, err := parseUint("0x"+digits, 31); err == nil && utf8.ValidRune(rune(r)) && strings.HasPrefix(after, "}") {
			l.pos += len(`\u{}`) + len(digits)
			return utf8.AppendRune(value, rune(r))
		}
	}
	l.errorf(l.pos, `illegal escape, want \t, \n, \r, \", \', \\, two hex digits or \u{...} with a character's number`)
	return nil
}

// formatString writes a string literal that is all printable ASCII.
func formatString[T string | []byte](value T) string {
	out := []byte{'"'}
	for i := range len(value) {
		switch c := value[i]; {
		case c == '"' || c == '\\':
			out = append(out, '\\', c)
		case c < ' ' || c > '~':
			out = fmt.Appendf(out, `\%02x`, c)
		default:
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}
