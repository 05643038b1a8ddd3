package ssatest

import "github.com/ingot-wasm/ingot/ssa"

// carryOut recovers the first operand of a sum or difference, and sees whether
// the arithmetic wrapped.
func (m *machine) carryOut(in *ssa.Inst) word {
	result, second := m.get(in.Args[0]).low, m.get(in.Args[1]).low
	if in.Op == ssa.OpCarry && result-second > result || in.Op == ssa.OpBorrow && result+second < second {
		return word{low: 1}
	}
	return word{}
}
