package fromwasm

import (
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// node is a vertex of the call graph. It is a function, or else a group: the
// entries of one type in a static table, with a site for each function among them.
type node struct {
	sites      []site // in order of offset
	symbol     string // if standalone
	host       string // the symbol that implements an import
	exportName string

	size    int32     // in instructions, with those of inlined calls
	callers int32     // how many reachable sites name it
	writes  ssa.Heap  // with all that it calls
	may     behaviour // likewise

	hasLoop    bool
	returns    bool // false only if it certainly does not
	dispatches bool // it opens with a br_table on its first parameter
	escapes    bool // a reference can point to it
	reachable  bool
	standalone bool // it needs code of its own
	planned    bool // which of its calls are inlined is decided
	leaf       bool // no call is left in it, but for rare ones
}

// behaviour is a set of things that can happen during a call.
type behaviour uint8

const (
	mayThrow behaviour = 1 << iota
	mayCollect
	mayAnything = mayThrow | mayCollect
)

// site is a call instruction. An indirect one may have two: see promoteCalls.
type site struct {
	offset uint32
	// target is a node. Until planTables, that of an indirect call is its type.
	target       uint32
	table        uint32
	slot         uint32 // in the table, if it is constant or guessed
	constantSlot bool
	heat         heat
	indirect     bool
	inLoop       bool
	inline       bool
	// unresumable calls are rare in a resumable module: see hintUnresumable.
	unresumable bool
}

// noNode is the target of an indirect call that no group describes.
const noNode = ^uint32(0)

// markEscapes finds the functions that need an abi.FuncRef.
func (u *Unit) markEscapes(uses *usage) {
	m := u.module
	escape := func(value constant) {
		if value.kind == funcConstant {
			u.nodes[value.index].escapes = true
		}
	}
	for _, index := range uses.referenced {
		u.nodes[index].escapes = true
	}
	for i := range u.globals {
		escape(u.globals[i].initial)
	}
	for i := range m.Elems {
		if elem := &m.Elems[i]; u.needsReferences(i) {
			for j := range elem.Len() {
				escape(u.element(elem, j))
			}
		}
	}
	for _, export := range m.Exports {
		if export.Kind == wasm.KindFunc && !u.options.Command {
			u.nodes[export.Index].escapes = true
		}
	}
}

// commandEntry returns the function at which a command starts.
func (u *Unit) commandEntry() uint32 {
	export, _ := u.module.Export("_start")
	return export.Index
}

// reachableNodes marks what can run, and lists it with callees before their
// callers, except around cycles.
func (u *Unit) reachableNodes() []uint32 {
	var roots, order []uint32
	if u.module.HasStart {
		roots = append(roots, u.module.Start)
	}
	if u.options.Command {
		roots = append(roots, u.commandEntry())
	}
	for i := range u.nodes {
		if u.nodes[i].escapes {
			roots = append(roots, uint32(i))
		}
	}
	for _, root := range roots {
		u.nodes[root].standalone = true
	}

	type visit struct {
		node uint32
		rest []site
	}
	var stack []visit
	enter := func(index uint32) {
		if n := &u.nodes[index]; !n.reachable {
			n.reachable = true
			stack = append(stack, visit{index, n.sites})
		}
	}
	// The targets of indirect calls wait their turn as roots. Following them at
	// once would close many cycles, and those hinder inlining.
	for i := 0; i < len(roots); i++ {
		for enter(roots[i]); len(stack) > 0; {
			top := &stack[len(stack)-1]
			if len(top.rest) == 0 {
				order, stack = append(order, top.node), stack[:len(stack)-1]
				continue
			}
			call := top.rest[0]
			top.rest = top.rest[1:]
			if call.target == noNode {
				continue
			}
			u.nodes[call.target].callers++
			if call.indirect {
				roots = append(roots, call.target)
			} else {
				enter(call.target)
			}
		}
	}
	return order
}

// summariseWrites adds to each node what its callees write. A summary widens at
// most twice, from nothing to one class to all, so the work is linear.
func (u *Unit) summariseWrites(order []uint32) {
	// The callers of node i end up in callers[first[i]:first[i+1]].
	first := make([]int32, len(u.nodes)+1)
	var total int32
	for i := range u.nodes {
		total += u.nodes[i].callers
		first[i] = total
	}
	first[len(u.nodes)] = total
	callers := make([]uint32, total)
	for _, caller := range order {
		for _, call := range u.nodes[caller].sites {
			if call.target != noNode {
				first[call.target]--
				callers[first[call.target]] = caller
			}
		}
	}

	work := append([]uint32(nil), order...)
	for len(work) > 0 {
		callee := work[len(work)-1]
		work = work[:len(work)-1]
		writes := u.nodes[callee].writes
		for _, caller := range callers[first[callee]:first[callee+1]] {
			n := &u.nodes[caller]
			if joined := joinHeaps(n.writes, writes); joined != n.writes {
				n.writes = joined
				work = append(work, caller)
			}
		}
	}
}
