package ssatest

import (
	"errors"
	"math"
	"math/big"
	"math/bits"

	"github.com/ingot-wasm/ingot/ssa"
)

// Compute evaluates a scalar op on zero-extended bits, where from is the type of
// its first operand. It shares no code with constant folding, which it checks.
// Every NaN that arithmetic makes is the same one.
func Compute(in *ssa.Inst, from ssa.Type, x, y uint64) (result uint64, err error) {
	switch {
	case in.Op == ssa.OpCmp:
		if compare(in.Cond, from, x, y) {
			result = 1
		}
	case in.Op == ssa.OpBitcast:
		result = x
	case in.Op == ssa.OpConvertS:
		result = round(new(big.Float).SetInt64(signed(x, from.Size())), in.Type)
	case in.Op == ssa.OpConvertU:
		result = round(new(big.Float).SetUint64(x), in.Type)
	case from.IsInt():
		result, err = computeInt(in, from, x, y)
	case in.Type.IsInt():
		result = truncate(toFloat(from, x), in.Type, in.Op == ssa.OpTruncS || in.Op == ssa.OpTruncSatS)
	default:
		result = computeFloat(in, from, x, y)
	}
	return fit(word{low: result}, in.Type).low, err
}

func signed(x uint64, size uint8) int64 {
	switch size {
	case 1:
		return int64(int8(x))
	case 2:
		return int64(int16(x))
	case 4:
		return int64(int32(x))
	}
	return int64(x)
}

func computeInt(in *ssa.Inst, t ssa.Type, x, y uint64) (uint64, error) {
	sx, sy, count := signed(x, t.Size()), signed(y, t.Size()), int(y%uint64(t.Bits()))
	switch in.Op {
	case ssa.OpAdd:
		return x + y, nil
	case ssa.OpSub:
		return x - y, nil
	case ssa.OpMul:
		return x * y, nil
	case ssa.OpMulHighS:
		product := new(big.Int).Mul(big.NewInt(sx), big.NewInt(sy))
		return uint64(product.Rsh(product, 64).Int64()), nil
	case ssa.OpMulHighU:
		high, _ := bits.Mul64(x, y)
		return high, nil
	case ssa.OpDivS, ssa.OpDivU, ssa.OpRemS, ssa.OpRemU:
		return divide(in.Op, t, x, y)
	case ssa.OpAnd:
		return x & y, nil
	case ssa.OpOr:
		return x | y, nil
	case ssa.OpXor:
		return x ^ y, nil
	case ssa.OpShl:
		return x << count, nil
	case ssa.OpShrS:
		return uint64(sx >> count), nil
	case ssa.OpShrU:
		return x >> count, nil
	case ssa.OpRotl:
		return rotate(t, x, count), nil
	case ssa.OpRotr:
		return rotate(t, x, -count), nil
	case ssa.OpClz:
		return uint64(bits.LeadingZeros64(x) - 64 + t.Bits()), nil
	case ssa.OpCtz:
		return uint64(bits.TrailingZeros64(x | 1<<t.Bits())), nil
	case ssa.OpPopcnt:
		return uint64(bits.OnesCount64(x)), nil
	case ssa.OpExtendS:
		return uint64(sx), nil
	case ssa.OpSignExtend:
		return uint64(signed(x, in.Size)), nil
	case ssa.OpWrap, ssa.OpExtendU:
		return x, nil
	}
	return 0, errors.New("not an integer op")
}

func rotate(t ssa.Type, x uint64, count int) uint64 {
	if t == ssa.I32 {
		return uint64(bits.RotateLeft32(uint32(x), count))
	}
	return bits.RotateLeft64(x, count)
}

