package opt

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// Simplify folds constants, applies algebraic rules, numbers values, removes
// redundant loads and checks, and decides branches, in one walk of the
// dominator tree. Operands are final by the time their user is seen, so each
// of these feeds the others without iteration.
//
// Edges found dead are ignored at once but removed only at the end. Removing
// edges only adds dominators, so the tree that the walk began with stays true.
func (o *Optimizer) Simplify(f *ssa.Func) {
	s := &o.simplifier
	s.f, s.dom, s.table, s.memory = f, f.Dominators(), &o.table, &o.versions
	s.table.reset(f)
	s.memory.start(f)
	s.values, s.exits = ssa.Cleared(s.values, f.NumValues()), ssa.Cleared(s.exits, f.NumBlocks())
	for _, b := range s.dom.Preorder() {
		s.visitBlock(b)
	}
	if s.removeDeadEdges() || s.sweepPhis() {
		f.RemoveUselessPhis()
	}
}

type simplifier struct {
	f      *ssa.Func
	dom    *ssa.Dominators
	table  *valueTable
	memory *versions
	values []valueFacts
	exits  []exit

	block ssa.Block
	preds []ssa.Edge  // those of the block that may be taken
	out   []ssa.Value // the block's instructions so far
	pos   uint32
}

type valueFacts struct {
	zeros uint64 // bits that are never set
	// version is that of the bucket on which reuse of the value depends. For a
	// write it is the version that it replaced.
	version version
	// shadowed is the entry whose place in the table the value took.
	shadowed ssa.Value
	// In the blocks that testedIn dominates, the value is known to be zero or not.
	testedIn ssa.Block
	nonzero  bool
}

// exit says how control leaves a block: a positive value is the one successor
// that it takes, plus one.
type exit int32

const (
	anyExit     exit = 0
	neverRuns   exit = -1
	alwaysTraps exit = -2
)

// What a rule returns, if not the value that replaces the instruction.
const (
	unchanged ssa.Value = 0
	rewritten ssa.Value = -1 // in place, so that other rules may now apply
)

// maxRewrites bounds the rules applied to one instruction.
const maxRewrites = 8

func (s *simplifier) visitBlock(b ssa.Block) {
	f, data := s.f, s.f.Block(b)
	s.block, s.out = b, s.out[:0]
	if !s.enterBlock(data) {
		s.exits[b] = neverRuns
		return
	}
	for _, phi := range data.Phis {
		s.visitPhi(phi)
	}
	for _, v := range data.Insts {
		if s.exits[b] == alwaysTraps {
			f.Remove(v)
			continue
		}
		in := f.At(v)
		f.ResolveArgs(in)
		s.pos = in.Pos
		s.visit(v, in)
	}
	data.Insts = append(data.Insts[:0], s.out...)
	s.memory.leave(b)
}

// enterBlock gathers what is known on entry, and reports whether the block can run.
func (s *simplifier) enterBlock(data *ssa.BlockData) bool {
	if s.exits[s.dom.Parent(s.block)] < 0 {
		return false
	}
	s.preds = s.preds[:0]
	entries, entry := 0, ssa.Edge{}
	for _, pred := range data.Preds {
		if s.mayTake(pred) {
			s.preds = append(s.preds, pred)
			if !s.dom.Dominates(s.block, pred.Block) {
				entries, entry = entries+1, pred
			}
		}
	}
	if entries == 0 && s.block != ssa.Entry {
		return false
	}
	if entries == 1 && s.memory.visited(entry.Block, s.block) {
		if test := s.f.Terminator(entry.Block); test.Op == ssa.OpBranch {
			s.learn(test.Args[0], entry.Index == 0)
		}
	}
	s.memory.enter(s.block, s.preds)
	return true
}

func (s *simplifier) mayTake(pred ssa.Edge) bool {
	way := s.exits[pred.Block]
	return way == anyExit || way == exit(pred.Index+1)
}

