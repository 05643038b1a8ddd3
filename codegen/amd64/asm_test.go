package amd64

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/arch/x86/x86asm"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/ssa"
)

// edges are the numbers around which a displacement or an immediate changes size.
var edges = []int32{0, 1, -1, 127, 128, -128, -129, 0x12345678, math.MaxInt32, math.MinInt32}

// addresses returns every base with every index, scale and edge.
func addresses() (all []operand) {
	present := []ssa.Reg{noReg}
	for r := range xmm0 {
		present = append(present, r)
	}
	for _, base := range present {
		for _, index := range present {
			for scale := range uint8(4) {
				if index == rsp || index == noReg && scale > 0 {
					continue
				}
				for _, disp := range edges {
					o := operand{base: base, index: index, scale: scale, isMem: true, disp: disp}
					all = append(all, o)
					o.inMemory = true
					all = append(all, o)
				}
			}
		}
	}
	return all
}

func TestAddresses(t *testing.T) {
	var samples []sample
	for i, o := range addresses() {
		r, size := ssa.Reg(i%17%16), uint8(1)<<(i%7%4)
		samples = append(samples, assemble(false, fmt.Sprintf("mov %s, %s", operandText(o, size), registerName(r, size)), func(a *assembler) {
			a.store(o, r, size)
		}))
	}
	checkWithXArch(t, samples)
}

func TestVEXAddresses(t *testing.T) {
	var samples []sample
	for i, o := range addresses() {
		dst, source := xmm0+ssa.Reg(i%17%16), xmm0+ssa.Reg(i%19%16)
		// The first fits the two-byte prefix, where the address allows that.
		for name, enc := range map[string]encoding{"vpaddd": 0x66_0f_fe, "vpmulld": 0x66_38_40} {
			want := fmt.Sprintf("%s %s, %s, %s", name, registerName(dst, 16), registerName(source, 16), operandText(o, 16))
			samples = append(samples, assemble(true, want, func(a *assembler) { a.vex(enc, dst, source, o, noImm) }))
		}
	}
	checkWithLLVM(t, samples)
}

func TestRegisterPairs(t *testing.T) {
	var samples []sample
	for x := range xmm0 {
		for y := range xmm0 {
			for size := range sizeNames {
				want := fmt.Sprintf("add %s, %s", registerName(x, size), registerName(y, size))
				samples = append(samples, assemble(false, want, func(a *assembler) { a.op(aluLoad(aluAdd).sized(size), x, register(y)) }))
			}
			want := fmt.Sprintf("movaps %s, %s", registerName(xmm0+x, 16), registerName(xmm0+y, 16))
			samples = append(samples, assemble(false, want, func(a *assembler) { a.sse(encMovaps, xmm0+x, register(xmm0+y), noImm) }))
		}
		samples = append(samples,
			assemble(false, "push "+registerName(x, 8), func(a *assembler) { a.opReg(encPush, x) }),
			assemble(false, "pop "+registerName(x, 8), func(a *assembler) { a.opReg(encPop, x) }))
	}
	checkWithXArch(t, samples)
}

func TestVEXRegisterTriples(t *testing.T) {
	var samples []sample
	for i := range 16 * 16 * 16 {
		x, y, z := xmm0+ssa.Reg(i>>8), xmm0+ssa.Reg(i>>4&15), xmm0+ssa.Reg(i&15)
		want := fmt.Sprintf("vsubsd %s, %s, %s", registerName(x, 16), registerName(y, 16), registerName(z, 16))
		samples = append(samples, assemble(true, want, func(a *assembler) { a.vex(0xf2_0f_5c, x, y, register(z), noImm) }))
	}
	checkWithLLVM(t, samples)
}

func TestMoveImmediates(t *testing.T) {
	var samples []sample
	for r := range xmm0 {
		for value, size := range map[int64]uint8{
			0: 4, math.MaxInt32: 4, math.MaxUint32: 4, 1 << 32: 8, -1: 8, math.MinInt32: 8, math.MinInt32 - 1: 8, math.MinInt64: 8,
		} {
			want := fmt.Sprintf("mov %s, %d", registerName(r, size), value)
			samples = append(samples, assemble(false, want, func(a *assembler) { a.moveImm(r, value) }))
		}
	}
	checkWithXArch(t, samples)
}

func TestEncodingsAreTheShortest(t *testing.T) {
	for _, c := range []struct {
		name string
		size int
		emit func(*assembler)
	}{
		{"no displacement", 2, func(a *assembler) { a.op(encLoad, rax, at(rcx, 0)) }},
		{"8-bit displacement", 3, func(a *assembler) { a.op(encLoad, rax, at(rcx, -128)) }},
		{"8-bit immediate", 3, func(a *assembler) { a.aluImm(aluAdd, 4, register(rcx), 127) }},
		{"unsigned constant", 5, func(a *assembler) { a.moveImm(rcx, math.MaxUint32) }},
		{"negative constant", 7, func(a *assembler) { a.moveImm(rcx, -1) }},
		{"two-byte VEX", 4, func(a *assembler) { a.vex(encXorps, xmm0+8, xmm0+9, register(xmm0), noImm) }},
	} {
		if code := assemble(false, "", c.emit).code; len(code) != c.size {
			t.Errorf("%s: got % x, want %d bytes", c.name, code, c.size)
		}
	}
}

