package debuginfo

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ianlancetaylor/demangle"

	"github.com/ingot-wasm/ingot/debuginfo/source"
)

// Name is a function's name in three forms, all safe to print.
type Name struct {
	Display string // demangled and qualified
	Plain   string // as it was declared, if that is known
	Mangled string // or empty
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
	display := plain
	if mangled != "" {
		if text, ok := demangled(mangled); ok {
			display = text
		} else if plain == "" {
			display = mangled
		}
	}
	if plain == "" {
		plain = display
	}
	return &Name{Display: Printable(display), Plain: Printable(plain), Mangled: Printable(mangled)}
}

func isMangled(name string) bool {
	return strings.HasPrefix(name, "_Z") || strings.HasPrefix(name, "_R")
}

// demangled handles C++ and both of Rust's schemes.
func demangled(name string) (text string, ok bool) {
	// The name is the module's, and is only shown: no fault in reading it may fail a build.
	defer func() { _ = recover() }()
	text, err := demangle.ToString(name, demangle.MaxLength(maxTextLog))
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
