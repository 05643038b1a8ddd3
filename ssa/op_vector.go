package ssa

// The generic vector ops. They compute as WebAssembly's do. Size is the size of
// a lane in bytes; where operand and result lanes differ, each op says which.
//
// There are no vector memory ops. An OpLoad of V128 with Size 4 or 8 clears the
// rest, and the other forms are a load or store beside an op from this list.
const (
	OpVSplat    Op = FirstVectorOp + iota // of a scalar's low Size bytes
	OpVExtract                            // lane number Lane, zero-extended
	OpVExtractS                           // the same, sign-extended from Size 1 or 2
	OpVInsert                             // the vector, with the scalar in lane number Lane
	OpVShuffle                            // the third operand is a constant of byte numbers below 32
	OpVSwizzle

	// These have no Size.
	OpVNot
	OpVAnd
	OpVAndNot // the first operand and not the second
	OpVOr
	OpVXor
	OpVBitSelect // the first operand where the third has ones, else the second
	OpVAnyTrue

	OpVAllTrue
	OpVBitmask
	OpVCmp // all ones in each lane where Cond holds; a float relation means float lanes

	OpVAbs
	OpVNeg
	OpVPopcnt
	OpVAdd
	OpVSub
	OpVMul
	OpVAddSatS
	OpVAddSatU
	OpVSubSatS
	OpVSubSatU
	OpVMinS
	OpVMinU
	OpVMaxS
	OpVMaxU
	OpVAverageU
	OpVQ15Mul
	OpVShl // by an I32, modulo the bits in a lane
	OpVShrS
	OpVShrU

	// Size is that of the result's lanes.
	OpVNarrowS
	OpVNarrowU
	OpVExtendLowS
	OpVExtendLowU
	OpVExtendHighS
	OpVExtendHighU
	OpVExtMulLowS
	OpVExtMulLowU
	OpVExtMulHighS
	OpVExtMulHighU
	OpVExtAddPairsS
	OpVExtAddPairsU
	OpVDot
	OpVDemote
	OpVPromote

	OpVFAdd
	OpVFSub
	OpVFMul
	OpVFDiv
	OpVFMin
	OpVFMax
	OpVFPMin
	OpVFPMax
	OpVFAbs
	OpVFNeg
	OpVFSqrt
	OpVFCeil
	OpVFFloor
	OpVFTrunc
	OpVFNearest

	// Size is that of the float lanes. The integer lanes have 32 bits, so with
	// Size 8 only the low two are read, or the high two are cleared.
	OpVConvertS
	OpVConvertU
	OpVTruncSatS
	OpVTruncSatU

	// The relaxed ops. A target fixes one of the results that WebAssembly allows,
	// so no pass may fold them, or turn them into their exact namesakes.
	OpVRelaxedSwizzle
	OpVRelaxedSelect // the mask is last
	OpVRelaxedQ15Mul
	OpVRelaxedDot // of bytes; the second operand's may be signed or unsigned
	OpVRelaxedMin
	OpVRelaxedMax
	OpVRelaxedTruncS // Size is that of the float lanes
	OpVRelaxedMulAdd // the addend is last
	OpVRelaxedNegMulAdd

	endVectorOps
)

