package ssa

import "math/bits"

// The ops that join the halves of a 128-bit sum or difference. Each takes the
// result of a 64-bit OpAdd or OpSub and its second operand, and gives 0 or 1.
//
// The first operand would serve as well, but must then outlive an instruction
// that could have overwritten it. Where the op follows the arithmetic and is
// itself added or subtracted, a target needs only its carry flag.
const (
	OpCarry Op = endAtomicOps + iota
	OpBorrow

	endWideOps
)

var wideOps = [endWideOps]OpInfo{
	OpCarry:  {Name: "carry", Sig: "l:==", Fold: foldCarry},
	OpBorrow: {Name: "borrow", Sig: "l:==", Fold: foldBorrow},
}

func foldCarry(_ *Inst, _ Type, sum, addend int64) (int64, bool) {
	_, carry := bits.Sub64(uint64(sum), uint64(addend), 0)
	return int64(carry), true
}

func foldBorrow(_ *Inst, _ Type, difference, subtrahend int64) (int64, bool) {
	_, borrow := bits.Add64(uint64(difference), uint64(subtrahend), 0)
	return int64(borrow), true
}
