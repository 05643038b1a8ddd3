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

	size    int32 // in instructions, with those of inlined calls
	callers int32 // how many reachable sites name it
	summary       // with all that it calls

	hasLoop    bool
	tailCalls  bool
	returns    bool // false only if it certainly does not
	dispatches bool // it opens with a br_table on its first parameter
	escapes    bool // a reference can point to it
	reachable  bool
	standalone bool // it needs code of its own
	planned    bool // which of its calls are inlined is decided
	leaf       bool // no call is left in it, but for rare ones
}

// summary is what a caller must allow for.
type summary struct {
	writes ssa.Heap
	may    behaviour
}

// unknownCallee is the summary of a function that may be another module's.
var unknownCallee = summary{ssa.HeapAll, mayAnything}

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
	// target is a node. Until planTables, an indirect call has none.
	target       uint32
	typ          uint32 // of an indirect call
	table        uint32 // likewise, or noTable for a call by reference
	slot         uint32 // in the table, if it is constant or guessed
	constantSlot bool
	heat         heat
	indirect     bool
	tail         bool
	inLoop       bool
	inline       bool
	// unresumable calls are rare in a resumable module: see hintUnresumable.
	unresumable bool
}

// noNode is the target of an indirect call that no group describes.
const noNode = ^uint32(0)

const noTable = ^uint32(0)

// markEscapes finds the functions that need an abi.FuncRef.
func (u *Unit) markEscapes(uses *usage) {
	m := u.module
	for _, index := range uses.referenced {
		u.nodes[index].escapes = true
	}
	for i := range m.Globals {
		if !m.Globals[i].Imported {
			u.escapeFrom(m.Globals[i].Init)
		}
	}
	for i := range m.Tables {
		if init := m.Tables[i].Init; len(init.Code) > 0 && u.tables[i].dynamic {
			u.escapeFrom(init)
		}
	}
	for i := range m.Elems {
		if elem := &m.Elems[i]; u.needsReferences(i) {
			for _, index := range elem.Funcs {
				u.nodes[index].escapes = true
			}
			for _, e := range elem.Exprs {
				u.escapeFrom(e)
			}
		}
	}
	for _, export := range m.Exports {
		if export.Kind == wasm.KindFunc && !u.options.Command {
			u.nodes[export.Index].escapes = true
		}
	}
}

// escapeFrom marks the functions that a constant expression refers to.
func (u *Unit) escapeFrom(e wasm.Expr) {
	var in wasm.Instr
	for r := wasm.NewReader(e); r.Next(&in); {
		if in.Op == wasm.OpRefFunc {
			u.nodes[in.Index].escapes = true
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
		roots = append(roots, u.commandEntries()...)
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

// summarise adds to each node what its callees do. A summary widens only a few
// times, so the work is linear.
func (u *Unit) summarise(order []uint32) {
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
		does := u.nodes[callee].summary
		for _, caller := range callers[first[callee]:first[callee+1]] {
			n := &u.nodes[caller]
			if joined := (summary{joinHeaps(n.writes, does.writes), n.may | does.may}); joined != n.summary {
				n.summary = joined
				work = append(work, caller)
			}
		}
	}
}
