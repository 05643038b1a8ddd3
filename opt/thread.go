package opt

import "github.com/ingot-wasm/ingot/ssa"

// Limits on a block that is copied for each edge that decides its branch.
const (
	maxThreadedInsts = 4
	maxThreadedPhis  = 12
)

// threadEdges sends each edge that gives a block's test a constant straight to
// the successor that it selects. Loop headers are left alone, because passing
// one would make the loop irreducible. It reports whether anything changed.
func (c *cleaner) threadEdges(d *duplicator) bool {
	f := c.f
	d.start(f)
	for _, b := range c.order {
		data := f.Block(b)
		if len(data.Phis) == 0 || len(data.Phis) > maxThreadedPhis || len(data.Insts) > maxThreadedInsts ||
			c.headers[b] || !isChoice(f.Terminator(b)) || hasCall(f, data) {
			continue
		}
		charged := false
		for i := len(data.Preds) - 1; i >= 0; i-- {
			bits, ok := f.ConstBits(c.alongEdge(f.Terminator(b).Args[0], b, i))
			if !ok {
				continue
			}
			succ := takenSuccessor(f, f.Terminator(b), bits)
			if len(f.Block(data.Succs[succ].Block).Phis) <= 4*maxThreadedPhis && (charged || d.affords(b)) {
				d.copyFor(b, i, succ)
				charged = true
			}
		}
	}
	return d.finish()
}

func hasCall(f *ssa.Func, data *ssa.BlockData) bool {
	for _, v := range data.Insts {
		if f.At(v).Op == ssa.OpCall {
			return true
		}
	}
	return false
}

// alongEdge returns what v is when its block b is entered by one edge, or 0 if
// that is unknown. It recurses no deeper than the block is long.
func (c *cleaner) alongEdge(v ssa.Value, b ssa.Block, pred int) ssa.Value {
	switch in := c.f.At(v); {
	case in.Block != b:
		return v
	case in.Op == ssa.OpPhi:
		return in.Args[pred]
	case c.f.Info(in.Op).Fold != nil:
		return c.f.Fold(in, c.alongEdge(in.Args[0], b, pred), c.alongEdge(in.Args[len(in.Args)-1], b, pred))
	}
	return 0
}
