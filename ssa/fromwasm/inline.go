package fromwasm

// Limits on inlining, in instructions, with those of calls already inlined.
const (
	tinySize           = 14  // no more than the call would be
	leafSize           = 40  // of a function that calls nothing
	loopSize           = 60  // for a call in a loop
	loopLeafSize       = 200 // for both
	onlyCallerSize     = 150 // of a function that then disappears
	onlyCallerLoopSize = 800
	hotSize            = 200 // for calls that a profile ranks so
	hottestSize        = 600
	// A resumable module's functions spend this much on their own stack frames.
	resumableLeafSize = 64

	localsPerInstruction = 4

	// A caller may grow by its own size in copied code, or by minGrowth if that
	// is more, so the module grows by a bounded factor.
	minGrowth = 400
	// Past maxCallerSize a caller takes only tiny functions.
	maxCallerSize = 8000
)

// planInlining chooses the calls to inline, and so which functions still need
// code of their own.
//
// A callee is considered only once its own calls are decided. Inlined calls
// thus form no cycle: every cycle keeps a real call, which uses stack.
func (u *Unit) planInlining(order []uint32) {
	for _, index := range order {
		caller := &u.nodes[index]
		budget, leaf := max(caller.size, minGrowth), true
		for i := range caller.sites {
			call := &caller.sites[i]
			if call.target == noNode {
				leaf = false
				continue
			}
			callee, cold := &u.nodes[call.target], u.resumable && call.unresumable
			if u.options.Inline && !call.indirect && !cold && u.canInline(call.target) {
				budget -= u.considerInlining(caller, call, budget)
			}
			leaf = leaf && (cold || call.heat == neverRun || call.inline && callee.leaf)
			if !call.inline && (call.indirect || callee.host == "") {
				callee.standalone = true
			}
		}
		caller.planned, caller.leaf = true, leaf
	}
}

// considerInlining decides one call, and returns how much code that copies.
func (u *Unit) considerInlining(caller *node, call *site, budget int32) int32 {
	callee := &u.nodes[call.target]
	size := callee.size + int32(localCount(&u.module.Funcs[call.target])/localsPerInstruction)
	copied, onlyCaller := size, callee.callers == 1 && !callee.standalone
	if onlyCaller {
		copied = 0
	}
	limit := sizeLimit(call, callee.leaf, onlyCaller)
	if u.resumable && callee.leaf {
		limit = max(limit, resumableLeafSize)
	}
	switch call.heat {
	case neverRun:
		limit = tinySize
	case hot:
		limit, copied = max(limit, hotSize), 0 // maxHotSites is their budget
	case hottest:
		limit, copied = max(limit, hottestSize), 0
	}
	if size > tinySize && (size > limit || copied > max(budget, 0) || caller.size+size > maxCallerSize) {
		return 0
	}
	call.inline = true
	caller.size += size
	return copied
}

func (u *Unit) canInline(index uint32) bool {
	fn, n := &u.module.Funcs[index], &u.nodes[index]
	return !fn.Imported && n.planned && n.returns && hasDenseLocals(fn)
}

func sizeLimit(call *site, leaf, onlyCaller bool) int32 {
	switch {
	case onlyCaller && call.inLoop:
		return onlyCallerLoopSize
	case leaf && call.inLoop:
		return loopLeafSize
	case onlyCaller:
		return onlyCallerSize
	case call.inLoop:
		return loopSize
	case leaf:
		return leafSize
	}
	return tinySize
}
