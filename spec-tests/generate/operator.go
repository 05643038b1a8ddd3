package generate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// opSet lists instructions by the type that they give or store. It is read from
// the decoder's table, so that no instruction can be forgotten.
type opSet struct {
	operators, loads, stores map[wasm.ValType][]*wasm.OpInfo
}

var scalarOps, allOps = collectOps(false), collectOps(true)

func collectOps(simd bool) opSet {
	s := opSet{map[wasm.ValType][]*wasm.OpInfo{}, map[wasm.ValType][]*wasm.OpInfo{}, map[wasm.ValType][]*wasm.OpInfo{}}
	for op := wasm.OpInvalid + 1; op < wasm.NumOpcodes; op++ {
		info := op.Info()
		t := info.Type
		if t == nil || info.Feature != wasm.V2 || len(t.Params) == 0 || info.Prefix == wasm.PrefixVector && !simd {
			continue
		}
		switch {
		case info.Width > 0 && len(t.Results) == 0:
			s.stores[t.Params[1]] = append(s.stores[t.Params[1]], info)
		case info.Width > 0:
			s.loads[t.Results[0]] = append(s.loads[t.Results[0]], info)
		case len(t.Results) == 1 && (info.Imm == wasm.ImmNone || info.Imm == wasm.ImmLane || info.Imm == wasm.ImmShuffle):
			s.operators[t.Results[0]] = append(s.operators[t.Results[0]], info)
		}
	}
	return s
}

func (g *generator) ops() *opSet {
	if g.simd {
		return &allOps
	}
	return &scalarOps
}

// operator writes any instruction that computes a t from its operands.
func (f *function) operator(t wasm.ValType) string {
	if t.IsRef() {
		return f.allocate(t)
	}
	op := pick(f, f.ops().operators[t]...)
	if !slices.Contains(f.types, op.Type.Params[0]) && f.chance(85) {
		op = pick(f, f.ops().operators[t]...)
	}
	shape, name, _ := strings.Cut(op.Name, ".")
	switch {
	case isInteger(t) && (strings.HasPrefix(name, "div") || strings.HasPrefix(name, "rem")):
		return form(op.Name, f.expression(t), f.divisor(t))
	case isInteger(t) && strings.HasPrefix(name, "trunc_f") && !f.risky():
		return form(op.Name, f.convertible(op.Type.Params[0]))
	}
	parts := []string{op.Name + f.laneImmediates(op)}
	for i, param := range op.Type.Params {
		operand := f.expression(param)
		if t == wasm.V128 || strings.HasPrefix(name, "reinterpret") || name == "copysign" && i == 1 {
			operand = f.canonical(param, operand)
		}
		parts = append(parts, operand)
	}
	if t == wasm.V128 && shape[0] == 'f' && makesNaN(name) {
		return f.canonicalLanes(shape, form(parts...))
	}
	return form(parts...)
}

// makesNaN reports whether a float vector instruction may choose a NaN's bits.
func makesNaN(name string) bool {
	switch name {
	case "splat", "replace_lane", "abs", "neg", "pmin", "pmax", "eq", "ne", "lt", "le", "gt", "ge":
		return false
	}
	return !strings.HasPrefix(name, "convert")
}

// convertible gives a float that any integer type can hold, unless it is a NaN.
func (f *function) convertible(t wasm.ValType) string {
	return typed(t, "min", typed(t, "abs", f.expression(t)), typed(t, "const", "2147483520"))
}

func (f *function) divisor(t wasm.ValType) string {
	switch {
	case f.risky():
		return f.expression(t)
	case f.chance(60):
		n := int64(integerBits(f.Rand, bitWidth(t)))
		if n == 0 || f.chance(30) {
			n = pick[int64](f, 2, 3, 5, 6, 7, 10, 12, 14, 25, 100, 641, 1000, 1000000007, -2, -3, -7)
		}
		return integer(t, n)
	}
	return typed(t, "or", f.expression(t), integer(t, 1))
}

func (g *generator) laneImmediates(op *wasm.OpInfo) string {
	switch op.Imm {
	case wasm.ImmLane, wasm.ImmMemArgLane:
		return " " + strconv.Itoa(g.IntN(int(op.Lanes)))
	case wasm.ImmShuffle:
		return g.shuffle()
	}
	return ""
}

// shuffle writes sixteen lane indices. Most follow a pattern that some machine
// instruction has, and some miss such a pattern by one byte.
func (g *generator) shuffle() string {
	width := pick(g, 1, 2, 4, 8)
	lanes := 16 / width
	base, half := g.IntN(2*lanes), g.IntN(2)
	lane := pick(g,
		func(int) int { return g.IntN(2 * lanes) },
		func(int) int { return g.IntN(lanes) },
		func(int) int { return base },                             // broadcast
		func(i int) int { return base + i },                       // window
		func(i int) int { return (base + i) % lanes },             // rotation
		func(i int) int { return i + g.IntN(2)*lanes },            // blend
		func(i int) int { return i/2 + half*lanes/2 + i%2*lanes }, // interleave
		func(i int) int { return 2*i + half },                     // even or odd lanes
		func(i int) int { return lanes - 1 - i },
		func(i int) int { return g.IntN(lanes) + 2*i/lanes*lanes }, // a half from each
	)
	swap, stray := pick(g, 0, 0, 16), g.IntN(100)
	var s strings.Builder
	for i := range lanes {
		first := lane(i) * width
		for b := range width {
			index := (first + b + swap) % 32
			if i*width+b == stray {
				index = g.IntN(32)
			}
			s.WriteString(" " + strconv.Itoa(index))
		}
	}
	return s.String()
}
