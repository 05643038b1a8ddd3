package wasm

import (
	"slices"
	"strings"
	"testing"
)

// The specification's suite exercises the typing rules, from package text.

func TestEveryInstructionHasATypingRule(t *testing.T) {
	for op := OpInvalid + 1; op < OpReturnCall; op++ {
		in := Instr{Op: op, Labels: []uint32{0}, Type: FuncRef}
		instrs := []Instr{{Op: OpUnreachable}, in}
		switch op {
		case OpBlock, OpLoop, OpIf:
			instrs = append(instrs, Instr{Op: OpEnd})
		case OpElse, OpEnd:
			continue
		case OpGlobalSet:
			instrs[1].Index = 1
		}
		m := everySection()
		m.Funcs[1].Body = NewExpr(append(instrs, Instr{Op: OpUnreachable})...)
		if err := Validate(m, Supported); err != nil {
			t.Errorf("%s: %v", op, err)
		}
	}
}

func TestFirstFaultWinsOnAnyNumberOfCores(t *testing.T) {
	bodies := slices.Repeat([]string{strings.Repeat("\x01", 1000)}, 1000)
	bodies[495] = strings.Repeat("\x01", 200_000) + "\x1a"
	for i := 496; i < len(bodies); i++ {
		bodies[i] = "\x1a"
	}
	data := Encode(withBodies(bodies...))
	for range 10 {
		_ = mustRefuse(t, data, Invalid, "func 495 ")
	}
}

func TestDistantLocalsHaveTheirTypes(t *testing.T) {
	for index, want := range map[uint32]string{
		0: "is i64", 49_999: "is i64", 50_000: "is f32", 50_001: "is f64", 90_000: "is f64", 90_001: "unknown local 90001",
	} {
		m := withBodies("")
		m.Funcs[0].Locals = []LocalRun{{50_000, I64}, {0, V128}, {1, F32}, {40_000, F64}}
		m.Funcs[0].Body = NewExpr(Instr{Op: OpLocalGet, Index: index}, Instr{Op: OpI32Eqz})
		_ = mustRefuse(t, Encode(m), Invalid, want)
	}
}
