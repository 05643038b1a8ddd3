package amd64

import "github.com/ingot-wasm/ingot/ssa"

// row declares a machine op: what the shared passes need, and how to emit it.
//
// Most ops have one operand that x86 calls r/m. It is their last, and may be a
// register, a stack slot or a constant; or, if the instruction has an Access, it
// is memory and takes the last two operands, base and index. Then Aux is the
// displacement, Mode the address mode, and an absent base or index is zero.
type row struct {
	ssa.OpInfo
	emit  func(e *emitter, r *row, in *ssa.Inst)
	enc   encoding
	digit ssa.Reg // the opcode's extension in the reg field
	// hasImm ops end in an 8-bit immediate, which is the instruction's Lane.
	hasImm bool
	// tiedUnderSSE ops have a separate destination only in the VEX encoding.
	tiedUnderSSE bool
}

// An address mode is the index's shift, and this flag.
const (
	modeScale    = 3
	modeInMemory = 4 // the sum wraps at 32 bits, and counts from the GS base
)

var rows []row

func define(name string, r row) ssa.Op {
	r.Name = "x86." + name
	rows = append(rows, r)
	return ssa.FirstMachineOp + ssa.Op(len(rows)-1)
}

func rowOf(op ssa.Op) *row { return &rows[op-ssa.FirstMachineOp] }

func opTable(avx bool) ssa.OpTable {
	infos := make([]ssa.OpInfo, len(rows))
	for i, r := range rows {
		if r.tiedUnderSSE && !avx {
			r.Tie = tieOf(r.Commutative)
		}
		infos[i] = r.OpInfo
	}
	return ssa.NewOpTable(infos)
}

func tieOf(commutative bool) ssa.Tie {
	if commutative {
		return ssa.TieEither
	}
	return ssa.TieFirst
}

func constrained(c ssa.Constraints) ssa.OpInfo { return ssa.OpInfo{Constraints: c} }

// rmAt describes an op whose r/m operand has the given position.
func rmAt(arg int) ssa.OpInfo { return constrained(ssa.Constraints{SlotArgs: 1 << arg}) }

func twoAddress(commutative bool) ssa.OpInfo {
	return ssa.OpInfo{Commutative: commutative, Constraints: ssa.Constraints{SlotArgs: 2, Tie: tieOf(commutative)}}
}

var (
	writes = ssa.OpInfo{Effects: ssa.Writes}
	tied   = constrained(ssa.Constraints{Tie: ssa.TieFirst})
)

// Moves. Size is that of the r/m operand.
var (
	opConst      = define("const", row{OpInfo: ssa.OpInfo{Cheap: true}, emit: emitConst})
	opZeroExtend = define("movzx", row{OpInfo: rmAt(0), emit: emitZeroExtend})
	opSignExtend = define("movsx", row{OpInfo: rmAt(0), emit: emitSignExtend})
	opLoadFloat  = define("load_float", row{emit: emitLoadFloat})
	opStore      = define("store", row{OpInfo: writes, emit: emitStore})
	opLea        = define("lea", row{emit: emitLea}) // of a base and an index, without an Access
)

func alu(name string, operation ssa.Reg, commutative bool) ssa.Op {
	return define(name, row{OpInfo: twoAddress(commutative), emit: emitALU, digit: operation})
}

// aluInPlace declares an op that combines its first operand into memory.
func aluInPlace(name string, operation ssa.Reg) ssa.Op {
	return define(name, row{OpInfo: ssa.OpInfo{Effects: ssa.Reads | ssa.Writes}, emit: emitInPlace, digit: operation})
}

// Integer arithmetic, as wide as the instruction's type. A 32-bit op ignores the
// upper halves of its operands.
var (
	opAdd = alu("add", aluAdd, true)
	opSub = alu("sub", aluSub, false)
	opAnd = alu("and", aluAnd, true)
	opOr  = alu("or", aluOr, true)
	opXor = alu("xor", aluXor, true)

	opAddInPlace = aluInPlace("add_in_place", aluAdd)
	opSubInPlace = aluInPlace("sub_in_place", aluSub)
	opAndInPlace = aluInPlace("and_in_place", aluAnd)
	opOrInPlace  = aluInPlace("or_in_place", aluOr)
	opXorInPlace = aluInPlace("xor_in_place", aluXor)

	opNot    = define("not", row{OpInfo: tied, emit: emitUnaryInPlace, digit: 2})
	opNeg    = define("neg", row{OpInfo: tied, emit: emitUnaryInPlace, digit: 3})
	opMul    = define("imul", row{OpInfo: twoAddress(true), emit: emitMul})
	opMulImm = define("imul_imm", row{OpInfo: rmAt(1), emit: emitMulImm}) // the constant comes first
	opAndNot = define("andn", row{OpInfo: rmAt(1), emit: emitAndNot})     // the first is inverted

	opLzcnt  = define("lzcnt", row{OpInfo: rmAt(0), emit: emitUnary, enc: 0xf3_0f_bd})
	opTzcnt  = define("tzcnt", row{OpInfo: rmAt(0), emit: emitUnary, enc: 0xf3_0f_bc})
	opPopcnt = define("popcnt", row{OpInfo: rmAt(0), emit: emitUnary, enc: 0xf3_0f_b8})
	opClzV2  = define("clz_by_bsr", row{OpInfo: rmAt(0), emit: emitClzByScan})
	opCtzV2  = define("ctz_by_bsf", row{OpInfo: rmAt(0), emit: emitCtzByScan})
)

