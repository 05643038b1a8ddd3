package ssatest

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

func (m *machine) call(v ssa.Value) word {
	f, in := m.f, m.f.At(v)
	m.observe("call", in.Args)
	result := mix(m.opaque(in).low, m.memory.digest)
	m.memory.scramble(in.Heap, result)
	if in.Mode == ssa.Safepoint {
		m.collect(v)
	}
	caught := f.Terminator(in.Block).Op == ssa.OpCatch && f.Block(in.Block).Insts[f.LastCall(in.Block)] == v
	if m.threw = caught && mix(result)%3 == 0; m.threw {
		return word{}
	}
	return word{result, ^result}
}

// collect moves the objects, and spoils the roots that the stack map leaves out.
func (m *machine) collect(safepoint ssa.Value) {
	// Tripling keeps offsets even, distinct and other than null.
	moved := func(ref word) word {
		if ref.low%2 == 0 {
			ref.low *= 3
		}
		return fit(ref, ssa.Ref)
	}
	for v := range m.values {
		if m.f.At(ssa.Value(v)).Type == ssa.Ref {
			m.values[v] = moved(m.values[v])
		}
	}
	roots := &m.f.Roots
	for offset, ref := range m.roots {
		slot := uint32((offset - roots.Base) / ssa.RootSize)
		if m.roots[offset] = moved(ref); slot >= roots.Dense && !slices.Contains(roots.Listed[safepoint], slot) {
			delete(m.roots, offset)
		}
	}
	for slot := range roots.Dense {
		m.requireRoot(slot)
	}
	for _, slot := range roots.Listed[safepoint] {
		m.requireRoot(slot)
	}
}

func (m *machine) requireRoot(slot uint32) {
	if _, written := m.roots[m.f.Roots.Base+int64(slot)*ssa.RootSize]; !written {
		m.observe("the collector followed garbage", nil)
	}
}

func erased(t ssa.Type) ssa.Type {
	if t == ssa.Ref {
		return ssa.I32
	}
	return t
}

const numRefs = 4

// mayThrow follows a call, and sometimes gives it a landing.
func (g *generator) mayThrow() {
	if len(g.exits) > 0 && g.r.IntN(3) == 0 {
		next := g.F.NewBlock()
		g.Catch(next, pick(g.r, g.exits...))
		g.SetBlock(next)
	}
}

// mayTailCall leaves the function on some condition.
func (g *generator) mayTailCall() {
	leave, next := g.F.NewBlock(), g.F.NewBlock()
	g.Branch(g.condition(), leave, next)
	g.SetBlock(leave)
	g.TailCall(g.F.Addr("successor"), g.Get(pick(g.r, g.vars...)), g.Get(pick(g.r, g.refs...)))
	g.start(next)
}

// refStatement makes, copies, compares or shows references.
func (g *generator) refStatement() {
	ref := func() ssa.Value { return g.Get(pick(g.r, g.refs...)) }
	switch to := pick(g.r, g.refs...); g.r.IntN(9) {
	case 0:
		g.Set(to, g.F.Const(ssa.Ref, g.r.Int64N(2)))
	case 1:
		g.Set(to, ref())
	case 2:
		g.Set(to, g.Select(g.condition(), ref(), ref()))
	case 3:
		g.Set(to, g.Emit(ssa.OpRefAt, ssa.Ref, g.expression(ssa.I32, 1)))
	case 4:
		g.Set(g.vars[0], g.Cmp(ssa.Eq, ref(), ref()))
	case 5:
		g.Set(g.vars[1], g.Emit(ssa.OpRefOffset, ssa.I32, ref()))
	default:
		results := slices.Clone(g.Call(g.F.Addr("allocate"), ssa.HeapAll, []ssa.Type{ssa.Ref, ssa.Ref}, ref()))
		g.MarkSafepoint()
		g.mayThrow()
		for _, result := range results {
			if g.r.IntN(2) == 0 {
				g.Set(pick(g.r, g.refs...), result)
			}
		}
	}
}
