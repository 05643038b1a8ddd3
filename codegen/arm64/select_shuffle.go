package arm64

import (
	"sync"

	"github.com/ingot-wasm/ingot/ssa"
)

// permutation is an instruction that picks a fixed set of bytes from its operands.
type permutation struct {
	op     ssa.Op
	fields fields
	unary  bool
}

// permutations finds an instruction by the bytes that it picks. Those below 16
// alone stand for an instruction that is given the same vector twice.
var permutations = sync.OnceValue(func() map[[16]byte]permutation {
	all := map[[16]byte]permutation{}
	add := func(p permutation, size uint8, pick func(lane uint8) uint8) {
		var two, one [16]byte
		for i := range uint8(16) {
			two[i] = pick(i/size)*size + i%size
			one[i] = two[i] % 16
		}
		all[two] = p
		if _, taken := all[one]; !taken {
			all[one] = p
		}
	}
	for size := uint8(1); size <= 8; size *= 2 {
		n, f := 16/size, lanes(size)
		for odd, ops := range [...][3]ssa.Op{{opVZip1, opVUzp1, opVTrn1}, {opVZip2, opVUzp2, opVTrn2}} {
			odd := uint8(odd)
			add(permutation{ops[0], f, false}, size, func(i uint8) uint8 { return odd*n/2 + i/2 + i%2*n })
			add(permutation{ops[1], f, false}, size, func(i uint8) uint8 { return 2*i + odd })
			add(permutation{ops[2], f, false}, size, func(i uint8) uint8 { return i&^1 + odd + i%2*n })
		}
		for scale, op := range [...]ssa.Op{opVRev16, opVRev32, opVRev64} {
			if group := uint8(2) << scale; group > size {
				add(permutation{op, f, true}, size, func(i uint8) uint8 { return i ^ (group/size - 1) })
			}
		}
		for lane := range n {
			add(permutation{opDupLane, element(size, lane), true}, size, func(uint8) uint8 { return lane })
		}
	}
	for start := range uint8(16) {
		add(permutation{opVExt, sourceElement(1, start), false}, 1, func(i uint8) uint8 { return start + i })
	}
	return all
})

func (s *selector) shuffle(x, y ssa.Value, picks [16]byte) ssa.Value {
	var exchanged, folded [16]byte
	for i, pick := range picks {
		exchanged[i], folded[i] = pick^16, pick%16
	}
	switch {
	case x == y || picks == folded:
		y, picks = x, folded
	case exchanged == folded:
		x, picks = y, folded
	case picks[0] >= 16:
		x, y, picks = y, x, exchanged
	}
	switch p, ok := permutations()[picks]; {
	case ok && p.unary:
		return s.vector(p.op, p.fields, x)
	case ok:
		return s.vector(p.op, p.fields, x, y)
	case x == y:
		return s.vector(opVTbl, 0, x, s.F.VectorConst(picks))
	}
	// A byte number past its table picks zero.
	if zero := s.F.VectorConst([16]byte{}); y == zero {
		return s.vector(opVTbl, 0, x, s.F.VectorConst(picks))
	}
	return s.vector(opShuffle, 0, x, y, s.F.VectorConst(picks))
}