// The digits of the group that multiplies into, and divides, rdx:rax.
const (
	digitMul ssa.Reg = 4 + iota
	digitIMul
	digitDiv
	digitIDiv
)

func doubleWidth(name string, digit, result ssa.Reg, effects ssa.Effects) ssa.Op {
	info := ssa.OpInfo{Effects: effects, Constraints: ssa.Constraints{
		FixedArgs: [3]ssa.RegSet{1 << rax}, FixedResult: 1 << result, Clobbers: ssa.Regs(rax, rdx), SlotArgs: 2,
	}}
	return define(name, row{OpInfo: info, emit: emitDoubleWidth, digit: digit})
}

var (
	opMulHighU = doubleWidth("mul_high", digitMul, rdx, 0)
	opMulHighS = doubleWidth("imul_high", digitIMul, rdx, 0)
	opDivU     = doubleWidth("div", digitDiv, rax, ssa.NeedsCheck)
	opDivS     = doubleWidth("idiv", digitIDiv, rax, ssa.NeedsCheck)
	opRemU     = doubleWidth("rem", digitDiv, rdx, ssa.NeedsCheck)
	opRemS     = doubleWidth("irem", digitIDiv, rdx, ssa.NeedsCheck)
)

// shiftOps are the forms of one shift or rotation.
type shiftOps struct {
	byImm, byCL ssa.Op
	byReg       ssa.Op // BMI2, where there is one; the count comes first
}

const digitShl ssa.Reg = 4

func shift(name string, digit ssa.Reg, bmi encoding) shiftOps {
	inCL := ssa.Constraints{FixedArgs: [3]ssa.RegSet{1 << rax, 1 << rcx}, FixedResult: 1 << rax}
	ops := shiftOps{
		byImm: define(name, row{OpInfo: tied, emit: emitShiftImm, digit: digit}),
		byCL:  define(name+"_cl", row{OpInfo: constrained(inCL), emit: emitShiftCL, digit: digit}),
	}
	if bmi != 0 {
		ops.byReg = define(name+"x", row{OpInfo: rmAt(1), emit: emitShiftReg, enc: bmi})
	}
	return ops
}

var (
	opsRol = shift("rol", 0, 0)
	opsRor = shift("ror", 1, 0)
	opsShl = shift("shl", digitShl, 0x66_38_f7)
	opsShr = shift("shr", 5, 0xf2_38_f7)
	opsSar = shift("sar", 7, 0xf3_38_f7)
	opRorx = define("rorx", row{OpInfo: rmAt(0), emit: emitRorx})
)

// testKind is a way of setting the flags. Flags are not values, so a test and
// what consumes it are one op. Its Cond relates the last-but-one operand to the
// r/m operand, which have Size bytes.
type testKind uint8

const (
	testCompare testKind = iota
	testBits             // Eq if the operands have no bit in common
	testFloat
	testVector // Eq if the operands have no bit in common
	numTestKinds
)

var testNames = [numTestKinds]string{"cmp", "test", "ucomis", "ptest"}

// consumerOps holds a consumer's op for each kind of test.
type consumerOps [numTestKinds]ssa.Op

func consumer(name string, info ssa.OpInfo, emit func(*emitter, *row, *ssa.Inst)) (ops consumerOps) {
	for kind := range numTestKinds {
		ops[kind] = define(name+"_"+testNames[kind], row{OpInfo: info, emit: emit, digit: ssa.Reg(kind)})
	}
	return ops
}

var (
	opsBranch = consumer("branch", ssa.OpInfo{Effects: ssa.Terminates, Constraints: ssa.Constraints{SlotArgs: 2}}, emitBranch)
	opsSet    = consumer("set", rmAt(1), emitSet)
	// The trap's code is in Lane.
	opsTrapIf = consumer("trap_if", ssa.OpInfo{Effects: ssa.MayTrap, Constraints: ssa.Constraints{SlotArgs: 2}}, emitTrapIf)
	// The values to choose from come first.
	opsSelect = consumer("select", constrained(ssa.Constraints{SlotArgs: 8, Tie: ssa.TieEither}), emitSelect)

	// A switch of Mode 1 has an operand that is known to be within its table.
	opSwitch = define("switch", row{emit: emitSwitch, OpInfo: ssa.OpInfo{
		Effects: ssa.Terminates, Constraints: ssa.Constraints{Clobbers: ssa.Regs(r10, r11), Early: true},
	}})
)
