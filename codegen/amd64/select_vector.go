package amd64

import "github.com/ingot-wasm/ingot/ssa"

func (s *selector) lowerVector(in *ssa.Inst) ssa.Value {
	panic("amd64: no rule for " + s.F.Info(in.Op).Name)
}

func (s *selector) vectorCondition(ssa.Value) (flagTest, bool) { return flagTest{}, false }
