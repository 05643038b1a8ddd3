package amd64

import (
	"reflect"
	"slices"
	"strings"

	"github.com/ingot-wasm/ingot/ssa"
)

var (
	everySize = []uint8{1, 2, 4, 8}
	wordSizes = []uint8{4, 8}
	single    = []uint8{4}
	double    = []uint8{8}
)

func rowForms() []rowForm {
	return slices.Concat(integerForms, atomicForms, wideForms, floatForms, vectorForms(), flagForms())
}

func withType(t ssa.Type) func(*ssa.Inst) { return func(in *ssa.Inst) { in.Type = t } }

func withLane(lane uint8) func(*ssa.Inst) { return func(in *ssa.Inst) { in.Lane = lane } }

// withShiftCount avoids 1, which has a form of its own.
func withShiftCount(in *ssa.Inst) { in.Lane = 2 + in.Lane%30 }

const (
	aluRows     = "add sub and or xor"
	inPlaceRows = "add_in_place sub_in_place and_in_place or_in_place xor_in_place"
)

var integerForms = []rowForm{
	{rows: "const", shape: "r:i", sizes: single, want: "mov %d, %0"},
	{rows: "movzx", shape: "r:R", sizes: []uint8{1, 2}, want: "movzx %d.4, %0"},
	{rows: "movzx", shape: "r:R", sizes: wordSizes, want: "mov %d, %0"},
	{rows: "movsx", shape: "r:R", sizes: []uint8{1, 2}, want: "movsx %d.4, %0"},
	{rows: "movsx", shape: "r:R", sizes: []uint8{1, 2}, want: "movsx %d.8, %0", edit: withType(ssa.I64)},
	{rows: "movsx", shape: "r:R", sizes: single, want: "movsxd %d.8, %0", edit: withType(ssa.I64)},
	{rows: "store", shape: "-:rM", sizes: everySize, want: "mov %1, %0"},
	{rows: "store", shape: "-:iM", sizes: everySize, want: "mov %1, %0"},
	{rows: "lea", shape: "r:L", sizes: wordSizes, want: "lea %d, %0"},

	{rows: aluRows + " imul", shape: "r:=R", sizes: wordSizes, want: "%n %d, %1"},
	{rows: aluRows, shape: "r:=i", sizes: wordSizes, want: "%n %d, %1"},
	{rows: "add and or xor imul", shape: "r:r=", sizes: wordSizes, want: "%n %d, %0"},
	{rows: "sub and or xor imul", shape: "r:rR", sizes: wordSizes, want: "mov %d, %0; %n %d, %1"},
	{rows: "add", shape: "r:rr", sizes: wordSizes, want: "lea %d, [%0.8+%1.8]"},
	{rows: inPlaceRows, shape: "-:rM", sizes: everySize, want: "%n %1, %0"},
	{rows: inPlaceRows, shape: "-:iM", sizes: everySize, want: "%n %1, %0"},
	{rows: "not neg", shape: "r:=", sizes: wordSizes, want: "%n %d"},
	{rows: "imul_imm", shape: "r:iR", sizes: wordSizes, want: "imul %d, %1, %0"},
	{rows: "andn", shape: "r:rR", sizes: wordSizes, want: notUsed, avx: "andn %d, %0, %1"},
	{rows: "lzcnt tzcnt popcnt", shape: "r:R", sizes: wordSizes, want: "%n %d, %0"},
	{rows: "ctz_by_bsf", shape: "r:R", sizes: single, want: "bsf %d, %0; jne; mov %d, 32"},
	{rows: "ctz_by_bsf", shape: "r:R", sizes: double, want: "bsf %d, %0; jne; mov %d.4, 64"},
	{rows: "clz_by_bsr", shape: "r:R", sizes: single, want: "bsr %d, %0; jne; mov %d, 63; xor %d, 31"},
	{rows: "clz_by_bsr", shape: "r:R", sizes: double, want: "bsr %d, %0; jne; mov %d.4, 127; xor %d.4, 63"},

	{rows: "mul_high imul_high", shape: "d:aR", sizes: double, want: "%n %1"},
	{rows: "div rem", shape: "a:aR", sizes: wordSizes, want: "xor edx, edx; div %1"},
	{rows: "idiv irem", shape: "a:aR", sizes: single, want: "cdq; idiv %1"},
	{rows: "idiv irem", shape: "a:aR", sizes: double, want: "cqo; idiv %1"},

	{rows: "rol ror shl shr sar", shape: "r:=", sizes: wordSizes, want: "%n %d, %i", edit: withShiftCount},
	{rows: "shl", shape: "r:r", sizes: wordSizes, want: "lea %d, [%0.8+%0.8]", edit: withLane(1)},
	{rows: "rol_cl ror_cl shl_cl shr_cl sar_cl", shape: "a:ac", sizes: wordSizes, want: "%n %d, cl"},
	{rows: "shlx shrx sarx", shape: "r:rR", sizes: wordSizes, want: notUsed, avx: "%n %d, %1, %0"},
	{rows: "rorx", shape: "r:R", sizes: wordSizes, want: notUsed, avx: "rorx %d, %0, %i", edit: withShiftCount},
}