func (s *simplifier) visitPhi(phi ssa.Value) {
	f, in := s.f, s.f.At(phi)
	f.ResolveArgs(in)
	var only ssa.Value
	var ones uint64
	several := false
	for i, pred := range f.Block(s.block).Preds {
		if arg := in.Args[i]; arg != phi && s.mayTake(pred) {
			several = several || only != 0 && arg != only
			only, ones = arg, ones|s.ones(arg)
		}
	}
	// In a cycle that is cut off but not yet known to be, the one operand may
	// come later and depend on the phi.
	if def := f.At(only); only != 0 && !several && (def.IsConst() || s.memory.visited(def.Block, s.block)) {
		f.Replace(phi, only)
		return
	}
	s.values[phi].zeros = ^ones
	if entry := s.table.entry(f, in); *entry != 0 {
		f.Replace(phi, *entry)
	} else {
		*entry = phi
	}
}

// visit simplifies an instruction, adds it to the block if it stays, and
// returns the value that stands for it.
func (s *simplifier) visit(v ssa.Value, in *ssa.Inst) ssa.Value {
	result := s.applyRules(in)
	for round := 1; result == rewritten && round < maxRewrites; round++ {
		result = s.applyRules(in)
	}
	if result <= unchanged {
		result = s.number(v, in)
	}
	switch result {
	case v:
		s.out = append(s.out, v)
	case 0:
		s.f.Remove(v)
	default:
		s.f.Replace(v, result)
	}
	return result
}

func (s *simplifier) applyRules(in *ssa.Inst) ssa.Value {
	f := s.f
	if info := f.Info(in.Op); info.Fold != nil {
		if first := in.Args[0]; f.At(first).Op == ssa.OpConst {
			if folded := f.Fold(in, first, in.Args[len(in.Args)-1]); folded != 0 {
				return folded
			}
			if info.Commutative {
				in.Args[0], in.Args[1] = in.Args[1], first
			}
		}
	}
	switch in.Op {
	case ssa.OpAdd:
		return s.add(in)
	case ssa.OpSub:
		return s.sub(in)
	case ssa.OpMul:
		return s.mul(in)
	case ssa.OpDivS, ssa.OpDivU, ssa.OpRemS, ssa.OpRemU:
		return s.divide(in)
	case ssa.OpAnd:
		return s.and(in)
	case ssa.OpOr:
		return s.or(in)
	case ssa.OpXor:
		return s.xor(in)
	case ssa.OpShl, ssa.OpShrS, ssa.OpShrU, ssa.OpRotl, ssa.OpRotr:
		return s.shift(in)
	case ssa.OpWrap:
		return s.wrap(in)
	case ssa.OpExtendS, ssa.OpExtendU:
		return s.extend(in)
	case ssa.OpSignExtend:
		return s.signExtend(in)
	case ssa.OpBitcast, ssa.OpFNeg:
		return s.selfInverse(in)
	case ssa.OpCmp:
		return s.compare(in)
	case ssa.OpSelect:
		return s.choose(in)
	case ssa.OpBranch, ssa.OpSwitch:
		s.branch(in)
	}
	if in.Access != ssa.NoAccess {
		s.simplifyAccess(in)
	}
	return unchanged
}

// number returns an earlier value that makes v redundant, 0 if v has no effect,
// or else v, which it records.
func (s *simplifier) number(v ssa.Value, in *ssa.Inst) ssa.Value {
	switch effects := s.f.Effects(in); {
	case in.Op == ssa.OpTrapIf:
		return s.check(v, in)
	case effects&ssa.Writes != 0:
		return s.write(v, in)
	case in.Access != ssa.NoAccess:
		return s.read(v, in)
	case effects&^ssa.NeedsCheck != 0:
		return v
	}
	zeros := ^s.resultOnes(in)
	if in.Type.IsInt() && ^zeros&in.Type.Mask() == 0 {
		return s.f.Const(in.Type, 0)
	}
	entry := s.dominatingEntry(in)
	calls := s.memory.now[callBucket]
	if earlier := *entry; earlier != 0 && (s.values[earlier].version == calls || !s.isOffset(in)) {
		return earlier
	}
	s.values[v] = valueFacts{zeros: zeros, version: calls, shadowed: *entry}
	*entry = v
	return v
}

