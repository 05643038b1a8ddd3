package codegen

import (
	"slices"

	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/ssa"
)

const (
	// scheduleWindow is how many waiting instructions are considered at a time.
	scheduleWindow = 16
	issueWidth     = 2
	// spareRegisters are left for the values that only pass through a block.
	spareRegisters = 5
	// scheduledFrequency is how often a block runs to be worth the compile time.
	scheduledFrequency = 4
)

// Scheduler reorders the blocks of loops, so that a processor that issues in
// order has other work to do while a result is on its way. It is list scheduling
// by critical path, which falls back on the given order when registers run short.
type Scheduler struct {
	f      *ssa.Func
	values []scheduledValue
	uses   []int32
	nodes  []scheduleNode
	// waiting holds positions in nodes, in order.
	waiting []int32
	free    [2]int // registers, by bank
}

type scheduledValue struct {
	seenIn   ssa.Block
	position int32 // of its own node, or for a phi that of its last user so far
	replaces ssa.Value
}

type scheduleNode struct {
	value ssa.Value
	// after is a position that must have been issued, together with all before it.
	after   int32
	height  int32 // the latency from here to the end of the block
	readyAt int32 // the cycle of its result; 0 until it is issued
}

// Run schedules machine SSA. It leaves alone a target that gives no latencies.
func (s *Scheduler) Run(f *ssa.Func, m *regalloc.Machine) {
	if f.Info(ssa.FirstMachineOp).Latency == 0 || f.Loops().Len() <= 1 {
		return
	}
	s.f, s.uses, s.values = f, f.CountUses(s.uses), ssa.Cleared(s.values, f.NumValues())
	isPinned := func(v ssa.Value) bool { in := f.At(v); return in.Op == ssa.OpCall || f.Effects(in)&ssa.Pinned != 0 }
	for _, b := range f.Order() {
		insts := f.Block(b).Insts
		if len(insts) <= 3 || f.Frequencies().Block(b) < scheduledFrequency || slices.ContainsFunc(insts, isPinned) {
			continue
		}
		for bank, regs := range m.Allocatable {
			s.free[bank] = regs.Len() - spareRegisters
		}
		s.survey(b)
		s.issue(b, insts[:0])
	}
}

// survey makes a node of each instruction but the terminator.
func (s *Scheduler) survey(b ssa.Block) {
	f, data := s.f, s.f.Block(b)
	for _, succ := range data.Succs {
		for _, phi := range f.Block(succ.Block).Phis {
			s.values[f.At(phi).Args[succ.Index]].replaces = phi
		}
	}
	s.nodes, s.waiting = s.nodes[:0], s.waiting[:0]
	barrier := int32(-1)
	for i, v := range data.Insts[:len(data.Insts)-1] {
		in, position := f.At(v), int32(i)
		node := scheduleNode{value: v, after: -1}
		// Loads all trap alike, so they need keep their order only with writes and checks.
		if f.Info(in.Op).Effects&(ssa.Writes|ssa.MayTrap) != 0 {
			node.after, barrier = position-1, position
		} else if f.Effects(in) != 0 || in.Access != ssa.NoAccess {
			node.after = barrier
		}
		// A phi's next value can share its register only if the two never overlap.
		if phi := &s.values[s.values[v].replaces]; phi.seenIn == b {
			node.after = max(node.after, phi.position)
		}
		for _, arg := range in.Args {
			if def, state := f.At(arg), &s.values[arg]; !def.IsConst() && !s.isLocal(def, b) {
				if state.seenIn != b {
					s.free[regalloc.Bank(def.Type)]--
				}
				state.seenIn, state.position = b, position
			}
		}
		s.values[v].position = position
		s.nodes, s.waiting = append(s.nodes, node), append(s.waiting, position)
	}
	for i := len(s.nodes) - 1; i >= 0; i-- {
		node := &s.nodes[i]
		in := f.At(node.value)
		node.height += int32(f.Info(in.Op).Latency)
		for _, arg := range in.Args {
			if s.isLocal(f.At(arg), b) {
				def := &s.nodes[s.values[arg].position]
				def.height = max(def.height, node.height)
			}
		}
	}
}

func (*Scheduler) isLocal(in *ssa.Inst, b ssa.Block) bool { return in.Block == b && in.Op != ssa.OpPhi }

// issue appends the nodes to out in their new order.
func (s *Scheduler) issue(b ssa.Block, out []ssa.Value) {
	f, slot := s.f, int32(issueWidth)
	for waiting := s.waiting; len(waiting) > 0; waiting = waiting[1:] {
		best, bestCycle := 0, int32(0)
		for i, position := range waiting[:min(len(waiting), scheduleWindow)] {
			node := &s.nodes[position]
			cycle, ok := s.earliest(b, node)
			if i > 0 && (!ok || node.after >= waiting[0] || s.free[regalloc.Bank(f.At(node.value).Type)] <= 0) {
				continue
			}
			cycle = max(cycle, slot/issueWidth)
			if i == 0 || cycle < bestCycle || cycle == bestCycle && node.height > s.nodes[waiting[best]].height {
				best, bestCycle = i, cycle
			}
		}
		node := &s.nodes[waiting[best]]
		copy(waiting[1:], waiting[:best])
		in := f.At(node.value)
		slot, node.readyAt = max(slot, bestCycle*issueWidth)+1, bestCycle+int32(f.Info(in.Op).Latency)
		s.countRegisters(b, in)
		out = append(out, node.value)
	}
}

// earliest returns the cycle at which a node's operands are ready, if all are issued.
func (s *Scheduler) earliest(b ssa.Block, node *scheduleNode) (cycle int32, ok bool) {
	for _, arg := range s.f.At(node.value).Args {
		if s.isLocal(s.f.At(arg), b) {
			readyAt := s.nodes[s.values[arg].position].readyAt
			if readyAt == 0 {
				return 0, false
			}
			cycle = max(cycle, readyAt)
		}
	}
	return cycle, true
}

func (s *Scheduler) countRegisters(b ssa.Block, issued *ssa.Inst) {
	if issued.Type != ssa.Void {
		s.free[regalloc.Bank(issued.Type)]--
	}
	for _, arg := range issued.Args {
		if def := s.f.At(arg); def.Block == b {
			if s.uses[arg]--; s.uses[arg] == 0 {
				s.free[regalloc.Bank(def.Type)]++
			}
		}
	}
}
