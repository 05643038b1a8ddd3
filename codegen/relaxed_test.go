package codegen_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/wasm"
)

type vector [16]byte

func (v vector) String() string {
	return fmt.Sprintf("(v128.const i64x2 %#x %#x)", v.lane(8, 0), v.lane(8, 1))
}

func (v vector) lane(size, i int) uint64 {
	var word [8]byte
	copy(word[:size], v[i*size:])
	return binary.LittleEndian.Uint64(word[:])
}

func (v vector) float(size, i int) float64 {
	if size == 4 {
		return float64(math.Float32frombits(uint32(v.lane(size, i))))
	}
	return math.Float64frombits(v.lane(size, i))
}

func ofLanes(size int, lane func(i int) uint64) (v vector) {
	for i := range len(v) / size {
		copy(v[i*size:], binary.LittleEndian.AppendUint64(nil, lane(i))[:size])
	}
	return v
}

func floatBits(size int, x float64) uint64 {
	switch {
	case math.IsNaN(x):
		return map[int]uint64{4: 0x7fc0 << 16, 8: 0x7ff8 << 48}[size]
	case size == 4:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// relaxedModel is the table in docs/instructions.md.
func relaxedModel(cpu, name string, a, b, c vector) vector {
	shape, op, _ := strings.Cut(name, ".relaxed_")
	size, arm := map[string]int{"i8x16": 1, "i16x8": 2, "i32x4": 4, "i64x2": 8, "f32x4": 4, "f64x2": 8}[shape], cpu == "armv8.0"
	dot := func(i int) int {
		second := func(j int) int { return map[bool]int{true: int(int8(b[j])), false: int(b[j])}[arm] }
		return min(max(int(int8(a[2*i]))*second(2*i)+int(int8(a[2*i+1]))*second(2*i+1), math.MinInt16), math.MaxInt16)
	}
	return ofLanes(size, func(i int) uint64 {
		x, y, z := a.lane(size, i), b.lane(size, i), c.lane(size, i)
		switch op {
		case "swizzle":
			if y >= 128 || arm && y >= 16 {
				return 0
			}
			return uint64(a[y%16])
		case "laneselect":
			if cpu == "x86-64-v3" && size == 2 {
				z = z & 0x8080 >> 7 * 0xff
			} else if cpu == "x86-64-v3" {
				z = -(z >> (8*size - 1))
			}
			return x&z | y&^z
		case "q15mulr_s":
			product := (int(int16(x))*int(int16(y)) + 1<<14) >> 15
			if arm {
				product = min(product, math.MaxInt16)
			}
			return uint64(product)
		case "dot_i8x16_i7x16_s":
			return uint64(dot(i))
		case "dot_i8x16_i7x16_add_s":
			return uint64(dot(2*i)+dot(2*i+1)) + z
		case "min", "max":
			p, q := a.float(size, i), b.float(size, i)
			if arm {
				return floatBits(size, map[string]float64{"min": min(p, q), "max": max(p, q)}[op])
			}
			return map[bool]uint64{true: x, false: y}[op == "min" && p < q || op == "max" && p > q]
		case "madd":
			return multiplyAdd(size, cpu != "x86-64-v2", a.float(size, i), b.float(size, i), c.float(size, i))
		case "nmadd":
			return multiplyAdd(size, cpu != "x86-64-v2", -a.float(size, i), b.float(size, i), c.float(size, i))
		}
		if from := floatSize(name); i < len(a)/from {
			return truncate(a.float(from, i), strings.Contains(op, "_u"), arm)
		}
		return 0
	})
}

// floatSize is that of an instruction's float lanes, or 0.
func floatSize(name string) int {
	return 4*strings.Count(name, "f32x4") + 8*strings.Count(name, "f64x2")
}

func multiplyAdd(size int, fused bool, x, y, z float64) uint64 {
	precision := map[int]uint{4: 24, 8: 53}[size]
	product := new(big.Float).SetPrec(map[bool]uint{true: 2 * precision, false: precision}[fused]).Mul(big.NewFloat(x), big.NewFloat(y))
	sum, _ := new(big.Float).SetPrec(precision).Add(product, big.NewFloat(z)).Float64()
	return floatBits(size, sum)
}

func truncate(x float64, unsigned, arm bool) uint64 {
	least, most := float64(math.MinInt32), float64(math.MaxInt32)
	if unsigned {
		least, most = 0, math.MaxUint32
	}
	switch x = math.Trunc(x); {
	case !unsigned && !arm && (math.IsNaN(x) || x > most):
		return 1 << 31
	case math.IsNaN(x):
		return 0
	}
	return uint64(int64(min(max(x, least), most)))
}

// relaxedOperand is mostly of lanes for which the specification leaves a choice.
func relaxedOperand(r *rand.Rand, name string) vector {
	size := floatSize(name)
	switch {
	case strings.Contains(name, "madd"):
		return ofLanes(size, func(int) uint64 { return floatBits(size, r.NormFloat64()) })
	case size != 0:
		floats := []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(-1), -1.5, 2.5, 1 << 31, -1 << 31, 3e9, -3e9, 1 << 32}
		return ofLanes(size, func(int) uint64 { return floatBits(size, floats[r.IntN(len(floats))]) })
	}
	return ofLanes(2, func(int) uint64 {
		return []uint64{0, 0xffff, 0x8000, 0x8080, 0x7f7f, 0x0311, r.Uint64(), r.Uint64()}[r.IntN(8)]
	})
}

// An instruction gives one result on a baseline, however its operands arrive.
func TestRelaxedInstructionsKeepToTheirChoice(t *testing.T) {
	eachCPU(t, func(s *trial, cpu string) {
		s.fields.WriteString("(memory 1)")
		r := rand.New(rand.NewPCG(1, 2))
		for op := range wasm.NumOpcodes {
			if info := op.Info(); strings.Contains(info.Name, "relaxed") {
				for i := range 30 {
					tryRelaxed(s, r, cpu, info, i%10 == 0)
				}
			}
		}
	})
}

func tryRelaxed(s *trial, r *rand.Rand, cpu string, info *wasm.OpInfo, crowds bool) {
	values := make([]vector, 3) // the parameters, and then the constants
	var sources [3]int
	var stores, operands string
	for i := range info.Type.Params {
		switch sources[i] = r.IntN(3); r.IntN(4) {
		case 0:
			sources[i], values = len(values), append(values, relaxedOperand(r, info.Name))
			operands += values[sources[i]].String()
		case 1:
			stores += fmt.Sprintf("(v128.store (i32.const %d) (local.get %d))", 16*i+1, sources[i])
			operands += fmt.Sprintf("(v128.load offset=%d (local.get $zero))", 16*i+1)
		default:
			operands += fmt.Sprintf("(local.get %d)", sources[i])
		}
	}
	locals, code := "", "(local.set $result ("+info.Name+operands+"))"
	if crowds {
		locals, code = crowded("f64", code)
	}
	kept := r.IntN(3)
	name := s.export(fmt.Sprintf("(param v128 v128 v128) (param $zero i32) (result v128 v128) (local $result v128) %s %s %s (local.get $result) (local.get %d)",
		locals, stores, code, kept))
	for range 3 {
		for i := range 3 {
			values[i] = relaxedOperand(r, info.Name)
		}
		want := relaxedModel(cpu, info.Name, values[sources[0]], values[sources[1]], values[sources[2]])
		s.expect(name, fmt.Sprint(values[0], values[1], values[2], constant("i32", 0)), fmt.Sprint(want, values[kept]))
	}
}
