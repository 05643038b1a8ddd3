package fromwasm

import (
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// written notes what an instruction uses, and returns the class that it writes.
func (s *scanner) written(in *wasm.Instr) ssa.Heap {
	switch in.Op {
	case wasm.OpGlobalSet:
		s.globalWrites[in.Index]++
		return s.unit.globalHeap(in.Index)
	case wasm.OpRefFunc:
		s.referenced = append(s.referenced, in.Index)
	case wasm.OpTableGet:
		s.tables[in.Index] |= tableRead
	case wasm.OpTableCopy:
		s.tables[in.Index2] |= tableRead
		return s.writeTable(in.Index)
	case wasm.OpTableSet, wasm.OpTableGrow, wasm.OpTableFill:
		return s.writeTable(in.Index)
	case wasm.OpTableInit:
		s.readElems = append(s.readElems, in.Index)
		return s.writeTable(in.Index2)
	case wasm.OpElemDrop:
		return privateHeap
	case wasm.OpDataDrop:
		s.dataSegments = true
		return privateHeap
	case wasm.OpMemoryInit:
		s.dataSegments, s.readDatas = true, append(s.readDatas, in.Index)
		return s.unit.memoryHeap(in.Index2)
	case wasm.OpMemoryCopy, wasm.OpMemoryFill:
		return s.unit.memoryHeap(in.Index)
	case wasm.OpMemoryGrow:
		return s.unit.growHeap(in.Index)
	case wasm.OpMemorySize:
		if s.unit.module.Memories[in.Index].Limits.Shared {
			return s.unit.sizeHeap(in.Index) // as any atomic load does
		}
	case wasm.OpAtomicFence:
		return fenceHeap
	}
	if form := operations[in.Op].form; form == formStore || form == formStoreLane || in.Op.Info().Atomic != wasm.NotAtomic {
		return s.unit.memoryHeap(in.Index)
	}
	return ssa.HeapNone
}

func (s *scanner) writeTable(index uint32) ssa.Heap {
	s.tables[index] |= tableWritten
	return s.unit.tableHeap(index)
}
