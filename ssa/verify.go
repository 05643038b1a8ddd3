package ssa

import (
	"errors"
	"fmt"
	"slices"
)

// Verify checks that f is well formed: its edges agree, every block is
// reachable and terminated, operands have the right types, and definitions
// dominate their uses.
func (f *Func) Verify() error {
	reachable := f.walk().preorder
	position := make([]int32, f.NumValues()) // in the block, from 1; phis come first
	for b := Entry; b < f.numBlocks; b++ {
		data := f.blocks[b]
		if reachable[b] == 0 {
			if len(data.Phis)+len(data.Insts)+len(data.Preds)+len(data.Succs) > 0 {
				return fmt.Errorf("b%d is unreachable", b)
			}
			continue
		}
		if err := f.verifyBlock(b, position); err != nil {
			return fmt.Errorf("b%d: %w", b, err)
		}
	}
	for _, b := range f.Order() {
		for _, list := range [...][]Value{f.blocks[b].Phis, f.blocks[b].Insts} {
			for _, v := range list {
				err := f.verifyOperands(v, position)
				if err == nil {
					err = f.verifyOp(v, position)
				}
				if err != nil {
					return fmt.Errorf("b%d: %s: %w", b, f.Format(v), err)
				}
			}
		}
	}
	return nil
}

func (f *Func) verifyBlock(b Block, position []int32) error {
	data := f.blocks[b]
	if len(data.Insts) == 0 {
		return errors.New("no terminator")
	}
	if b == Entry && len(data.Preds) > 0 {
		return errors.New("the entry has predecessors")
	}
	for i, e := range data.Succs {
		if back := f.blocks[e.Block].Preds; int(e.Index) >= len(back) || back[e.Index].Block != b || int(back[e.Index].Index) != i {
			return fmt.Errorf("successor b%d does not point back", e.Block)
		}
	}
	for i, e := range data.Preds {
		if back := f.blocks[e.Block].Succs; int(e.Index) >= len(back) || back[e.Index].Block != b || int(back[e.Index].Index) != i {
			return fmt.Errorf("predecessor b%d does not point back", e.Block)
		}
	}
	all := slices.Concat(data.Phis, data.Insts)
	for i, v := range all {
		switch in := f.At(v); {
		case in.Op <= OpAddr || f.Info(in.Op).Name == "":
			return fmt.Errorf("v%d is listed, but has op %d (%s)", v, in.Op, f.Info(in.Op).Name)
		case position[v] != 0 || in.Block != b:
			return fmt.Errorf("v%d is listed twice, or belongs to b%d", v, in.Block)
		case (in.Op == OpPhi) != (i < len(data.Phis)):
			return fmt.Errorf("v%d is in the wrong one of the lists of phis and instructions", v)
		case (f.Effects(in)&Terminates != 0) != (i == len(all)-1):
			return fmt.Errorf("v%d: a terminator must come last, and only there", v)
		}
		position[v] = int32(i + 1)
	}
	return nil
}

func (f *Func) verifyOperands(v Value, position []int32) error {
	in := f.At(v)
	if in.Op == OpPhi && len(in.Args) != len(f.blocks[in.Block].Preds) {
		return fmt.Errorf("want %d operands", len(f.blocks[in.Block].Preds))
	}
	for i, arg := range in.Args {
		def := f.At(arg)
		switch {
		case in.Op == OpPhi && !f.passesFor(arg, in.Type):
			return fmt.Errorf("operand %d is %s", i+1, def.Type)
		case def.IsConst():
		case position[arg] == 0:
			return fmt.Errorf("operand %d is in no block (its op is %s)", i+1, f.Info(def.Op).Name)
		case !f.Dominators().Dominates(def.Block, f.UseBlock(Use{v, int32(i)})),
			in.Op != OpPhi && def.Block == in.Block && position[arg] >= position[v]:
			return fmt.Errorf("operand %d does not dominate its use", i+1)
		case def.Type == Void:
			return fmt.Errorf("operand %d has no value", i+1)
		}
	}
	return f.verifySignature(in)
}

// passesFor reports whether v can stand for a value of type t. Machine code
// keeps an I32 zero-extended, so it is an I64 too.
func (f *Func) passesFor(v Value, t Type) bool {
	have := f.At(v).Type
	return have == t || have == I32 && t == I64 && len(f.Ops) > int(FirstMachineOp)
}

