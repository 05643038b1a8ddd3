package wasm

import (
	"math"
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
	if t := info.Type; t != nil {
		if v.has64 {
			v.applyWidened(info)
		} else {
			v.pop(t.Params...)
			v.pushAll(t.Results)
		}
		return
	}
	switch m := v.m; in.Op {
	case OpLocalGet:
		t := v.local()
		if !t.Defaultable() && !v.locals.hasValue(in.Index) {
			v.errorf("uninitialized local %d: it is %s, and is not set on every path to here", in.Index, t)
		}
		v.push(t)
	case OpLocalSet, OpLocalTee:
		t := v.local()
		if v.pop(t); !t.Defaultable() {
			v.locals.assign(in.Index)
		}
		if in.Op == OpLocalTee {
			v.push(t)
		}
	case OpGlobalGet:
		v.push(m.Globals[in.Index].Type)
	case OpGlobalSet:
		if !m.Globals[in.Index].Mutable {
			v.errorf("immutable global %d in global.set: a global is immutable unless its type is (mut ...)", in.Index)
		}
		v.pop(m.Globals[in.Index].Type)
	case OpCall, OpReturnCall:
		if v.exists("function", in.Index, len(m.Funcs)) {
			v.call(&m.Types[m.Funcs[in.Index].Type].FuncType)
		}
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
	case OpTableGet, OpTableSet, OpTableGrow, OpTableFill:
		v.tableAccess(&m.Tables[in.Index])
	default:
		v.control()
	}
}

func (v *exprValidator) tableAccess(table *Table) {
	switch index := table.Limits.AddressType(); v.in.Op {
	case OpTableGet:
		v.pop(index)
		v.push(table.Elem)
	case OpTableSet:
		v.pop(index, table.Elem)
	case OpTableGrow:
		v.pop(table.Elem, index)
		v.push(index)
	case OpTableFill:
		v.pop(index, table.Elem, index)
	}
}

// applyWidened applies info.Type in a module where addresses may have 64 bits.
func (v *exprValidator) applyWidened(info *OpInfo) {
	params := append(v.scratch[:0], info.Type.Params...)
	v.scratch = params
	first, second := v.m.addressTypes(&v.in)
	switch op := v.in.Op; {
	case op == OpMemorySize || op == OpTableSize:
		v.push(first)
		return
	case op == OpMemoryGrow:
		v.pop(first)
		v.push(first)
		return
	case op == OpMemoryCopy || op == OpTableCopy:
		if params[0], params[1] = first, second; first == second {
			params[2] = first
		}
	case op == OpMemoryFill:
		params[0], params[2] = first, first
	case first != 0:
		params[0] = first
	}
	v.pop(params...)
	v.pushAll(info.Type.Results)
}

// addressTypes returns those of the memories or tables that an instruction names,
// and zero for any that it does not.
func (m *Module) addressTypes(in *Instr) (first, second ValType) {
	switch in.Op.Info().Imm {
	case ImmMemArg, ImmMemArgLane, ImmMemory:
		first = m.Memories[in.Index].Limits.AddressType()
	case ImmMemoryInit:
		first = m.Memories[in.Index2].Limits.AddressType()
	case ImmMemoryCopy:
		first, second = m.Memories[in.Index].Limits.AddressType(), m.Memories[in.Index2].Limits.AddressType()
	case ImmTable:
		first = m.Tables[in.Index].Limits.AddressType()
	case ImmTableInit:
		first = m.Tables[in.Index2].Limits.AddressType()
	case ImmTableCopy:
		first, second = m.Tables[in.Index].Limits.AddressType(), m.Tables[in.Index2].Limits.AddressType()
	}
	return first, second
}

func (v *exprValidator) untypedSelect() {
	v.pop(I32)
	second, first := v.popAny(), v.popAny()
	if first == anyType {
		first = second
	}
	if first.IsRef() {
		v.mismatch("choosing between references needs (result %s)", first)
	} else if second != first && second != anyType {
		v.mismatch("the choices are %s and %s", first, second)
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
		return v.exists("memory", in.Index2, len(m.Memories)) && v.dataIndex(in.Index)
	case ImmData:
		return v.dataIndex(in.Index)
	case ImmSelect, ImmHeapType, ImmCast, ImmBrOnCast:
		return v.typeExists(in.Type) && v.typeExists(in.Type2)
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

func (v *exprValidator) typeExists(t ValType) bool {
	index, defined := t.Heap().Index()
	return !defined || v.exists("type", index, len(v.m.Types))
}

// definedType returns the type at index, or fails and returns nil if there is
// none of that form.
func (v *exprValidator) definedType(index uint32, form Form) *Type {
	if !v.exists("type", index, len(v.m.Types)) {
		return nil
	}
	t := &v.m.Types[index]
	if t.Form != form {
		v.mismatch("type %d is defined as %s, want %s", index, t.Form, form)
		return nil
	}
	return t
}

func (v *exprValidator) fitsTable(t ValType, table uint32) bool {
	if want := v.m.Tables[table].Elem; !v.matches(t, want) {
		v.mismatch("the elements are %s, but table %d holds %s", t, table, want)
	}
	return v.err == nil
}

func (v *exprValidator) dataIndex(index uint32) bool {
	if v.exists("data segment", index, len(v.m.Datas)) && v.m.lacksDataCount {
		v.malformed(v.in.Offset, "data count section required by %s", v.in.Op)
	}
	return v.err == nil
}

func (v *exprValidator) access(info *OpInfo) bool {
	switch in, natural := &v.in, uint8(bits.TrailingZeros8(info.Width)); {
	case !v.exists("memory", in.Index, len(v.m.Memories)):
	case in.Align > natural:
		v.errorf("alignment must not be larger than natural: %s has align=%d, want at most %d", in.Op, uint64(1)<<in.Align, info.Width)
	case in.Align < natural && info.Atomic != NotAtomic:
		v.errorf("atomic alignment must be natural: %s has align=%d, want %d", in.Op, 1<<in.Align, info.Width)
	case in.MemOffset > math.MaxUint32 && !v.m.Memories[in.Index].Limits.Is64:
		v.errorf("offset out of range: %s has offset=%d, but memory %d has 32-bit addresses", in.Op, in.MemOffset, in.Index)
	default:
		return true
	}
	return false
}

func (v *exprValidator) lane(lane, lanes uint8) bool {
	if lane >= lanes {
		v.errorf("invalid lane index %d in %s, want below %d", lane, v.in.Op, lanes)
	}
	return lane < lanes
}
