package arm64

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/ssa"
)

func codeOf(write func(a *assembler)) []byte {
	var a assembler
	write(&a)
	return a.Bytes
}

// transferForm is a transfer with its mnemonic, and the name of its register.
type transferForm struct {
	transfer
	mnemonic string
	name     func(ssa.Reg) string
}

func transferForms() (all []transferForm) {
	for size := uint8(1); size <= 16; size *= 2 {
		suffix := map[uint8]string{1: "b", 2: "h"}[size]
		asInt := func(size uint8) func(ssa.Reg) string { return func(r ssa.Reg) string { return intName(r, size) } }
		asFloat := func(r ssa.Reg) string { return floatName(r, size) }
		all = append(all, transferForm{load(v0, size), "ldr", asFloat}, transferForm{store(v0, size), "str", asFloat})
		if size <= 8 {
			all = append(all, transferForm{load(x0, size), "ldr" + suffix, asInt(size)}, transferForm{store(x0, size), "str" + suffix, asInt(size)})
		}
		if size <= 4 {
			all = append(all, transferForm{transfer{x0, size, loadingSigned64}, "ldrs" + string("bhw"[log2(size)]), asInt(8)})
		}
		if size <= 2 {
			all = append(all, transferForm{transfer{x0, size, loadingSigned32}, "ldrs" + suffix, asInt(4)})
		}
	}
	return all
}

func TestAccessesMatchLLVM(t *testing.T) {
	var l listing
	for _, form := range transferForms() {
		size := int64(form.size)
		// with varies the registers by n, and returns the start of the text.
		with := func(n int64) (transfer, ssa.Reg, string) {
			tr, base := form.transfer, ssa.Reg(n*5+3)%32
			tr.reg += ssa.Reg(n) % 32
			return tr, base, fmt.Sprintf("%s %s, [%s", form.mnemonic, form.name(tr.reg), stackName(base, 8))
		}
		for offset := int64(-257); offset <= 4096*size; offset++ {
			if n := int64(len(l.words)); fitsOffset(offset, form.size) {
				tr, base, text := with(n)
				l.addCode(t, codeOf(func(a *assembler) { a.access(tr, base, offset) }), "%s, #%d]", text, offset)
			}
		}
		for n := range int64(32) {
			tr, base, text := with(n)
			index := ssa.Reg(31 - n)
			for e, name := range map[extension]string{uxtw: intName(index, 4) + ", uxtw", sxtw: intName(index, 4) + ", sxtw", uxtx: intName(index, 8) + ", lsl"} {
				l.addCode(t, codeOf(func(a *assembler) { a.accessIndexed(tr, base, index, e, true) }), "%s, %s #%d]", text, name, log2(form.size))
				l.addCode(t, codeOf(func(a *assembler) { a.accessIndexed(tr, base, index, e, false) }), "%s, %s]", text, strings.TrimSuffix(name, ", lsl"))
			}
			l.addCode(t, codeOf(func(a *assembler) { a.access(tr, base, 0x12345) }), "movz w17, #0x2345; movk w17, #1, lsl #16; %s, x17]", text)
			l.addCode(t, codeOf(func(a *assembler) { a.accessSymbol(tr, base, "s", 0) }), "%s]", text)
			if tr.reg >= v0 && tr.kind == loading && size < 16 {
				l.addCode(t, codeOf(func(a *assembler) { a.loadSplat(tr.reg, base, tr.size) }), "ld1r {%s}, [%s]", vectorName(tr.reg, tr.size, 16), stackName(base, 8))
			}
		}
		if size >= 4 && form.kind <= loading {
			addPairs(t, &l, form)
		}
	}
	l.check(t)
}

func addPairs(t *testing.T, l *listing, form transferForm) {
	size := int64(form.size)
	for offset := -65 * size; offset <= 64*size; offset++ {
		if !fitsPair(offset, form.size) {
			continue
		}
		n, tr := ssa.Reg(offset/size+64), form.transfer
		second, base := tr.reg+(n+9)%32, (n+20)%32
		tr.reg += n % 32
		for mode, address := range map[pairMode]string{atOffset: "[%s, #%d]", advanceFirst: "[%s, #%d]!", thenAdvance: "[%s], #%d"} {
			l.addCode(t, codeOf(func(a *assembler) { a.pair(tr, second, base, offset, mode) }),
				"%sp %s, %s, "+address, form.mnemonic[:2], form.name(tr.reg), form.name(second), stackName(base, 8), offset)
		}
	}
}

