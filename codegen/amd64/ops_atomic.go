package amd64

import "github.com/ingot-wasm/ingot/ssa"

// Only a later load can pass a store here. So an atomic load is a plain one, and
// all that writes is locked, which also drains the stores before it.

func atomic(name string, r row) ssa.Op {
	r.Effects = ssa.Reads | ssa.Writes
	return define(name, r)
}

// lockedInPlace declares an update whose result is not wanted.
func lockedInPlace(name string, operation ssa.Reg) ssa.Op {
	return atomic(name+"_locked", row{emit: emitLockedInPlace, digit: operation})
}

// fetching declares an update that only a loop around cmpxchg can give the result of.
func fetching(name string, operation ssa.Reg) ssa.Op {
	info := constrained(ssa.Constraints{FixedResult: 1 << rax, Clobbers: ssa.Regs(rax, r11), Early: true})
	return atomic(name+"_fetch", row{OpInfo: info, emit: emitFetchLoop, digit: operation})
}

const encCmpxchg encoding = 0x0f_b1

var (
	opAtomicLoad = atomic("movzx_atomic", row{emit: emitZeroExtend})
	opFence      = atomic("fence", row{emit: emitFence})

	// These leave the bytes of their result beyond Size as their first operand's were.
	opXchg    = atomic("xchg", row{OpInfo: tied, emit: emitExchange})
	opXadd    = atomic("xadd", row{OpInfo: tied, emit: emitExchangeAdd})
	opCmpxchg = atomic("cmpxchg", row{emit: emitCompareExchange, OpInfo: constrained(ssa.Constraints{
		FixedArgs: [3]ssa.RegSet{1 << rax}, FixedResult: 1 << rax, Clobbers: 1 << rax,
	})})

	lockedOps = map[ssa.Op]ssa.Op{
		ssa.OpAtomicAdd: lockedInPlace("add", aluAdd), ssa.OpAtomicSub: lockedInPlace("sub", aluSub),
		ssa.OpAtomicAnd: lockedInPlace("and", aluAnd), ssa.OpAtomicOr: lockedInPlace("or", aluOr),
		ssa.OpAtomicXor: lockedInPlace("xor", aluXor),
	}
	fetchingOps = map[ssa.Op]ssa.Op{
		ssa.OpAtomicAnd: fetching("and", aluAnd), ssa.OpAtomicOr: fetching("or", aluOr), ssa.OpAtomicXor: fetching("xor", aluXor),
	}
)
