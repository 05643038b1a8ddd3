package fromwasm

import (
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

func isObjectInstruction(op wasm.Opcode) bool {
	return op.Info().Prefix == wasm.PrefixGC || op == wasm.OpRefEq
}

func convertsExtern(op wasm.Opcode) bool {
	return op == wasm.OpAnyConvertExtern || op == wasm.OpExternConvertAny
}

// objectUse notes what an instruction of n needs, writes and may do.
func (s *scanner) objectUse(in *wasm.Instr, n *node) {
	u := s.unit
	writes := func(field uint32) {
		types := u.options.Types
		n.writes = joinHeaps(n.writes, types.fieldHeap(types.modules[u.module].canonical[in.Index], int(field)))
	}
	switch in.Op {
	case wasm.OpStructNew, wasm.OpStructNewDefault, wasm.OpArrayNew, wasm.OpArrayNewDefault,
		wasm.OpArrayNewFixed, wasm.OpArrayNewData, wasm.OpArrayNewElem:
		n.writes = ssa.HeapAll
		n.may |= mayCollect
	case wasm.OpStructSet:
		writes(in.Index2)
	case wasm.OpArraySet, wasm.OpArrayFill, wasm.OpArrayCopy, wasm.OpArrayInitData, wasm.OpArrayInitElem:
		writes(0)
	}
	switch in.Op.Info().Imm {
	case wasm.ImmArrayData:
		s.dataSegments, s.readDatas = true, append(s.readDatas, in.Index2)
	case wasm.ImmArrayElem:
		s.readElems = append(s.readElems, in.Index2)
	case wasm.ImmCast, wasm.ImmBrOnCast:
		if u.module.Top(in.Type.Heap()) != wasm.HeapAny {
			return
		}
	}
	s.objects, s.convertsExterns = true, s.convertsExterns || convertsExtern(in.Op)
}

// scanConstants adds what is used by the constant expressions that can make objects.
func (u *Unit) scanConstants(uses *usage) {
	m := u.module
	var in wasm.Instr
	scan := func(typ wasm.ValType, exprs ...wasm.Expr) {
		if !typ.IsRef() || m.Top(typ.Heap()) == wasm.HeapFunc {
			return
		}
		for _, e := range exprs {
			for r := wasm.NewReader(e); r.Next(&in); {
				uses.convertsExterns = uses.convertsExterns || convertsExtern(in.Op)
				if in.Op == wasm.OpRefFunc {
					uses.referenced = append(uses.referenced, in.Index)
				}
			}
		}
	}
	for i := range m.Globals {
		scan(m.Globals[i].Type, m.Globals[i].Init)
	}
	for i := range m.Tables {
		scan(m.Tables[i].Elem, m.Tables[i].Init)
	}
	for i := range m.Elems {
		scan(m.Elems[i].Type, m.Elems[i].Exprs...)
	}
}
