package text

import (
	"encoding/binary"
	"fmt"
	"iter"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// maxIndent keeps the text's size linear in the module's, however deep it nests.
const maxIndent = 40

func (p *printer) function(i int) {
	f := &p.m.Funcs[i]
	p.printf("\n  (%s", p.declaration(wasm.KindFunc, i))
	for _, run := range f.Locals {
		p.printf("\n    (local%s)", strings.Repeat(" "+run.Type.String(), int(run.Count)))
	}
	depth := 0
	for in, line := range p.instructions(f.Body) {
		if in.Op.ClosesBlock() || in.Op.DividesBlock() {
			depth = max(depth-1, 0)
		}
		p.printf("\n    %*s", 2*min(depth, maxIndent), "")
		if likely, ok := f.Hint(in); ok && (in.Op == wasm.OpIf || in.Op == wasm.OpBrIf) {
			value := `"\00"`
			if likely {
				value = `"\01"`
			}
			p.printf("(@%s %s) ", wasm.BranchHintSection, value)
		}
		p.out.WriteString(line)
		if in.Op.OpensBlock() || in.Op.DividesBlock() {
			depth++
		}
	}
	p.printf(")")
}

func (p *printer) constantExpr(x wasm.Expr) string {
	var lines []string
	for _, line := range p.instructions(x) {
		lines = append(lines, line)
	}
	return strings.Join(lines, " ")
}

// instructions yields all of x but its final end, each with its text. Bytes that
// cannot be read become a word that will not parse.
func (p *printer) instructions(x wasm.Expr) iter.Seq2[*wasm.Instr, string] {
	return func(yield func(*wasm.Instr, string) bool) {
		var in wasm.Instr
		r := wasm.NewReader(x)
		for end := x.Offset + uint32(len(x.Code)); r.Next(&in); {
			if in.Op == wasm.OpEnd && r.Offset() == end || !yield(&in, in.Op.String()+p.immediates(&in)) {
				return
			}
		}
		if err := r.Err(); err != nil {
			yield(&wasm.Instr{}, "malformed "+formatString(err.Error()))
		}
	}
}

// immediates gives what follows an operator, each part after a space.
func (p *printer) immediates(in *wasm.Instr) string {
	switch info := in.Op.Info(); info.Imm {
	case wasm.ImmBlock, wasm.ImmTryTable:
		if in.Block.HasIndex {
			return " " + p.typeUse(in.Block.Index) + formatCatches(in.Catches)
		}
		return formatSignature(p.m.BlockType(in)) + formatCatches(in.Catches)
	case wasm.ImmField, wasm.ImmArrayFixed, wasm.ImmArrayData, wasm.ImmArrayElem, wasm.ImmArrayCopy:
		return numbers(in.Index, in.Index2)
	case wasm.ImmLabel, wasm.ImmLocal, wasm.ImmGlobal, wasm.ImmTable, wasm.ImmElem, wasm.ImmData, wasm.ImmTag, wasm.ImmType:
		return numbers(in.Index)
	case wasm.ImmLabels:
		return numbers(in.Labels...)
	case wasm.ImmFunc:
		return " " + p.funcRef(in.Index)
	case wasm.ImmIndirect:
		return unlessZero(in.Index2) + " " + p.typeUse(in.Index)
	case wasm.ImmTableInit, wasm.ImmMemoryInit:
		return unlessZero(in.Index2) + numbers(in.Index)
	case wasm.ImmTableCopy, wasm.ImmMemoryCopy:
		if in.Index|in.Index2 != 0 {
			return numbers(in.Index, in.Index2)
		}
	case wasm.ImmMemory:
		return unlessZero(in.Index)
	case wasm.ImmMemArg:
		return formatMemArg(in)
	case wasm.ImmMemArgLane:
		return formatMemArg(in) + numbers(in.Lane)
	case wasm.ImmLane:
		return numbers(in.Lane)
	case wasm.ImmI32:
		return " " + formatInt(in.Bits, 32)
	case wasm.ImmI64:
		return " " + formatInt(in.Bits, 64)
	case wasm.ImmF32:
		return " " + formatFloat(in.Bits, 32)
	case wasm.ImmF64:
		return " " + formatFloat(in.Bits, 64)
	case wasm.ImmV128:
		lane := func(i int) uint32 { return binary.LittleEndian.Uint32(in.V128[4*i:]) }
		return fmt.Sprintf(" i32x4 %#08x %#08x %#08x %#08x", lane(0), lane(1), lane(2), lane(3))
	case wasm.ImmShuffle:
		return numbers(in.V128[:]...)
	case wasm.ImmHeapType:
		return " " + in.Type.Heap().String()
	case wasm.ImmCast:
		return " " + in.Type.String()
	case wasm.ImmBrOnCast:
		return fmt.Sprintf(" %d %s %s", in.Index, in.Type2, in.Type)
	case wasm.ImmSelect:
		if in.Type == 0 {
			return " (result)"
		}
		return " (result " + in.Type.String() + ")"
	}
	return ""
}

func formatCatches(clauses []wasm.Catch) string {
	var out []byte
	for _, c := range clauses {
		if c.Kind.HasTag() {
			out = fmt.Appendf(out, " (%s %d %d)", c.Kind, c.Tag, c.Label)
		} else {
			out = fmt.Appendf(out, " (%s %d)", c.Kind, c.Label)
		}
	}
	return string(out)
}

func formatMemArg(in *wasm.Instr) string {
	text := unlessZero(in.Index)
	if in.MemOffset != 0 {
		text += fmt.Sprintf(" offset=%d", in.MemOffset)
	}
	if align := uint64(1) << in.Align; align != uint64(in.Op.Info().Width) {
		text += fmt.Sprintf(" align=%d", align)
	}
	return text
}

func numbers[T uint8 | uint32](list ...T) string {
	var out []byte
	for _, n := range list {
		out = fmt.Appendf(out, " %d", n)
	}
	return string(out)
}

func unlessZero(index uint32) string {
	if index == 0 {
		return ""
	}
	return numbers(index)
}
