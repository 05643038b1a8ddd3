package main

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ingot-wasm/ingot/spec-tests/compare"
	"github.com/ingot-wasm/ingot/wasm"
)

func (d *diffFlags) reportDifference(std streams, m *wasm.Module, difference *compare.Difference, again string) error {
	fmt.Fprintf(std.out, "%v\nreproduce with:\n  %s\n", difference, again)
	if doubt := d.opts.Doubt(m); doubt != "" {
		fmt.Fprintf(std.err, "ingot: the oracle may be wrong: %s\n", doubt)
	}
	return exitStatus(exitFailure)
}

// commandLine writes a diff command with the flags that bear on the outcome.
func (d *diffFlags) commandLine(last ...string) string {
	words := []string{"ingot", "diff"}
	for _, name := range []string{"target", "cpu", "optimize", "verify", "oracle", "timeout", "simd", "inherit-env"} {
		if flag := d.set.Lookup(name); flag.Changed {
			words = append(words, "--"+name+"="+flag.Value.String())
		}
	}
	if d.opts.General {
		words = append(words, "--general")
	}
	if d.opts.Config.GCStress {
		words = append(words, "--gc-stress")
	}
	for _, name := range d.compile.disable {
		words = append(words, "--disable", name)
	}
	for _, dir := range d.grants.dirs {
		words = append(words, "--dir", dir.Host+"::"+dir.Guest)
	}
	for _, pair := range d.grants.env {
		words = append(words, "--env", pair)
	}
	words = append(words, last...)
	for i, word := range words {
		words[i] = shellWord(word)
	}
	return strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// shellWord quotes a word, which may be a name from a module, for a shell and a terminal.
func shellWord(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsPrint(r) || r == utf8.RuneError }):
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	var escaped strings.Builder
	for _, b := range []byte(word) {
		fmt.Fprintf(&escaped, `\%03o`, b)
	}
	return "$'" + escaped.String() + "'"
}
