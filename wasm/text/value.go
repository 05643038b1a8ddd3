package text

import (
	"fmt"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// Value is an argument in a script, or a pattern for an expected result.
type Value struct {
	// Type is a number, the vector, or a nullable reference to an abstract heap
	// type: AnyRef for (ref.host N), StructRef for (ref.struct), and so on. It is
	// zero for (either ...), and for a null that names no abstract type.
	Type wasm.ValType
	// Lo holds a number's bits, zero-extended, or the N of (ref.extern N) or
	// (ref.host N), which are the same host value seen from two hierarchies.
	// A vector has its low half there and the other in Hi.
	Lo, Hi uint64
	// Shape is how a vector was written.
	Shape Shape
	// NaN replaces the bits of a float, at index 0, or of a vector's float lanes.
	NaN [4]NaNPattern
	// Null is set for (ref.null ...), and NonNull for (ref.func), (ref.struct)
	// and the like, which stand for any reference of Type but null.
	Null, NonNull bool
	// Either holds the patterns of (either ...), of which one must match.
	Either []Value
}

// NaNPattern stands for a set of NaNs, of either sign.
type NaNPattern uint8

// The patterns.
const (
	ExactBits     NaNPattern = iota // no pattern
	CanonicalNaN                    // only the payload's top bit is set
	ArithmeticNaN                   // at least that bit is set
)

var nanPatternNames = [...]string{CanonicalNaN: "nan:canonical", ArithmeticNaN: "nan:arithmetic"}

// Shape divides a vector into lanes.
type Shape struct {
	Bits  int // of a lane
	Float bool
}

var shapes = map[string]Shape{
	"i8x16": {8, false}, "i16x8": {16, false}, "i32x4": {32, false}, "i64x2": {64, false},
	"f32x4": {32, true}, "f64x2": {64, true},
}

// Lanes returns the number of lanes.
func (s Shape) Lanes() int { return 128 / s.Bits }

func (s Shape) String() string {
	if s.Float {
		return fmt.Sprintf("f%dx%d", s.Bits, s.Lanes())
	}
	return fmt.Sprintf("i%dx%d", s.Bits, s.Lanes())
}

// lane extracts lane i of a vector.
func (s Shape) lane(lo, hi uint64, i int) uint64 {
	first := i * s.Bits
	if first >= 64 {
		lo, first = hi, first-64
	}
	return lo >> first & (1<<s.Bits - 1)
}

// layout treats a number as a vector of one lane.
func (v Value) layout() (shape Shape, lanes int) {
	switch v.Type {
	case wasm.I32, wasm.F32:
		return Shape{32, v.Type == wasm.F32}, 1
	case wasm.V128:
		if shape = v.Shape; shape.Bits == 0 {
			shape.Bits = 32
		}
		return shape, shape.Lanes()
	}
	return Shape{64, v.Type == wasm.F64}, 1
}

// MatchesBits reports whether a number or vector of v's type with these bits is
// one that v stands for. Bits beyond the type's width are ignored.
func (v Value) MatchesBits(lo, hi uint64) bool {
	shape, lanes := v.layout()
	for i := range lanes {
		got, want := shape.lane(lo, hi, i), shape.lane(v.Lo, v.Hi, i)
		if shape.Float && v.NaN[i] != ExactBits {
			format := floatFormatOf(shape.Bits)
			got, want = got&^format.sign(), format.canonicalNaN()
			if v.NaN[i] == ArithmeticNaN {
				got &= want
			}
		}
		if got != want {
			return false
		}
	}
	return true
}

// String writes the value as a script would.
func (v Value) String() string {
	if len(v.Either) > 0 {
		return "(either " + strings.Trim(fmt.Sprint(v.Either), "[]") + ")"
	}
	if v.Type == 0 && v.Null {
		return "(ref.null)"
	}
	if v.Type.IsRef() {
		switch heap := v.Type.Heap().String(); {
		case v.Null:
			return "(ref.null " + heap + ")"
		case v.NonNull:
			return "(ref." + heap + ")"
		case v.Type == wasm.AnyRef:
			return fmt.Sprintf("(ref.host %d)", v.Lo)
		default:
			return fmt.Sprintf("(ref.%s %d)", heap, v.Lo)
		}
	}
	shape, lanes := v.layout()
	words := []string{v.Type.String() + ".const"}
	if v.Type == wasm.V128 {
		words = append(words, shape.String())
	}
	for i := range lanes {
		switch bits := shape.lane(v.Lo, v.Hi, i); {
		case !shape.Float:
			words = append(words, formatInt(bits, shape.Bits))
		case v.NaN[i] != ExactBits:
			words = append(words, nanPatternNames[v.NaN[i]])
		default:
			words = append(words, formatFloat(bits, shape.Bits))
		}
	}
	return "(" + strings.Join(words, " ") + ")"
}
