package ssa

import "math"

// The generic scalar ops. They compute as WebAssembly's do, except as noted.
const (
	OpInvalid Op = iota // a removed instruction
	OpForward           // a replaced instruction; Aux is the replacement
	OpVar               // a variable's value on entry to a block, until Builder.Finish

	OpConst // see Func.Const
	OpAddr  // the address of Func.Symbol; a constant too

	OpParam  // parameter number Aux; these open the entry block
	OpResult // result number Aux (from 1) of its operand, which it directly follows
	OpPhi    // an operand for each predecessor
	OpSlot   // the address Aux bytes into the frame's Locals

	OpAdd
	OpSub
	OpMul
	OpMulHighS // the upper half of the 128-bit product
	OpMulHighU
	OpDivS // division never traps: it must follow a test for zero and overflow
	OpDivU
	OpRemS // like OpDivS, undefined for the least integer and -1
	OpRemU
	OpAnd
	OpOr
	OpXor
	OpShl
	OpShrS
	OpShrU
	OpRotl
	OpRotr
	OpClz
	OpCtz
	OpPopcnt

	OpWrap       // I64 to I32
	OpExtendS    // I32 to I64
	OpExtendU    // I32 to I64
	OpSignExtend // from the low Size bytes, within one type
	// OpBitcast is between types of one size. Of a Ref, it shows only what the
	// collector keeps: whether it is null or odd, and all the bits of an odd one.
	OpBitcast

	OpCmp    // 1 if the operands have the relation Cond, else 0
	OpSelect // the first operand if the third is not zero, else the second

	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFMin
	OpFMax
	OpFCopySign
	OpFAbs
	OpFNeg
	OpFSqrt
	OpFCeil
	OpFFloor
	OpFTrunc
	OpFNearest
	OpFConvert // between the two float types
	OpConvertS // integer to float
	OpConvertU
	OpTruncS // float to integer; some value of the type if it does not fit
	OpTruncU
	OpTruncSatS
	OpTruncSatU

	// Memory operands are an instruction's last two: an I64 base and an I32
	// or Ref index. Size bytes are accessed at base + index + Aux, where the index is
	// unsigned and the sum does not wrap at 32 bits.
	OpLoad  // zero-extends
	OpLoadS // sign-extends
	OpStore // the value comes first

	OpRefAt     // the Ref of the object at an offset in the heap
	OpRefOffset // the offset of a Ref's object, until the next safepoint
	OpGetRoot   // reads the word Aux bytes into the frame's Locals, where the collector can find it
	OpSetRoot   // writes it

	OpCall   // the callee's address, then arguments; see Func.CallResults
	OpTrapIf // traps with code Aux if its operand is not zero

	OpJump
	OpBranch // to successor 0 if its operand is not zero, else to successor 1
	OpSwitch // see Func.SwitchTable
	// OpCatch goes to successor 1 if the last call in its block threw, and else to
	// successor 0. What lies between the two runs either way, and cannot trap. After
	// a throw the call's results are zero if they are integers or references.
	OpCatch
	OpReturn
	OpTailCall // as OpCall, of a function that has the same results and returns in its place
	OpTrap     // with code Aux

	numScalarOps
)

// Safepoint is the Mode of a call during which the collector may run.
const Safepoint = 1