func (f *Func) verifySignature(in *Inst) error {
	sig := f.Info(in.Op).Sig
	if sig == "" {
		return nil
	}
	if !admits(sig[0], in.Type, Void) {
		return fmt.Errorf("the result does not fit %q", sig)
	}
	letters, open := sig[2:], sig[len(sig)-1] == '.'
	if open {
		letters = letters[:len(letters)-1]
	}
	if len(in.Args) < len(letters) || len(in.Args) > len(letters) && !open {
		return fmt.Errorf("want %d operands", len(letters))
	}
	previous := in.Type
	for i := range len(letters) {
		t := f.At(in.Args[i]).Type
		if !admits(letters[i], t, previous) && (letters[i] != 'l' || !f.passesFor(in.Args[i], I64)) {
			return fmt.Errorf("operand %d is %s, which does not fit %q", i+1, t, sig)
		}
		previous = t
	}
	return nil
}

func admits(letter byte, t, previous Type) bool {
	switch letter {
	case 'w':
		return t == I32
	case 'l':
		return t == I64
	case 'v':
		return t == V128
	case 'r':
		return t == Ref
	case 'x':
		return t == I32 || t == Ref
	case 'i':
		return t.IsInt()
	case 'f':
		return t.IsFloat()
	case '*':
		return t != Void
	case '-':
		return t == Void
	case '=':
		return t == previous
	}
	return letter == '?'
}

// verifyOp checks what a signature cannot express.
func (f *Func) verifyOp(v Value, position []int32) error {
	in := f.At(v)
	data := f.blocks[in.Block]
	var before *Inst
	if i := int(position[v]) - len(data.Phis) - 2; i >= 0 {
		before = f.At(data.Insts[i])
	}
	switch in.Op {
	case OpParam:
		return expect(in.Block == Entry && (before == nil || before.Op == OpParam) && hasType(f.Params, in),
			"a parameter of the function, at its start")
	case OpResult:
		call := f.At(in.Args[0])
		follows := before == call || before != nil && before.Op == OpResult && before.Args[0] == in.Args[0]
		if f.Info(call.Op).SecondResult != 0 {
			return expect(follows && in.Aux == 1, "the second result of the op before it")
		}
		return expect(follows && call.Op == OpCall && in.Aux > 0 && hasType(f.CallResults(call), in),
			"a further result of the call before it")
	case OpCmp:
		t := f.At(in.Args[0]).Type
		return expect(in.Cond != NoCond && in.Cond.IsFloat() == t.IsFloat() && t != V128 && (t != Ref || in.Cond&^1 == Eq), "a relation for its operands' type")
	case OpBitcast:
		t := f.At(in.Args[0]).Type
		return expect(t != in.Type && t.Size() == in.Type.Size(), "another type of the same size")
	case OpLoad, OpLoadS:
		return expect(in.Access != NoAccess && in.Size != 0 && in.Size <= in.Type.Size(), "an access and a size within the type")
	case OpStore:
		return expect(in.Access != NoAccess && in.Heap >= FirstHeap && in.Size != 0 && in.Size <= f.At(in.Args[0]).Type.Size(),
			"an access, a heap class and a size within the type")
	case OpAtomicLoad, OpAtomicStore, OpAtomicAdd, OpAtomicSub, OpAtomicAnd, OpAtomicOr, OpAtomicXor, OpAtomicExchange, OpAtomicCompareExchange:
		t := in.Type
		if t == Void {
			t = f.At(in.Args[0]).Type
		}
		return expect(in.Access != NoAccess && in.Heap >= FirstHeap && in.Size != 0 && in.Size <= t.Size(),
			"an access, a heap class and a size within the type")
	case OpJump:
		return expect(len(data.Succs) == 1, "one successor")
	case OpBranch:
		return expect(len(data.Succs) == 2, "two successors")
	case OpSwitch:
		table := f.SwitchTable(in)
		return expect(len(table) > 0 && int(slices.Max(table)) < len(data.Succs), "a successor for each entry")
	case OpCatch:
		call := f.LastCall(in.Block)
		mayTrap := func(v Value) bool { return f.Effects(f.At(v))&MayTrap != 0 }
		return expect(len(data.Succs) == 2 && call >= 0 && !slices.ContainsFunc(data.Insts[call+1:], mayTrap),
			"two successors, and a call with nothing after it that can trap")
	case OpTrap, OpTailCall:
		return expect(len(data.Succs) == 0, "no successor")
	case OpReturn:
		typed := slices.EqualFunc(in.Args, f.Results, f.passesFor)
		return expect(typed && len(data.Succs) == 0, "the function's results, and no successor")
	}
	return nil
}

func hasType(types []Type, in *Inst) bool {
	return in.Aux >= 0 && in.Aux < int64(len(types)) && types[in.Aux] == in.Type
}

func expect(holds bool, what string) error {
	if holds {
		return nil
	}
	return errors.New("want " + what)
}
