package amd64

import "github.com/ingot-wasm/ingot/ssa"

// sseBinary declares an op of a register and an r/m operand. A packed one reads
// 16 bytes from r/m, which SSE needs aligned: slots and constants are.
func sseBinary(name string, enc encoding, commutative bool) ssa.Op {
	info := rmAt(1)
	info.Commutative = commutative
	return define(name, row{OpInfo: info, emit: emitSSEBinary, enc: enc, tiedUnderSSE: true})
}

// sseBinaryImm is sseBinary with an immediate.
func sseBinaryImm(name string, enc encoding) ssa.Op {
	return define(name, row{OpInfo: rmAt(1), emit: emitSSEBinary, enc: enc, hasImm: true, tiedUnderSSE: true})
}

// floatOps holds an op's single-precision and double-precision forms.
type floatOps [2]ssa.Op

func (ops floatOps) of(t ssa.Type) ssa.Op { return ops[t-ssa.F32] }

// scalarPrefixes tell the two precisions apart.
var scalarPrefixes = [...]encoding{0xf3 << 16, 0xf2 << 16}

func scalar(name string, r row) (ops floatOps) {
	enc := r.enc
	for i, suffix := range [...]string{"ss", "sd"} {
		r.enc = enc | scalarPrefixes[i]
		ops[i] = define(name+suffix, r)
	}
	return ops
}

func scalarBinary(name string, enc encoding, commutative bool) floatOps {
	info := rmAt(1)
	info.Commutative = commutative
	return scalar(name, row{OpInfo: info, emit: emitSSEBinary, enc: enc, tiedUnderSSE: true})
}

// scalarBits declares a packed logical op on scalars, whose slots are too small
// for it. A constant operand is padded with zeros.
func scalarBits(name string, enc encoding) ssa.Op {
	return define(name, row{OpInfo: ssa.OpInfo{Commutative: true}, emit: emitSSEBinary, enc: enc, tiedUnderSSE: true})
}

const (
	encAndps encoding = 0x0f_54
	encOrps  encoding = 0x0f_56
	encXorps encoding = 0x0f_57
	encAdds  encoding = 0x0f_58
	encMins  encoding = 0x0f_5d
	encMaxs  encoding = 0x0f_5f
)

var (
	opsFAdd = scalarBinary("add", encAdds, true)
	opsFMul = scalarBinary("mul", 0x0f_59, true)
	opsFSub = scalarBinary("sub", 0x0f_5c, false)
	opsFDiv = scalarBinary("div", 0x0f_5e, false)
	// These give the second operand unless the first is less, or greater.
	opsMins = scalarBinary("min", encMins, false)
	opsMaxs = scalarBinary("max", encMaxs, false)
	// These are WebAssembly's.
	opsFMin = scalar("fmin", row{OpInfo: constrained(ssa.Constraints{Tie: ssa.TieEither}), emit: emitMinMax, enc: encMins})
	opsFMax = scalar("fmax", row{OpInfo: constrained(ssa.Constraints{Tie: ssa.TieEither}), emit: emitMinMax, enc: encMaxs})

	opsFCmp = scalar("cmp", row{OpInfo: rmAt(1), emit: emitSSEBinary, enc: 0x0f_c2, hasImm: true, tiedUnderSSE: true})
	// The second operand where the third has its top bit set, in each 32 bits. AVX only.
	opBlendScalar = define("blendv_scalar", row{emit: emitBlendScalar})

	opFAnd = scalarBits("and_scalar", encAndps)
	opFOr  = scalarBits("or_scalar", encOrps)
	opFXor = scalarBits("xor_scalar", encXorps)

	opsFSqrt = scalar("sqrt", row{OpInfo: rmAt(0), emit: emitScalarUnary, enc: 0x0f_51})
	opsRound = floatOps{
		define("roundss", row{OpInfo: rmAt(0), emit: emitScalarUnary, enc: 0x66_3a_0a, hasImm: true}),
		define("roundsd", row{OpInfo: rmAt(0), emit: emitScalarUnary, enc: 0x66_3a_0b, hasImm: true}),
	}

	// Conversions are chosen by the float type that they read, or else write.
	// Size is that of the integer.
	opsFConvert = scalar("convert_", row{OpInfo: rmAt(0), emit: emitScalarUnary, enc: 0x0f_5a})
	opsFromInt  = scalar("cvtsi2", row{OpInfo: rmAt(0), emit: emitFromInt, enc: 0x0f_2a})
	opsToInt    = scalar("cvtt_", row{OpInfo: rmAt(0), emit: emitToInt, enc: 0x0f_2c})

	// These copy Size bytes between the banks, and clear the rest.
	opMoveToFloat = define("movd_in", row{OpInfo: rmAt(0), emit: emitMoveToFloat})
	opMoveToInt   = define("movd_out", row{emit: emitMoveToInt})
)

// The immediates of round, which also suppress the inexact exception.
const (
	roundNearest uint8 = 8 + iota
	roundDown
	roundUp
	roundToZero
)

// floatPredicates are the immediates of cmpss and its kin. Greater needs the
// operands exchanged.
var floatPredicates = map[ssa.Cond]uint8{ssa.FEq: 0, ssa.FLt: 1, ssa.FLe: 2, ssa.FNe: 4, ssa.FNotLt: 5, ssa.FNotLe: 6}
