package amd64

import (
	"math/bits"

	"github.com/ingot-wasm/ingot/ssa"
)

// Each vector op is one instruction, and its name up to any underscore is the
// SSE mnemonic.

// laneOps holds an op's forms for lanes of 1, 2, 4 and 8 bytes. It is zero where
// the machine has none.
type laneOps [4]ssa.Op

func (ops laneOps) of(size uint8) ssa.Op { return ops[bits.TrailingZeros8(size)] }

// byLane declares the forms whose encodings are given, under the usual suffixes.
func byLane(name string, declare func(string, encoding) ssa.Op, encs ...encoding) (ops laneOps) {
	for i, enc := range encs {
		if enc != 0 {
			ops[i] = declare(name+"bwdq"[i:i+1], enc)
		}
	}
	return ops
}

// byPrecision declares the two packed forms of a floating-point op.
func byPrecision(name string, declare func(string, encoding) ssa.Op, enc encoding) laneOps {
	return laneOps{2: declare(name+"ps", enc), 3: declare(name+"pd", 0x66<<16|enc)}
}

func commuting(name string, enc encoding) ssa.Op { return sseBinary(name, enc, true) }
func ordered(name string, enc encoding) ssa.Op   { return sseBinary(name, enc, false) }

// sseUnary declares an op whose one operand is r/m.
func sseUnary(name string, enc encoding) ssa.Op {
	return define(name, row{OpInfo: rmAt(0), emit: emitSSEUnary, enc: enc})
}

func sseUnaryImm(name string, enc encoding) ssa.Op {
	return define(name, row{OpInfo: rmAt(0), emit: emitSSEUnary, enc: enc, hasImm: true})
}

// sseOfRegister declares a unary op that cannot read a slot.
func sseOfRegister(name string, enc encoding) ssa.Op {
	return define(name, row{emit: emitSSEUnary, enc: enc})
}

// Bits and integer arithmetic.
var (
	opPand  = commuting("pand", 0x66_0f_db)
	opPandn = ordered("pandn", 0x66_0f_df) // the first is inverted
	opPor   = commuting("por", 0x66_0f_eb)
	opPxor  = commuting("pxor", 0x66_0f_ef)

	opsPadd   = byLane("padd", commuting, 0x66_0f_fc, 0x66_0f_fd, 0x66_0f_fe, 0x66_0f_d4)
	opsPsub   = byLane("psub", ordered, 0x66_0f_f8, 0x66_0f_f9, 0x66_0f_fa, 0x66_0f_fb)
	opsPadds  = byLane("padds", commuting, 0x66_0f_ec, 0x66_0f_ed)
	opsPaddus = byLane("paddus", commuting, 0x66_0f_dc, 0x66_0f_dd)
	opsPsubs  = byLane("psubs", ordered, 0x66_0f_e8, 0x66_0f_e9)
	opsPsubus = byLane("psubus", ordered, 0x66_0f_d8, 0x66_0f_d9)
	opsPmins  = byLane("pmins", commuting, 0x66_38_38, 0x66_0f_ea, 0x66_38_39)
	opsPminu  = byLane("pminu", commuting, 0x66_0f_da, 0x66_38_3a, 0x66_38_3b)
	opsPmaxs  = byLane("pmaxs", commuting, 0x66_38_3c, 0x66_0f_ee, 0x66_38_3d)
	opsPmaxu  = byLane("pmaxu", commuting, 0x66_0f_de, 0x66_38_3e, 0x66_38_3f)
	opsPavg   = byLane("pavg", commuting, 0x66_0f_e0, 0x66_0f_e3)
	opsPabs   = byLane("pabs", sseUnary, 0x66_38_1c, 0x66_38_1d, 0x66_38_1e)
	opsPmull  = byLane("pmull", commuting, 0, 0x66_0f_d5, 0x66_38_40)
	opsPcmpeq = byLane("pcmpeq", commuting, 0x66_0f_74, 0x66_0f_75, 0x66_0f_76, 0x66_38_29)
	opsPcmpgt = byLane("pcmpgt", ordered, 0x66_0f_64, 0x66_0f_65, 0x66_0f_66, 0x66_38_37)

	opPmulhw    = commuting("pmulhw", 0x66_0f_e5)
	opPmulhuw   = commuting("pmulhuw", 0x66_0f_e4)
	opPmulhrsw  = commuting("pmulhrsw", 0x66_38_0b)
	opPmuldq    = commuting("pmuldq", 0x66_38_28)
	opPmuludq   = commuting("pmuludq", 0x66_0f_f4)
	opPmaddwd   = commuting("pmaddwd", 0x66_0f_f5)
	opPmaddubsw = ordered("pmaddubsw", 0x66_38_04) // the first is unsigned, the second signed
)

