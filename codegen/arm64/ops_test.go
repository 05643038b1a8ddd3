package arm64

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/ssa"
)

// forms collects the forms of ops, to compare with llvm-mc.
type forms struct {
	listing
	covered map[ssa.Op]bool
	turn    int
}

// add adds a form twice, with registers that go through every number in turn.
// Each operand of the template is a letter, for how to name the next register,
// and a size in bytes; any other is text. A leading "-" skips the destination.
func (fs *forms) add(op ssa.Op, f fields, template string, args ...any) {
	mnemonic, _, _ := strings.Cut(strings.TrimPrefix(rowOf(op).Name, "a64."), "_")
	if f&upperHalf != 0 && op != opUmov {
		mnemonic += "2"
	}
	for range 2 {
		var regs []ssa.Reg
		var texts []string
		for operand := range strings.SplitSeq(fmt.Sprintf(template, args...), ", ") {
			r := ssa.Reg(fs.turn/2*(2*len(regs)+1)+7*len(regs)+fs.turn%2*16) % 32
			if operand == "-" {
				regs = append(regs, 0)
				continue
			}
			if len(operand) < 3 || operand[1] != ':' {
				texts = append(texts, operand)
				continue
			}
			extra, _ := strconv.Atoi(strings.TrimPrefix(operand[3:], ":")) // none is 0
			regs, texts = append(regs, r), append(texts, operandText(operand[0], r, operand[2]-'0', uint8(extra)))
		}
		fs.turn++
		fs.listing.add(encode(op, f, regs...), "%s %s", mnemonic, strings.Join(texts, ", "))
	}
	fs.covered[op] = true
}

func operandText(kind byte, r ssa.Reg, size, extra uint8) string {
	switch kind {
	case 'r':
		return intName(r, size)
	case 's':
		return stackName(r, size)
	case 'f':
		return floatName(r, size)
	case 'v':
		return vectorName(r, size, 16)
	case 'h': // part of a vector
		return vectorName(r, size, extra)
	case 'l':
		return laneName(r, size, extra)
	case 't':
		return "{" + vectorName(r, 1, 16) + "}"
	}
	return "{" + vectorName(r, 1, 16) + ", " + vectorName(r+1, 1, 16) + "}"
}

// each adds a form without immediates for each op, with every register in each place.
func (fs *forms) each(ops []ssa.Op, f fields, template string, args ...any) {
	for _, op := range ops {
		for range 16 {
			fs.add(op, f, template, args...)
		}
	}
}

func list(ops ...ssa.Op) []ssa.Op { return ops }

func TestOpsMatchLLVM(t *testing.T) {
	fs := &forms{covered: map[ssa.Op]bool{}}
	for _, size := range []uint8{4, 8} {
		fs.arithmetic(size)
		fs.logical(size)
		fs.otherIntegers(size)
		fs.conditional(size)
		fs.floats(size)
		fs.floatLanes(size)
	}
	for size := uint8(1); size <= 8; size *= 2 {
		fs.intLanes(size)
		fs.movedLanes(size)
		if size < 8 {
			fs.resizedLanes(size)
		}
	}
	fs.unsized()
	fs.check(t)
	for i, r := range rows {
		// TestVectorImmediates has movi.
		if op := ssa.FirstMachineOp + ssa.Op(i); r.word != 0 && !fs.covered[op] && op != opVMovi {
			t.Errorf("%s has no form here", r.Name)
		}
	}
}

func (fs *forms) arithmetic(size uint8) {
	for i, ops := range []aluOps{opsAdd, opsSub, opsAdds, opsSubs} {
		dst := "ssrr"[i]
		for value := range int64(1 << 12) {
			for _, shift := range []int{0, 12} {
				if imm, ok := arithmeticImm(value << shift); ok && (value != 0 || shift == 0) {
					fs.add(ops.imm, width(size)|imm, "%[1]c:%[2]d, s:%[2]d, #%[3]d, lsl #%[4]d", dst, size, value, shift)
				}
			}
		}
		fs.shifts(ops.reg, size, asr)
		for e, name := range extensionNames {
			from := uint8(4)
			if extension(e) == uxtx {
				from = size
			}
			for shift := range maxExtendedShift + 1 {
				fs.add(ops.reg, width(size)|extended(extension(e), shift), "%[1]c:%[2]d, s:%[2]d, r:%[3]d, %[4]s #%[5]d", dst, size, from, name, shift)
			}
		}
	}
}

func (fs *forms) shifts(op ssa.Op, size uint8, last shiftKind) {
	for kind := range last + 1 {
		for count := range 8 * int(size) {
			fs.add(op, width(size)|shifted(kind, count), "r:%[1]d, r:%[1]d, r:%[1]d, %[2]s #%[3]d", size, shiftNames[kind], count)
		}
	}
}

