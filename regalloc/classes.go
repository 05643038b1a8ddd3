package regalloc

import (
	"cmp"
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// classes eliminates phis: it groups values that are never live together and
// would gain from sharing a place. A class has one stack slot, and starts out
// wanting one register, but its values stay distinct and may be split.
//
// There is no interference graph (Budimlić et al. 2002). Sorted by dominator
// preorder a set of values is a forest, and if any two of them interfere then
// some parent is live at the definition of its child.
type classes struct {
	f    *ssa.Func
	live *liveness

	// A class is a list in dominator preorder, named by one of its members.
	leader, next []ssa.Value
	lists        []classList // by leader

	copies  []phiCopy
	web     []ssa.Value // union-find over the copies, ignoring interference
	members []ssa.Value
	stack   []ssa.Value
	budget  int
}

type classList struct {
	first, last ssa.Value
	size        int32
}

type phiCopy struct {
	phi, arg, web ssa.Value
	frequency     float32
}

// Bounds on the members tested while merging classes: for each value of the
// function, and for one tie, which a register hint serves almost as well.
const (
	mergeTestsPerValue = 64
	maxTieTests        = 48
)

func (c *classes) of(v ssa.Value) ssa.Value { return c.leader[v] }

func (c *classes) build(f *ssa.Func, live *liveness, coalescePhis bool) {
	n := f.NumValues()
	c.f, c.live, c.budget = f, live, mergeTestsPerValue*n
	c.leader, c.next, c.lists = ssa.Cleared(c.leader, n), ssa.Cleared(c.next, n), ssa.Cleared(c.lists, n)
	for v := range ssa.Value(n) {
		c.leader[v], c.lists[v] = v, classList{v, v, 1}
	}
	if coalescePhis {
		c.findCopies()
		for rest := c.copies; len(rest) > 0; {
			end := 1
			for end < len(rest) && rest[end].web == rest[0].web {
				end++
			}
			c.coalesceWeb(rest[:end])
			rest = rest[end:]
		}
	}
	c.coalesceTies()
}

// needsPlace reports whether v is kept somewhere, and not made again when wanted.
func needsPlace(f *ssa.Func, v ssa.Value) bool {
	in := f.At(v)
	return !in.IsConst() && !f.Info(in.Op).Cheap
}

// findCopies lists the phi operands that liveness alone does not rule out, by
// web and then hottest first.
func (c *classes) findCopies() {
	f, freq := c.f, c.f.Frequencies()
	c.copies, c.web = c.copies[:0], ssa.Cleared(c.web, f.NumValues())
	for _, b := range c.live.loops.Order {
		data := f.Block(b)
		for _, phi := range data.Phis {
			for i, arg := range f.At(phi).Args {
				if arg == phi || !needsPlace(f, arg) || c.live.liveIn(arg, b) || c.live.liveOut(phi, data.Preds[i].Block) {
					continue
				}
				c.copies = append(c.copies, phiCopy{phi: phi, arg: arg, frequency: freq.Pred(data.Preds[i])})
				if x, y := c.webOf(phi), c.webOf(arg); x != y {
					c.web[y] = x
				}
			}
		}
	}
	for i := range c.copies {
		c.copies[i].web = c.webOf(c.copies[i].phi)
	}
	slices.SortFunc(c.copies, func(x, y phiCopy) int {
		if x.web != y.web {
			return int(x.web - y.web)
		}
		return cmp.Or(cmp.Compare(y.frequency, x.frequency), int(x.phi-y.phi), int(x.arg-y.arg))
	})
}

func (c *classes) webOf(v ssa.Value) ssa.Value {
	root := v
	for c.web[root] != 0 {
		root = c.web[root]
	}
	for v != root {
		v, c.web[v] = c.web[v], root
	}
	return root
}

// coalesceWeb makes a web one class if it can be. Otherwise it merges along the
// hottest copies first, so that those which remain are on the colder edges.
func (c *classes) coalesceWeb(copies []phiCopy) {
	c.members = c.members[:0]
	for _, copied := range copies {
		c.members = append(c.members, copied.phi, copied.arg)
	}
	slices.SortFunc(c.members, c.compare)
	c.members = slices.Compact(c.members)
	if c.formClass() {
		return
	}
	for _, copied := range copies {
		c.merge(copied.phi, copied.arg, c.budget)
	}
}

// coalesceTies joins a result to the operand that it overwrites.
func (c *classes) coalesceTies() {
	f := c.f
	for _, b := range c.live.loops.Order {
		for _, v := range f.Block(b).Insts {
			in := f.At(v)
			info := f.Info(in.Op)
			if info.Tie == 0 {
				continue
			}
			args := in.Args[:1]
			if !writesEarly(in, info) {
				args = in.Args[:2]
			}
			if c.of(args[len(args)-1]) == c.of(v) {
				continue
			}
			for _, arg := range args {
				if needsPlace(f, arg) && !c.live.liveAfter(arg, v) && c.merge(arg, v, maxTieTests) {
					break
				}
			}
		}
	}
}

// compare orders definitions by dominator preorder.
func (c *classes) compare(x, y ssa.Value) int {
	if bx, by := c.f.At(x).Block, c.f.At(y).Block; bx != by {
		px, _ := c.live.dom.Span(bx)
		py, _ := c.live.dom.Span(by)
		return int(px - py)
	}
	return int(cmp.Or(c.live.values[x].position-c.live.values[y].position, int32(x-y)))
}

// merge joins two classes unless they interfere or have more than limit members.
func (c *classes) merge(x, y ssa.Value, limit int) bool {
	x, y = c.of(x), c.of(y)
	if x == y {
		return true
	}
	xs, ys := &c.lists[x], c.lists[y]
	// A chain of ties grows at its end, where only one pair is new to the forest.
	if ys.size == 1 && c.compare(xs.last, y) < 0 && c.dominates(xs.last, y) {
		if c.interferes(xs.last, y) {
			return false
		}
		c.next[xs.last], c.leader[y] = y, x
		xs.last, xs.size = y, xs.size+1
		return true
	}
	if int(xs.size+ys.size) > max(limit, maxTieTests) {
		return false
	}
	c.budget -= int(xs.size + ys.size)
	c.members = c.members[:0]
	for p, q := xs.first, ys.first; p != 0 || q != 0; {
		if p == 0 || q != 0 && c.compare(q, p) < 0 {
			p, q = q, p
		}
		c.members, p = append(c.members, p), c.next[p]
	}
	return c.formClass()
}

// formClass makes a class of members, which are sorted, if none interfere.
func (c *classes) formClass() bool {
	ancestors := c.stack[:0]
	for _, v := range c.members {
		for len(ancestors) > 0 && !c.dominates(ancestors[len(ancestors)-1], v) {
			ancestors = ancestors[:len(ancestors)-1]
		}
		if len(ancestors) > 0 && c.interferes(ancestors[len(ancestors)-1], v) {
			return false
		}
		ancestors = append(ancestors, v)
		c.stack = ancestors
	}
	leader, next := c.members[0], ssa.Value(0)
	for _, v := range slices.Backward(c.members) {
		c.leader[v], c.next[v], next = leader, next, v
	}
	c.lists[leader] = classList{leader, c.members[len(c.members)-1], int32(len(c.members))}
	return true
}

// dominates is for values in preorder, so within a block it always holds.
func (c *classes) dominates(x, y ssa.Value) bool {
	return c.live.dom.Dominates(c.f.At(x).Block, c.f.At(y).Block)
}

// interferes reports whether parent is still needed when child is written.
func (c *classes) interferes(parent, child ssa.Value) bool {
	if c.live.values[parent].position == c.live.values[child].position || c.live.liveAfter(parent, child) {
		return true
	}
	in := c.f.At(child)
	if info := c.f.Info(in.Op); writesEarly(in, info) {
		for i, arg := range in.Args {
			if arg == parent && readsLate(in, info, i) {
				return true
			}
		}
	}
	return false
}
