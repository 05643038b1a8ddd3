package opt

import "github.com/ingot-wasm/ingot/ssa"

// MoveCode is global code motion (Click 1995), weighted by frequency. An
// instruction may stand anywhere on the dominator path from its deepest operand
// to the block common to its uses, and goes to the least frequent block there.
//
// Only leaving a loop makes a dominator less frequent, so the search has two
// halves, each with its own regard for registers: hoisting out of loops, then
// sinking towards uses. Instructions that stay keep their order.
//
// It asks only for effects, so it works before and after selection.
func (o *Optimizer) MoveCode(f *ssa.Func) {
	if len(f.Block(ssa.Entry).Succs) == 0 {
		return
	}
	graph := motionGraph{f, f.Dominators(), f.Loops(), f.Frequencies()}
	if graph.loops.Len() > 1 {
		o.hoister.run(graph, o.registers())
	}
	o.sinker.run(graph)
}

// motionGraph is a function with the analyses that code motion leaves valid.
type motionGraph struct {
	f     *ssa.Func
	dom   *ssa.Dominators
	loops *ssa.Loops
	freq  *ssa.Frequencies
}

// maxLoopsLeft bounds how many loops one instruction looks beyond.
const maxLoopsLeft = 8

// above returns the nearest block that dominates both b and the loop around it.
func (g motionGraph) above(b ssa.Block) ssa.Block {
	return g.dom.Common(g.dom.Parent(g.loops.At(g.loops.Of(b)).Header), b)
}

// dropMoved takes off a block's list the instructions that now belong elsewhere.
func (g motionGraph) dropMoved(b ssa.Block) {
	data := g.f.Block(b)
	kept := data.Insts[:0]
	for _, v := range data.Insts {
		if g.f.At(v).Block == b {
			kept = append(kept, v)
		}
	}
	data.Insts = kept
}

// operandWalk is a frame of a depth-first walk over operands.
type operandWalk struct {
	value ssa.Value
	next  int32
}

// operandsFirst calls visit for root after the operands that pending accepts,
// and for theirs likewise. visit must make pending false for its value.
func operandsFirst(f *ssa.Func, stack []operandWalk, root ssa.Value, pending func(ssa.Value) bool, visit func(ssa.Value)) []operandWalk {
	stack = append(stack[:0], operandWalk{value: root})
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if args := f.At(top.value).Args; int(top.next) < len(args) {
			arg := args[top.next]
			if top.next++; pending(arg) {
				stack = append(stack, operandWalk{value: arg})
			}
			continue
		}
		visit(top.value)
		stack = stack[:len(stack)-1]
	}
	return stack
}
