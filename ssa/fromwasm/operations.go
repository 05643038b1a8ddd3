package fromwasm

import (
	"strings"

	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// operation says how to translate a numeric, vector, load or store instruction.
type operation struct {
	op       ssa.Op
	form     form
	cond     ssa.Cond
	size     uint8    // the Size of the SSA instruction
	width    uint8    // bytes accessed
	operands uint8    // how many it pops
	result   ssa.Type // what it pushes
}

type form uint8

const (
	formOther form = iota // Translator.instruction handles it
	formPlain             // one SSA instruction, with the same operands
	formDivide
	formTruncate
	formShuffle
	formDotAdd // op, whose lanes are added in pairs to a third operand
	formWide
	formLoad
	formLoadExtend // half a vector, then op
	formLoadSplat
	formLoadLane
	formStore
	formStoreLane
)

// The SSA op for each mnemonic, by the kind of type that the name starts with.
// The name of an operand's type is left out of the keys.
var (
	integerOps = map[string]ssa.Op{
		"add": ssa.OpAdd, "sub": ssa.OpSub, "mul": ssa.OpMul,
		"div_s": ssa.OpDivS, "div_u": ssa.OpDivU, "rem_s": ssa.OpRemS, "rem_u": ssa.OpRemU,
		"and": ssa.OpAnd, "or": ssa.OpOr, "xor": ssa.OpXor,
		"shl": ssa.OpShl, "shr_s": ssa.OpShrS, "shr_u": ssa.OpShrU, "rotl": ssa.OpRotl, "rotr": ssa.OpRotr,
		"clz": ssa.OpClz, "ctz": ssa.OpCtz, "popcnt": ssa.OpPopcnt,
		"extend_s": ssa.OpExtendS, "extend8_s": ssa.OpSignExtend, "extend16_s": ssa.OpSignExtend, "extend32_s": ssa.OpSignExtend,
		"trunc_s": ssa.OpTruncS, "trunc_u": ssa.OpTruncU, "trunc_sat_s": ssa.OpTruncSatS, "trunc_sat_u": ssa.OpTruncSatU,
		"reinterpret": ssa.OpBitcast,
	}
	floatOps = map[string]ssa.Op{
		"add": ssa.OpFAdd, "sub": ssa.OpFSub, "mul": ssa.OpFMul, "div": ssa.OpFDiv,
		"min": ssa.OpFMin, "max": ssa.OpFMax, "copysign": ssa.OpFCopySign,
		"abs": ssa.OpFAbs, "neg": ssa.OpFNeg, "sqrt": ssa.OpFSqrt,
		"ceil": ssa.OpFCeil, "floor": ssa.OpFFloor, "trunc": ssa.OpFTrunc, "nearest": ssa.OpFNearest,
		"demote": ssa.OpFConvert, "promote": ssa.OpFConvert, "convert_s": ssa.OpConvertS, "convert_u": ssa.OpConvertU,
		"reinterpret": ssa.OpBitcast,
	}
	bitwiseVectorOps = map[string]ssa.Op{
		"not": ssa.OpVNot, "and": ssa.OpVAnd, "andnot": ssa.OpVAndNot, "or": ssa.OpVOr, "xor": ssa.OpVXor,
		"bitselect": ssa.OpVBitSelect, "any_true": ssa.OpVAnyTrue,
	}
	integerVectorOps = map[string]ssa.Op{
		"splat": ssa.OpVSplat, "replace_lane": ssa.OpVInsert,
		"extract_lane": ssa.OpVExtract, "extract_lane_u": ssa.OpVExtract, "extract_lane_s": ssa.OpVExtractS,
		"shuffle": ssa.OpVShuffle, "swizzle": ssa.OpVSwizzle, "all_true": ssa.OpVAllTrue, "bitmask": ssa.OpVBitmask,
		"abs": ssa.OpVAbs, "neg": ssa.OpVNeg, "popcnt": ssa.OpVPopcnt,
		"add": ssa.OpVAdd, "sub": ssa.OpVSub, "mul": ssa.OpVMul,
		"add_sat_s": ssa.OpVAddSatS, "add_sat_u": ssa.OpVAddSatU, "sub_sat_s": ssa.OpVSubSatS, "sub_sat_u": ssa.OpVSubSatU,
		"min_s": ssa.OpVMinS, "min_u": ssa.OpVMinU, "max_s": ssa.OpVMaxS, "max_u": ssa.OpVMaxU,
		"avgr_u": ssa.OpVAverageU, "q15mulr_sat_s": ssa.OpVQ15Mul, "dot_s": ssa.OpVDot,
		"shl": ssa.OpVShl, "shr_s": ssa.OpVShrS, "shr_u": ssa.OpVShrU,
		"narrow_s": ssa.OpVNarrowS, "narrow_u": ssa.OpVNarrowU,
		"extend_low_s": ssa.OpVExtendLowS, "extend_low_u": ssa.OpVExtendLowU,
		"extend_high_s": ssa.OpVExtendHighS, "extend_high_u": ssa.OpVExtendHighU,
		"extmul_low_s": ssa.OpVExtMulLowS, "extmul_low_u": ssa.OpVExtMulLowU,
		"extmul_high_s": ssa.OpVExtMulHighS, "extmul_high_u": ssa.OpVExtMulHighU,
		"extadd_pairwise_s": ssa.OpVExtAddPairsS, "extadd_pairwise_u": ssa.OpVExtAddPairsU,
		"trunc_sat_s": ssa.OpVTruncSatS, "trunc_sat_u": ssa.OpVTruncSatU,
		"trunc_sat_s_zero": ssa.OpVTruncSatS, "trunc_sat_u_zero": ssa.OpVTruncSatU,
		"relaxed_swizzle": ssa.OpVRelaxedSwizzle, "relaxed_laneselect": ssa.OpVRelaxedSelect,
		"relaxed_q15mulr_s": ssa.OpVRelaxedQ15Mul, "relaxed_dot_i7x16_s": ssa.OpVRelaxedDot,
		"relaxed_trunc_s": ssa.OpVRelaxedTruncS, "relaxed_trunc_s_zero": ssa.OpVRelaxedTruncS,
		// No target has a quicker way to any of the other results that are allowed.
		"relaxed_trunc_u": ssa.OpVTruncSatU, "relaxed_trunc_u_zero": ssa.OpVTruncSatU,
	}
	floatVectorOps = map[string]ssa.Op{
		"splat": ssa.OpVSplat, "replace_lane": ssa.OpVInsert, "extract_lane": ssa.OpVExtract,
		"add": ssa.OpVFAdd, "sub": ssa.OpVFSub, "mul": ssa.OpVFMul, "div": ssa.OpVFDiv,
		"min": ssa.OpVFMin, "max": ssa.OpVFMax, "pmin": ssa.OpVFPMin, "pmax": ssa.OpVFPMax,
		"abs": ssa.OpVFAbs, "neg": ssa.OpVFNeg, "sqrt": ssa.OpVFSqrt,
		"ceil": ssa.OpVFCeil, "floor": ssa.OpVFFloor, "trunc": ssa.OpVFTrunc, "nearest": ssa.OpVFNearest,
		"convert_s": ssa.OpVConvertS, "convert_u": ssa.OpVConvertU,
		"convert_low_s": ssa.OpVConvertS, "convert_low_u": ssa.OpVConvertU,
		"demote_zero": ssa.OpVDemote, "promote_low": ssa.OpVPromote,
		"relaxed_min": ssa.OpVRelaxedMin, "relaxed_max": ssa.OpVRelaxedMax,
		"relaxed_madd": ssa.OpVRelaxedMulAdd, "relaxed_nmadd": ssa.OpVRelaxedNegMulAdd,
	}

	integerConds = map[string]ssa.Cond{
		"eq": ssa.Eq, "ne": ssa.Ne, "lt_s": ssa.LtS, "lt_u": ssa.LtU, "gt_s": ssa.GtS, "gt_u": ssa.GtU,
		"le_s": ssa.LeS, "le_u": ssa.LeU, "ge_s": ssa.GeS, "ge_u": ssa.GeU,
	}
	floatConds = map[string]ssa.Cond{"eq": ssa.FEq, "ne": ssa.FNe, "lt": ssa.FLt, "gt": ssa.FGt, "le": ssa.FLe, "ge": ssa.FGe}
)

// family is what the type at the start of a name says about an instruction.
type family struct {
	ops      map[string]ssa.Op
	conds    map[string]ssa.Cond
	laneSize uint8
}

var families = map[string]family{
	"i32": {integerOps, integerConds, 0}, "i64": {integerOps, integerConds, 0},
	"f32": {floatOps, floatConds, 0}, "f64": {floatOps, floatConds, 0},
	"v128":  {ops: bitwiseVectorOps},
	"i8x16": {integerVectorOps, integerConds, 1}, "i16x8": {integerVectorOps, integerConds, 2},
	"i32x4": {integerVectorOps, integerConds, 4}, "i64x2": {integerVectorOps, integerConds, 8},
	"f32x4": {floatVectorOps, floatConds, 4}, "f64x2": {floatVectorOps, floatConds, 8},
}

// sizes holds the Size of the instructions for which it is not their family's.
var sizes = map[wasm.Opcode]uint8{
	wasm.OpI32Extend8S: 1, wasm.OpI32Extend16S: 2, wasm.OpI64Extend8S: 1, wasm.OpI64Extend16S: 2, wasm.OpI64Extend32S: 4,
	wasm.OpI32x4TruncSatF64x2SZero: 8, wasm.OpI32x4TruncSatF64x2UZero: 8,
	wasm.OpI32x4RelaxedTruncF64x2SZero: 8, wasm.OpI32x4RelaxedTruncF64x2UZero: 8,
	wasm.OpV128Load8x8S: 2, wasm.OpV128Load16x4S: 4, wasm.OpV128Load32x2S: 8,
	wasm.OpV128Load8x8U: 2, wasm.OpV128Load16x4U: 4, wasm.OpV128Load32x2U: 8,
}

var operations = func() (table [wasm.NumOpcodes]operation) {
	for opcode := range wasm.NumOpcodes {
		table[opcode] = describe(opcode)
	}
	return table
}()

func describe(opcode wasm.Opcode) operation {
	info := opcode.Info()
	prefix, mnemonic, _ := strings.Cut(info.Name, ".")
	fam, found := families[prefix]
	if !found || info.Atomic != wasm.NotAtomic {
		return operation{}
	}
	o := operation{size: max(fam.laneSize, sizes[opcode]), width: info.Width, operands: uint8(len(info.Type.Params))}
	if len(info.Type.Results) > 0 {
		o.result = numericType(info.Type.Results[0])
	}
	switch {
	case o.width > 0:
		o.form, o.op = describeAccess(mnemonic, o)
		return o
	case info.Feature == wasm.WideArithmetic:
		o.form = formWide
		return o
	case opcode == wasm.OpI32x4RelaxedDotI8x16I7x16AddS:
		o.form, o.op = formDotAdd, ssa.OpVRelaxedDot
		return o
	}
	if o.cond = fam.conds[mnemonic]; o.cond != ssa.NoCond {
		o.form, o.op = formPlain, ssa.OpCmp
		if fam.laneSize != 0 {
			o.op = ssa.OpVCmp
		}
		return o
	}
	switch o.op = fam.ops[withoutTypes(mnemonic)]; o.op {
	case ssa.OpInvalid:
	case ssa.OpDivS, ssa.OpDivU, ssa.OpRemS, ssa.OpRemU:
		o.form = formDivide
	case ssa.OpTruncS, ssa.OpTruncU:
		o.form = formTruncate
	case ssa.OpVShuffle:
		o.form = formShuffle
	default:
		o.form = formPlain
	}
	return o
}

func describeAccess(mnemonic string, o operation) (form, ssa.Op) {
	lane, signed := strings.HasSuffix(mnemonic, "_lane"), strings.HasSuffix(mnemonic, "_s")
	switch {
	case o.result == ssa.Void && lane:
		return formStoreLane, ssa.OpVExtract
	case o.result == ssa.Void:
		return formStore, ssa.OpStore
	case lane:
		return formLoadLane, ssa.OpVInsert
	case strings.HasSuffix(mnemonic, "_splat"):
		return formLoadSplat, ssa.OpVSplat
	case o.size != 0 && signed:
		return formLoadExtend, ssa.OpVExtendLowS
	case o.size != 0:
		return formLoadExtend, ssa.OpVExtendLowU
	case signed:
		return formLoad, ssa.OpLoadS
	}
	return formLoad, ssa.OpLoad
}

// withoutTypes turns a mnemonic such as trunc_f32_s into trunc_s.
func withoutTypes(mnemonic string) string {
	for part := range strings.SplitSeq(mnemonic, "_") {
		if _, isType := families[part]; isType {
			return strings.Replace(mnemonic, "_"+part, "", 1)
		}
	}
	return mnemonic
}