const (
	lockedRows   = "add_locked sub_locked and_locked or_locked xor_locked"
	fetchingRows = "and_fetch or_fetch xor_fetch"
)

var atomicForms = []rowForm{
	{rows: "movzx_atomic", shape: "r:M", sizes: []uint8{1, 2}, want: "movzx %d.4, %0"},
	{rows: "movzx_atomic", shape: "r:M", sizes: wordSizes, want: "mov %d, %0"},
	{rows: "fence", shape: "-:", want: "lock; or dword ptr [rsp], 0"},
	{rows: "xchg", shape: "r:=M", sizes: everySize, want: "xchg %1, %d"},
	{rows: "xadd", shape: "r:=M", sizes: everySize, want: "lock; xadd %1, %d"},
	{rows: "cmpxchg", shape: "a:arM", sizes: everySize, want: "lock; cmpxchg %2, %1"},
	{rows: lockedRows, shape: "-:rM", sizes: everySize, want: "lock; %n %1, %0"},
	{rows: lockedRows, shape: "-:iM", sizes: everySize, want: "lock; %n %1, %0"},
	{rows: fetchingRows, shape: "a:rM", sizes: []uint8{1}, want: "movzx eax, %1; mov r11d, eax; %n r11d, %0.4; lock; cmpxchg %1, r11b; jne"},
	{rows: fetchingRows, shape: "a:rM", sizes: []uint8{2}, want: "movzx eax, %1; mov r11d, eax; %n r11d, %0.4; lock; cmpxchg %1, r11w; jne"},
	{rows: fetchingRows, shape: "a:iM", sizes: single, want: "mov eax, %1; mov r11d, eax; %n r11d, %0; lock; cmpxchg %1, r11d; jne"},
	{rows: fetchingRows, shape: "a:rM", sizes: double, want: "mov rax, %1; mov r11, rax; %n r11, %0; lock; cmpxchg %1, r11; jne"},
}

// An upper half finds nothing in the flags here, and so recovers its carry.
var wideForms = []rowForm{
	{rows: "add_low sub_low", shape: "r:rR", sizes: double, want: "mov %d, %0; %n %d, %1"},
	{rows: "add_low sub_low", shape: "r:=i", sizes: double, want: "%n %d, %1"},
	{rows: "adc", shape: "r:=rrr", sizes: double, want: "cmp %2, %3; adc %d, %1"},
	{rows: "adc", shape: "r:r=ri", sizes: double, want: "cmp %2, %3; adc %d, %0"},
	{rows: "adc", shape: "r:ri=r", sizes: double, want: "cmp %d, %3; mov %d, %0; adc %d, %1"},
	{rows: "sbb", shape: "r:=rrr", sizes: double, want: "add %2, %3; sub %2, %3; sbb %d, %1"},
	{rows: "sbb", shape: "r:=iri", sizes: double, want: "add %2, %3; sub %2, %3; sbb %d, %1"},
	{rows: "mul_wide imul_wide", shape: "a:aR", sizes: double, want: "%n %1"},
}

