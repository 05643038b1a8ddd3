package wasm

import (
	"math/bits"
	"slices"
	"strings"
	"testing"
)

// The specification's suite exercises the typing rules, from package text.

func TestEveryInstructionHasATypingRule(t *testing.T) {
	const structType, bytesType, funcsType = 2, 3, 4
	for op := OpInvalid + 1; op < NumOpcodes; op++ {
		info := op.Info()
		in := Instr{Op: op, Labels: []uint32{0}, Type: FuncRef, Type2: FuncRef, Align: uint8(bits.Len8(info.Width >> 1))}
		before, after := []Instr{{Op: OpUnreachable}}, []Instr{{Op: OpUnreachable}}
		switch {
		case op.OpensBlock():
			after = append(after, Instr{Op: OpEnd}, Instr{Op: OpUnreachable})
		case op.DividesBlock() || op.ClosesBlock():
			continue
		case op == OpRethrow:
			before, after = []Instr{{Op: OpTry}, {Op: OpCatchAll}}, []Instr{{Op: OpEnd}}
		case op == OpBrOnNonNull || info.Imm == ImmBrOnCast:
			before = []Instr{{Op: OpBlock, Block: BlockType{Result: FuncRef}}, {Op: OpUnreachable}}
			after = append(after, Instr{Op: OpEnd}, Instr{Op: OpDrop})
		case op == OpGlobalSet || op == OpReturnCall:
			in.Index = 1
		case op == OpStructGetS || op == OpStructGetU:
			in.Index, in.Index2 = structType, 1
		case op >= OpStructNew && op <= OpStructSet:
			in.Index = structType
		case op == OpArrayGet || info.Imm == ImmArrayElem:
			in.Index = funcsType
		case op == OpArrayCopy:
			in.Index, in.Index2 = bytesType, bytesType
		case op >= OpArrayNew && op <= OpArrayInitElem:
			in.Index = bytesType
		}
		m := everySection()
		m.Tags = []Tag{{}}
		m.Types = append(m.Types,
			Type{Form: FormStruct, Fields: []Field{{I32, true}, {I8, true}}},
			Type{Form: FormArray, Fields: []Field{{I8, true}}},
			Type{Form: FormArray, Fields: []Field{{FuncRef, true}}})
		m.Funcs[1].Body = NewExpr(slices.Concat(before, []Instr{in}, after)...)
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