// vectorShiftOps are the forms of one shift. A count in a vector is its low 64 bits.
type vectorShiftOps struct{ byImm, byVector laneOps }

func shiftByImm(digit ssa.Reg) func(string, encoding) ssa.Op {
	return func(name string, enc encoding) ssa.Op {
		return define(name+"_imm", row{emit: emitVectorShiftImm, enc: enc, digit: digit, hasImm: true, tiedUnderSSE: true})
	}
}

var (
	opsPsll = vectorShiftOps{
		byLane("psll", shiftByImm(6), 0, 0x66_0f_71, 0x66_0f_72, 0x66_0f_73),
		byLane("psll", ordered, 0, 0x66_0f_f1, 0x66_0f_f2, 0x66_0f_f3),
	}
	opsPsrl = vectorShiftOps{
		byLane("psrl", shiftByImm(2), 0, 0x66_0f_71, 0x66_0f_72, 0x66_0f_73),
		byLane("psrl", ordered, 0, 0x66_0f_d1, 0x66_0f_d2, 0x66_0f_d3),
	}
	opsPsra = vectorShiftOps{
		byLane("psra", shiftByImm(4), 0, 0x66_0f_71, 0x66_0f_72),
		byLane("psra", ordered, 0, 0x66_0f_e1, 0x66_0f_e2),
	}
	// These move the whole register, by bytes.
	opPslldq = shiftByImm(7)("pslldq", 0x66_0f_73)
	opPsrldq = shiftByImm(3)("psrldq", 0x66_0f_73)
)

// Changes of lane size, by the size of the result's lanes.
var (
	opsPackss = laneOps{ordered("packsswb", 0x66_0f_63), ordered("packssdw", 0x66_0f_6b)}
	opsPackus = laneOps{ordered("packuswb", 0x66_0f_67), ordered("packusdw", 0x66_38_2b)}
	opsPmovsx = laneOps{1: sseUnary("pmovsxbw", 0x66_38_20), sseUnary("pmovsxwd", 0x66_38_23), sseUnary("pmovsxdq", 0x66_38_25)}
	opsPmovzx = laneOps{1: sseUnary("pmovzxbw", 0x66_38_30), sseUnary("pmovzxwd", 0x66_38_33), sseUnary("pmovzxdq", 0x66_38_35)}
)

// Floating point.
var (
	opAndps  = commuting("andps", encAndps)
	opAndnps = ordered("andnps", 0x0f_55)
	opOrps   = commuting("orps", encOrps)
	opXorps  = commuting("xorps", encXorps)

	opsAddp = byPrecision("add", commuting, encAdds)
	opsMulp = byPrecision("mul", commuting, 0x0f_59)
	opsSubp = byPrecision("sub", ordered, 0x0f_5c)
	opsDivp = byPrecision("div", ordered, 0x0f_5e)
	// These give the second operand unless the first is less, or greater.
	opsMinp   = byPrecision("min", ordered, encMins)
	opsMaxp   = byPrecision("max", ordered, encMaxs)
	opsCmpp   = byPrecision("cmp", sseBinaryImm, 0x0f_c2)
	opsSqrtp  = byPrecision("sqrt", sseUnary, 0x0f_51)
	opsRoundp = laneOps{2: sseUnaryImm("roundps", 0x66_3a_08), sseUnaryImm("roundpd", 0x66_3a_09)}

	opsCvtdq2p  = laneOps{2: sseUnary("cvtdq2ps", 0x0f_5b), sseUnary("cvtdq2pd", 0xf3_0f_e6)}
	opCvttps2dq = sseUnary("cvttps2dq", 0xf3_0f_5b)
	opCvttpd2dq = sseUnary("cvttpd2dq", 0x66_0f_e6)
	opCvtps2pd  = sseUnary("cvtps2pd", 0x0f_5a)
	opCvtpd2ps  = sseUnary("cvtpd2ps", 0x66_0f_5a)
)

// fusedOps are the forms of a multiplication and addition that round once. They
// need FMA, and overwrite their first operand.
type fusedOps struct {
	intoFactor laneOps // the first times the second, and the third
	intoAddend laneOps // the second times the third, and the first
}

func fused(name string, enc encoding) laneOps {
	declare := func(suffix string, enc encoding) ssa.Op {
		info := constrained(ssa.Constraints{SlotArgs: 1 << 2, Tie: ssa.TieFirst})
		return define(name+suffix, row{OpInfo: info, emit: emitFused, enc: enc})
	}
	return laneOps{2: declare("ps", enc), 3: declare("pd", enc|wide)}
}

