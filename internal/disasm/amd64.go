package disasm

import (
	"fmt"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"github.com/ingot-wasm/ingot/codegen/obj"
)

// x86Inst is a decoded instruction, under a name that x86asm may not know.
type x86Inst struct {
	name     string
	args     []x86asm.Arg
	memBytes int
	size     int
}

func decodeAMD64(code []byte, at site) (string, int) {
	decode := decodeLegacy
	if hasVEX(code) {
		decode = decodeVEX
	}
	inst, ok := decode(code)
	if !ok {
		return "", 0
	}
	return inst.format(at), inst.size
}

func decodeLegacy(code []byte) (x86Inst, bool) {
	inst, err := x86asm.Decode(code, 64)
	if err != nil || inst.Op == 0 {
		return x86Inst{}, false
	}
	decoded := fromX86asm(inst)
	for _, prefix := range inst.Prefix {
		switch prefix {
		case x86asm.PrefixLOCK, x86asm.PrefixREP, x86asm.PrefixREPN:
			decoded.name = strings.ToLower(prefix.String()) + " " + decoded.name
		}
	}
	return decoded, true
}

func fromX86asm(inst x86asm.Inst) x86Inst {
	name := strings.ToLower(strings.TrimSuffix(inst.Op.String(), "_XMM"))
	decoded := x86Inst{name: name, memBytes: inst.MemBytes, size: inst.Len}
	for _, arg := range inst.Args {
		if arg != nil {
			decoded.args = append(decoded.args, arg)
		}
	}
	return decoded
}

// format stands in for x86asm.IntelSyntax, which knows nothing of relocations,
// and shows a used address-size or segment prefix as if it were a stray one.
func (inst x86Inst) format(at site) string {
	reloc := at.reloc(inst.size)
	var inImmediate, inAddress *obj.Reloc
	if reloc != nil {
		// An immediate is an instruction's last field.
		_, hasImmediate := inst.args[len(inst.args)-1].(x86asm.Imm)
		if hasImmediate && (reloc.Kind == obj.Abs64 || int(reloc.Offset-at.offset)+4 == inst.size) {
			inImmediate = reloc
		} else {
			inAddress = reloc
		}
	}
	operands := make([]string, len(inst.args))
	for i, arg := range inst.args {
		switch arg := arg.(type) {
		case x86asm.Reg:
			operands[i] = x86Register(arg)
		case x86asm.Mem:
			operands[i] = operandSizes[inst.memBytes] + inst.address(arg, at, inAddress)
		case x86asm.Rel:
			operands[i] = inst.relative(int64(arg), at, inAddress)
		case x86asm.Imm:
			if operands[i] = number(int64(arg)); inImmediate != nil {
				operands[i] = "offset " + displaced(reloc.Target, reloc.Addend)
			}
		}
	}
	return strings.TrimSpace(inst.name + " " + strings.Join(operands, ", "))
}

var operandSizes = map[int]string{1: "byte ptr ", 2: "word ptr ", 4: "dword ptr ", 8: "qword ptr ", 16: "xmmword ptr ", 32: "ymmword ptr "}

// relative names what lies at a distance from the end of the instruction.
func (inst x86Inst) relative(distance int64, at site, reloc *obj.Reloc) string {
	if reloc == nil {
		return at.label(int64(inst.size) + distance)
	}
	return displaced(reloc.Target, reloc.Addend+int64(at.offset)+int64(inst.size)-int64(reloc.Offset))
}

func (inst x86Inst) address(m x86asm.Mem, at site, reloc *obj.Reloc) string {
	var terms []string
	if m.Base != 0 {
		terms = append(terms, x86Register(m.Base))
	}
	if m.Index != 0 && m.Scale == 1 && m.Base != 0 {
		terms = append(terms, x86Register(m.Index))
	} else if m.Index != 0 && m.Scale != 0 {
		terms = append(terms, fmt.Sprintf("%s*%d", x86Register(m.Index), m.Scale))
	}
	switch disp := int64(int32(m.Disp)); {
	case m.Base == x86asm.RIP:
		terms = append(terms, inst.relative(disp, at, reloc))
	case reloc != nil:
		terms = append(terms, displaced(reloc.Target, reloc.Addend))
	case terms == nil:
		terms = append(terms, number(m.Disp))
	case disp != 0:
		terms = append(terms, number(disp))
	}
	text := "[" + strings.ReplaceAll(strings.Join(terms, "+"), "+-", "-") + "]"
	if m.Segment == x86asm.FS || m.Segment == x86asm.GS {
		return x86Register(m.Segment) + ":" + text
	}
	return text
}

func x86Register(r x86asm.Reg) string {
	switch {
	case x86asm.SPB <= r && r <= x86asm.DIB:
		return [...]string{"spl", "bpl", "sil", "dil"}[r-x86asm.SPB]
	case x86asm.R8L <= r && r <= x86asm.R15L:
		return fmt.Sprintf("r%dd", 8+r-x86asm.R8L)
	case x86asm.X0 <= r && r <= x86asm.X15:
		return fmt.Sprintf("xmm%d", r-x86asm.X0)
	case x86asm.Y0 <= r && r <= x86asm.Y15:
		return fmt.Sprintf("ymm%d", r-x86asm.Y0)
	}
	return strings.ToLower(r.String())
}

func number(n int64) string {
	if -10 < n && n < 10 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%#x", n)
}