func divide(op ssa.Op, t ssa.Type, x, y uint64) (uint64, error) {
	sx, sy := signed(x, t.Size()), signed(y, t.Size())
	switch {
	case y == 0:
		return 0, errors.New("division by zero")
	case op == ssa.OpDivU:
		return x / y, nil
	case op == ssa.OpRemU:
		return x % y, nil
	case sy == -1 && x == 1<<(t.Bits()-1):
		return 0, errors.New("division overflows")
	case op == ssa.OpDivS:
		return uint64(sx / sy), nil
	}
	return uint64(sx % sy), nil
}

func compare(cond ssa.Cond, t ssa.Type, x, y uint64) bool {
	sx, sy, fx, fy := signed(x, t.Size()), signed(y, t.Size()), toFloat(t, x), toFloat(t, y)
	return [...]bool{
		ssa.Eq: x == y, ssa.Ne: x != y,
		ssa.LtS: sx < sy, ssa.GeS: sx >= sy, ssa.GtS: sx > sy, ssa.LeS: sx <= sy,
		ssa.LtU: x < y, ssa.GeU: x >= y, ssa.GtU: x > y, ssa.LeU: x <= y,
		ssa.FEq: fx == fy, ssa.FNe: fx != fy,
		ssa.FLt: fx < fy, ssa.FNotLt: !(fx < fy), ssa.FGt: fx > fy, ssa.FNotGt: !(fx > fy),
		ssa.FLe: fx <= fy, ssa.FNotLe: !(fx <= fy), ssa.FGe: fx >= fy, ssa.FNotGe: !(fx >= fy),
	}[cond]
}

func toFloat(t ssa.Type, x uint64) float64 {
	if t == ssa.F32 {
		return float64(math.Float32frombits(uint32(x)))
	}
	return math.Float64frombits(x)
}

func fromFloat(t ssa.Type, x float64) uint64 {
	if math.IsNaN(x) {
		x = math.NaN()
	}
	if t == ssa.F32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

func round(x *big.Float, t ssa.Type) uint64 {
	if t == ssa.F32 {
		nearest, _ := x.Float32()
		return uint64(math.Float32bits(nearest))
	}
	nearest, _ := x.Float64()
	return math.Float64bits(nearest)
}

func truncate(x float64, t ssa.Type, isSigned bool) uint64 {
	if math.IsNaN(x) {
		return 0
	}
	if isSigned {
		n, _ := big.NewFloat(x).Int64()
		return uint64(max(min(n, 1<<(t.Bits()-1)-1), -1<<(t.Bits()-1)))
	}
	n, _ := big.NewFloat(x).Uint64()
	return min(n, 1<<t.Bits()-1)
}

func computeFloat(in *ssa.Inst, t ssa.Type, x, y uint64) uint64 {
	sign := uint64(1) << (t.Bits() - 1)
	switch in.Op {
	case ssa.OpFAbs:
		return x &^ sign
	case ssa.OpFNeg:
		return x ^ sign
	case ssa.OpFCopySign:
		return x&^sign | y&sign
	}
	if t == ssa.F32 {
		return fromFloat(in.Type, float64(arithmetic(in.Op, float32(toFloat(t, x)), float32(toFloat(t, y)))))
	}
	return fromFloat(in.Type, arithmetic(in.Op, toFloat(t, x), toFloat(t, y)))
}

var unaryFloatOps = map[ssa.Op]func(float64) float64{
	ssa.OpFSqrt: math.Sqrt, ssa.OpFCeil: math.Ceil, ssa.OpFFloor: math.Floor,
	ssa.OpFTrunc: math.Trunc, ssa.OpFNearest: math.RoundToEven,
	ssa.OpFConvert: func(x float64) float64 { return x },
}

func arithmetic[F float32 | float64](op ssa.Op, x, y F) F {
	switch op {
	case ssa.OpFAdd:
		return x + y
	case ssa.OpFSub:
		return x - y
	case ssa.OpFMul:
		return x * y
	case ssa.OpFDiv:
		return x / y
	case ssa.OpFMin:
		return min(x, y)
	case ssa.OpFMax:
		return max(x, y)
	}
	return F(unaryFloatOps[op](float64(x)))
}
