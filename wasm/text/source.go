package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ingot-wasm/ingot/wasm"
)

// source is the part of a file from start on. Positions count from the file's
// first byte.
type source struct {
	name      string
	text      string
	start     int
	startLine int // the line that start is on
	inScript  bool
}

func newSource(name, text string) *source { return &source{name: name, text: text, startLine: 1} }

// line returns the line number of pos, which is not before s.start. A line ends
// in LF, CRLF or CR.
func (s *source) line(pos int) int {
	between := s.text[s.start:pos]
	return s.startLine + strings.Count(between, "\n") + strings.Count(between, "\r") - strings.Count(between, "\r\n")
}

// Error is a fault in a text, and its place.
type Error struct {
	File         string
	Line, Column int // from 1; columns count characters
	// Excerpt shows the line and, under it, a caret. It is safe to print.
	Excerpt string
	// Err's Offset, if any, is in the binary that the text was translated to.
	Err *wasm.Error
}

func (e *Error) Error() string {
	where := fmt.Sprintf("%d:%d", e.Line, e.Column)
	if e.File != "" {
		where = e.File + ":" + where
	}
	if e.Err.Place.InSection {
		where += ": " + e.Err.Place.String()
	}
	return where + ": " + e.Err.Message + "\n" + e.Excerpt
}

func (e *Error) Unwrap() error { return e.Err }

func (s *source) errorAt(pos int, err *wasm.Error) *Error {
	before := s.text[strings.LastIndexAny(s.text[:pos], "\r\n")+1 : pos]
	after := s.text[pos:]
	if end := strings.IndexAny(after, "\r\n"); end >= 0 {
		after = after[:end]
	}
	return &Error{s.name, s.line(pos), utf8.RuneCountInString(before) + 1, excerpt(before, after), err}
}

// excerpt shows a line, or the middle of a long one, and points at after.
func excerpt(before, after string) string {
	const indent, reach = "    ", 80
	if len(before) > reach {
		before = "..." + strings.ToValidUTF8(before[len(before)-reach:], "")
	}
	if len(after) > reach {
		after = strings.ToValidUTF8(after[:reach], "") + "..."
	}
	printable := func(r rune) rune {
		if r == '\t' || unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}
	blank := func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}
	return indent + strings.Map(printable, before+after) + "\n" + indent + strings.Map(blank, before) + "^"
}

// quote makes a piece of the input short and safe for a message.
func quote(s string) string {
	const longest = 60
	if len(s) > longest {
		return fmt.Sprintf("%q...", s[:longest])
	}
	return fmt.Sprintf("%q", s)
}
