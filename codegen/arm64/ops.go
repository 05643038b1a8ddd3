package arm64

import "github.com/ingot-wasm/ingot/ssa"

// row declares a machine op: what the shared passes need, and how to emit it.
//
// Most ops are one instruction: the row's word, the fields that selection left
// in Aux, and the registers of the result and the operands, in order. A constant
// operand stands for the register that always holds it, zr or memoryBase.
type row struct {
	ssa.OpInfo
	word uint32
	emit func(e *emitter, in *ssa.Inst) // nil for one instruction
}

var rows []row

func define(name string, r row) ssa.Op {
	r.Name = "a64." + name
	rows = append(rows, r)
	return ssa.FirstMachineOp + ssa.Op(len(rows)-1)
}

func rowOf(op ssa.Op) *row { return &rows[op-ssa.FirstMachineOp] }

func opTable() ssa.OpTable {
	infos := make([]ssa.OpInfo, len(rows))
	for i, r := range rows {
		infos[i] = r.OpInfo
		infos[i].Latency = max(r.Latency, latency(r.word))
	}
	return ssa.NewOpTable(infos)
}

// latency is roughly that of an instruction's encoding group, on the small cores.
func latency(word uint32) uint8 {
	switch {
	case word>>25&7 == 7: // floating point and NEON
		return 4
	case word>>24&0x1f == 0x1b: // multiplication
		return 3
	}
	return 1
}

const loadLatency, divideLatency = 4, 10

func slow(cycles uint8) ssa.OpInfo { return ssa.OpInfo{Latency: cycles} }

func plain(name string, word uint32) ssa.Op { return define(name, row{word: word}) }

// merging declares an instruction that also reads its destination, which is the
// op's first operand.
func merging(name string, word uint32) ssa.Op {
	return define(name, row{word: word, OpInfo: ssa.OpInfo{Constraints: ssa.Constraints{Tie: ssa.TieFirst}}})
}

// aluOps are the forms of an arithmetic or logical operation.
type aluOps struct {
	reg, imm ssa.Op
	inverted ssa.Op // of a logical one: with the second operand's complement
}

func arithmetic(name string, reg, imm uint32) aluOps {
	return aluOps{reg: plain(name, reg), imm: plain(name+"_imm", imm)}
}

func logical(name, inverted string, reg, imm uint32) aluOps {
	return aluOps{plain(name, reg), plain(name+"_imm", imm), plain(inverted, reg|1<<21)}
}

// Integer instructions. A 32-bit one ignores the upper halves of its operands,
// and clears that of its result.
var (
	opsAdd  = arithmetic("add", 0x0b000000, 0x11000000)
	opsSub  = arithmetic("sub", 0x4b000000, 0x51000000)
	opsAdds = arithmetic("adds", 0x2b000000, 0x31000000)
	opsSubs = arithmetic("subs", 0x6b000000, 0x71000000)
	opsAnd  = logical("and", "bic", 0x0a000000, 0x12000000)
	opsOrr  = logical("orr", "orn", 0x2a000000, 0x32000000)
	opsEor  = logical("eor", "eon", 0x4a000000, 0x52000000)
	opsAnds = logical("ands", "bics", 0x6a000000, 0x72000000)

	opMovn = plain("movn", 0x12800000)
	opMovz = plain("movz", 0x52800000)
	opMovk = plain("movk", 0x72800000)

	opSbfm = plain("sbfm", 0x13000000)
	opUbfm = plain("ubfm", 0x53000000)
	opBfm  = merging("bfm", 0x33000000)
	opExtr = plain("extr", 0x13800000)

	// The addend comes last.
	opMadd   = plain("madd", 0x1b000000)
	opMsub   = plain("msub", 0x1b008000)
	opSmaddl = plain("smaddl", 0x9b200000)
	opUmaddl = plain("umaddl", 0x9ba00000)
	opSmulh  = plain("smulh", 0x9b407c00)
	opUmulh  = plain("umulh", 0x9bc07c00)
	// Division by zero gives zero, so it may run before its check.
	opUdiv = define("udiv", row{OpInfo: slow(divideLatency), word: 0x1ac00800})
	opSdiv = define("sdiv", row{OpInfo: slow(divideLatency), word: 0x1ac00c00})

	opLslv = plain("lslv", 0x1ac02000)
	opLsrv = plain("lsrv", 0x1ac02400)
	opAsrv = plain("asrv", 0x1ac02800)
	opRorv = plain("rorv", 0x1ac02c00)
	opRbit = plain("rbit", 0x5ac00000)
	opClz  = plain("clz", 0x5ac01000)

	opCcmp    = plain("ccmp", 0x7a400000)
	opCcmpImm = plain("ccmp_imm", 0x7a400800)
	opCcmnImm = plain("ccmn_imm", 0x3a400800)
)

