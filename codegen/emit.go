package codegen

import (
	"slices"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/ssa"
)

// Emitter is what a target supplies for Control to emit a function.
type Emitter struct {
	// StartRun precedes a label, where nothing is known of the machine's state.
	StartRun func(aligned bool)
	Prologue func()
	// OpenState is the state of the frame between the prologue and an epilogue.
	OpenState func() obj.FrameState
	Move      func(regalloc.Move)
	// Instruction emits a machine op, or a slot, return or tail call.
	Instruction func(v ssa.Value, in *ssa.Inst)
	// Call ends with the instruction that calls, and AfterCall takes back what the callee popped.
	Call, AfterCall func(v ssa.Value, in *ssa.Inst)
	// ResetStack sets the stack pointer from the frame pointer.
	ResetStack func()
	Jump       func(Label)
	CallTrap   func(symbol string)
}

// landing is where the exceptions of a block's last call arrive.
type landing struct {
	label Label
	block ssa.Block
}

// Start empties the buffer for a function.
func (c *Control) Start(buffer *Buffer, f *ssa.Func, alloc *regalloc.Allocation, layout *Layout, frame *Frame) {
	c.buffer, c.f, c.alloc, c.layout = buffer, f, alloc, layout
	c.traps, c.tables, c.landings = c.traps[:0], c.tables[:0], c.landings[:0]
	buffer.Reset(f.NumBlocks())
	buffer.unwinding.rootBase, buffer.unwinding.denseRoots = frame.Offset(regalloc.LocalLoc(f.Roots.Base)), f.Roots.Dense
}

// EmitBlocks appends the function's code.
func (c *Control) EmitBlocks() {
	layout := c.layout
	for i, b := range layout.Order {
		if c.Next = 0; i+1 < len(layout.Order) {
			c.Next = Label(layout.Order[i+1])
		}
		c.Target.StartRun(layout.Aligned(b))
		c.buffer.Bind(Label(b))
		c.enterFrame(b)
		c.instructions(c.f.Block(b).Insts, false)
	}
	for _, l := range c.landings {
		c.land(l)
	}
	c.appendDeferred()
}

// enterFrame starts block b, with the prologue if that belongs there.
func (c *Control) enterFrame(b ssa.Block) {
	switch {
	case c.alloc.OpensFrame(c.f, b):
		c.buffer.SetFrameState(obj.FrameState{})
		c.Target.Prologue()
	case c.alloc.HasFrame(b):
		c.buffer.SetFrameState(c.Target.OpenState())
	default:
		c.buffer.SetFrameState(obj.FrameState{})
	}
}

// instructions emits the rest of a block, as it runs after a throw if thrown is set.
func (c *Control) instructions(insts []ssa.Value, thrown bool) {
	for _, v := range insts {
		for _, move := range c.alloc.Before(v) {
			c.Target.Move(move)
		}
		in, result := c.f.At(v), c.alloc.Result(v)
		if in.Op == ssa.OpParam || in.Op == ssa.OpResult || result.Kind() == regalloc.Computed {
			continue
		}
		if c.f.HasLines || c.f.Effects(in)&ssa.MayTrap != 0 {
			c.buffer.Origin(in.Pos)
		}
		switch in.Op {
		case ssa.OpGetRoot:
			c.Target.Move(regalloc.Move{From: regalloc.LocalLoc(in.Aux), To: result, Type: ssa.I32})
		case ssa.OpSetRoot:
			c.Target.Move(regalloc.Move{From: c.alloc.Args(c.f, v)[0], To: regalloc.LocalLoc(in.Aux), Type: ssa.I32})
		case ssa.OpCall:
			c.call(v, in)
		case ssa.OpJump, ssa.OpCatch:
			if thrown {
				c.GoTo(c.Successor(in, 1))
			} else {
				c.GoTo(c.Successor(in, 0))
			}
		case ssa.OpTrap:
			c.Target.CallTrap(TrapSymbol(uint8(in.Aux)))
		default:
			c.Target.Instruction(v, in)
		}
	}
}

// GoTo jumps to a label, unless that comes next.
func (c *Control) GoTo(label Label) {
	if label != c.Next {
		c.Target.Jump(label)
	}
}

func (c *Control) call(v ssa.Value, in *ssa.Inst) {
	f, b := c.f, c.buffer
	c.Target.Call(v, in)
	site := pendingCall{after: b.here()}
	if f.Terminator(in.Block).Op == ssa.OpCatch && f.Block(in.Block).Insts[f.LastCall(in.Block)] == v {
		if n := len(c.landings); n == 0 || !c.landAlike(c.landings[n-1].block, in.Block) {
			c.landings = append(c.landings, landing{b.NewLabel(), in.Block})
		}
		site.landing = c.landings[len(c.landings)-1].label
	}
	if in.Mode == ssa.Safepoint {
		site.roots = f.Roots.Listed[v]
	}
	if site.landing != 0 || len(site.roots) > 0 {
		b.unwinding.calls = append(b.unwinding.calls, site)
	}
	c.Target.AfterCall(v, in)
}

// landAlike reports whether one landing can serve two blocks that end in a catch.
func (c *Control) landAlike(x, y ssa.Block) bool {
	f, alloc := c.f, c.alloc
	xs, ys := f.Block(x).Insts[f.LastCall(x):], f.Block(y).Insts[f.LastCall(y):]
	return len(xs) == 2 && len(ys) == 2 && alloc.Result(xs[0]) == alloc.Result(ys[0]) &&
		slices.Equal(alloc.Before(xs[1]), alloc.Before(ys[1])) && c.Successor(f.At(xs[1]), 1) == c.Successor(f.At(ys[1]), 1)
}

// land repeats what follows a call in its block. The unwinder has left the frame
// and the callee-saved registers as a return would, so to the allocator a throw is
// an ordinary edge, and the path that does not throw has no code for it at all.
func (c *Control) land(l landing) {
	insts := c.f.Block(l.block).Insts[c.f.LastCall(l.block):]
	c.Next = 0
	c.Target.StartRun(false)
	c.buffer.Bind(l.label)
	c.buffer.SetFrameState(c.Target.OpenState())
	c.Target.ResetStack()
	for i, v := range insts {
		in := c.f.At(v)
		if i > 0 && in.Op != ssa.OpResult {
			break
		}
		if in.Type.IsInt() {
			c.Target.Move(regalloc.Move{From: regalloc.ComputedLoc(c.f.Const(in.Type, 0)), To: c.alloc.Result(v), Type: in.Type})
		}
	}
	c.instructions(insts[1:], true)
}