// minMax is the text of WebAssembly's min or max, without AVX and with it.
func minMax(name, mergeSigns, suffix string, sizes []uint8) rowForm {
	text := func(v, operands string) string {
		return strings.NewReplacer("V", v, "OPERANDS", operands, "SUFFIX", suffix, "MERGE", mergeSigns, "NAME", name).Replace(
			"VucomiSUFFIX %d, %1; jne; jp; VMERGE OPERANDS; jmp; VaddSUFFIX OPERANDS; jmp; VNAMESUFFIX OPERANDS")
	}
	return rowForm{rows: "f" + name + suffix, shape: "x:=x", sizes: sizes, want: text("", "%d, %1"), avx: text("v", "%d, %d, %1")}
}

func withPredicate(in *ssa.Inst) { in.Lane &= 7 }

var floatForms = []rowForm{
	{rows: "load_float", shape: "x:M", sizes: single, want: "movss %d, %0"},
	{rows: "load_float", shape: "x:M", sizes: double, want: "movsd %d, %0"},
	{rows: "load_float", shape: "x:M", want: "movups %d, %0"},
	{rows: "store", shape: "-:xM", sizes: single, want: "movss %1, %0"},
	{rows: "store", shape: "-:xM", sizes: double, want: "movsd %1, %0"},
	{rows: "store", shape: "-:xM", want: "movups %1, %0"},
	{rows: "movd_in", shape: "x:R", sizes: single, want: "movd %d, %0"},
	{rows: "movd_in", shape: "x:R", sizes: double, want: "movq %d, %0"},
	{rows: "movd_out", shape: "r:x", sizes: single, want: "movd %d, %0"},
	{rows: "movd_out", shape: "r:x", sizes: double, want: "movq %d, %0"},

	{rows: "and_scalar or_scalar xor_scalar", shape: "x:=X", want: "%nps %d, %1", avx: "v%nps %d, %0, %1"},
	{rows: "blendv_scalar", shape: "x:xxx", want: notUsed, avx: "vblendvps %d, %0, %1, %2"},
	minMax("min", "orps", "ss", single), minMax("min", "orps", "sd", double),
	minMax("max", "andps", "ss", single), minMax("max", "andps", "sd", double),

	{rows: "sqrtss sqrtsd", shape: "x:x", want: "xorps %d, %d; %n %d, %0", avx: "v%n %d, %0, %0"},
	{rows: "sqrtss sqrtsd", shape: "x:M", want: "xorps %d, %d; %n %d, %0", avx: "vxorps %d, %d, %d; v%n %d, %d, %0"},
	{rows: "roundss roundsd", shape: "x:=", want: "%n %d, %0, %i", avx: "v%n %d, %0, %0, %i"},
	{rows: "roundss roundsd", shape: "x:M", want: "xorps %d, %d; %n %d, %0, %i", avx: "vxorps %d, %d, %d; v%n %d, %d, %0, %i"},
	{rows: "convert_ss", shape: "x:x", want: "xorps %d, %d; cvtss2sd %d, %0", avx: "vcvtss2sd %d, %0, %0"},
	{rows: "convert_sd", shape: "x:x", want: "xorps %d, %d; cvtsd2ss %d, %0", avx: "vcvtsd2ss %d, %0, %0"},
	{rows: "cvtsi2ss cvtsi2sd", shape: "x:R", sizes: wordSizes, want: "xorps %d, %d; %n %d, %0", avx: "vxorps %d, %d, %d; v%n %d, %d, %0"},
	{rows: "cvtt_ss", shape: "r:x", sizes: wordSizes, want: "cvttss2si %d, %0"},
	{rows: "cvtt_sd", shape: "r:x", sizes: wordSizes, want: "cvttsd2si %d, %0"},
}

