package amd64_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/wasm"
)

const (
	a, b, c   = "(local.get $a)", "(local.get $b)", "(local.get $c)"
	zeros     = "(v128.const i64x2 0 0)"
	ones      = "(v128.const i64x2 -1 -1)"
	loaded    = "(v128.load " + source + ")"
	upperHalf = "(i8x16.shuffle 8 9 10 11 12 13 14 15 0 0 0 0 0 0 0 0 " + c + " " + a + ")"
)

var intShapes = []string{"i8x16", "i16x8", "i32x4", "i64x2"}

// vectorOps lists the vector instructions that satisfy keep.
func vectorOps(keep func(*wasm.OpInfo) bool) (ops []*wasm.OpInfo) {
	for op := wasm.OpInvalid + 1; op < wasm.NumOpcodes; op++ {
		if info := op.Info(); info.Prefix == wasm.PrefixVector && info.Type != nil && info.Feature == wasm.V2 && keep(info) {
			ops = append(ops, info)
		}
	}
	return ops
}

func named(parts ...string) func(*wasm.OpInfo) bool {
	return func(op *wasm.OpInfo) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(op.Name, part) })
	}
}

// withLanes returns an instruction's text with each lane number that it allows.
func withLanes(op *wasm.OpInfo) []string {
	if op.Imm != wasm.ImmLane && op.Imm != wasm.ImmMemArgLane {
		return []string{op.Name}
	}
	texts := make([]string, op.Lanes)
	for lane := range texts {
		texts[lane] = op.Name + " " + strconv.Itoa(lane)
	}
	return texts
}

// operands returns the kinds of operand that selection tells apart.
func (p *program) operands(t wasm.ValType, position int) []string {
	if t == wasm.V128 {
		return []string{[]string{a, b, c}[position], a, p.constant(t), zeros, ones, loaded, "(v128.load64_zero " + source + ")", upperHalf}
	}
	kinds := []string{fmt.Sprintf("(local.get $%s)", t), p.constant(t), form(t.String()+".load", source)}
	if t == wasm.I32 {
		kinds = append(kinds, "(i32.wrap_i64 (local.get $i64))", form("i32.load8_s", source), form("i32.load16_u", source))
	}
	return kinds
}

// withoutNaNBits sets every bit of the NaNs whose bits the spec leaves open.
func withoutNaNBits(op *wasm.OpInfo, vector string) string {
	shape, name, _ := strings.Cut(op.Name, ".")
	exact := []string{"splat", "replace_lane", "extract_lane", "abs", "neg", "pmin", "pmax", "eq", "ne", "lt", "le", "gt", "ge"}
	if shape[0] != 'f' || slices.Contains(exact, name) {
		return vector
	}
	return fmt.Sprintf("(v128.or (local.tee $t %s) (%s.ne (local.get $t) (local.get $t)))", vector, shape)
}

func TestVectorOpsOnEveryKindOfOperand(t *testing.T) {
	p := newProgram()
	for _, op := range vectorOps(func(op *wasm.OpInfo) bool { return op.Imm == wasm.ImmNone || op.Imm == wasm.ImmLane }) {
		for _, name := range withLanes(op) {
			usual, constants := []string{name}, []string{name}
			for i, param := range op.Type.Params {
				usual, constants = append(usual, p.operands(param, i)[0]), append(constants, p.constant(param))
			}
			add := func(before string, words []string) {
				p.add(op.Type.Results[0].String(), before+withoutNaNBits(op, form(words...)))
			}
			add("", constants)
			add("(call $nothing)", usual) // which leaves the operands in slots
			for i, param := range op.Type.Params {
				for _, operand := range p.operands(param, i) {
					add("", slices.Replace(slices.Clone(usual), i+1, i+2, operand))
				}
			}
		}
	}
	p.executeInBatches(t, 16)
}

func TestVectorShiftsByEveryConstant(t *testing.T) {
	p := newProgram()
	for _, op := range vectorOps(named(".shl", ".shr")) {
		for count := -1; count <= 65; count++ {
			p.add("v128", form(op.Name, a, fmt.Sprintf("(i32.const %d)", count)))
		}
	}
	p.executeInBatches(t, 8)
}

