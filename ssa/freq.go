package ssa

// Frequencies estimates how often blocks and edges run for each call of the
// function, from branch hints and heuristics, after Wu and Larus (1994).
type Frequencies struct {
	block     []float32
	prob      []float32
	firstProb []int32 // by block, into prob
	doomed    []bool
	mass      []float64
	scale     []float64
}

// Branch heuristics, as the weight of an edge against an ordinary one.
const (
	doomedWeight   = 1.0 / 4096 // every path onwards ends in a trap
	loopExitWeight = 1.0 / 12
	equalWeight    = 0.6 // two integers are equal, or one is negative
	callWeight     = 0.7 // leads straight to a call
	returnWeight   = 0.6 // or to a return
	loopWeight     = 2   // or into a loop, which its guard seldom skips
)

// negligibleHint is the probability below which an edge, such as one that
// unwinds the stack, does not save its block from being doomed.
const negligibleHint = 1.0 / 1000

// Bounds that keep estimates finite, and comparable, in any graph.
const (
	maxTrips         = 32
	maxMeasuredTrips = 1 << 24
	minFrequency     = 1e-12
	maxFrequency     = 1e12
	maxExitDepth     = 16 // loops whose trips are credited to one edge that leaves them
)

// Block returns how often b runs.
func (fr *Frequencies) Block(b Block) float32 { return fr.block[b] }

// Probability returns the chance that b leaves by a given successor edge.
func (fr *Frequencies) Probability(b Block, succ int) float32 {
	return fr.prob[int(fr.firstProb[b])+succ]
}

// Edge returns how often a successor edge of b is taken.
func (fr *Frequencies) Edge(b Block, succ int) float32 {
	// The conversion keeps an arm64 host from fusing the product with a caller's sum.
	return float32(fr.block[b] * fr.Probability(b, succ))
}

// Pred returns how often a predecessor edge is taken.
func (fr *Frequencies) Pred(e Edge) float32 { return fr.Edge(e.Block, int(e.Index)) }

// Doomed reports whether every likely path from b soon ends in a trap.
func (fr *Frequencies) Doomed(b Block) bool { return fr.doomed[b] }

// Frequencies returns the estimates for the current graph.
func (f *Func) Frequencies() *Frequencies {
	fr := &f.analyses.frequencies
	if f.refresh(validFrequencies) {
		loops := f.Loops()
		fr.findDoomed(f)
		fr.prob, fr.firstProb = fr.prob[:0], Cleared(fr.firstProb, f.NumBlocks())
		for _, b := range loops.Order {
			fr.weighEdges(f, loops, b)
		}
		fr.propagate(f, loops)
	}
	return fr
}

func (fr *Frequencies) findDoomed(f *Func) {
	fr.doomed = Cleared(fr.doomed, f.NumBlocks())
	order := f.Order()
	for i := len(order) - 1; i >= 0; i-- {
		data := f.blocks[order[i]]
		doomed := len(data.Succs) > 0 || f.At(data.Terminator()).Op == OpTrap
		usual := len(data.Succs)
		for _, succ := range data.Succs {
			if succ.Hint > 0 && succ.Hint < negligibleHint {
				usual--
			} else {
				doomed = doomed && fr.doomed[succ.Block]
			}
		}
		doomed = doomed && (usual > 0 || len(data.Succs) == 0)
		fr.doomed[order[i]] = doomed
	}
}

func (fr *Frequencies) weighEdges(f *Func, loops *Loops, b Block) {
	fr.firstProb[b] = int32(len(fr.prob))
	succs := f.blocks[b].Succs
	if len(succs) == 1 {
		fr.prob = append(fr.prob, 1)
		return
	}
	var hinted, weights float32
	for i, succ := range succs {
		var weight float32
		if succ.Hint == 0 {
			weight = fr.weigh(f, loops, b, i)
		}
		fr.prob = append(fr.prob, weight)
		hinted, weights = hinted+succ.Hint, weights+weight
	}
	var rest float32
	if weights > 0 {
		rest = max(1-hinted, doomedWeight)
	}
	prob := fr.prob[fr.firstProb[b]:]
	for i, succ := range succs {
		share := succ.Hint
		if share == 0 {
			share = float32(rest * (prob[i] / weights)) // exactly the rest, if it is alone
		}
		prob[i] = share / (hinted + rest)
	}
}