// Scalar floating-point instructions.
var (
	opFmul = plain("fmul", 0x1e200800)
	opFdiv = plain("fdiv", 0x1e201800)
	opFadd = plain("fadd", 0x1e202800)
	opFsub = plain("fsub", 0x1e203800)
	opFmax = plain("fmax", 0x1e204800)
	opFmin = plain("fmin", 0x1e205800)

	opFabs   = plain("fabs", 0x1e20c000)
	opFneg   = plain("fneg", 0x1e214000)
	opFsqrt  = plain("fsqrt", 0x1e21c000)
	opFrintn = plain("frintn", 0x1e244000)
	opFrintp = plain("frintp", 0x1e24c000)
	opFrintm = plain("frintm", 0x1e254000)
	opFrintz = plain("frintz", 0x1e25c000)

	opPromote = plain("fcvt_double", 0x1e22c000)
	opDemote  = plain("fcvt_single", 0x1e624000)
	opScvtf   = plain("scvtf", 0x1e220000)
	opUcvtf   = plain("ucvtf", 0x1e230000)
	opFcvtzs  = plain("fcvtzs", 0x1e380000)
	opFcvtzu  = plain("fcvtzu", 0x1e390000)
	opToInt   = plain("fmov_to_int", 0x1e260000)
	opFromInt = plain("fmov_from_int", 0x1e270000)
	opFmovImm = plain("fmov_imm", 0x1e201000)

	opFcmp     = plain("fcmp", 0x1e202000)
	opFcmpZero = plain("fcmp_zero", 0x1e202008)
	opFccmp    = plain("fccmp", 0x1e200400)
)

// Constants, and memory. An access ends in a base and an index, which is zero if
// Mode has none; Aux is its offset, and Lane the extension of its index.
var (
	opConst = define("const", row{OpInfo: ssa.OpInfo{Cheap: true}})
	// opPage is the 4 KiB page that holds the byte Aux past a symbol.
	opPage = define("adrp", row{OpInfo: ssa.OpInfo{Cheap: true}})

	opLoad       = define("ldr", row{OpInfo: slow(loadLatency), emit: emitLoad})
	opLoadSigned = define("ldrs", row{OpInfo: slow(loadLatency), emit: emitLoadSigned})
	opLoadSplat  = define("ld1r", row{OpInfo: slow(loadLatency), emit: emitLoadSplat})
	opStore      = define("str", row{OpInfo: ssa.OpInfo{Effects: ssa.Writes}, emit: emitStore})
)

// The consumers of a flagTest. Flags are not values, so a test and what consumes
// it are one op: Aux holds the test's instructions, and its operands come last.
var (
	opBranch = define("branch", row{OpInfo: ssa.OpInfo{Effects: ssa.Terminates}, emit: emitBranch})
	// The trap's code is in Lane.
	opTrapIf = define("trap_if", row{OpInfo: ssa.OpInfo{Effects: ssa.MayTrap}, emit: emitTrapIf})

	// These give their first operand if the test holds, and else the second: as it
	// is, plus one, complemented or negated.
	opCsel         = define("csel", row{word: 0x1a800000, emit: emitSelect})
	opCsinc        = define("csinc", row{word: 0x1a800400, emit: emitSelect})
	opCsinv        = define("csinv", row{word: 0x5a800000, emit: emitSelect})
	opCsneg        = define("csneg", row{word: 0x5a800400, emit: emitSelect})
	opFcsel        = define("fcsel", row{word: 0x1e200c00, emit: emitSelect})
	opSelectVector = define("select_vector", row{emit: emitSelectVector})
)

// A switch of Mode 1 has an operand that is known to be within its table.
var opSwitch = define("switch", row{OpInfo: ssa.OpInfo{Effects: ssa.Terminates}, emit: emitSwitch})
