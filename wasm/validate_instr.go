package wasm

import (
	"math/bits"
	"slices"
)

// instruction checks v.in and applies it to the stacks.
func (v *exprValidator) instruction() {
	in := &v.in
	info := &opTable[in.Op]
	if info.Imm != ImmNone && info.Imm != ImmLocal && !v.immediates(info) {
		return
	}
	if info.Type != nil {
		v.apply(info.Type)
		return
	}
	switch m := v.m; in.Op {
	case OpLocalGet:
		v.push(v.local())
	case OpLocalSet:
		v.pop(v.local())
	case OpLocalTee:
		t := v.local()
		v.pop(t)
		v.push(t)
	case OpGlobalGet:
		v.push(m.Globals[in.Index].Type)
	case OpGlobalSet:
		if !m.Globals[in.Index].Mutable {
			v.errorf("global is immutable: global.set %d", in.Index)
		}
		v.pop(m.Globals[in.Index].Type)
	case OpCall:
		if v.exists("function", in.Index, len(m.Funcs)) {
			v.call(&m.Types[m.Funcs[in.Index].Type].FuncType)
		}
	case OpCallIndirect:
		v.callIndirect()
	case OpDrop:
		v.popAny()
	case OpSelect:
		v.untypedSelect()
	case OpSelectT:
		if in.Type == 0 {
			v.errorf("invalid result arity: select must state exactly one type")
		}
		v.pop(in.Type, in.Type, I32)
		v.push(in.Type)
	case OpRefNull:
		v.push(in.Type)
	case OpRefIsNull:
		if t := v.popAny(); t != anyType && !t.IsRef() {
			v.mismatch("the operand is %s, want a reference", t)
		}
		v.push(I32)
	case OpRefFunc:
		if v.exists("function", in.Index, len(m.Funcs)) && !v.referable[in.Index] {
			v.errorf("undeclared function reference: function %d is in no element segment, global or export", in.Index)
		}
		v.push(FuncRef)
	case OpTableGet:
		v.pop(I32)
		v.push(m.Tables[in.Index].Elem)
	case OpTableSet:
		v.pop(I32, m.Tables[in.Index].Elem)
	case OpTableGrow:
		v.pop(m.Tables[in.Index].Elem, I32)
		v.push(I32)
	case OpTableFill:
		v.pop(I32, m.Tables[in.Index].Elem, I32)
	default:
		v.control()
	}
}

func (v *exprValidator) apply(t *FuncType) {
	v.pop(t.Params...)
	v.pushAll(t.Results)
}

func (v *exprValidator) call(t *FuncType) {
	if v.callValues += len(t.Params) + len(t.Results); v.callValues > MaxCallValues {
		v.fail(v.in.Offset, LimitError("arguments and results of calls", int64(v.callValues), MaxCallValues))
	}
	v.apply(t)
}

func (v *exprValidator) control() {
	switch in := &v.in; in.Op {
	case OpUnreachable:
		v.becomeUnreachable()
	case OpBlock, OpLoop, OpIf:
		if in.Block.HasIndex && !v.exists("type", in.Block.Index, len(v.m.Types)) {
			return
		}
		if in.Op == OpIf {
			v.pop(I32)
		}
		t := v.m.BlockType(in)
		v.pop(t.Params...)
		v.enter(in.Op, t)
	case OpElse:
		if v.top().op != OpIf {
			v.strayElse(in.Offset)
			return
		}
		v.enter(OpElse, v.leave().FuncType)
	case OpEnd:
		f := v.leave()
		if f.op == OpIf && !slices.EqualFunc(f.Params, f.Results, matches) {
			v.mismatch("an if of type %s needs an else", f.FuncType)
		}
		v.pushAll(f.Results)
	case OpBr:
		v.check(v.label(in.Index).labelTypes())
		v.becomeUnreachable()
	case OpBrIf:
		types := v.label(in.Index).labelTypes()
		v.pop(I32)
		v.pop(types...)
		v.pushAll(types)
	case OpBrTable:
		v.brTable()
	case OpReturn:
		v.check(v.frames[0].Results)
		v.becomeUnreachable()
	default:
		panic("wasm: no typing rule for " + in.Op.String())
	}
}

