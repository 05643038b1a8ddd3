package ssa_test

import (
	"strings"
	"testing"
	"unsafe"

	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/ssa/ssatest"
)

func TestInstructionSize(t *testing.T) {
	if size := unsafe.Sizeof(ssa.Inst{}); size > 56 {
		t.Errorf("an instruction takes %d bytes, want at most 56", size)
	}
}

func TestOpNamesAreDistinct(t *testing.T) {
	seen := map[string]bool{}
	for op, info := range ssa.GenericOps {
		if info.Name == "" && op <= int(ssa.OpTrap) || info.Name != "" && seen[info.Name] {
			t.Errorf("op %d is called %q", op, info.Name)
		}
		seen[info.Name] = true
	}
}

func TestTextRoundTrips(t *testing.T) {
	var f ssa.Func
	for seed := range uint64(100) {
		ssatest.Generate(&f, seed)
		parsed, err := ssa.Parse(f.String(), ssa.GenericOps)
		if err == nil {
			err = parsed.Verify()
		}
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, &f)
		}
		args := make([]uint64, len(f.Params))
		want, _ := ssatest.Run(&f, args...)
		if got, err := ssatest.Run(parsed, args...); err != nil || got != want || len(parsed.Canonical()) != len(f.Canonical()) {
			t.Fatalf("seed %d: %v\n%sbecame\n%s", seed, err, f.Canonical(), parsed.Canonical())
		}
	}
}

func TestMalformedFunctionsAreRejected(t *testing.T) {
	for _, c := range []struct{ body, want string }{
		{"y i32 = frobnicate x|return", "want an op"},
		{"y i32 = add x, z|return", "want a value or a constant"},
		{"x i32 = clz x|return", "defined twice"},
		{"jump -> b9", "want a block"},
		{"y i32 = clz x colour=1|return", "want a field name"},
		{"jump -> b2|b2:|y i32 = phi b2:x|return", "no operand for predecessor"},
		{"y i32 = clz x", "a terminator must come last"},
		{"return|return", "a terminator must come last"},
		{"return|b2:|return", "unreachable"},
		{"jump -> b1", "the entry has predecessors"},
		{"y i32 = clz z|z i32 = clz x|return", "does not dominate"},
		{"branch x -> b2, b3|b2:|y i32 = clz x|jump -> b3|b3:|z i32 = clz y|return", "does not dominate"},
		{"y i64 = add x, x|return", "operand 1 is i32"},
		{"y i32 = add x|return", "want 2 operands"},
		{"jump -> b2|b2:|y i64 = phi b1:x|return", "operand 1 is i32"},
		{"y i32 = cmp x, x flt|return", "a relation"},
		{"y i32 = load 0:i64, x size=8 guarded|return", "a size within the type"},
		{"store x, 0:i64, x size=4 guarded|return", "a heap class"},
		{"y i32 = clz x|z i32 = param|return", "at its start"},
		{`y i32 = call @"g" results=i32/i32|z i32 = clz x|w i32 = result y aux=1|return`, "the call before it"},
		{"branch x -> b2|b2:|return", "two successors"},
		{"switch x table=0/1 -> b2|b2:|return", "a successor for each entry"},
		{"return x", "the function's results"},
	} {
		text := "func f(i32) {\nb1:\nx i32 = param\n" + strings.ReplaceAll(c.body, "|", "\n") + "\n}\n"
		f, err := ssa.Parse(text, ssa.GenericOps)
		if err == nil {
			err = f.Verify()
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got error %v, want one with %q", c.body, err, c.want)
		}
	}
}
