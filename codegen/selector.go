package codegen

import (
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// Selector drives instruction selection. It visits users before definitions, so
// a target's rules see operands that are still generic, and an operand that
// every user has absorbed is dropped before its turn comes.
type Selector struct {
	F *ssa.Func

	values   []selectedValue
	todo     []ssa.Value // what is left of the block
	done     []ssa.Value // in reverse
	released []ssa.Value
	current  ssa.Value
	newest   ssa.Value // of those emitted for current
}

type selectedValue struct {
	uses, indexUses int32
	// barriers counts the writes and checks before the instruction in its block.
	barriers int32
	absorbed bool // a load that a user performs
}

// Run calls lower for each generic instruction. It returns the value that takes
// its place: the instruction itself, an existing value, or one made by Emit.
func (s *Selector) Run(f *ssa.Func, ops ssa.OpTable, lower func(v ssa.Value, in *ssa.Inst) ssa.Value) {
	s.F, f.Ops = f, ops
	s.survey()
	for _, b := range slices.Backward(f.Order()) {
		data := f.Block(b)
		s.todo, s.done = append(s.todo[:0], data.Insts...), s.done[:0]
		for len(s.todo) > 0 {
			v := s.todo[len(s.todo)-1]
			s.todo = s.todo[:len(s.todo)-1]
			in := f.At(v)
			if in.IsGone() {
				continue
			}
			if in.Op < ssa.FirstMachineOp && in.Op != ssa.OpGetRoot && in.Op != ssa.OpSetRoot {
				s.current, s.newest = v, 0
				f.ResolveArgs(in)
				if with := lower(v, in); with != v {
					s.substitute(v, with)
					continue
				}
			}
			s.done = append(s.done, v)
		}
		slices.Reverse(s.done)
		data.Insts = append(data.Insts[:0], s.done...)
	}
	f.Sweep()
}

func (s *Selector) survey() {
	f := s.F
	s.values = ssa.Cleared(s.values, f.NumValues())
	for _, b := range f.Order() {
		for _, phi := range f.Block(b).Phis {
			s.acquire(f.At(phi).Args)
		}
		barriers := int32(0)
		for _, v := range f.Block(b).Insts {
			in := f.At(v)
			s.acquire(in.Args)
			if in.Access != ssa.NoAccess {
				if base, index := in.Address(); f.IsConstBits(index, 0) {
					s.values[base].indexUses++
				} else if in.Aux == 0 {
					s.values[index].indexUses++
				}
			}
			s.values[v].barriers = barriers
			// Loads all trap alike, so they need not keep their order.
			if f.Info(in.Op).Effects&(ssa.Writes|ssa.MayTrap) != 0 {
				barriers++
			}
		}
	}
}

func (s *Selector) state(v ssa.Value) *selectedValue {
	for int(v) >= len(s.values) {
		s.values = append(s.values, selectedValue{})
	}
	return &s.values[v]
}

func (s *Selector) acquire(args []ssa.Value) {
	for _, arg := range args {
		s.state(arg).uses++
	}
}

// release gives up uses, and removes what that leaves without purpose.
func (s *Selector) release(args []ssa.Value) {
	work := append(s.released[:0], args...)
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		state, in := &s.values[v], s.F.At(v)
		if state.uses--; state.uses > 0 || in.IsConst() {
			continue
		}
		if effects := s.F.Effects(in); state.absorbed || effects.Removable() && effects&ssa.Pinned == 0 {
			work = append(work, in.Args...)
			s.F.Remove(v)
		}
	}
	s.released = work
}

func (s *Selector) substitute(v, with ssa.Value) {
	f, old := s.F, s.F.At(v).Args
	if with == s.newest && int(with) == f.NumValues()-1 {
		f.Overwrite(v)
		s.values[with], s.todo[len(s.todo)-1] = selectedValue{}, v
	} else {
		s.state(with).uses += s.values[v].uses
		f.Replace(v, with)
	}
	s.release(old)
}

