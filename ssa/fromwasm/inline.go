package fromwasm

// Limits on inlining, in instructions, with those of calls already inlined.
const (
	tinySize           = 14  // no more than the call would be
	leafSize           = 40  // of a function that calls nothing
	loopSize           = 60  // for a call in a loop
	loopLeafSize       = 200 // for both
	onlyCallerSize     = 150 // of a function that then disappears
	onlyCallerLoopSize = 800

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
	decided := make([]bool, len(u.nodes))
	isLeaf := make([]bool, len(u.nodes))
	for _, index := range order {
		caller := &u.nodes[index]
		budget := max(caller.size, minGrowth)
		isLeaf[index] = true
		for i := range caller.sites {
			call := &caller.sites[i]
			if call.indirect {
				isLeaf[index] = false
				if call.target != noNode {
					u.nodes[call.target].standalone = true
				}
				continue
			}
			callee := &u.nodes[call.target]
			if u.options.Inline && decided[call.target] && u.canInline(call.target) {
				size := callee.size + int32(localCount(&u.module.Funcs[call.target])/4)
				moves := callee.callers == 1 && !callee.standalone
				call.inline = size <= tinySize || caller.size+size <= maxCallerSize &&
					size <= sizeLimit(call, isLeaf[call.target], moves) && (moves || size <= budget)
				if call.inline {
					caller.size += size
					if !moves {
						budget -= size
					}
				}
			}
			isLeaf[index] = isLeaf[index] && call.inline && isLeaf[call.target]
			if !call.inline && callee.host == "" {
				callee.standalone = true
			}
		}
		decided[index] = true
	}
}

func (u *Unit) canInline(index uint32) bool {
	fn := &u.module.Funcs[index]
	return !fn.Imported && u.nodes[index].returns && hasDenseLocals(fn)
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