// irregularVectorForms are for the rows whose emitter does not tell all.
var irregularVectorForms = []rowForm{
	{rows: "cmpss cmpsd cmpps cmppd", shape: "x:=X", want: "%n %d, %1, %i", avx: "v%n %d, %0, %1, %i", edit: withPredicate},
	{rows: "pinsrb pinsrw pinsrd", shape: "x:=R", sizes: single, want: "%n %d, %1, %i", avx: notUsed},
	{rows: "pinsrb pinsrw pinsrd", shape: "x:xR", sizes: single, want: notUsed, avx: "v%n %d, %0, %1, %i"},
	{rows: "pinsrq", shape: "x:=R", sizes: double, want: "%n %d, %1, %i", avx: "v%n %d, %0, %1, %i"},
	{rows: "pextrb pextrw pextrd", shape: "r:x", sizes: single, want: "%n %d, %0, %i"},
	{rows: "pextrq", shape: "r:x", sizes: double, want: "%n %d, %0, %i"},
	{rows: "pextrb_store pextrw_store pextrd_store pextrq_store", shape: "-:xM", want: "%n %1, %0, %i"},
	{rows: "movhps_store", shape: "-:xM", want: "%n %1, %0"},
	{rows: "movhps", shape: "x:=M", want: "%n %d, %1", avx: "v%n %d, %0, %1"},
	{rows: "movhps", shape: "x:=x", want: "movlhps %d, %1", avx: "vmovlhps %d, %0, %1"},
	{rows: "movsd_merge", shape: "x:=x", want: "%n %d, %1", avx: "v%n %d, %0, %1"},
	{rows: "movaps_low", shape: "x:x", want: "%n %d, %0"},
	{rows: "pmovmskb movmskps movmskpd", shape: "r:x", sizes: single, want: "%n %d, %0"},
	{rows: "pbroadcastb pbroadcastw broadcastss", shape: "x:X", want: notUsed, avx: "v%n %d, %0"},
	{rows: "fmadd213ps fmadd213pd fmadd231ps fmadd231pd", shape: "x:=xX", want: notUsed, avx: "v%n %d, %1, %2"},
	{rows: "fnmadd213ps fnmadd213pd fnmadd231ps fnmadd231pd", shape: "x:xxX", want: notUsed, avx: "vmovaps %d, %0; v%n %d, %1, %2"},
	{rows: "pblendvb blendvps blendvpd", shape: "x:xxX", want: notUsed, avx: "v%n %d, %1, %2, %0"},
}

// vectorForms expects of each regular row the instruction that it is named after.
func vectorForms() []rowForm {
	forms, irregular := slices.Clone(irregularVectorForms), map[string]bool{}
	for _, form := range slices.Concat(floatForms, forms) {
		for name := range strings.FieldsSeq(form.rows) {
			irregular[name] = true
		}
	}
	for _, r := range rows {
		name, imm := strings.TrimPrefix(r.Name, "x86."), ""
		if r.hasImm {
			imm = ", %i"
		}
		emits := func(emit any) bool { return reflect.ValueOf(emit).Pointer() == reflect.ValueOf(r.emit).Pointer() }
		switch {
		case irregular[name]:
		case emits(emitSSEUnary):
			forms = append(forms, rowForm{rows: name, shape: "x:X", want: "%n %d, %0" + imm})
		case emits(emitSSEBinary):
			forms = append(forms, rowForm{rows: name, shape: "x:xX", want: "movaps %d, %0; %n %d, %1" + imm, avx: "v%n %d, %0, %1" + imm})
		case emits(emitVectorShiftImm):
			forms = append(forms, rowForm{rows: name, shape: "x:x", want: "movaps %d, %0; %n %d, %i", avx: "v%n %d, %0, %i"})
		}
	}
	return forms
}