func TestConstantsAreFoundPastAnImmediate(t *testing.T) {
	constant := [16]byte{1, 2, 3, 15: 16}
	for _, c := range []struct {
		enc encoding
		imm immediate
	}{{encLoad, noImm}, {0x6b, imm8(3)}, {0x69, immediate{300, 4}}} {
		code := assemble(false, "", func(a *assembler) { a.opImm(c.enc, r9, atLabel(a.Constant(constant)), c.imm) }).code
		inst, err := x86asm.Decode(code, 64)
		mem, _ := inst.Args[1].(x86asm.Mem)
		if err != nil || mem.Base != x86asm.RIP || !bytes.Equal(code[inst.Len+int(mem.Disp):], constant[:]) {
			t.Errorf("%v does not refer to the constant in % x (error: %v)", inst, code, err)
		}
	}
}

func TestSymbolsInAddresses(t *testing.T) {
	for _, c := range []struct {
		base, index ssa.Reg
		want        obj.Reloc
		text        string
	}{
		// The distance counts from the field, and the machine from the immediate's end.
		{noReg, noReg, obj.Reloc{Offset: 2, Target: "s", Addend: 8 - 4 - 4, Kind: obj.Rel32}, "[rip]"},
		{rcx, noReg, obj.Reloc{Offset: 2, Target: "s", Addend: 8, Kind: obj.Abs32}, "[rcx]"},
		{noReg, r9, obj.Reloc{Offset: 4, Target: "s", Addend: 8, Kind: obj.Abs32}, "[r9]"},
	} {
		var a assembler
		a.Reset(1)
		a.storeImm(operand{base: c.base, index: c.index, isMem: true, disp: 8, symbol: "s"}, 77, 4)
		symbol := a.Finish("", 1, branchEncoder{}).Symbol
		checkWithXArch(t, []sample{{symbol.Bytes, "mov dword ptr " + c.text + ", 77"}})
		if diff := cmp.Diff([]obj.Reloc{c.want}, symbol.Relocs); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.text, diff)
		}
	}
}

func TestConditionCodes(t *testing.T) {
	var samples []sample
	for cond, names := range map[condition]string{
		ifBelow: "jb;jae", ifNotBelow: "jae;jb", ifEqual: "je;jne", ifNotEqual: "jne;je", ifNotAbove: "jbe;ja", ifAbove: "ja;jbe",
		ifParity: "jp;jnp", ifLess: "jl;jge", ifNotLess: "jge;jl", ifNotMore: "jle;jg", ifMore: "jg;jle",
	} {
		for _, between := range []int{0, 200} {
			samples = append(samples, assemble(false, names+strings.Repeat(";nop", between), func(a *assembler) {
				to := a.NewLabel()
				a.jump(cond, to)
				a.jump(cond.negated(), to)
				a.bytes(bytes.Repeat([]byte{0x90}, between)...)
				a.Bind(to)
			}))
		}
	}
	checkWithXArch(t, samples)
}

func TestJumpsAreShortForAsLongAsTheyReach(t *testing.T) {
	for cond, long := range map[condition]int{always: 5, ifLess: 6} {
		for _, c := range []struct {
			backward      bool
			between, size int
		}{{false, 0, 2}, {false, 127, 2}, {false, 128, long}, {true, 0, 2}, {true, 126, 2}, {true, 127, long}} {
			code := assemble(false, "", func(a *assembler) {
				to := a.NewLabel()
				steps := []func(){func() { a.jump(cond, to) }, func() { a.bytes(make([]byte, c.between)...) }, func() { a.Bind(to) }}
				if c.backward {
					slices.Reverse(steps)
				}
				for _, step := range steps {
					step()
				}
			}).code
			start, target := 0, len(code)
			if c.backward {
				start, target = c.between, 0
			}
			inst, err := x86asm.Decode(code[start:], 64)
			if rel, _ := inst.Args[0].(x86asm.Rel); err != nil || inst.Len != c.size || start+inst.Len+int(rel) != target {
				t.Errorf("%+v: got %v in %d bytes (error: %v)", c, inst, inst.Len, err)
			}
		}
	}
}

func TestPaddingIsNoOps(t *testing.T) {
	for size := range int32(32) {
		code := branchEncoder{}.AppendPadding(nil, size)
		if len(code) != int(size) {
			t.Errorf("got %d bytes, want %d", len(code), size)
		}
		for len(code) > 0 {
			inst, err := x86asm.Decode(code, 64)
			if err != nil || inst.Op != x86asm.NOP {
				t.Fatalf("% x is %v (error: %v)", code, inst, err)
			}
			code = code[inst.Len:]
		}
	}
}
