package codegen

import "github.com/ingot-wasm/ingot/ssa"

// Element is the base of an access to an element of a managed array, whose
// reference is the access's index: Heap + Number << Shift.
type Element struct {
	Heap   ssa.Value
	Number ssa.Value // an I32, taken as unsigned
	Shift  int
}

// MatchElement matches the base of an access whose index is not constant.
func (s *Selector) MatchElement(access *ssa.Inst) (Element, bool) {
	f := s.F
	base, index := access.Address()
	sum := f.At(base)
	if sum.Op != ssa.OpAdd || access.Access != ssa.Checked || f.At(index).IsConst() {
		return Element{}, false
	}
	for i, term := range sum.Args {
		in, shift := f.At(term), int64(0)
		if in.Op == ssa.OpShl && f.At(in.Args[1]).Op == ssa.OpConst {
			in, shift = f.At(in.Args[0]), f.At(in.Args[1]).Aux&63
		}
		if in.Op == ssa.OpExtendU && !f.At(in.Args[0]).IsConst() {
			return Element{Heap: sum.Args[1-i], Number: in.Args[0], Shift: int(shift)}, true
		}
	}
	return Element{}, false
}
