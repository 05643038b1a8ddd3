package disasm

import (
	"bytes"
	"slices"

	"golang.org/x/arch/x86/x86asm"
)

// x86asm mishandles the VEX encoding in three ways: it does not see the prefix
// after another one, it takes a RIP-relative address for an absolute one, and it
// lacks BMI. So only an AVX instruction's name, registers and immediate come
// from its VEX decoder. Addresses come from decoding a mov with the same ones.

// addressPrefixes may precede a VEX prefix: FS, GS and the address size.
const addressPrefixes = "\x64\x65\x67"

const (
	vex2 = 0xc5
	vex3 = 0xc4
	// maxInstBytes is the architecture's limit.
	maxInstBytes = 15
)

func hasVEX(code []byte) bool {
	rest := bytes.TrimLeft(code[:min(len(code), maxInstBytes)], addressPrefixes)
	return len(rest) > 0 && (rest[0] == vex2 || rest[0] == vex3)
}

// vexInst is an instruction taken apart.
type vexInst struct {
	prefixes, whole, operands []byte // operands start at the ModRM byte
	rex                       byte   // the prefix with the same W, R, X and B
	extra                     byte   // the register in vvvv
	opcode                    vexOpcode
}

// vexOpcode holds the fields m-mmmm, L with pp, and the opcode byte.
type vexOpcode struct{ table, kind, code byte }

func splitVEX(code []byte) (v vexInst, ok bool) {
	code = code[:min(len(code), maxInstBytes)]
	v.whole = bytes.TrimLeft(code, addressPrefixes)
	v.prefixes = code[:len(code)-len(v.whole)]
	w := v.whole
	if w[0] == vex2 && len(w) > 2 {
		w = slices.Concat([]byte{vex3, w[1]&0x80 | 0x61, w[1] & 0x7f}, w[2:])
	} else if w[0] == vex2 || len(w) < 4 {
		return v, false
	}
	v.rex, v.extra = 0x40|w[2]>>7<<3|^w[1]>>5, ^w[2]>>3&15
	v.opcode, v.operands = vexOpcode{w[1] & 31, w[2] & 7, w[3]}, w[4:]
	return v, true
}

// bmi lists the operands of each instruction: r is ModRM's register, m its
// register or address, x the extra register, and i an immediate byte.
var bmi = map[vexOpcode]struct{ name, operands string }{
	{2, 0, 0xf2}: {"andn", "rxm"},
	{2, 0, 0xf5}: {"bzhi", "rmx"},
	{2, 0, 0xf7}: {"bextr", "rmx"},
	{2, 1, 0xf7}: {"shlx", "rmx"},
	{2, 2, 0xf7}: {"sarx", "rmx"},
	{2, 3, 0xf7}: {"shrx", "rmx"},
	{3, 3, 0xf0}: {"rorx", "rmi"},
}

func decodeVEX(code []byte) (x86Inst, bool) {
	const movLoad = 0x8b
	v, ok := splitVEX(code)
	if !ok {
		return x86Inst{}, false
	}
	// Without operands there is no ModRM byte, though x86asm would take one.
	if v.opcode == (vexOpcode{1, 0, 0x77}) {
		return x86Inst{name: "vzeroupper", size: len(v.prefixes) + len(v.whole) - len(v.operands)}, true
	}
	mov, err := x86asm.Decode(slices.Concat(v.prefixes, []byte{v.rex, movLoad}, v.operands), 64)
	if err != nil || mov.Op != x86asm.MOV {
		return x86Inst{}, false
	}
	if _, ok := bmi[v.opcode]; ok {
		return v.decodeBMI(mov)
	}
	avx, err := x86asm.Decode(v.whole, 64)
	if err != nil || avx.Op == 0 {
		return x86Inst{}, false
	}
	inst := fromX86asm(avx)
	inst.size += len(v.prefixes)
	for i, arg := range inst.args {
		if m, ok := arg.(x86asm.Mem); ok {
			if m.Index >= x86asm.X0 {
				return x86Inst{}, false // a gather, whose address no mov has
			}
			inst.args[i] = mov.Args[1]
		}
	}
	return inst, true
}

func (v vexInst) decodeBMI(mov x86asm.Inst) (x86Inst, bool) {
	form := bmi[v.opcode]
	used := mov.Len - len(v.prefixes) - 2 // of the operands' bytes
	inst := x86Inst{name: form.name, memBytes: mov.MemBytes}
	for _, operand := range form.operands {
		switch {
		case operand == 'r':
			inst.args = append(inst.args, mov.Args[0])
		case operand == 'm':
			inst.args = append(inst.args, mov.Args[1])
		case operand == 'x' && mov.DataSize == 64:
			inst.args = append(inst.args, x86asm.RAX+x86asm.Reg(v.extra))
		case operand == 'x':
			inst.args = append(inst.args, x86asm.EAX+x86asm.Reg(v.extra))
		case used == len(v.operands):
			return x86Inst{}, false
		default:
			inst.args, used = append(inst.args, x86asm.Imm(v.operands[used])), used+1
		}
	}
	inst.size = len(v.prefixes) + len(v.whole) - len(v.operands) + used
	return inst, true
}
