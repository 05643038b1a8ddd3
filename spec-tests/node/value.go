package node

import (
	"strconv"
	"strings"

	"github.com/ingot-wasm/ingot/spec-tests/machine"
	"github.com/ingot-wasm/ingot/wasm"
)

// Values travel as words of text. A number is its bits in decimal, and a vector
// two such. A reference is "null", "h" and the host's number, "i" and an i31's,
// or "object". JavaScript cannot hold an exception, so one is 0 for null, or 1.

func toWords(values []machine.Value) (words []string) {
	for _, v := range values {
		low := strconv.FormatUint(v.Bits[0], 10)
		switch {
		case v.Type == wasm.V128:
			words = append(words, low, strconv.FormatUint(v.Bits[1], 10))
		case v.IsNull():
			words = append(words, "null")
		case !v.Type.IsRef():
			words = append(words, low)
		case v.Referent == machine.I31:
			words = append(words, "i"+strconv.FormatUint(v.Bits[0]>>1, 10))
		default:
			words = append(words, "h"+low)
		}
	}
	return words
}

// fromWords gives every struct or array as a struct, since JavaScript cannot tell them apart.
func fromWords(m *wasm.Module, types []wasm.ValType, words []string) (values []machine.Value, err error) {
	next := func() (kind byte, bits uint64) {
		word := words[0]
		if words = words[1:]; word != "null" && word != "object" && err == nil {
			bits, err = strconv.ParseUint(strings.TrimLeft(word, "hi"), 10, 64)
		}
		return word[0], bits
	}
	for _, t := range types {
		kind, bits := next()
		v := machine.NewValue(t, bits, 0)
		if t.IsRef() {
			v.Type = wasm.RefType(m.Top(t.Heap()), true)
		}
		switch {
		case t == wasm.V128:
			_, v.Bits[1] = next()
		case kind == 'i':
			v.Referent, v.Bits[0] = machine.I31, bits<<1|1
		case kind == 'o' && v.Type == wasm.FuncRef:
			v.Referent, v.Bits[0] = machine.Func, 1
		case kind == 'o':
			v.Referent, v.Bits[0] = machine.Struct, 1
		case v.Type == wasm.ExnRef && bits != 0:
			v.Referent = machine.Exception
		}
		values = append(values, v)
	}
	return values, err
}
