// Package reduce shrinks a generated program while it keeps showing a fault.
//
// It edits the text as a tree, knowing little of WebAssembly: the caller's test
// rejects the many edits that give an invalid module.
//
// It is a testing tool, not an offered API: it may change in any release.
package reduce

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/ingot-wasm/ingot/spec-tests/generate"
)

// Program returns a small program that is still faulty. The text must come from
// package generate. If ctx ends, the result is the smallest found so far.
func Program(ctx context.Context, text string, faulty func(text string) bool) string {
	r := &reducer{ctx: ctx, root: parse(text), faulty: faulty}
	for {
		size := r.root.size()
		r.shrink(r.root)
		if r.root.size() == size {
			break
		}
	}
	var s strings.Builder
	r.root.writeIndented(&s, "")
	return s.String() + "\n"
}

type reducer struct {
	ctx    context.Context
	root   *node
	faulty func(string) bool
}

// try gives a list other items, and keeps them if the fault stays.
func (r *reducer) try(n *node, items []*node) bool {
	before := n.items
	n.items = items
	if r.ctx.Err() == nil && r.faulty(r.root.String()) {
		return true
	}
	n.items = before
	return false
}

func (r *reducer) replace(n *node, i int, with ...*node) bool {
	return r.try(n, slices.Concat(n.items[:i], with, n.items[i+1:]))
}

// shrink works from the top down, so that large parts go first.
func (r *reducer) shrink(n *node) {
	if generate.IsRelaxed(n.head()) {
		return
	}
	if guard := nanGuard(n); guard != nil {
		r.shrink(guard)
		return
	}
	r.deleteItems(n)
	for i := len(n.items) - 1; i > 0 && r.ctx.Err() == nil; i-- {
		if !n.items[i].isList() {
			continue
		}
		if n != r.root && !n.items[i].isHeader() {
			r.simplifyItem(n, i)
		}
		if i < len(n.items) {
			r.shrink(n.items[i])
		}
	}
}

// deleteItems deletes runs of items, from long ones down to single ones.
func (r *reducer) deleteItems(n *node) {
	if len(n.lists()) == 0 && n.head() != "br_table" {
		return
	}
	for run := max(len(n.items)/2, 1); run > 0; run /= 2 {
		for end := len(n.items); end-run >= 1; end -= run {
			if run > 1 || n.items[end-1].isList() || n.head() == "br_table" || n.head() == "elem" {
				r.try(n, slices.Concat(n.items[:end-run], n.items[end:]))
			}
		}
	}
	if n.head() == "func" {
		r.deleteResults(n)
	}
}

// deleteResults deletes a function's last results with the values it ends in.
func (r *reducer) deleteResults(n *node) {
	for {
		i := slices.IndexFunc(n.items, func(item *node) bool { return item.head() == "result" })
		if i < 0 || i == len(n.items)-1 || len(n.items[i].items) < 2 {
			return
		}
		items := slices.Clone(n.items[:len(n.items)-1])
		items[i] = &node{items: items[i].items[:len(items[i].items)-1]}
		if !r.try(n, items) {
			return
		}
	}
}

var constants = parse(`((i32.const 0) (i32.const 1) (i64.const 0) (i64.const 1) (f32.const 1) (f64.const 1) (v128.const i64x2 1 1)
	(ref.null none) (ref.null func) (ref.null exn) (ref.null extern))`).items

// simplifyItem replaces an item by something smaller, for as long as that works.
func (r *reducer) simplifyItem(n *node, i int) {
	for i < len(n.items) && slices.ContainsFunc(replacements(n.items[i]), func(with []*node) bool { return r.replace(n, i, with...) }) {
		continue
	}
}

// replacements lists what might stand in for an instruction. Each is smaller,
// or is a constant for what was not.
func replacements(item *node) [][]*node {
	head := item.head()
	if !item.isList() || strings.HasSuffix(head, ".const") || head == "ref.null" || head == "local" || item.isArm() {
		return nil
	}
	var options [][]*node
	for _, constant := range constants {
		if constant.head() == "ref.null" && givesNumber(head) {
			break
		}
		options = append(options, []*node{constant})
	}
	if nanGuard(item) != nil || generate.IsRelaxed(head) {
		return options
	}
	code := slices.DeleteFunc(item.lists(), (*node).isHeader)
	if head == "try_table" {
		code = slices.DeleteFunc(code, (*node).isArm) // its clauses
	}
	if len(code) > 1 && (head == "block" || head == "loop" || head == "try_table") {
		options = append(options, code)
	}
	for _, part := range code {
		if part.isArm() {
			options = append(options, part.lists())
			continue
		}
		options = append(options, []*node{part})
		if part.size()+2 < item.size() { // the part's value may be of no use where the item is
			options = append(options, []*node{list("drop", part)}, []*node{part, list("unreachable")})
		}
	}
	return options
}

// givesNumber goes by an instruction's name, which begins with its type or shape if it has one.
func givesNumber(head string) bool {
	return len(head) > 1 && strings.ContainsRune("ifv", rune(head[0])) && unicode.IsDigit(rune(head[1]))
}

// nanGuard returns the operand under an instruction that makes NaNs canonical,
// or nil. Without the guard, the engines could differ with neither at fault.
func nanGuard(n *node) *node {
	if len(n.items) < 2 {
		return nil
	}
	first := n.items[1]
	if first.head() == "local.tee" && len(first.items) > 1 && strings.HasPrefix(first.items[1].atom, generate.NaNGuard) {
		return first
	}
	return nil
}
