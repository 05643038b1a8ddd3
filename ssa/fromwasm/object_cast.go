package fromwasm

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// hasType returns 1 if a reference of target's hierarchy is a target, and else 0.
func (t *Translator) hasType(ref ssa.Value, target wasm.ValType) ssa.Value {
	done := t.f.NewBlock()
	result := t.f.NewPhi(done, ssa.I32)
	t.testType(ref, target,
		func(cond ssa.Value) { t.leaveIf(cond, done, 0, t.i32(1)) },
		func(cond ssa.Value) { t.leaveIf(cond, done, 0, t.i32(0)) })
	t.leaveWith(done, t.i32(1))
	t.b.Continue(done)
	return result
}

func (t *Translator) cast(ref ssa.Value, target wasm.ValType) {
	var done ssa.Block
	t.testType(ref, target,
		func(cond ssa.Value) {
			if done == 0 {
				done = t.f.NewBlock()
			}
			t.leaveIf(cond, done, 0)
		},
		func(cond ssa.Value) { t.b.TrapIf(cond, uint32(abi.TrapCast)) })
	if done != 0 {
		t.leaveWith(done)
		t.b.Continue(done)
	}
}

// testType makes a series of tests, each of which ends the matter if its condition
// holds. A reference that gets past them all is a target.
func (t *Translator) testType(ref ssa.Value, target wasm.ValType, passIf, failIf func(cond ssa.Value)) {
	heap := target.Heap()
	top := t.module.Top(heap)
	switch {
	case target.Nullable() && heap == top:
		return
	case target.Nullable():
		passIf(t.isZero(ref))
	case heap != wasm.HeapI31:
		failIf(t.isZero(ref))
	}
	index, _ := heap.Index()
	switch {
	case heap == top:
	case heap.IsBottom():
		failIf(t.i32(1))
	case top == wasm.HeapFunc:
		failIf(t.isNotSubtype(t.settledField(ssa.Mem{Base: ref, Access: ssa.Checked}, abi.FuncRefTypeID), index))
	case heap == wasm.HeapI31:
		failIf(t.isZero(t.isI31(ref)))
	case heap == wasm.HeapEq:
		passIf(t.isI31(ref))
		failIf(t.b.Cmp(ssa.Eq, t.header(ref), t.i32(boxHeader)))
	default:
		failIf(t.isI31(ref))
		failIf(t.headerIsOutside(ref, t.unit.idsOf(heap)))
	}
}

// idsOf returns the ids of the objects that struct, array or a defined type includes.
func (u *Unit) idsOf(heap wasm.HeapType) typeSpan {
	switch heap {
	case wasm.HeapStruct:
		return u.options.Types.forms[wasm.FormStruct]
	case wasm.HeapArray:
		return u.options.Types.forms[wasm.FormArray]
	}
	index, _ := heap.Index()
	return typeSpan{u.typeIDs[index], u.lastSubtype[index] - u.typeIDs[index] + 1}
}

func (t *Translator) headerIsOutside(object ssa.Value, ids typeSpan) ssa.Value {
	if ids.count == 0 {
		return t.i32(1)
	}
	return t.isOutside(t.header(object), headerOf(ids.id), headerOf(ids.id+ids.count-1))
}

func (t *Translator) isI31(ref ssa.Value) ssa.Value {
	return t.b.Binary(ssa.OpAnd, t.refBits(ref), t.i32(1))
}

func (t *Translator) header(object ssa.Value) ssa.Value {
	return t.b.Load(ssa.OpLoad, ssa.I32, t.inObject(object, 0, headerHeap))
}
