package machine

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// Value is a WebAssembly value. Bits holds the low half first, and is zero above
// the type's width.
//
// A reference holds nothing that depends on the engine. Its Type is the top of
// its hierarchy, or zero for a null that fits any. Its bits are 0 for null, n+1
// for the host's reference n, 2n+1 for the i31 n, and otherwise 1.
type Value struct {
	Type     wasm.ValType
	Bits     [2]uint64
	Referent Referent
}

// cellSize is the room that any value takes in a global or on its way to a call.
const cellSize = 16

// NewValue makes a value, ignoring the bits above its type's width.
func NewValue(t wasm.ValType, low, high uint64) Value {
	switch t {
	case wasm.V128:
		return Value{Type: t, Bits: [2]uint64{low, high}}
	case wasm.I32, wasm.F32:
		low = uint64(uint32(low))
	}
	return Value{Type: t, Bits: [2]uint64{low}}
}

// FromScript converts a script's value, which must not be a pattern.
func FromScript(v text.Value) Value {
	switch {
	case v.Type == 0:
		return Value{}
	case v.Null:
		return Value{Type: Hierarchy(v.Type)}
	case v.Type.IsRef():
		return NewValue(v.Type, v.Lo+1, 0)
	}
	return NewValue(v.Type, v.Lo, v.Hi)
}

// ParseLiteral reads what Literal writes, and any other number of the text format.
// Where the type allows an i31, a number is one.
func ParseLiteral(t wasm.ValType, literal string) (Value, error) {
	op := t.String() + ".const"
	switch {
	case t.IsRef() && literal == "null" && t.Nullable():
		return Value{Type: t}, nil
	case t.Heap() == wasm.HeapExtern:
		op = "ref.extern"
	case HoldsI31(t):
		op = "i32.const"
	case !t.Defaultable():
		return Value{}, fmt.Errorf("no value of type %s can be written, since only the module can make one", t)
	case t.IsRef():
		return Value{}, fmt.Errorf("%q is not a value of type %s, of which only null can be written", literal, t)
	}
	script, err := text.ParseScript("", fmt.Appendf(nil, `(invoke "" (%s %s))`, op, literal))
	if err != nil || literal == "" || strings.ContainsAny(literal, "();") || script.Commands[0].Action == nil {
		example := map[wasm.ValType]string{wasm.V128: `"i32x4 1 2 3 4"`, wasm.F32: "1.5", wasm.F64: "1.5"}[t]
		return Value{}, fmt.Errorf("%q is not a value of type %s, such as %s", literal, t, cmp.Or(example, "7"))
	}
	v := FromScript(script.Commands[0].Action.Args[0])
	if HoldsI31(t) {
		return NewI31(uint32(v.Bits[0])), nil
	}
	return v, nil
}

func (v Value) appendCell(cells []byte) []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(cells, v.Bits[0]), v.Bits[1])
}

// Bytes returns the value as memory would hold it, padded to 16 bytes.
func (v Value) Bytes() []byte { return v.appendCell(nil) }

// Lane returns one of the value's lanes of the given number of bits.
func (v Value) Lane(width, i int) uint64 {
	return v.Bits[i*width/64] >> (i * width % 64) & (math.MaxUint64 >> (64 - width))
}

// canonicalNaN has the exponent and the quiet bit of a float of that width.
func canonicalNaN(width int) uint64 {
	if width == 32 {
		return 0x7fc << 20
	}
	return 0x7ff8 << 48
}

// IsCanonicalNaN reports whether a float is a NaN with only its quiet bit set.
func IsCanonicalNaN(bits uint64, width int) bool { return bits&^(1<<(width-1)) == canonicalNaN(width) }

// IsArithmeticNaN reports whether a float is a quiet NaN.
func IsArithmeticNaN(bits uint64, width int) bool {
	return bits&canonicalNaN(width) == canonicalNaN(width)
}

// FormatFloat writes a float as the text format does, so that no bit is lost.
func FormatFloat(bits uint64, width int) string {
	x, fraction := math.Float64frombits(bits), bits&(1<<52-1)
	if width == 32 {
		x, fraction = float64(math.Float32frombits(uint32(bits))), bits&(1<<23-1)
	}
	sign := strings.Repeat("-", int(bits>>(width-1)))
	switch {
	case IsCanonicalNaN(bits, width):
		return sign + "nan"
	case math.IsNaN(x):
		return fmt.Sprintf("%snan:%#x", sign, fraction)
	case math.IsInf(x, 0):
		return sign + "inf"
	}
	return strconv.FormatFloat(x, 'g', -1, width)
}

// Literal writes the value without its type.
func (v Value) Literal() string {
	low := v.Bits[0]
	switch {
	case v.Type == wasm.I32:
		return strconv.Itoa(int(int32(low)))
	case v.Type == wasm.I64:
		return strconv.FormatInt(int64(low), 10)
	case v.Type == wasm.F32:
		return FormatFloat(low, 32)
	case v.Type == wasm.F64:
		return FormatFloat(low, 64)
	case v.Type == wasm.V128:
		return fmt.Sprintf("i32x4 0x%08x 0x%08x 0x%08x 0x%08x", v.Lane(32, 0), v.Lane(32, 1), v.Lane(32, 2), v.Lane(32, 3))
	case low == 0:
		return "null"
	case v.Referent == I31:
		return strconv.FormatUint(low>>1, 10)
	}
	return strconv.FormatUint(low-1, 10)
}

// String writes the value as a script does.
func (v Value) String() string {
	if v.Type == 0 || v.Type.IsRef() {
		return v.referenceString()
	}
	return fmt.Sprintf("(%s.const %s)", v.Type, v.Literal())
}

// FormatValues writes a list of values, or of patterns for them.
func FormatValues[T fmt.Stringer](values []T) string {
	if len(values) == 0 {
		return "no values"
	}
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = v.String()
	}
	return strings.Join(parts, " ")
}