var (
	opsFmadd  = fusedOps{fused("fmadd213", 0x66_38_a8), fused("fmadd231", 0x66_38_b8)}
	opsFnmadd = fusedOps{fused("fnmadd213", 0x66_38_ac), fused("fnmadd231", 0x66_38_bc)}
)

// Moves of lanes within and between vectors.
var (
	opPshufb  = ordered("pshufb", 0x66_38_00)
	opPshufd  = sseUnaryImm("pshufd", 0x66_0f_70)
	opPshuflw = sseUnaryImm("pshuflw", 0xf2_0f_70)
	opPshufhw = sseUnaryImm("pshufhw", 0xf3_0f_70)
	opShufps  = sseBinaryImm("shufps", 0x0f_c6)
	opPalignr = sseBinaryImm("palignr", 0x66_3a_0f) // the first is the upper half
	opPblendw = sseBinaryImm("pblendw", 0x66_3a_0e)
	opBlendps = sseBinaryImm("blendps", 0x66_3a_0c)
	opMovq    = sseUnary("movq", 0xf3_0f_7e) // clears the upper half
	// From memory, insertps would ignore the number of the source lane.
	opInsertLane = define("insertps_lane", row{emit: emitSSEBinary, enc: 0x66_3a_21, hasImm: true, tiedUnderSSE: true})

	opsPunpckl = laneOps{
		ordered("punpcklbw", 0x66_0f_60), ordered("punpcklwd", 0x66_0f_61),
		ordered("punpckldq", 0x66_0f_62), ordered("punpcklqdq", 0x66_0f_6c),
	}
	opsPunpckh = laneOps{
		ordered("punpckhbw", 0x66_0f_68), ordered("punpckhwd", 0x66_0f_69),
		ordered("punpckhdq", 0x66_0f_6a), ordered("punpckhqdq", 0x66_0f_6d),
	}

	// Without AVX2 there is only the last.
	opsBroadcast = laneOps{
		sseUnary("pbroadcastb", 0x66_38_78), sseUnary("pbroadcastw", 0x66_38_79),
		sseUnary("broadcastss", 0x66_38_18), sseUnary("movddup", 0xf2_0f_12),
	}

	// The first operand is a mask, whose top bit in each lane chooses the third
	// operand over the second. AVX only: SSE wants the mask in xmm0.
	opsBlendv = laneOps{0: blendv("pblendvb", 0x66_3a_4c), 2: blendv("blendvps", 0x66_3a_4a), 3: blendv("blendvpd", 0x66_3a_4b)}
)

func blendv(name string, enc encoding) ssa.Op {
	return define(name, row{OpInfo: rmAt(2), emit: emitBlendVector, enc: enc})
}

func extraction(name string, enc encoding) ssa.Op {
	return define(name, row{emit: emitExtract, enc: enc, hasImm: true})
}

func laneStore(name string, enc encoding) ssa.Op {
	return define(name+"_store", row{OpInfo: writes, emit: emitStoreLane, enc: enc, hasImm: true})
}

var extractEncodings = []encoding{0x66_3a_14, 0x66_3a_15, 0x66_3a_16, 0x66_3a_16 | wide}

// Moves between lanes and scalars.
var (
	opsPinsr      = byLane("pinsr", sseBinaryImm, 0x66_3a_20, 0x66_0f_c4, 0x66_3a_22, 0x66_3a_22|wide)
	opsPextr      = byLane("pextr", extraction, extractEncodings...)
	opsPextrStore = byLane("pextr", laneStore, extractEncodings...)
	opStoreHigh   = define("movhps_store", row{OpInfo: writes, emit: emitStoreLane, enc: 0x0f_17})

	opInsertps   = sseBinaryImm("insertps", 0x66_3a_21)
	opInsertHigh = ordered("movhps", 0x0f_16) // movlhps, of a register
	// From memory, movsd would clear the upper half.
	opInsertLow = define("movsd_merge", row{emit: emitSSEBinary, enc: 0xf2_0f_10, tiedUnderSSE: true})
	// A scalar's slot is too small for pshufd.
	opPshufdScalar = define("pshufd_scalar", row{emit: emitSSEUnary, enc: 0x66_0f_70, hasImm: true})
	opLowLane      = define("movaps_low", row{OpInfo: rmAt(0), emit: emitLowLane})

	opsMovmsk = laneOps{0: sseOfRegister("pmovmskb", 0x66_0f_d7), 2: sseOfRegister("movmskps", 0x0f_50), 3: sseOfRegister("movmskpd", 0x66_0f_50)}
)
