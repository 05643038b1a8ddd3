package opt

import "github.com/ingot-wasm/ingot/ssa"

const (
	maxPartialPreds = 8
	// maxMissingShare is the most of a block's frequency that may still compute
	// an expression after it has moved. The rest pays for the longer live range.
	maxMissingShare = 0.7
	// maxCandidates bounds the search among equal expressions for one that is available.
	maxCandidates = 8
)

// EliminatePartialRedundancy moves an expression out of a block where paths
// meet, when some of them have its value already.
//
// The expression is translated through the block's phis into each predecessor.
// If the edges on which it neither folds nor is available are rare enough, it
// is computed on those, and a phi takes its place. No path computes more.
//
// Loop headers are left to MoveCode: there a new phi would be one more value
// carried round the loop, to save one evaluation.
func (o *Optimizer) EliminatePartialRedundancy(f *ssa.Func) {
	if len(f.Block(ssa.Entry).Succs) == 0 {
		return
	}
	e := &o.partial
	e.f, e.dom, e.freq, e.table = f, f.Dominators(), f.Frequencies(), &o.table
	e.table.reset(f)
	e.earlier, e.changed = ssa.Cleared(e.earlier, f.NumValues()), false
	for _, b := range e.dom.Preorder() {
		e.enter(b)
		for _, v := range f.Block(b).Insts {
			in := f.At(v)
			if !isWorthMoving(f, in) {
				continue
			}
			if e.changed {
				f.ResolveArgs(in)
			}
			if len(e.edges) == 0 || !e.eliminate(v, in) {
				e.record(v)
			}
		}
	}
	if e.changed {
		f.Sweep()
	}
}

type partialEliminator struct {
	f       *ssa.Func
	dom     *ssa.Dominators
	freq    *ssa.Frequencies
	table   *valueTable
	earlier []ssa.Value // by value: the one before it that computes the same
	edges   []incoming  // of the current block, if it is a join to work on
	probe   ssa.Inst
	changed bool
}

// incoming is a predecessor edge as it was before any split.
type incoming struct {
	from      ssa.Block
	frequency float32
	value     ssa.Value // of the expression in hand, if the edge has it
}

// isWorthMoving leaves out what selection folds into its user for nothing.
func isWorthMoving(f *ssa.Func, in *ssa.Inst) bool {
	switch in.Op {
	case ssa.OpCmp, ssa.OpWrap, ssa.OpExtendU, ssa.OpSlot:
		return false
	case ssa.OpAdd, ssa.OpShl:
		return !f.At(in.Args[1]).IsConst()
	}
	return isPure(f, in)
}

func (e *partialEliminator) enter(b ssa.Block) {
	e.edges = e.edges[:0]
	preds := e.f.Block(b).Preds
	if len(preds) < 2 || len(preds) > maxPartialPreds {
		return
	}
	position, _ := e.dom.Span(b)
	for _, pred := range preds {
		if from, _ := e.dom.Span(pred.Block); from >= position {
			e.edges = e.edges[:0]
			return
		}
		e.edges = append(e.edges, incoming{from: pred.Block, frequency: e.freq.Pred(pred)})
	}
}

func (e *partialEliminator) record(v ssa.Value) {
	entry := e.table.entry(e.f, e.f.At(v))
	e.earlier[v], *entry = *entry, v
}

func (e *partialEliminator) eliminate(v ssa.Value, in *ssa.Inst) bool {
	f, b := e.f, in.Block
	for _, arg := range in.Args {
		if def := f.At(arg); def.Block == b && def.Op != ssa.OpPhi {
			return false
		}
	}
	var missing, total float32
	for i := range e.edges {
		edge := &e.edges[i]
		total += edge.frequency
		if edge.value = e.available(e.translate(in, i), edge.from); edge.value == 0 {
			missing += edge.frequency
		} else if f.At(edge.value).IsConst() && takesOneCycle(in) {
			// Setting a register to the constant costs as much.
			missing += edge.frequency
		}
	}
	if missing > total*maxMissingShare {
		return false
	}
	phi := f.NewPhi(b, in.Type)
	for i, edge := range e.edges {
		if edge.value == 0 {
			edge.value = e.computeOnEdge(v, i)
		}
		f.AppendArg(phi, edge.value)
	}
	f.Replace(v, phi)
	e.changed = true
	return true
}

// translate returns in as it would read at the end of a predecessor.
func (e *partialEliminator) translate(in *ssa.Inst, pred int) *ssa.Inst {
	args := e.probe.Args[:0]
	for _, arg := range in.Args {
		if def := e.f.At(arg); def.Block == in.Block {
			arg = e.f.Resolve(def.Args[pred])
		}
		args = append(args, arg)
	}
	e.probe = *in
	e.probe.Args = args
	return &e.probe
}

// available returns the value that in has at the end of b without more work, or 0.
func (e *partialEliminator) available(in *ssa.Inst, b ssa.Block) ssa.Value {
	if e.f.Info(in.Op).Fold != nil {
		if folded := e.f.Fold(in, in.Args[0], in.Args[len(in.Args)-1]); folded != 0 {
			return folded
		}
	}
	v := e.table.find(e.f, in)
	for range maxCandidates {
		if v == 0 || e.dom.Dominates(e.f.At(v).Block, b) {
			return v
		}
		v = e.earlier[v]
	}
	return 0
}

func (e *partialEliminator) computeOnEdge(v ssa.Value, pred int) ssa.Value {
	f, in := e.f, e.f.At(v)
	edge := f.Block(in.Block).Preds[pred]
	at := edge.Block
	if len(f.Block(at).Succs) > 1 {
		at = f.SplitEdge(at, int(edge.Index))
	}
	clone := f.Clone(v)
	copy(f.At(clone).Args, e.translate(in, pred).Args)
	f.InsertBeforeTerminator(at, clone)
	return clone
}