// isOffset reports whether in is an address that is cheaper to compute again
// than to keep across a call.
func (s *simplifier) isOffset(in *ssa.Inst) bool {
	return in.Op == ssa.OpSlot || in.Op == ssa.OpAdd && s.f.At(in.Args[1]).IsConst()
}

// dominatingEntry is the table's entry for in, less the values that are out of scope.
func (s *simplifier) dominatingEntry(in *ssa.Inst) *ssa.Value {
	entry := s.table.entry(s.f, in)
	for *entry != 0 && !s.dom.Dominates(s.f.At(*entry).Block, s.block) {
		*entry = s.values[*entry].shadowed
	}
	return entry
}

// emit adds a simplified instruction before the one being visited.
func (s *simplifier) emit(op ssa.Op, t ssa.Type, args ...ssa.Value) ssa.Value {
	return s.place(s.f.New(op, t, args...))
}

func (s *simplifier) place(v ssa.Value) ssa.Value {
	if missing := int(v) + 1 - len(s.values); missing > 0 {
		s.values = slices.Grow(s.values, missing)[:v+1]
		clear(s.values[len(s.values)-missing:])
	}
	in := s.f.At(v)
	in.Block, in.Pos = s.block, s.pos
	return s.visit(v, in)
}

// emitWith is emit for a binary op whose second operand is a constant.
func (s *simplifier) emitWith(op ssa.Op, x ssa.Value, constant int64) ssa.Value {
	t := s.f.At(x).Type
	return s.emit(op, t, x, s.f.Const(t, constant))
}

// become rewrites a pure instruction as another that has the same value.
func (s *simplifier) become(in *ssa.Inst, op ssa.Op, args ...ssa.Value) ssa.Value {
	in.Op, in.Cond, in.Size = op, ssa.NoCond, 0
	s.f.SetArgs(in, args...)
	return rewritten
}

func (s *simplifier) becomeWith(in *ssa.Inst, op ssa.Op, x ssa.Value, constant int64) ssa.Value {
	return s.become(in, op, x, s.f.Const(in.Type, constant))
}

// match reports whether v is op of some x and a constant.
func (s *simplifier) match(v ssa.Value, op ssa.Op) (x ssa.Value, constant int64, ok bool) {
	if in := s.f.At(v); in.Op == op {
		constant, ok = s.f.ConstBits(in.Args[1])
		return in.Args[0], constant, ok
	}
	return 0, 0, false
}

// removeDeadEdges reports whether there were any.
func (s *simplifier) removeDeadEdges() bool {
	changed := false
	for b, way := range s.exits {
		if way == alwaysTraps {
			s.f.RemoveEdges(ssa.Block(b))
		} else if way > 0 {
			s.f.Decide(ssa.Block(b), int(way-1))
		}
		changed = changed || way != anyExit
	}
	if changed {
		s.f.RemoveUnreachable()
	}
	return changed
}

// sweepPhis does the part of a sweep that the walk has not. It stops and reports
// true at a phi that has become useless through an operand on a back edge.
func (s *simplifier) sweepPhis() bool {
	f := s.f
	for _, b := range s.dom.Preorder() {
		data := f.Block(b)
		data.Phis = slices.DeleteFunc(data.Phis, func(phi ssa.Value) bool { return f.At(phi).IsGone() })
		for _, phi := range data.Phis {
			in := f.At(phi)
			f.ResolveArgs(in)
			if !mergesSeveral(phi, in.Args) {
				return true
			}
		}
	}
	return false
}

func mergesSeveral(phi ssa.Value, args []ssa.Value) bool {
	first := phi
	for _, arg := range args {
		if first == phi {
			first = arg
		} else if arg != first && arg != phi {
			return true
		}
	}
	return false
}