var scalarOps = [numScalarOps]OpInfo{
	OpInvalid: {Name: "invalid"},
	OpForward: {Name: "forward"},
	OpVar:     {Name: "var"},
	OpConst:   {Name: "const", Sig: "*:"},
	OpAddr:    {Name: "addr", Sig: "l:"},

	OpParam:  {Name: "param", Sig: "*:", Effects: Pinned},
	OpResult: {Name: "result", Sig: "*:*", Effects: Pinned},
	OpPhi:    {Name: "phi", Sig: "*:.", Effects: Pinned},
	OpSlot:   {Name: "slot", Sig: "l:", Cheap: true},

	OpAdd:      {Name: "add", Sig: "i:==", Commutative: true, Fold: foldAdd},
	OpSub:      {Name: "sub", Sig: "i:==", Fold: foldSub},
	OpMul:      {Name: "mul", Sig: "i:==", Commutative: true, Fold: foldMul},
	OpMulHighS: {Name: "mul_high_s", Sig: "l:==", Commutative: true, Fold: foldMulHighS},
	OpMulHighU: {Name: "mul_high_u", Sig: "l:==", Commutative: true, Fold: foldMulHighU},
	OpDivS:     {Name: "div_s", Sig: "i:==", Effects: NeedsCheck, Fold: foldDivS},
	OpDivU:     {Name: "div_u", Sig: "i:==", Effects: NeedsCheck, Fold: foldDivU},
	OpRemS:     {Name: "rem_s", Sig: "i:==", Effects: NeedsCheck, Fold: foldRemS},
	OpRemU:     {Name: "rem_u", Sig: "i:==", Effects: NeedsCheck, Fold: foldRemU},
	OpAnd:      {Name: "and", Sig: "i:==", Commutative: true, Fold: foldAnd},
	OpOr:       {Name: "or", Sig: "i:==", Commutative: true, Fold: foldOr},
	OpXor:      {Name: "xor", Sig: "i:==", Commutative: true, Fold: foldXor},
	OpShl:      {Name: "shl", Sig: "i:==", Fold: foldShl},
	OpShrS:     {Name: "shr_s", Sig: "i:==", Fold: foldShrS},
	OpShrU:     {Name: "shr_u", Sig: "i:==", Fold: foldShrU},
	OpRotl:     {Name: "rotl", Sig: "i:==", Fold: foldRotl},
	OpRotr:     {Name: "rotr", Sig: "i:==", Fold: foldRotr},
	OpClz:      {Name: "clz", Sig: "i:=", Fold: foldClz},
	OpCtz:      {Name: "ctz", Sig: "i:=", Fold: foldCtz},
	OpPopcnt:   {Name: "popcnt", Sig: "i:=", Fold: foldPopcnt},

	OpWrap:       {Name: "wrap", Sig: "w:l", Fold: foldSameBits},
	OpExtendS:    {Name: "extend_s", Sig: "l:w", Fold: foldSameBits},
	OpExtendU:    {Name: "extend_u", Sig: "l:w", Fold: foldExtendU},
	OpSignExtend: {Name: "sign_extend", Sig: "i:=", Fold: foldSignExtend},
	OpBitcast:    {Name: "bitcast", Sig: "*:*", Fold: foldSameBits},
	OpCmp:        {Name: "cmp", Sig: "w:*=", Fold: foldCmp},
	OpSelect:     {Name: "select", Sig: "*:==w"},

	OpFAdd:      {Name: "fadd", Sig: "f:==", Commutative: true, Fold: foldFAdd},
	OpFSub:      {Name: "fsub", Sig: "f:==", Fold: foldFSub},
	OpFMul:      {Name: "fmul", Sig: "f:==", Commutative: true, Fold: foldFMul},
	OpFDiv:      {Name: "fdiv", Sig: "f:==", Fold: foldFDiv},
	OpFMin:      {Name: "fmin", Sig: "f:==", Commutative: true, Fold: foldFMin},
	OpFMax:      {Name: "fmax", Sig: "f:==", Commutative: true, Fold: foldFMax},
	OpFCopySign: {Name: "fcopysign", Sig: "f:==", Fold: foldFCopySign},
	OpFAbs:      {Name: "fabs", Sig: "f:=", Fold: foldFAbs},
	OpFNeg:      {Name: "fneg", Sig: "f:=", Fold: foldFNeg},
	OpFSqrt:     {Name: "fsqrt", Sig: "f:=", Fold: foldFloat(math.Sqrt)},
	OpFCeil:     {Name: "fceil", Sig: "f:=", Fold: foldFloat(math.Ceil)},
	OpFFloor:    {Name: "ffloor", Sig: "f:=", Fold: foldFloat(math.Floor)},
	OpFTrunc:    {Name: "ftrunc", Sig: "f:=", Fold: foldFloat(math.Trunc)},
	OpFNearest:  {Name: "fnearest", Sig: "f:=", Fold: foldFloat(math.RoundToEven)},
	OpFConvert:  {Name: "fconvert", Sig: "f:f", Fold: foldFConvert},
	OpConvertS:  {Name: "convert_s", Sig: "f:i", Fold: foldConvertS},
	OpConvertU:  {Name: "convert_u", Sig: "f:i", Fold: foldConvertU},
	OpTruncS:    {Name: "trunc_s", Sig: "i:f", Fold: foldTruncS},
	OpTruncU:    {Name: "trunc_u", Sig: "i:f", Fold: foldTruncU},
	OpTruncSatS: {Name: "trunc_sat_s", Sig: "i:f", Fold: foldTruncS},
	OpTruncSatU: {Name: "trunc_sat_u", Sig: "i:f", Fold: foldTruncU},

	OpLoad:  {Name: "load", Sig: "*:lx"},
	OpLoadS: {Name: "load_s", Sig: "i:lx"},
	OpStore: {Name: "store", Sig: "-:*lx", Effects: Writes},

	OpRefAt:     {Name: "ref_at", Sig: "r:w", Effects: Pinned},
	OpRefOffset: {Name: "ref_offset", Sig: "w:r", Effects: Pinned},
	OpGetRoot:   {Name: "get_root", Sig: "x:", Effects: Reads},
	OpSetRoot:   {Name: "set_root", Sig: "-:x", Effects: Writes},

	OpCall:   {Name: "call", Sig: "?:l.", Effects: Reads | Writes | MayTrap},
	OpTrapIf: {Name: "trap_if", Sig: "-:w", Effects: MayTrap},

	OpJump:     {Name: "jump", Sig: "-:", Effects: Terminates},
	OpBranch:   {Name: "branch", Sig: "-:w", Effects: Terminates},
	OpSwitch:   {Name: "switch", Sig: "-:w", Effects: Terminates},
	OpCatch:    {Name: "catch", Sig: "-:", Effects: Terminates},
	OpReturn:   {Name: "return", Sig: "-:.", Effects: Terminates},
	OpTailCall: {Name: "tail_call", Sig: "-:l.", Effects: Terminates | Reads | Writes | MayTrap},
	OpTrap:     {Name: "trap", Sig: "-:", Effects: Terminates | MayTrap},
}