func TestVectorMemoryOps(t *testing.T) {
	p := newProgram()
	for _, op := range vectorOps(func(op *wasm.OpInfo) bool { return op.Width > 0 }) {
		// The last address that fits shows an access that is too wide, and the next one too narrow.
		last := 1<<16 - int(op.Width)
		for _, name := range withLanes(op) {
			for _, address := range []string{source, fmt.Sprintf("(i32.const %d)", last), fmt.Sprintf("(i32.const %d)", last+1)} {
				switch {
				case len(op.Type.Results) == 0:
					p.add("", form(name, strings.Replace(address, source, destination, 1), a))
				case len(op.Type.Params) == 1:
					p.add("v128", form(name, address))
				default:
					p.add("v128", form(name, address, a))
					p.add("v128", form(name, address, zeros))
				}
			}
		}
	}
	p.executeEach(t, 2)
}

func TestLanesThatPassThroughScalars(t *testing.T) {
	p := newProgram()
	for _, extract := range vectorOps(named("extract_lane")) {
		scalar := extract.Type.Results[0]
		for _, name := range withLanes(extract) {
			lane := form(name, b)
			p.add("", form(scalar.String()+".store", destination, lane))
			if scalar == wasm.I32 {
				p.add("", form("i32.store8", destination, lane))
				p.add("", form("i32.store16", destination, lane))
			}
			for _, op := range vectorOps(named(".splat", "replace_lane")) {
				switch names := withLanes(op); {
				case op.Type.Params[len(op.Type.Params)-1] != scalar:
				case len(op.Type.Params) == 1:
					p.add("v128", form(op.Name, lane))
				default:
					for _, to := range names[max(0, len(names)-4):] {
						p.add("v128", form(to, []string{a, a, b, zeros}[p.IntN(4)], lane))
					}
				}
			}
		}
	}
	p.executeEach(t, 2)
}

func TestMasksAndTheirConsumers(t *testing.T) {
	p := newProgram()
	// These two agree in most lanes, so that a relation sometimes holds in all.
	nearA := form("v128.xor", a, form("i64x2.replace_lane 1", zeros, "(i64.and (local.get $i64) (i64.const 0x100))"))
	masks := []string{a, form("v128.and", a, b), form("v128.not", c), "(v128.const i32x4 -1 0xff00 0 0xffff)", "(v128.const i32x4 -1 0 0 -1)"}
	for _, op := range vectorOps(named(".eq", ".ne", ".lt", ".le", ".gt", ".ge")) {
		if len(op.Type.Params) == 2 && !strings.Contains(op.Name, "neg") {
			masks = append(masks, form(op.Name, a, nearA), form(op.Name, a, loaded))
		}
	}
	for _, shape := range intShapes {
		for _, count := range []string{"7", "14", "15", "31", "63"} {
			masks = append(masks, form(shape+".shr_s", c, form("i32.const", count)))
		}
	}
	for _, mask := range slices.Clone(masks) {
		logic := []string{"v128.and", "v128.andnot", "v128.or", "v128.xor"}[p.IntN(4)]
		masks = append(masks, form(logic, mask, masks[p.IntN(len(masks))]), form("v128.not", mask))
	}
	for _, mask := range masks {
		p.add("v128", form("v128.bitselect", b, c, mask))
		p.add("v128", form("v128.bitselect", []string{zeros + c, b + zeros, loaded + c}[p.IntN(3)], mask))
		p.add("v128", form("v128.and", b, mask))
		for _, test := range vectorOps(named("_true")) {
			truth := form(test.Name, mask)
			p.add("i32", []string{
				truth,
				form("select (i32.const 5) (local.get $i32)", truth),
				form("if", truth, "(then (call $nothing) (return (i32.const 5)))") + "(i32.const 6)",
				form("if", form("local.tee $i32", truth), "(then (call $nothing))") + "(local.get $i32)",
			}[p.IntN(4)])
		}
	}
	p.executeInBatches(t, 24)
}

func TestProductsOfExtendedLanes(t *testing.T) {
	p := newProgram()
	factors := []string{form("v128.load16x4_s", source), form("v128.load16x4_u", source)}
	for _, op := range vectorOps(named("i32x4.extend_", "i16x8.extend_")) {
		factors = append(factors, form(op.Name, a), form(op.Name, upperHalf))
	}
	for _, x := range factors {
		for _, y := range factors {
			p.add("v128", form("i32x4.mul", x, y))
		}
	}
	for _, factor := range []string{"3 0xffffffff", "3 0x100000000", "-1 5"} {
		p.add("v128", form("i64x2.mul", a, form("v128.const i64x2", factor)))
	}
	p.executeInBatches(t, 16)
}
