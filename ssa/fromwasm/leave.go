package fromwasm

import "github.com/ingot-wasm/ingot/ssa"

// leaveIf and leaveWith build control flow within one instruction. It assigns no
// variables, so each of its blocks is begun with Continue.

// leaveIf goes to a block if cond is not zero, with a probability if that is not 0.
func (t *Translator) leaveIf(cond ssa.Value, to ssa.Block, probability float32, values ...ssa.Value) {
	from, next := t.b.Current(), t.f.NewBlock()
	t.b.Branch(cond, to, next)
	if probability != 0 {
		t.f.SetHint(from, 0, probability)
	}
	t.givePhis(to, values)
	t.b.Continue(next)
}

func (t *Translator) leaveWith(to ssa.Block, values ...ssa.Value) {
	t.b.Jump(to)
	t.givePhis(to, values)
}

func (t *Translator) givePhis(block ssa.Block, values []ssa.Value) {
	for i, phi := range t.f.Block(block).Phis {
		t.f.AppendArg(phi, values[i])
	}
}
