package codegen_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

// wideModel computes an instruction on integers of any size.
func wideModel(op string, args []uint64) (low, high uint64) {
	number := func(halves ...uint64) *big.Int {
		n := new(big.Int).SetUint64(halves[1])
		return n.Or(n.Lsh(n, 64), new(big.Int).SetUint64(halves[0]))
	}
	var n big.Int
	switch op {
	case "add128":
		n.Add(number(args...), number(args[2:]...))
	case "sub128":
		n.Sub(number(args...), number(args[2:]...))
	case "mul_wide_u":
		n.Mul(number(args[0], 0), number(args[1], 0))
	default:
		n.Mul(big.NewInt(int64(args[0])), big.NewInt(int64(args[1])))
	}
	n.Mod(&n, new(big.Int).Lsh(big.NewInt(1), 128))
	return n.Uint64(), n.Rsh(&n, 64).Uint64()
}

// wideUses leave the halves of OP in $low and $high, whatever comes between the two.
var wideUses = []string{
	"OP (local.set $high) (local.set $low)",
	"OP (local.set $high) drop OP drop (local.set $low)",
	"OP drop (local.set $low) (call $nothing) OP (local.set $high) drop",
	"OP drop (local.tee $low) (i64.lt_s (local.get 0)) (i64.extend_i32_u) (global.set $seen) OP (local.set $high) drop",
	"OP (local.set $t) (local.set $low) (if (i64.ne (global.get $g1) (i64.const 0)) (then (local.set $high (local.get $t))))",
}

func TestWideArithmetic(t *testing.T) {
	eachCPU(t, func(s *trial, _ string) {
		s.fields.WriteString(`(memory 1) (global $seen (export "seen") (mut i64) (i64.const 0))`)
		r := rand.New(rand.NewPCG(1, 2))
		for i := range 600 {
			op := []string{"add128", "sub128", "mul_wide_s", "add128", "sub128", "mul_wide_u"}[i%6]
			tryWide(s, r, op, wideUses[i%len(wideUses)], i%11 == 0)
		}
	})
}

// tryWide makes each operand a constant, a load, or a parameter that others may share.
func tryWide(s *trial, r *rand.Rand, op, use string, crowds bool) {
	edge := func() uint64 { return edges[r.IntN(len(edges))] }
	values := make([]uint64, 4) // the parameters, and then the constants
	sources := make([]int, map[bool]int{false: 4, true: 2}[strings.HasPrefix(op, "mul")])
	var stores, operands string
	for i := range sources {
		switch sources[i] = r.IntN(4); r.IntN(5) {
		case 0, 1:
			k := edge() * uint64(r.IntN(2))
			sources[i], values, operands = len(values), append(values, k), operands+constant("i64", k)
		case 2:
			stores += fmt.Sprintf("(i64.store (i32.const %d) (local.get %d))", 8*i, sources[i])
			operands += fmt.Sprintf("(i64.load offset=%d (local.get $zero))", 8*i)
		default:
			operands += fmt.Sprintf("(local.get %d)", sources[i])
		}
	}
	locals, code := "", strings.ReplaceAll(use, "OP", "(i64."+op+operands+")")
	if crowds {
		locals, code = crowded("i64", code)
	}
	name := s.export("(param i64 i64 i64 i64) (param $zero i32) (result i64 i64) (local $low i64) (local $high i64) (local $t i64)" +
		locals + stores + code + " (local.get $low) (local.get $high)")
	for range 5 {
		var params string
		for i := range 4 {
			values[i] = edge()
			params += constant("i64", values[i])
		}
		var args []uint64
		for _, source := range sources {
			args = append(args, values[source])
		}
		low, high := wideModel(op, args)
		s.expect(name, params+constant("i32", 0), constant("i64", low)+constant("i64", high))
	}
}

// Each step of a loop gives the next total from the last, as a bignum's would.
func TestWideTotals(t *testing.T) {
	const total, x = "(local.get $low) (local.get $high)", "(local.get $x)"
	type pair = [2]uint64
	wide := func(op string, args ...uint64) pair { low, high := wideModel(op, args); return pair{low, high} }
	steps := map[string]func(total pair, x uint64) pair{
		total + x + "(i64.const 0) i64.add128": func(p pair, x uint64) pair { return wide("add128", p[0], p[1], x, 0) },
		x + x + total + "i64.add128":           func(p pair, x uint64) pair { return wide("add128", x, x, p[0], p[1]) },
		total + x + "(i64.const 0) i64.sub128": func(p pair, x uint64) pair { return wide("sub128", p[0], p[1], x, 0) },
		x + x + total + "i64.sub128":           func(p pair, x uint64) pair { return wide("sub128", x, x, p[0], p[1]) },
		"(i64.mul_wide_u (local.get $low) " + x + ") (local.get $high) (i64.const 0) i64.add128": func(p pair, x uint64) pair {
			product := wide("mul_wide_u", p[0], x)
			return wide("add128", product[0], product[1], p[1], 0)
		},
		// One borrow has two users.
		"(i64.sub128 " + total + x + x + ") (local.set $t) drop (i64.sub128 (local.get $low) " + x + x + "(local.get $t))": func(p pair, x uint64) pair {
			return wide("sub128", p[0], x, x, wide("sub128", p[0], p[1], x, x)[1])
		},
		// Only the optimiser finds these constants, and it then rewrites the lower half.
		total + "(i64.add (i64.const 2) (i64.const 3))" + x + "i64.sub128": func(p pair, x uint64) pair {
			return wide("sub128", p[0], p[1], 5, x)
		},
		total + "(i64.xor " + x + x + ")" + x + "i64.add128": func(p pair, x uint64) pair { return wide("add128", p[0], p[1], 0, x) },
		// Two carries are added to each other.
		"(i64.add128 (local.get $low) (i64.const 0) " + x + " (i64.const 0)) (local.set $t) (i64.const 0)" +
			" (local.get $high) (i64.const 0) i64.add128 (i64.add (local.get $t))": func(p pair, x uint64) pair {
			sum := wide("add128", p[0], 0, x, 0)
			return wide("add128", sum[0], sum[1], p[1], 0)
		},
	}
	eachCPU(t, func(s *trial, _ string) {
		for step, model := range steps {
			name := s.export("(param $low i64) (param $high i64) (param $x i64) (param $n i32) (result i64 i64) (local $t i64) (loop " + step +
				" (local.set $high) (local.set $low) (br_if 0 (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))" + total)
			for i, x := range edges {
				const trips = 5
				p := pair{edges[(5*i+16)%len(edges)], edges[(7*i+16)%len(edges)]}
				args := constant("i64", p[0]) + constant("i64", p[1]) + constant("i64", x) + constant("i32", trips)
				for range trips {
					p = model(p, x)
				}
				s.expect(name, args, constant("i64", p[0])+constant("i64", p[1]))
			}
		}
	})
}
