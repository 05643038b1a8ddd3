package arm64

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/ssa"
)

func TestAtomicsMatchLLVM(t *testing.T) {
	update := func(name string) string {
		return "ldaxrSIZE OLD, [AT]; " + name + " NEW, OLD, FIRST; stlxrSIZE w17, NEW, [AT]; cbnz w17, #-12"
	}
	forms := map[ssa.Op]string{
		ssa.OpAtomicLoad:  "ldarSIZE OLD, [AT]",
		ssa.OpAtomicStore: "stlrSIZE FIRST, [AT]",
		ssa.OpAtomicAdd:   update("add"), ssa.OpAtomicSub: update("sub"),
		ssa.OpAtomicAnd: update("and"), ssa.OpAtomicOr: update("orr"), ssa.OpAtomicXor: update("eor"),
		ssa.OpAtomicExchange:        "ldaxrSIZE OLD, [AT]; stlxrSIZE w17, FIRST, [AT]; cbnz w17, #-8",
		ssa.OpAtomicCompareExchange: "ldaxrSIZE OLD, [AT]; cmp OLD, FIRSTEXTEND; b.ne #12; stlxrSIZE w17, SECOND, [AT]; cbnz w17, #-16",
	}
	var l listing
	var e emitter
	emit := func(op ssa.Op, size uint8, dst ssa.Reg, operands ...ssa.Reg) []byte {
		e.Reset(1)
		e.dst, e.locs = dst, nil
		for _, r := range operands {
			e.locs = append(e.locs, regalloc.RegLoc(r))
		}
		rowOf(op).emit(&e, &ssa.Inst{Op: op, Size: size, Args: make([]ssa.Value, len(operands))})
		return e.Finish("", 1, branchEncoder{}).Symbol.Bytes
	}
	l.addCode(t, emit(opFence, 0, 0), "dmb ish")
	regs := append(span(x0, scratch-1), span(farScratch+1, memoryBase)...)
	for generic, op := range atomicOps {
		values := len(ssa.GenericOps[generic].Sig) - len("i:lw")
		for size := uint8(1); size <= 8; size *= 2 {
			for i, old := range regs {
				at, first, second := regs[(i+5)%len(regs)], regs[(i+11)%len(regs)], regs[(i+19)%len(regs)]
				text := strings.NewReplacer(
					"SIZE", map[uint8]string{1: "b", 2: "h"}[size], "EXTEND", map[uint8]string{1: ", uxtb", 2: ", uxth"}[size],
					"OLD", intName(old, size), "NEW", intName(scratch, size), "AT", fmt.Sprint("x", at),
					"FIRST", intName(first, size), "SECOND", intName(second, size),
				).Replace(forms[generic])
				l.addCode(t, emit(op, size, old, append([]ssa.Reg{first, second}[:values], at, zr)...), "%s", text)
			}
		}
	}
	l.check(t)
}