// flagForms crosses each test, under each relation, with each consumer.
func flagForms() (forms []rowForm) {
	type codes struct{ holds, fails string }
	equality := map[ssa.Cond]codes{ssa.Eq: {"e", "ne"}, ssa.Ne: {"ne", "e"}}
	order := map[ssa.Cond]codes{
		ssa.LtS: {"l", "ge"}, ssa.GeS: {"ge", "l"}, ssa.GtS: {"g", "le"}, ssa.LeS: {"le", "g"},
		ssa.LtU: {"b", "ae"}, ssa.GeU: {"ae", "b"}, ssa.GtU: {"a", "be"}, ssa.LeU: {"be", "a"},
	}
	floatOrder := map[ssa.Cond]codes{ssa.FGt: {"a", "be"}, ssa.FNotGt: {"be", "a"}, ssa.FGe: {"ae", "b"}, ssa.FNotGe: {"b", "ae"}}
	for _, test := range []struct {
		name, shape, text string
		sizes             []uint8
		conds             map[ssa.Cond]codes
	}{
		{"cmp", "rR", "cmp X, Y", everySize, equality},
		{"cmp", "iR", "cmp Y, X", everySize, equality},
		{"cmp", "rR", "cmp X, Y", single, order},
		{"cmp", "iR", "cmp Y, X", single, map[ssa.Cond]codes{ssa.LtS: {"g", "le"}, ssa.GeU: {"be", "a"}}},
		{"test", "rR", "test Y, X", everySize, equality},
		{"test", "iR", "test Y, X", everySize, equality},
		{"ucomis", "xX", "ucomiss X, Y", single, floatOrder},
		{"ucomis", "xX", "ucomisd X, Y", double, floatOrder},
		{"ptest", "xX", "ptest X, Y", nil, equality},
	} {
		for cond, code := range test.conds {
			add := func(consumer, shape, before, x, y, after string) {
				forms = append(forms, rowForm{
					rows: consumer + "_" + test.name, shape: shape + test.shape, sizes: test.sizes,
					want: before + strings.NewReplacer("X", x, "Y", y).Replace(test.text) + after,
					edit: func(in *ssa.Inst) { in.Cond, in.Type = cond, ssa.I32 },
				})
			}
			add("branch", "-:", "", "%0", "%1", "; j"+code.holds)
			add("trap_if", "-:", "", "%0", "%1", "; j"+code.holds)
			add("set", "r:", "xor %d.4, %d.4; ", "%0", "%1", "; set"+code.holds+" %d.1")
			add("select", "r:=r", "", "%2", "%3", "; cmov"+code.fails+" %d.4, %1.4")
		}
	}
	return append(forms,
		rowForm{rows: "branch_ucomis", shape: "-:xX", sizes: single, want: "ucomiss %0, %1; jp; je", edit: func(in *ssa.Inst) { in.Cond = ssa.FEq }},
		rowForm{rows: "branch_ucomis", shape: "-:xX", sizes: single, want: "ucomiss %0, %1; jne; jp", edit: func(in *ssa.Inst) { in.Cond = ssa.FNe }},
		rowForm{rows: "switch", shape: "-:r", sizes: single, want: "cmp %0, 1; jbe", edit: func(in *ssa.Inst) { in.Aux = fewRuns }},
		rowForm{
			rows: "switch", shape: "-:r", sizes: single, edit: func(in *ssa.Inst) { in.Aux = manyRuns },
			want: "cmp %0, 11; jae; lea r11, [rip]; movsxd r10, dword ptr [r11+%0.8*4]; add r10, r11; jmp r10",
		})
}

// The switch tables that newRowBench makes.
const (
	fewRuns = iota
	manyRuns
)
