// Package terminal holds what Ingot does only for a person at a terminal:
// colour and progress. In a pipe or a file there is neither.
package terminal

import (
	"io"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"
)

// descriptor returns w's, if it is a terminal that understands escape sequences.
func descriptor(w io.Writer) (fd int, ok bool) {
	file, ok := w.(*os.File)
	if kind := os.Getenv("TERM"); !ok || kind == "" || kind == "dumb" {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}

// Style emphasises text. Its zero value leaves the text as it is.
type Style struct{ coloured bool }

// StyleFor returns the style that suits w and the NO_COLOR convention.
func StyleFor(w io.Writer) Style {
	_, ok := descriptor(w)
	return Style{ok && os.Getenv("NO_COLOR") == ""}
}

func (s Style) paint(attributes, text string) string {
	if !s.coloured {
		return text
	}
	return "\x1b[" + attributes + "m" + text + "\x1b[0m"
}

// Bold is for headings.
func (s Style) Bold(text string) string { return s.paint("1", text) }

// Good is for success.
func (s Style) Good(text string) string { return s.paint("32", text) }

// Bad is for failure.
func (s Style) Bad(text string) string { return s.paint("1;31", text) }

// Printable returns a name as it is if that is harmless to show, and else quoted.
func Printable(name string) string {
	if name == "" || name[0] == '"' || !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}
