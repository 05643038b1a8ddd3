package debuginfo

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ianlancetaylor/demangle"

	"github.com/ingot-wasm/ingot/debuginfo/source"
)

// Name is a function's name in several forms, all safe to print.
type Name struct {
	Display string // demangled and qualified
	Plain   string // as it was declared, if that is known
	Mangled string // or empty
	// Qualifiers are the namespaces and types around Plain, outermost first.
	Qualifiers []string
}

const (
	// Longer names and paths are cut short.
	maxTextLog = 12
	maxText    = 1 << maxTextLog

	maxCachedNames = 1 << 14
)

// nameAt names a scope, or if that has no name, the function whose body holds offset.
func (d *Describer) nameAt(offset uint32, scope *source.Scope) *Name {
	var plain, mangled string
	if scope != nil {
		plain, mangled = shortened(scope.Name), shortened(scope.Mangled)
	}
	if plain == "" && mangled == "" {
		plain = shortened(d.unit.Label(offset))
	}
	key := [2]string{plain, mangled}
	if d.names[key] == nil {
		if d.names == nil || len(d.names) == maxCachedNames {
			d.names = map[[2]string]*Name{}
		}
		d.names[key] = newName(plain, mangled)
	}
	return d.names[key]
}

func newName(plain, mangled string) *Name {
	// C's main is linked under another name, which would only confuse.
	if !isMangled(mangled) {
		plain, mangled = cmp.Or(plain, mangled), ""
	}
	if mangled == "" && isMangled(plain) {
		plain, mangled = "", plain
	}
	name := &Name{Mangled: Printable(mangled)}
	display, ok := demangled(mangled)
	if !ok {
		display = cmp.Or(plain, mangled)
	} else if qualified, ok := demangled(mangled, demangle.NoParams); ok {
		parts := splitQualified(Printable(qualified))
		name.Qualifiers, plain = parts[:len(parts)-1], cmp.Or(plain, parts[len(parts)-1])
	}
	name.Display, name.Plain = Printable(display), Printable(cmp.Or(plain, display))
	return name
}

// splitQualified cuts a name at each :: that is outside brackets.
func splitQualified(name string) (parts []string) {
	start, depth := 0, 0
	// An operator comes last, and its brackets need not match.
	for i := 0; i < len(name) && !strings.HasPrefix(name[start:], "operator"); i++ {
		switch {
		case strings.IndexByte("<([{", name[i]) >= 0:
			depth++
		case strings.IndexByte(">)]}", name[i]) >= 0:
			depth--
		case depth == 0 && i > start && strings.HasPrefix(name[i:], "::"):
			parts, start = append(parts, name[start:i]), i+2
		}
	}
	return append(parts, name[start:])
}

func isMangled(name string) bool {
	return strings.HasPrefix(name, "_Z") || strings.HasPrefix(name, "_R")
}

// demangled handles C++ and both of Rust's schemes.
func demangled(name string, options ...demangle.Option) (text string, ok bool) {
	// The name is the module's, and is only shown: no fault in reading it may fail a build.
	defer func() { _ = recover() }()
	text, err := demangle.ToString(name, append(options, demangle.MaxLength(maxTextLog))...)
	return text, err == nil
}

func shortened(text string) string {
	if len(text) <= maxText {
		return text
	}
	return strings.ToValidUTF8(text[:maxText], "") + "..."
}

// Printable quotes text that could otherwise control a terminal, and cuts it short
// if it is very long.
func Printable(text string) string {
	text = shortened(text)
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return text
	}
	return strconv.Quote(text)
}