var vectorOps = [endVectorOps]OpInfo{
	OpVSplat:    {Name: "vsplat", Sig: "v:*"},
	OpVExtract:  {Name: "vextract", Sig: "*:v"},
	OpVExtractS: {Name: "vextract_s", Sig: "w:v"},
	OpVInsert:   {Name: "vinsert", Sig: "v:v*"},
	OpVShuffle:  {Name: "vshuffle", Sig: "v:vvv"},
	OpVSwizzle:  {Name: "vswizzle", Sig: "v:vv"},

	OpVNot:       {Name: "vnot", Sig: "v:v"},
	OpVAnd:       {Name: "vand", Sig: "v:vv", Commutative: true},
	OpVAndNot:    {Name: "vand_not", Sig: "v:vv"},
	OpVOr:        {Name: "vor", Sig: "v:vv", Commutative: true},
	OpVXor:       {Name: "vxor", Sig: "v:vv", Commutative: true},
	OpVBitSelect: {Name: "vbit_select", Sig: "v:vvv"},
	OpVAnyTrue:   {Name: "vany_true", Sig: "w:v"},

	OpVAllTrue: {Name: "vall_true", Sig: "w:v"},
	OpVBitmask: {Name: "vbitmask", Sig: "w:v"},
	OpVCmp:     {Name: "vcmp", Sig: "v:vv"},

	OpVAbs:      {Name: "vabs", Sig: "v:v"},
	OpVNeg:      {Name: "vneg", Sig: "v:v"},
	OpVPopcnt:   {Name: "vpopcnt", Sig: "v:v"},
	OpVAdd:      {Name: "vadd", Sig: "v:vv", Commutative: true},
	OpVSub:      {Name: "vsub", Sig: "v:vv"},
	OpVMul:      {Name: "vmul", Sig: "v:vv", Commutative: true},
	OpVAddSatS:  {Name: "vadd_sat_s", Sig: "v:vv", Commutative: true},
	OpVAddSatU:  {Name: "vadd_sat_u", Sig: "v:vv", Commutative: true},
	OpVSubSatS:  {Name: "vsub_sat_s", Sig: "v:vv"},
	OpVSubSatU:  {Name: "vsub_sat_u", Sig: "v:vv"},
	OpVMinS:     {Name: "vmin_s", Sig: "v:vv", Commutative: true},
	OpVMinU:     {Name: "vmin_u", Sig: "v:vv", Commutative: true},
	OpVMaxS:     {Name: "vmax_s", Sig: "v:vv", Commutative: true},
	OpVMaxU:     {Name: "vmax_u", Sig: "v:vv", Commutative: true},
	OpVAverageU: {Name: "vaverage_u", Sig: "v:vv", Commutative: true},
	OpVQ15Mul:   {Name: "vq15mul", Sig: "v:vv", Commutative: true},
	OpVShl:      {Name: "vshl", Sig: "v:vw"},
	OpVShrS:     {Name: "vshr_s", Sig: "v:vw"},
	OpVShrU:     {Name: "vshr_u", Sig: "v:vw"},

	OpVNarrowS:      {Name: "vnarrow_s", Sig: "v:vv"},
	OpVNarrowU:      {Name: "vnarrow_u", Sig: "v:vv"},
	OpVExtendLowS:   {Name: "vextend_low_s", Sig: "v:v"},
	OpVExtendLowU:   {Name: "vextend_low_u", Sig: "v:v"},
	OpVExtendHighS:  {Name: "vextend_high_s", Sig: "v:v"},
	OpVExtendHighU:  {Name: "vextend_high_u", Sig: "v:v"},
	OpVExtMulLowS:   {Name: "vext_mul_low_s", Sig: "v:vv", Commutative: true},
	OpVExtMulLowU:   {Name: "vext_mul_low_u", Sig: "v:vv", Commutative: true},
	OpVExtMulHighS:  {Name: "vext_mul_high_s", Sig: "v:vv", Commutative: true},
	OpVExtMulHighU:  {Name: "vext_mul_high_u", Sig: "v:vv", Commutative: true},
	OpVExtAddPairsS: {Name: "vext_add_pairs_s", Sig: "v:v"},
	OpVExtAddPairsU: {Name: "vext_add_pairs_u", Sig: "v:v"},
	OpVDot:          {Name: "vdot", Sig: "v:vv", Commutative: true},
	OpVDemote:       {Name: "vdemote", Sig: "v:v"},
	OpVPromote:      {Name: "vpromote", Sig: "v:v"},

	OpVFAdd:     {Name: "vfadd", Sig: "v:vv", Commutative: true},
	OpVFSub:     {Name: "vfsub", Sig: "v:vv"},
	OpVFMul:     {Name: "vfmul", Sig: "v:vv", Commutative: true},
	OpVFDiv:     {Name: "vfdiv", Sig: "v:vv"},
	OpVFMin:     {Name: "vfmin", Sig: "v:vv", Commutative: true},
	OpVFMax:     {Name: "vfmax", Sig: "v:vv", Commutative: true},
	OpVFPMin:    {Name: "vfpmin", Sig: "v:vv"},
	OpVFPMax:    {Name: "vfpmax", Sig: "v:vv"},
	OpVFAbs:     {Name: "vfabs", Sig: "v:v"},
	OpVFNeg:     {Name: "vfneg", Sig: "v:v"},
	OpVFSqrt:    {Name: "vfsqrt", Sig: "v:v"},
	OpVFCeil:    {Name: "vfceil", Sig: "v:v"},
	OpVFFloor:   {Name: "vffloor", Sig: "v:v"},
	OpVFTrunc:   {Name: "vftrunc", Sig: "v:v"},
	OpVFNearest: {Name: "vfnearest", Sig: "v:v"},

	OpVConvertS:  {Name: "vconvert_s", Sig: "v:v"},
	OpVConvertU:  {Name: "vconvert_u", Sig: "v:v"},
	OpVTruncSatS: {Name: "vtrunc_sat_s", Sig: "v:v"},
	OpVTruncSatU: {Name: "vtrunc_sat_u", Sig: "v:v"},

	OpVRelaxedSwizzle:   {Name: "vrelaxed_swizzle", Sig: "v:vv"},
	OpVRelaxedSelect:    {Name: "vrelaxed_select", Sig: "v:vvv"},
	OpVRelaxedQ15Mul:    {Name: "vrelaxed_q15mul", Sig: "v:vv", Commutative: true},
	OpVRelaxedDot:       {Name: "vrelaxed_dot", Sig: "v:vv"},
	OpVRelaxedMin:       {Name: "vrelaxed_min", Sig: "v:vv"},
	OpVRelaxedMax:       {Name: "vrelaxed_max", Sig: "v:vv"},
	OpVRelaxedTruncS:    {Name: "vrelaxed_trunc_s", Sig: "v:v"},
	OpVRelaxedMulAdd:    {Name: "vrelaxed_mul_add", Sig: "v:vvv"},
	OpVRelaxedNegMulAdd: {Name: "vrelaxed_neg_mul_add", Sig: "v:vvv"},
}
