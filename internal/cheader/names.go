package cheader

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The rules in this file are a promise to everyone who has written C against a
// header. docs/embedding.md states them.

// ownNames are what a header declares besides the exports, after its prefix.
// Later additions must start with futureMark.
var ownNames = []string{"instance", "imports", "new", "free", "trap_message", "wasi", "dir", "exit_status", "v128"}

const (
	futureMark = "ingot_"
	exportMark = "export_"
	importMark = "import_"
)

// keywords are those of C and C++ that two names can form.
var keywords = strings.Fields(`and_eq co_await co_return co_yield const_cast contract_assert dynamic_cast not_eq or_eq
	reinterpret_cast static_assert static_cast thread_local typeof_unqual xor_eq`)

var (
	plainName   = regexp.MustCompile(`^[A-Za-z0-9_]+$`)
	validPrefix = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)
	notInPrefix = regexp.MustCompile(`[^A-Za-z0-9_]`)
)

// CheckPrefix returns an error unless identifiers can start with prefix.
func CheckPrefix(prefix string) error {
	if !validPrefix.MatchString(prefix) {
		return fmt.Errorf("the prefix is %q, want an ASCII letter and then letters, digits or underscores", prefix)
	}
	return nil
}

// PrefixFor makes a valid prefix of any text, such as the stem of a file's name.
func PrefixFor(stem string) string {
	prefix := notInPrefix.ReplaceAllString(stem, "_")
	if !validPrefix.MatchString(prefix) {
		return strings.TrimSuffix("wasm_"+prefix, "_")
	}
	return prefix
}

// belongsToC reports whether an identifier may be a keyword, or a type or macro
// of a standard header.
func belongsToC(identifier string) bool {
	return slices.Contains(keywords, identifier) || strings.HasSuffix(identifier, "_t") || identifier == strings.ToUpper(identifier)
}

// escape keeps letters and digits, and writes any other byte as _XX.
func escape(name string) string {
	var b strings.Builder
	for _, c := range []byte(name) {
		if '0' <= c && c <= '9' || 'A' <= c && c <= 'Z' || 'a' <= c && c <= 'z' {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "_%02X", c)
		}
	}
	return b.String()
}

// exportIdentifier depends on no other export, so adding one never renames another.
func exportIdentifier(prefix, name string) string {
	plain := prefix + "_" + name
	if plainName.MatchString(name) && !slices.Contains(ownNames, name) && !belongsToC(plain) &&
		!strings.HasPrefix(name, exportMark) && !strings.HasPrefix(name, futureMark) {
		return plain
	}
	return prefix + "_" + exportMark + escape(name)
}

// nameFields names the members for the imports. Where the plain names of two
// would be the same, neither gets it, so that old code cannot bind the wrong one.
func nameFields(prefix string, imports []Import) {
	plainUses := map[string]int{}
	for _, imp := range imports {
		plainUses[imp.Module+"_"+imp.Name]++
	}
	escapedUses := map[string]int{}
	for i := range imports {
		imp := &imports[i]
		plain := imp.Module + "_" + imp.Name
		if plainUses[plain] == 1 && validPrefix.MatchString(plain) && !belongsToC(plain) &&
			!strings.HasPrefix(plain, importMark) && !strings.HasPrefix(plain, futureMark) && !isOwn(prefix, plain) {
			imp.Field = plain
			continue
		}
		// No escape starts with an x or an n.
		imp.Field = importMark + escape(imp.Module) + "_x" + escape(imp.Name)
		if escapedUses[imp.Field]++; escapedUses[imp.Field] > 1 {
			imp.Field += fmt.Sprint("_n", escapedUses[imp.Field])
		}
	}
}

// isOwn reports whether the header declares an identifier itself. In C++ a member
// would hide it from the others.
func isOwn(prefix, identifier string) bool {
	name, prefixed := strings.CutPrefix(identifier, prefix+"_")
	return prefixed && (slices.Contains(ownNames, name) || strings.HasPrefix(name, futureMark))
}

// quoted is a name as a comment can hold it: in ASCII, with nothing that could end
// the comment, start another or form a trigraph.
func quoted(name string) string {
	return commentEscapes.Replace(fmt.Sprintf("%+q", name))
}

var commentEscapes = strings.NewReplacer("*", `\x2a`, "?", `\x3f`)