func (fs *forms) logical(size uint8) {
	for i, ops := range []aluOps{opsAnd, opsOrr, opsEor, opsAnds} {
		fs.shifts(ops.reg, size, ror)
		fs.shifts(ops.inverted, size, ror)
		for value := range bitmasks(size) {
			imm, _ := logicalImm(int64(value), size)
			fs.add(ops.imm, width(size)|imm, "%[1]c:%[2]d, r:%[2]d, #%#[3]x", "sssr"[i], size, value)
		}
	}
}

func (fs *forms) otherIntegers(size uint8) {
	w, bits := width(size), 8*int(size)
	fs.each(list(opRbit, opClz), w, "r:%[1]d, r:%[1]d", size)
	fs.each(list(opAdc, opSbc, opUdiv, opSdiv, opLslv, opLsrv, opAsrv, opRorv), w, "r:%[1]d, r:%[1]d, r:%[1]d", size)
	fs.each(list(opMadd, opMsub), w, "r:%[1]d, r:%[1]d, r:%[1]d, r:%[1]d", size)
	for top := range bits {
		fs.add(opExtr, fromBit(size, top), "r:%[1]d, r:%[1]d, r:%[1]d, #%[2]d", size, top)
		for rotation := range bits {
			for _, op := range list(opSbfm, opUbfm, opBfm) {
				fs.add(op, bitfield(size, rotation, top), "r:%[1]d, r:%[1]d, #%[2]d, #%[3]d", size, rotation, top)
			}
		}
	}
	for n := range bits / 16 {
		for value := uint64(0); value <= 0xffff; value += 0xff {
			for _, op := range list(opMovz, opMovn, opMovk) {
				fs.add(op, w|halfword(value<<(16*n), n), "r:%d, #%d, lsl #%d", size, value, 16*n)
			}
		}
	}
}

func (fs *forms) conditional(size uint8) {
	w, p := width(size), precision(size)
	for c, name := range conditionNames {
		fs.each(list(opCsel, opCsinc, opCsinv, opCsneg), w|fields(c)<<12, "r:%[1]d, r:%[1]d, r:%[1]d, %[2]s", size, name)
		fs.each(list(opFcsel), p|fields(c)<<12, "f:%[1]d, f:%[1]d, f:%[1]d, %[2]s", size, name)
		for holds := range conditionNames {
			f, rest := otherwise(c, holds), fmt.Sprintf("#%d, %s", satisfying[holds], name)
			fs.add(opCcmp, w|f, "-, r:%[1]d, r:%[1]d, %[2]s", size, rest)
			fs.add(opFccmp, p|f, "-, f:%[1]d, f:%[1]d, %[2]s", size, rest)
			for imm := range fields(32) {
				fs.add(opCcmpImm, w|f|imm<<16, "-, r:%d, #%d, %s", size, imm, rest)
				fs.add(opCcmnImm, w|f|imm<<16, "-, r:%d, #%d, %s", size, imm, rest)
			}
		}
	}
}

func (fs *forms) floats(size uint8) {
	p := precision(size)
	fs.each(list(opFmul, opFdiv, opFadd, opFsub, opFmax, opFmin), p, "f:%[1]d, f:%[1]d, f:%[1]d", size)
	fs.each(list(opFabs, opFneg, opFsqrt, opFrintn, opFrintp, opFrintm, opFrintz), p, "f:%[1]d, f:%[1]d", size)
	fs.each(list(opFcmp), p, "-, f:%[1]d, f:%[1]d", size)
	fs.each(list(opFcmpZero), p, "-, f:%d, #0.0", size)
	fs.each(list(opToInt), width(size)|p, "r:%[1]d, f:%[1]d", size)
	fs.each(list(opFromInt), width(size)|p, "f:%[1]d, r:%[1]d", size)
	for _, integer := range []uint8{4, 8} {
		fs.each(list(opScvtf, opUcvtf), width(integer)|p, "f:%d, r:%d", size, integer)
		fs.each(list(opFcvtzs, opFcvtzu), width(integer)|p, "r:%d, f:%d", integer, size)
	}
	for _, value := range shortFloats() {
		imm, _ := floatImm(floatBits(value, size), size)
		fs.add(opFmovImm, p|fields(imm)<<13, "f:%d, #%.8f", size, value)
	}
}

func floatBits(value float64, size uint8) uint64 {
	if size == 4 {
		return uint64(math.Float32bits(float32(value)))
	}
	return math.Float64bits(value)
}

func (fs *forms) floatLanes(size uint8) {
	fs.each(list(opVFmla, opVFmls, opVFadd, opVFsub, opVFmul, opVFdiv, opVFmax, opVFmin, opVFcmeq, opVFcmge, opVFcmgt),
		precision(size), "v:%[1]d, v:%[1]d, v:%[1]d", size)
	fs.each(list(opVFabs, opVFneg, opVFsqrt, opVFrintn, opVFrintm, opVFrintp, opVFrintz, opVScvtf, opVUcvtf, opVFcvtzs, opVFcvtzu),
		precision(size), "v:%[1]d, v:%[1]d", size)
}

