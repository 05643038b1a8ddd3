package fromwasm

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// fenceHeap is what a fence orders: every memory, whichever module reaches it.
const fenceHeap = ssa.HeapAll

var atomicUpdates = [...]ssa.Op{
	wasm.AtomicAdd: ssa.OpAtomicAdd, wasm.AtomicSub: ssa.OpAtomicSub, wasm.AtomicAnd: ssa.OpAtomicAnd,
	wasm.AtomicOr: ssa.OpAtomicOr, wasm.AtomicXor: ssa.OpAtomicXor, wasm.AtomicXchg: ssa.OpAtomicExchange,
}

func (t *Translator) atomicInstruction(in *wasm.Instr) {
	info := in.Op.Info()
	if info.Atomic == wasm.AtomicFence {
		t.b.Fence(fenceHeap)
		return
	}
	args := t.popN(len(info.Type.Params))
	t.checkAlignment(args[0], in.MemOffset, info.Width)
	m := t.access(in.Index, args[0], in.MemOffset, info.Width)
	switch info.Atomic {
	case wasm.AtomicLoad:
		t.push(t.b.AtomicLoad(numericType(info.Type.Results[0]), m))
	case wasm.AtomicStore:
		t.b.AtomicStore(m, args[1])
	case wasm.AtomicCmpxchg:
		t.push(t.b.CompareExchange(m, args[1], args[2]))
	case wasm.AtomicNotify, wasm.AtomicWait:
		t.push(t.waitOrNotify(in, m, args[1:]))
	default:
		t.push(t.b.AtomicUpdate(atomicUpdates[info.Atomic], m, args[1]))
	}
}

// checkAlignment comes before the test of bounds, so an address that fails both is unaligned.
func (t *Translator) checkAlignment(address ssa.Value, offset uint64, size uint8) {
	if size == 1 {
		return
	}
	typ, mask := t.f.At(address).Type, int64(size-1)
	wanted := -int64(offset) & mask
	if bits, known := t.f.ConstBits(address); !known || bits&mask != wanted {
		t.trapIf(ssa.Ne, t.b.Binary(ssa.OpAnd, address, t.f.Const(typ, mask)), t.f.Const(typ, wanted), abi.TrapUnalignedAtomic)
	}
}

var sleeperFunctions = map[wasm.Opcode]string{
	wasm.OpMemoryAtomicWait32: "runtime.Wait32", wasm.OpMemoryAtomicWait64: "runtime.Wait64", wasm.OpMemoryAtomicNotify: "runtime.Notify",
}

func (t *Translator) waitOrNotify(in *wasm.Instr, m ssa.Mem, operands []ssa.Value) ssa.Value {
	// An address in the guard region must fault here, and not under the runtime's lock.
	if m.Access == ssa.Guarded {
		t.b.Load(ssa.OpLoad, ssa.I64, m)
	}
	if !t.module.Memories[in.Index].Limits.Shared {
		// Nothing could end a wait, so no thread is ever waiting.
		if in.Op != wasm.OpMemoryAtomicNotify {
			t.b.TrapIf(t.i32(1), uint32(abi.TrapUnsharedMemory))
		}
		return t.i32(0)
	}
	address := t.addressOf(m)
	if m.Index != 0 {
		address = t.b.Binary(ssa.OpAdd, address, t.widen(m.Index))
	}
	args := append([]ssa.Value{address}, operands...)
	return t.b.Call(t.f.Addr(sleeperFunctions[in.Op]), m.Heap, []ssa.Type{ssa.I32}, args...)[0]
}
