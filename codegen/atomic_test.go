package codegen_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/wasm"
)

// atomicModel returns the word that an instruction leaves, and what it read.
func atomicModel(info *wasm.OpInfo, word, x, y uint64) (after, old uint64) {
	mask := uint64(1)<<(8*info.Width) - 1
	old = word & mask
	after = map[wasm.AtomicOp]uint64{
		wasm.AtomicLoad: old, wasm.AtomicStore: x, wasm.AtomicXchg: x, wasm.AtomicCmpxchg: old,
		wasm.AtomicAdd: old + x, wasm.AtomicSub: old - x, wasm.AtomicAnd: old & x, wasm.AtomicOr: old | x, wasm.AtomicXor: old ^ x,
	}[info.Atomic]
	if info.Atomic == wasm.AtomicCmpxchg && old == x&mask {
		after = y
	}
	return word&^mask | after&mask, old
}

func eachAtomicAccess(visit func(info *wasm.OpInfo, typ string)) {
	for op := range wasm.NumOpcodes {
		if info := op.Info(); info.Atomic != wasm.NotAtomic && info.Atomic <= wasm.AtomicCmpxchg {
			visit(info, info.Name[:3])
		}
	}
}

// atomicCase is one way to use an instruction on the word at $p + 8, which is 72.
type atomicCase struct {
	address, x, y string // the text of the operands
	drops, crowds bool
}

// function sets the word to $word, and returns the result and the word after.
func (c atomicCase) function(info *wasm.OpInfo, typ, addressType string) string {
	operands := []string{c.address, c.x, c.y}[:len(info.Type.Params)]
	locals, code := "", fmt.Sprintf("(%s offset=8 %s)", info.Name, strings.Join(operands, " "))
	switch {
	case info.Atomic == wasm.AtomicStore:
	case c.drops:
		code = "(drop " + code + ")"
	case typ == "i32":
		// The extension costs nothing, and so shows bits that should be clear.
		code = "(local.set $old (i64.extend_i32_u " + code + "))"
	default:
		code = "(local.set $old " + code + ")"
	}
	if c.crowds {
		locals, code = crowded("i64", code)
	}
	return fmt.Sprintf("(param $p %s) (param $word i64) (param $x i64) (param $y i64) (result i64 i64) (local $old i64) %s"+
		" (i64.store offset=8 (local.get $p) (local.get $word)) %s (local.get $old) (i64.load offset=8 (local.get $p))", addressType, locals, code)
}

func TestAtomicAccesses(t *testing.T) {
	for _, addressType := range []string{"i32", "i64"} {
		t.Run(addressType, func(t *testing.T) {
			eachCPU(t, func(s *trial, _ string) {
				fmt.Fprintf(&s.fields, "(memory %s 1 1 shared)", addressType)
				r := rand.New(rand.NewPCG(1, 2))
				eachAtomicAccess(func(info *wasm.OpInfo, typ string) { tryAtomic(s, r, info, typ, addressType) })
			})
		})
	}
}

func tryAtomic(s *trial, r *rand.Rand, info *wasm.OpInfo, typ, addressType string) {
	const address = 64
	as := func(from, name string) string {
		conversion := map[string]string{"i64i32": "i32.wrap_i64", "i32i64": "i64.extend_i32_u"}[from+typ]
		return fmt.Sprintf("local.get %s %s", name, conversion)
	}
	operand := func(from, name string) string { return "(block (result " + typ + ") " + as(from, name) + ")" }
	try := func(c atomicCase, x, y uint64) {
		name := s.export(c.function(info, typ, addressType))
		// The second word matches x within the width alone.
		for _, word := range []uint64{r.Uint64(), x ^ r.Uint64()<<(8*info.Width)} {
			after, old := atomicModel(info, word, x, y)
			if c.drops || info.Atomic == wasm.AtomicStore {
				old = 0
			}
			args := constant(addressType, address) + constant("i64", word) + constant("i64", x) + constant("i64", y)
			s.expect(name, args, constant("i64", old)+constant("i64", after))
		}
	}
	p, x, y := "(local.get $p)", operand("i64", "$x"), operand("i64", "$y")
	for _, drops := range []bool{false, true} {
		try(atomicCase{p, x, y, drops, false}, r.Uint64(), r.Uint64())
		try(atomicCase{constant(addressType, address), x, y, drops, false}, r.Uint64(), r.Uint64())
		try(atomicCase{p, operand(addressType, "$p"), operand(addressType, "$p"), drops, false}, address, address)
		for _, k := range []uint64{0, edges[r.IntN(len(edges))], edges[r.IntN(len(edges))]} {
			other := edges[r.IntN(len(edges))]
			try(atomicCase{p, constant(typ, k), constant(typ, other), drops, false}, k, other)
		}
	}
	same := r.Uint64()
	try(atomicCase{p, x, x, false, false}, same, same)
	try(atomicCase{p, x, y, false, true}, r.Uint64(), r.Uint64())
}

// An access that nothing uses must still trap, and for its alignment first.
func TestAtomicTraps(t *testing.T) {
	const unaligned, outside = "unaligned atomic", "out of bounds memory access"
	for _, memory := range []string{"i32 1 2 shared", "i32 1", "i64 1 2 shared", "i64 1"} {
		t.Run(memory, func(t *testing.T) {
			eachCPU(t, func(s *trial, _ string) {
				// The first memory is there to be confused with the second.
				fmt.Fprintf(&s.fields, "(memory 2) (memory $m %s)", memory)
				at := func(address uint64) string { return constant(memory[:3], address) }
				for op := range wasm.NumOpcodes {
					info := op.Info()
					if info.Atomic == wasm.NotAtomic || info.Atomic == wasm.AtomicFence {
						continue
					}
					use := func(address string) string {
						for _, param := range info.Type.Params[1:] {
							address += constant(param.String(), 0)
						}
						code := fmt.Sprintf("(%s $m offset=1 %s)", info.Name, address) + strings.Repeat("drop", len(info.Type.Results))
						return s.export(fmt.Sprintf("(param $p %s) %s", memory[:3], code))
					}
					name, last := use("(local.get $p)"), uint64(wasm.PageSize-1-int(info.Width))
					if info.Atomic == wasm.AtomicWait && !strings.HasSuffix(memory, "shared") {
						s.expectTrap(name, at(last), "expected shared memory")
					} else {
						s.expect(name, at(last), "")
					}
					s.expectTrap(name, at(wasm.PageSize-1), outside)
					s.expectTrap(name, at(1<<64-1), outside)
					if info.Width > 1 {
						s.expectTrap(name, at(uint64(info.Width/2-1)), unaligned)
						s.expectTrap(name, at(wasm.PageSize), unaligned)
						s.expectTrap(use(at(0)), at(last), unaligned)
					}
				}
			})
		})
	}
}