func (v *exprValidator) brTable() {
	labels := v.in.Labels
	arity := len(v.label(labels[len(labels)-1]).labelTypes())
	v.pop(I32)
	for _, depth := range labels {
		target := v.label(depth)
		if v.err != nil {
			return
		}
		if target.checkedBy == v.pos {
			continue
		}
		target.checkedBy = v.pos
		if n := len(target.labelTypes()); n != arity {
			v.mismatch("label %d takes %d values, but the default takes %d", depth, n, arity)
		}
		v.check(target.labelTypes())
	}
	v.becomeUnreachable()
}

func (v *exprValidator) callIndirect() {
	m, in := v.m, &v.in
	if !v.exists("table", in.Index2, len(m.Tables)) || !v.exists("type", in.Index, len(m.Types)) {
		return
	}
	if t := m.Tables[in.Index2].Elem; !matches(t, FuncRef) {
		v.mismatch("table %d holds %s, want funcref", in.Index2, t)
	}
	v.pop(I32)
	v.call(&m.Types[in.Index].FuncType)
}

func (v *exprValidator) untypedSelect() {
	v.pop(I32)
	second, first := v.popAny(), v.popAny()
	if first == anyType {
		first = second
	}
	if !matches(second, first) {
		v.mismatch("the choices are %s and %s", first, second)
	} else if first.IsRef() {
		v.mismatch("choosing between references needs (result %s)", first)
	}
	v.push(first)
}

// immediates checks the indices, lanes and alignment of v.in, and reports
// whether they are safe to use.
func (v *exprValidator) immediates(info *OpInfo) bool {
	switch m, in := v.m, &v.in; info.Imm {
	case ImmGlobal:
		return v.exists("global", in.Index, len(m.Globals))
	case ImmTable:
		return v.exists("table", in.Index, len(m.Tables))
	case ImmElem:
		return v.exists("elem segment", in.Index, len(m.Elems))
	case ImmTableInit:
		return v.exists("table", in.Index2, len(m.Tables)) && v.exists("elem segment", in.Index, len(m.Elems)) &&
			v.fitsTable(m.Elems[in.Index].Type, in.Index2)
	case ImmTableCopy:
		return v.exists("table", in.Index, len(m.Tables)) && v.exists("table", in.Index2, len(m.Tables)) &&
			v.fitsTable(m.Tables[in.Index2].Elem, in.Index)
	case ImmMemory:
		return v.exists("memory", in.Index, len(m.Memories))
	case ImmMemoryCopy:
		return v.exists("memory", in.Index, len(m.Memories)) && v.exists("memory", in.Index2, len(m.Memories))
	case ImmMemoryInit:
		return v.exists("memory", in.Index2, len(m.Memories)) && v.dataIndex()
	case ImmData:
		return v.dataIndex()
	case ImmMemArg:
		return v.access(info)
	case ImmMemArgLane:
		return v.access(info) && v.lane(in.Lane, info.Lanes)
	case ImmLane:
		return v.lane(in.Lane, info.Lanes)
	case ImmShuffle:
		return v.lane(slices.Max(in.V128[:]), 2*uint8(len(in.V128)))
	}
	return true
}

func (v *exprValidator) exists(what string, index uint32, count int) bool {
	if uint64(index) < uint64(count) {
		return true
	}
	v.errorf("unknown %s %d in %s: the module has %d", what, index, v.in.Op, count)
	return false
}

func (v *exprValidator) fitsTable(t ValType, table uint32) bool {
	if want := v.m.Tables[table].Elem; !matches(t, want) {
		v.mismatch("the elements are %s, but table %d holds %s", t, table, want)
	}
	return v.err == nil
}

func (v *exprValidator) dataIndex() bool {
	if v.exists("data segment", v.in.Index, len(v.m.Datas)) && v.m.lacksDataCount {
		v.malformed(v.in.Offset, "data count section required by %s", v.in.Op)
	}
	return v.err == nil
}

func (v *exprValidator) access(info *OpInfo) bool {
	if int(v.in.Align) > bits.TrailingZeros8(info.Width) {
		v.errorf("alignment must not be larger than natural: %s has align=%d, want at most %d", v.in.Op, uint64(1)<<v.in.Align, info.Width)
		return false
	}
	return v.exists("memory", v.in.Index, len(v.m.Memories))
}

func (v *exprValidator) lane(lane, lanes uint8) bool {
	if lane >= lanes {
		v.errorf("invalid lane index %d in %s, want below %d", lane, v.in.Op, lanes)
	}
	return lane < lanes
}