func (fs *forms) intLanes(size uint8) {
	const three, two = "v:%[1]d, v:%[1]d, v:%[1]d", "v:%[1]d, v:%[1]d"
	f := lanes(size)
	fs.each(list(opVAdd, opVSub, opVSqadd, opVUqadd, opVSqsub, opVUqsub, opVSshl, opVUshl, opVAddp,
		opVCmeq, opVCmgt, opVCmge, opVCmhi, opVCmhs, opVUzp1, opVUzp2, opVTrn1, opVTrn2, opVZip1, opVZip2), f, three, size)
	fs.each(list(opVAbs, opVNeg), f, two, size)
	fs.each(list(opVCmeqZero, opVCmltZero), f, two+", #0", size)
	if size < 8 {
		fs.each(list(opVMul, opVMla, opVSmax, opVUmax, opVSmin, opVUmin, opVUrhadd, opVUmaxp), f, three, size)
		fs.each(list(opVAddv, opVUminv), f, "f:%[1]d, v:%[1]d", size)
		fs.each(list(opVRev64, opVRev32, opVRev16)[:3-log2(size)], f, two, size)
	}
	for count := range 8 * int(size) {
		fs.add(opVShl, lanesLeft(size, count), two+", #%[2]d", size, count)
		fs.add(opVSshr, lanesRight(size, count+1), two+", #%[2]d", size, count+1)
		fs.add(opVUshr, lanesRight(size, count+1), two+", #%[2]d", size, count+1)
	}
}

func (fs *forms) resizedLanes(size uint8) {
	f, wide := lanes(size), 2*size
	fs.each(list(opVSaddlp, opVUaddlp, opVSadalp, opVUadalp), f, "v:%d, v:%d", wide, size)
	fs.each(list(opVXtn, opVSqxtn, opVUqxtn, opVSqxtun), f, "h:%d:8, v:%d", size, wide)
	fs.each(list(opVSqxtn2, opVSqxtun2), f, "v:%d, v:%d", size, wide)
	for bytes, half := range map[int]fields{8: 0, 16: upperHalf} {
		narrow := fmt.Sprintf("h:%d:%d", size, bytes)
		fs.each(list(opVSmull, opVUmull, opVSmlal, opVUmlal), f|half, "v:%d, %s, %[2]s", wide, narrow)
		fs.each(list(opVSaddw, opVUaddw), f|half, "v:%d, v:%[1]d, %s", wide, narrow)
		fs.each(list(opVSshll, opVUshll), lanesLeft(size, 0)|half, "v:%d, %s, #0", wide, narrow)
	}
}

func (fs *forms) movedLanes(size uint8) {
	fs.each(list(opDupInt), element(size, 0), "v:%d, r:%[1]d", size)
	for lane := range 16 / size {
		f, one := element(size, lane), fmt.Sprintf("l:%d:%d", size, lane)
		fs.each(list(opDupLane), f, "v:%d, %s", size, one)
		fs.each(list(opDupScalar), f, "f:%d, %s", size, one)
		fs.each(list(opInsInt), f, "%s, r:%d", one, size)
		fs.each(list(opUmov), f|upperHalf*fields(size/8), "r:%d, %s", size, one)
		if size < 4 {
			fs.each(list(opSmov), f, "r:4, %s", one)
		}
		for from := range 16 / size {
			fs.add(opInsLane, f|sourceElement(size, from), "%s, l:%d:%d", one, size, from)
		}
	}
}

func (fs *forms) unsized() {
	fs.each(list(opSmaddl, opUmaddl), width(8), "r:8, r:4, r:4, r:8")
	fs.each(list(opSmulh, opUmulh), width(8), "r:8, r:8, r:8")
	fs.each(list(opPromote), 0, "f:8, f:4")
	fs.each(list(opDemote), 0, "f:4, f:8")
	fs.each(list(opVAnd, opVBic, opVOrr, opVEor, opVBsl, opVBit, opVBif), 0, "v:1, v:1, v:1")
	fs.each(list(opVNot, opVCnt), 0, "v:1, v:1")
	fs.each(list(opVSqrdmulh), lanes(2), "v:2, v:2, v:2")
	fs.each(list(opVFcvtn), 0, "h:4:8, v:8")
	fs.each(list(opVFcvtl), 0, "v:8, h:4:8")
	fs.each(list(opVTbl), 0, "v:1, t:1, v:1")
	fs.each(list(opVTbl2), 0, "v:1, u:1, v:1")
	for start := range uint8(16) {
		fs.each(list(opVExt), sourceElement(1, start), "v:1, v:1, v:1, #%d", start)
	}
}