// Emit makes an instruction, machine or generic, that runs before the one being
// lowered and after those already emitted for it. A generic one is lowered in turn.
func (s *Selector) Emit(op ssa.Op, t ssa.Type, args ...ssa.Value) (ssa.Value, *ssa.Inst) {
	v := s.F.New(op, t, args...)
	in, current := s.F.At(v), s.F.At(s.current)
	in.Block, in.Pos = current.Block, current.Pos
	s.acquire(args)
	s.state(v).barriers = s.values[s.current].barriers
	s.todo, s.newest = append(s.todo, v), v
	return v, in
}

// Op is Emit for an instruction that has no further fields to set.
func (s *Selector) Op(op ssa.Op, t ssa.Type, args ...ssa.Value) ssa.Value {
	v, _ := s.Emit(op, t, args...)
	return v
}

// Cmp emits a generic comparison.
func (s *Selector) Cmp(cond ssa.Cond, x, y ssa.Value) ssa.Value {
	v, in := s.Emit(ssa.OpCmp, ssa.I32, x, y)
	in.Cond = cond
	return v
}

// IsLocal reports whether v is defined in the block being lowered.
func (s *Selector) IsLocal(v ssa.Value) bool { return s.F.At(v).Block == s.F.At(s.current).Block }

// InLoop reports whether the block being lowered is in a loop.
func (s *Selector) InLoop() bool { return s.F.Loops().Of(s.F.At(s.current).Block) != 0 }

// IsSole reports whether v has one use, and is defined in the block being
// lowered, so that absorbing it neither repeats work nor moves work into a loop.
func (s *Selector) IsSole(v ssa.Value) bool { return s.state(v).uses == 1 && s.IsLocal(v) }

// Uses returns how many operands v is.
func (s *Selector) Uses(v ssa.Value) int { return int(s.state(v).uses) }

// IsOnlyIndex reports whether every use of v is as all that varies in an address.
func (s *Selector) IsOnlyIndex(v ssa.Value) bool { return s.state(v).uses <= s.state(v).indexUses }

// CanAbsorb reports whether v is a load that the instruction being lowered may
// perform itself. Every instruction between the two in the pattern must be sole.
func (s *Selector) CanAbsorb(v ssa.Value) bool {
	op := s.F.At(v).Op
	return (op == ssa.OpLoad || op == ssa.OpLoadS) && s.IsSole(v) && s.values[v].barriers == s.values[s.current].barriers
}

// Absorb records that a load, which CanAbsorb allowed, is performed by its user.
func (s *Selector) Absorb(load ssa.Value) { s.values[load].absorbed = true }

// UpperBound returns a number that v, an I32 taken as unsigned, cannot exceed.
func (s *Selector) UpperBound(v ssa.Value) uint64 { return s.upperBound(v, 4) }

func (s *Selector) upperBound(v ssa.Value, depth int) uint64 {
	const unknown = 1<<32 - 1
	in := s.F.At(v)
	if in.Op == ssa.OpConst {
		return uint64(uint32(in.Aux))
	}
	if depth == 0 {
		return unknown
	}
	arg := func(i int) uint64 { return s.upperBound(in.Args[i], depth-1) }
	switch in.Op {
	case ssa.OpLoad:
		return unknown >> (32 - 8*min(in.Size, 4))
	case ssa.OpCmp:
		return 1
	case ssa.OpAnd:
		return min(arg(0), arg(1))
	case ssa.OpAdd:
		return min(arg(0)+arg(1), unknown)
	case ssa.OpShl:
		if count, ok := s.F.ConstBits(in.Args[1]); ok {
			return min(arg(0)<<(count&31), unknown)
		}
	case ssa.OpShrU:
		if count, ok := s.F.ConstBits(in.Args[1]); ok {
			return arg(0) >> (count & 31)
		}
	}
	return unknown
}
