package text

import (
	"iter"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// maxListingIndent suits a narrow column.
const maxListingIndent = 8

// Listing yields a function's instructions as indented text, each with its
// offset in the module.
func Listing(m *wasm.Module, function uint32) iter.Seq2[uint32, string] {
	return func(yield func(uint32, string) bool) {
		p, depth := printer{m: m, funcIDs: funcIDs(m)}, 0
		for in, line := range p.instructions(m.Funcs[function].Body) {
			if in.Op.ClosesBlock() || in.Op.DividesBlock() {
				depth = max(depth-1, 0)
			}
			if !yield(in.Offset, strings.Repeat(" ", min(depth, maxListingIndent))+line) {
				return
			}
			if in.Op.OpensBlock() || in.Op.DividesBlock() {
				depth++
			}
		}
	}
}