func (fr *Frequencies) weigh(f *Func, loops *Loops, b Block, succ int) float32 {
	succs := f.blocks[b].Succs
	target := succs[succ].Block
	switch {
	case fr.doomed[target]:
		return doomedWeight
	case !loops.Contains(loops.Of(b), target):
		return loopExitWeight
	case len(succs) != 2:
		return 1
	}
	weight := float32(1)
	if f.isUnlikelyOutcome(f.Terminator(b), succ == 0) {
		weight = equalWeight
	}
	if len(f.blocks[target].Preds) == 1 && f.startsWithCall(target) {
		weight *= callWeight
	}
	if next := f.blocks[target].Succs; len(next) == 1 {
		target = next[0].Block
	}
	switch {
	case len(f.blocks[target].Succs) == 0 && !f.startsWithCall(target):
		weight *= returnWeight
	case loops.Depth(target) > loops.Depth(b):
		weight *= loopWeight
	}
	return weight
}

// isUnlikelyOutcome looks at the test of a generic or a machine branch.
func (f *Func) isUnlikelyOutcome(test *Inst, holds bool) bool {
	cond := test.Cond
	if test.Op == OpBranch {
		cond = Ne
		if test = f.At(test.Args[0]); test.Op == OpCmp {
			cond = test.Cond
		}
	}
	if !holds {
		cond = cond.Negated()
	}
	switch cond {
	case LtS, LeS:
		return f.IsConstBits(test.Args[len(test.Args)-1], 0)
	case GtS, GeS:
		return f.IsConstBits(test.Args[0], 0)
	}
	return cond == Eq || cond == FEq
}

func (f *Func) startsWithCall(b Block) bool {
	const lookahead = 8
	insts := f.blocks[b].Insts
	for _, v := range insts[:min(len(insts), lookahead)] {
		if f.At(v).Op == OpCall {
			return true
		}
	}
	return false
}

// propagate pushes one unit of mass through the graph in a single pass. A
// block's mass counts one trip of each loop around it. When a loop ends, the
// share that came back to its header gives its number of trips, by which the
// mass on its exits is scaled. Products are converted explicitly so that no
// host fuses them with a sum and rounds differently.
func (fr *Frequencies) propagate(f *Func, loops *Loops) {
	fr.mass, fr.scale = Cleared(fr.mass, f.NumBlocks()), Cleared(fr.scale, loops.Len())
	trips := float64(maxTrips)
	if f.Measured {
		trips = maxMeasuredTrips // a loop cut short would make all that follows it look cold
	}
	for i, b := range loops.Order {
		fr.mass[b] = max(fr.inflow(f, loops, b, loops.Of(b)), minFrequency)
		if b == Entry {
			fr.mass[b] = 1
		}
		for loop := loops.Of(b); loop != 0 && int(loops.At(loop).End) == i+1; loop = loops.At(loop).Parent {
			header := loops.At(loop).Header
			entering := fr.mass[header]
			returning := fr.inflow(f, loops, header, loop) - entering
			fr.scale[loop] = entering / min(entering, max(entering-returning, entering/trips))
		}
	}
	fr.scale[0] = 1
	for loop := Loop(loops.Len() - 1); loop > 0; loop-- {
		fr.scale[loop] = min(fr.scale[loop]*fr.scale[loops.At(loop).Parent], maxFrequency)
	}
	fr.block = Cleared(fr.block, f.NumBlocks())
	for _, b := range loops.Order {
		fr.block[b] = float32(min(fr.mass[b]*fr.scale[loops.Of(b)], maxFrequency))
	}
}

// inflow sums the mass arriving at b from the blocks that have some so far.
func (fr *Frequencies) inflow(f *Func, loops *Loops, b Block, within Loop) float64 {
	var sum float64
	for _, pred := range f.blocks[b].Preds {
		if fr.mass[pred.Block] == 0 {
			continue
		}
		mass := fr.mass[pred.Block] * float64(fr.Probability(pred.Block, int(pred.Index)))
		loop := loops.Of(pred.Block)
		for range maxExitDepth {
			if loop == within || loops.Contains(loop, b) {
				break
			}
			mass *= fr.scale[loop]
			loop = loops.At(loop).Parent
		}
		sum += float64(mass)
	}
	return sum
}
