package wasm

// This file types the instructions on references, structs and arrays.

func (v *exprValidator) reference() {
	switch m, in := v.m, &v.in; in.Op {
	case OpRefNull:
		v.push(in.Type)
	case OpRefFunc:
		if !v.exists("function", in.Index, len(m.Funcs)) {
			return
		}
		if !v.referable[in.Index] {
			v.errorf("undeclared function reference: function %d is in no element segment, global or export", in.Index)
		}
		v.push(RefType(HeapOf(m.Funcs[in.Index].Type), false))
	case OpRefIsNull:
		v.popRef()
		v.push(I32)
	case OpRefAsNonNull:
		v.push(v.popRef() | nonNull)
	case OpBrOnNull:
		t, types := v.popRef(), v.label(in.Index).labelTypes()
		v.pop(types...)
		v.pushAll(types)
		v.push(t | nonNull)
	case OpBrOnNonNull:
		v.branchWith(v.popRef() | nonNull)
	case OpRefEq:
		v.pop(EqRef, EqRef)
		v.push(I32)
	case OpRefTest, OpRefTestNull:
		v.pop(RefType(m.Top(in.Type.Heap()), true))
		v.push(I32)
	case OpRefCast, OpRefCastNull:
		v.pop(RefType(m.Top(in.Type.Heap()), true))
		v.push(in.Type)
	case OpBrOnCast, OpBrOnCastFail:
		v.brOnCast()
	case OpAnyConvertExtern:
		v.convert(ExternRef, HeapAny)
	case OpExternConvertAny:
		v.convert(AnyRef, HeapExtern)
	case OpRefI31:
		v.pop(I32)
		v.push(RefType(HeapI31, false))
	case OpI31GetS, OpI31GetU:
		v.pop(I31Ref)
		v.push(I32)
	case OpArrayLen:
		v.pop(ArrayRef)
		v.push(I32)
	case OpStructNew, OpStructNewDefault, OpStructGet, OpStructGetS, OpStructGetU, OpStructSet:
		if t := v.definedType(in.Index, FormStruct); t != nil {
			v.structure(t.Fields)
		}
	default:
		if t := v.definedType(in.Index, FormArray); t != nil {
			v.array(t.Fields[0])
		}
	}
}

// popRef pops a reference of whatever type.
func (v *exprValidator) popRef() ValType {
	t := v.popAny()
	if t.IsRef() {
		return t
	}
	if t != anyType {
		v.mismatch("the operand is %s, want a reference", t)
	}
	return anyRefType
}

// branchWith types a conditional branch that carries a reference above the
// values which stay behind if it is not taken.
func (v *exprValidator) branchWith(ref ValType) {
	types := v.label(v.in.Index).labelTypes()
	if len(types) == 0 {
		v.mismatch("label %d takes no values, want one that takes %s", v.in.Index, ref)
		return
	}
	v.push(ref)
	v.pop(types...)
	v.pushAll(types[:len(types)-1])
}

func (v *exprValidator) brOnCast() {
	target, source := v.in.Type, v.in.Type2
	if !v.matches(target, source) {
		v.mismatch("the target %s is no subtype of the source %s", target, source)
	}
	v.pop(source)
	taken, left := target, RefType(source.Heap(), source.Nullable() && !target.Nullable())
	if v.in.Op == OpBrOnCastFail {
		taken, left = left, taken
	}
	v.branchWith(taken)
	v.push(left)
}

func (v *exprValidator) convert(from ValType, to HeapType) {
	v.check([]ValType{from})
	v.push(RefType(to, v.popRef().Nullable()))
}

func (v *exprValidator) structure(fields []Field) {
	in := &v.in
	object := RefType(HeapOf(in.Index), true)
	switch {
	case in.Op == OpStructNew:
		v.popEach(len(fields), func(i int) Field { return fields[i] })
		v.push(object | nonNull)
	case in.Op == OpStructNewDefault:
		v.countPassed(len(fields))
		v.needDefault()
		v.push(object | nonNull)
	case uint64(in.Index2) >= uint64(len(fields)):
		v.errorf("unknown field %d in %s: type %d has %d", in.Index2, in.Op, in.Index, len(fields))
	case in.Op == OpStructSet:
		if !fields[in.Index2].Mutable {
			v.errorf("immutable field: %s of field %d of type %d", in.Op, in.Index2, in.Index)
		}
		v.pop(object, fields[in.Index2].Type.Unpacked())
	default:
		v.pop(object)
		v.pushField(fields[in.Index2], in.Op != OpStructGet)
	}
}