func TestBranchesMatchLLVM(t *testing.T) {
	var l listing
	encoded := func(kind uint8, b branch, distance int32) []byte {
		reference := codegen.Branch{Kind: kind, Operand: uint32(b)}
		return branchEncoder{}.AppendBranch(nil, reference, branchEncoder{}.BranchSize(reference, distance), distance)
	}
	// near adds the distances at the ends of the reach, and one for each bit.
	near := func(kind uint8, b branch, reach int32, text string) {
		for distance := reach; distance >= 4; distance /= 2 {
			l.addCode(t, encoded(kind, b, -distance), "%s #%d", text, -distance)
			l.addCode(t, encoded(kind, b, distance-4), "%s #%d", text, distance-4)
		}
	}
	conditional := func(kind uint8, b branch, reach int32, text, opposite string) {
		near(kind, b, reach, text)
		near(kind, b.negated(), reach, opposite)
		for _, distance := range []int32{reach, -reach - 4} {
			l.addCode(t, encoded(kind, b, distance), "%s #8; b #%d", opposite, distance-4)
		}
	}
	near(kindJump, always, 128<<20, "b")
	for c, name := range conditionNames {
		conditional(kindConditional, ifFlags(c), 1<<20, "b."+name, "b."+conditionNames[c.negated()])
	}
	for bit := range 64 {
		r, size := ssa.Reg(bit*3%32), uint8(4+bit/32*4)
		operands := fmt.Sprintf("z %s,", intName(r, size))
		conditional(kindConditional, ifZero(r, size), 1<<20, "cb"+operands, "cbn"+operands)
		operands += fmt.Sprintf(" #%d,", bit)
		conditional(kindBitTest, ifClear(r, bit), 32<<10, "tb"+operands, "tbn"+operands)
	}
	const far = "adr x16, #0; movz w17, #0; movk w17, #0x10, lsl #16; "
	for r := range ssa.Reg(31) {
		near(kindAddress, wordADR|branch(r), 1<<20, fmt.Sprintf("adr x%d,", r))
		near(kindLiteral, wordLiteral|branch(r), 1<<20, fmt.Sprintf("ldr q%d,", r))
		l.addCode(t, encoded(kindAddress, wordADR|branch(r), 1<<20), far+"add x%d, x16, w17, sxtw", r)
		l.addCode(t, encoded(kindLiteral, wordLiteral|branch(r), 1<<20), far+"ldr q%d, [x16, w17, sxtw]", r)
		l.addCode(t, codeOf(func(a *assembler) { a.callRegister(r); a.addressOf(r, "s") }), "blr x%d; adrp x%[1]d, #0; add x%[1]d, x%[1]d, #0", r)
		l.add(wordBR|registerBits(0, r), "br x%d", r)
	}
	l.addCode(t, appendWords(nil, wordBL, wordRET, wordSVC, wordNOP, wordUDF), "bl #0; ret; svc #0; nop; udf #0")
	l.check(t)
}

func TestSequencesAreShort(t *testing.T) {
	var l listing
	for value, text := range map[uint64]string{
		0:                     "movz w1, #0",
		0xffff_ffff:           "movn w1, #0",
		0xffff_1234:           "movn w1, #0xedcb",
		0x5555_5555:           "orr w1, wzr, #0x55555555",
		0x6000_0123:           "add x1, x28, #0x123",
		0x6012_3000:           "add x1, x28, #0x123, lsl #12",
		0x1234_0000_0000_5678: "movz x1, #0x5678; movk x1, #0x1234, lsl #48",
		0xffff_1234_ffff_5678: "movn x1, #0xa987; movk x1, #0x1234, lsl #32",
	} {
		l.addCode(t, codeOf(func(a *assembler) { a.moveImm(x1, value) }), "%s", text)
	}
	for offset, text := range map[int64]string{
		0:         "mov x1, sp",
		-0x5000:   "sub x1, sp, #5, lsl #12",
		0x12_3456: "add x1, sp, #0x123, lsl #12; add x1, x1, #0x456",
		-1 << 24:  "movz w17, #0x100, lsl #16; sub x1, sp, x17",
	} {
		l.addCode(t, codeOf(func(a *assembler) { a.addImm(x1, sp, offset) }), "%s", text)
	}
	for _, c := range []struct {
		first, second transfer
		offset        int64
		text          string
	}{
		{load(x1, 8), load(x2, 8), 24, "ldp x1, x2, [x3, #16]"},
		{store(v0, 16), store(v0, 16), 0, "stp q0, q0, [x3]"},
		{load(x1, 4), load(x2, 4), 12, "ldp w2, w1, [x3, #12]"},
		{load(x3, 8), load(x2, 8), 24, "ldr x3, [x3, #16]; ldr x2, [x3, #24]"},
		{load(x1, 8), load(x1, 8), 24, "ldr x1, [x3, #16]; ldr x1, [x3, #24]"},
		{load(x1, 8), store(x2, 8), 24, "ldr x1, [x3, #16]; str x2, [x3, #24]"},
		{load(x1, 8), load(v0, 8), 24, "ldr x1, [x3, #16]; ldr d0, [x3, #24]"},
	} {
		l.addCode(t, codeOf(func(a *assembler) { a.accessOrPair(c.first, x3, 16); a.accessOrPair(c.second, x3, c.offset) }), "%s", c.text)
	}
	l.check(t)
}
