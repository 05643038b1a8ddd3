package regalloc

import "github.com/ingot-wasm/ingot/ssa"

// The register banks. Floats and vectors share one.
const (
	IntBank = iota
	FloatBank
	numBanks
)

// Bank returns the bank that holds values of type t.
func Bank(t ssa.Type) int {
	if t <= ssa.I64 {
		return IntBank
	}
	return FloatBank
}

// Machine describes a target's registers and calling convention.
//
// Arguments that find no register go on the stack, and the callee pops them.
// Results that find none go just above those, in space that the caller owns. The
// arguments of a tail call end where the parameters did. They are put straight
// there if they fit, and otherwise the target moves them up from a call's places.
type Machine struct {
	Names         []string
	Allocatable   [numBanks]ssa.RegSet
	CalleeSaved   ssa.RegSet
	Args, Results [numBanks][]ssa.Reg
	// CallTarget holds the address of an indirect call.
	CallTarget ssa.Reg
}

func (m *Machine) callerSaved() ssa.RegSet {
	return (m.Allocatable[IntBank] | m.Allocatable[FloatBank]) &^ m.CalleeSaved
}

// placer deals out the places of a list of arguments or results.
type placer struct {
	regs  [numBanks][]ssa.Reg
	area  LocKind
	bytes int32
}

func (p *placer) next(t ssa.Type) Loc {
	if regs := &p.regs[Bank(t)]; len(*regs) > 0 {
		r := (*regs)[0]
		*regs = (*regs)[1:]
		return RegLoc(r)
	}
	size := slotSize(t)
	offset := (p.bytes + size - 1) &^ (size - 1)
	p.bytes = offset + size
	return makeLoc(p.area, offset)
}

// end returns the stack bytes used so far, which keep the stack 16-aligned.
func (p *placer) end() int32 { return (p.bytes + 15) &^ 15 }

// slotSize is at least a word, so that an I32 stays zero-extended in memory.
func slotSize(t ssa.Type) int32 { return max(int32(t.Size()), 8) }

// StackArgs returns how many bytes of a call's arguments are on the stack.
func (m *Machine) StackArgs(f *ssa.Func, call *ssa.Inst) int32 {
	p := placer{regs: m.Args}
	for _, arg := range call.Args[1:] {
		p.next(f.At(arg).Type)
	}
	return p.end()
}

// StackParams returns how many bytes of f's parameters are on the stack.
func (m *Machine) StackParams(f *ssa.Func) int32 {
	p := placer{regs: m.Args}
	for _, t := range f.Params {
		p.next(t)
	}
	return p.end()
}

// fixedArgs appends the place that the op or the convention prescribes for each
// operand of in, or NoLoc.
func (m *Machine) fixedArgs(locs []Loc, f *ssa.Func, in *ssa.Inst) []Loc {
	args := in.Args
	var p placer
	switch in.Op {
	case ssa.OpCall, ssa.OpTailCall:
		target := RegLoc(m.CallTarget)
		if f.At(args[0]).Op == ssa.OpAddr {
			target = NoLoc
		}
		locs, args, p = append(locs, target), args[1:], placer{regs: m.Args, area: Outgoing}
		if in.Op == ssa.OpTailCall {
			if spare := m.StackParams(f) - m.StackArgs(f, in); spare >= 0 {
				p.area, p.bytes = Incoming, spare
			}
		}
	case ssa.OpReturn:
		p = placer{regs: m.Results, area: Incoming, bytes: m.StackParams(f)}
	default:
		fixed := &f.Info(in.Op).FixedArgs
		for i := range args {
			loc := NoLoc
			if i < len(fixed) && fixed[i] != 0 {
				loc = RegLoc(fixed[i].First())
			}
			locs = append(locs, loc)
		}
		return locs
	}
	for _, arg := range args {
		locs = append(locs, p.next(f.At(arg).Type))
	}
	return locs
}

// fixedResults appends the prescribed places of in's results, if they have any.
// For an OpParam those are all the function's parameters.
func (m *Machine) fixedResults(locs []Loc, f *ssa.Func, in *ssa.Inst) []Loc {
	var p placer
	var types []ssa.Type
	switch in.Op {
	case ssa.OpParam:
		p, types = placer{regs: m.Args, area: Incoming}, f.Params
	case ssa.OpCall:
		p, types = placer{regs: m.Results, area: Outgoing}, f.CallResults(in)
		if len(types) > 1 {
			p.bytes = m.StackArgs(f, in)
		}
	default:
		if fixed := f.Info(in.Op).FixedResult; fixed != 0 {
			locs = append(locs, RegLoc(fixed.First()))
			if second := f.Info(in.Op).SecondResult; second != 0 {
				locs = append(locs, RegLoc(second.First()))
			}
		}
	}
	for _, t := range types {
		locs = append(locs, p.next(t))
	}
	return locs
}

// resultIndex returns which of its instruction's results in is.
func resultIndex(in *ssa.Inst) int64 {
	if isProjection(in) {
		return in.Aux
	}
	return 0
}

// isProjection reports whether in only names a value that arrives with others.
func isProjection(in *ssa.Inst) bool { return in.Op == ssa.OpParam || in.Op == ssa.OpResult }

// isExit reports whether in leaves the function for good, other than by a trap.
func isExit(in *ssa.Inst) bool { return in.Op == ssa.OpReturn || in.Op == ssa.OpTailCall }

func hasFixedArgs(in *ssa.Inst, info *ssa.OpInfo) bool {
	return in.Op == ssa.OpCall || isExit(in) || info.FixedArgs[0]|info.FixedArgs[1]|info.FixedArgs[2] != 0
}

// writesEarly reports whether in's result must avoid the operands read late.
func writesEarly(in *ssa.Inst, info *ssa.OpInfo) bool {
	return info.Early || info.Tie == ssa.TieFirst || info.Tie == ssa.TieEither && in.Access != ssa.NoAccess
}

// readsLate reports whether an operand without a fixed place is still needed
// after the instruction has begun to write.
func readsLate(in *ssa.Inst, info *ssa.OpInfo, arg int) bool {
	if info.Tie != 0 && arg == 0 {
		return false
	}
	return writesEarly(in, info) || hasFixedArgs(in, info)
}

// readsSlot reports whether an operand without a fixed place may be in a slot.
func readsSlot(in *ssa.Inst, info *ssa.OpInfo, arg int) bool {
	return info.Tie != 0 && arg == 0 || info.SlotArgs>>arg&1 != 0 && in.Access == ssa.NoAccess
}