func (v *exprValidator) array(element Field) {
	in := &v.in
	object, value := RefType(HeapOf(in.Index), true), element.Type.Unpacked()
	switch in.Op {
	case OpArrayNew:
		v.pop(value, I32)
	case OpArrayNewDefault:
		v.needDefault()
		v.pop(I32)
	case OpArrayNewFixed:
		if in.Index2 > MaxFixedElements {
			v.fail(in.Offset, LimitError("operands of array.new_fixed", int64(in.Index2), MaxFixedElements))
			return
		}
		v.popEach(int(in.Index2), func(int) Field { return element })
	case OpArrayNewData, OpArrayNewElem:
		v.segmentFills(element)
		v.pop(I32, I32)
	case OpArrayGet, OpArrayGetS, OpArrayGetU:
		v.pop(object, I32)
		v.pushField(element, in.Op != OpArrayGet)
		return
	default:
		v.arrayWrite(element)
		return
	}
	v.push(object | nonNull)
}

func (v *exprValidator) arrayWrite(element Field) {
	in := &v.in
	if !element.Mutable {
		v.errorf("immutable array: %s of type %d", in.Op, in.Index)
	}
	switch object, value := RefType(HeapOf(in.Index), true), element.Type.Unpacked(); in.Op {
	case OpArraySet:
		v.pop(object, I32, value)
	case OpArrayFill:
		v.pop(object, I32, value, I32)
	case OpArrayInitData, OpArrayInitElem:
		v.segmentFills(element)
		v.pop(object, I32, I32, I32)
	case OpArrayCopy:
		source := v.definedType(in.Index2, FormArray)
		if source == nil {
			return
		}
		if got := source.Fields[0].Type; !v.matches(got, element.Type) {
			v.errorf("array types do not match: %s from elements of %s, want %s", in.Op, got, element.Type)
		}
		v.pop(object, I32, RefType(HeapOf(in.Index2), true), I32, I32)
	default:
		panic("wasm: no typing rule for " + in.Op.String())
	}
}

// segmentFills checks that the segment of v.in can supply an array's elements.
func (v *exprValidator) segmentFills(element Field) {
	m, in := v.m, &v.in
	if in.Op.Info().Imm == ImmArrayData {
		if element.Type.IsRef() {
			v.errorf("array type is not numeric or vector: %s of elements of %s", in.Op, element.Type)
		}
		v.dataIndex(in.Index2)
	} else if v.exists("elem segment", in.Index2, len(m.Elems)) && !v.matches(m.Elems[in.Index2].Type, element.Type) {
		v.mismatch("the segment holds %s, want %s", m.Elems[in.Index2].Type, element.Type)
	}
}

func (v *exprValidator) needDefault() {
	if v.lacksDefault[v.in.Index] {
		v.mismatch("type %d is not defaultable: it holds a reference that cannot be null", v.in.Index)
	}
}

// pushField pushes what is read from a field, by an instruction that may extend it.
func (v *exprValidator) pushField(f Field, extends bool) {
	if f.Type.IsPacked() && !extends {
		v.mismatch("the field is packed, as %s: want the instruction that ends in _s or _u", f.Type)
	} else if !f.Type.IsPacked() && extends {
		v.mismatch("the field is %s, want i8 or i16", f.Type)
	}
	v.push(f.Type.Unpacked())
}

// popEach pops the values of n fields. It takes time only for those that are on
// the stack, which in unreachable code may be none.
func (v *exprValidator) popEach(n int, field func(i int) Field) {
	held := min(n, len(v.operands)-v.floor)
	if held < n && !v.top().unreachable {
		v.mismatch("the stack holds only %d of the %d operands", held, n)
	}
	for i := n - 1; i >= n-held; i-- {
		if got, want := v.popAny(), field(i).Type.Unpacked(); !v.matches(got, want) {
			v.mismatch("operand %d is %s, want %s", i+1, got, want)
		}
	}
}
