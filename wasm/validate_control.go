package wasm

// This file types blocks, branches, calls and exceptions.

func (v *exprValidator) control() {
	switch in := &v.in; in.Op {
	case OpUnreachable:
		v.becomeUnreachable()
	case OpBlock, OpLoop, OpIf, OpTry, OpTryTable:
		v.block()
	case OpElse:
		if v.continuesBlock() {
			v.enter(OpElse, v.leave().FuncType)
			v.pushAll(v.top().Params)
		}
	case OpEnd:
		f := v.leave()
		if f.op == OpIf && !v.allMatch(f.Params, f.Results) {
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
	case OpCallIndirect, OpReturnCallIndirect:
		v.callIndirect()
	case OpCallRef, OpReturnCallRef:
		if t := v.definedType(in.Index, FormFunc); t != nil {
			v.pop(RefType(HeapOf(in.Index), true))
			v.call(&t.FuncType)
		}
	case OpThrow, OpThrowRef, OpCatch, OpCatchAll, OpDelegate, OpRethrow:
		v.exception()
	default:
		v.reference()
	}
}

func (v *exprValidator) block() {
	in := &v.in
	var t FuncType
	if in.Block != (BlockType{}) {
		if in.Block.HasIndex && v.definedType(in.Block.Index, FormFunc) == nil || !v.typeExists(in.Block.Result) {
			return
		}
		t = v.m.BlockType(in)
	}
	if in.Op == OpIf {
		v.pop(I32)
	}
	for i := 0; i < len(in.Catches) && v.err == nil; i++ {
		v.catchClause(in.Catches[i])
	}
	v.pop(t.Params...)
	v.enter(in.Op, t)
	v.pushAll(t.Params)
}

// continuesBlock checks that an else, catch or delegate belongs where it is.
func (v *exprValidator) continuesBlock() bool {
	ok := v.in.Op.Follows(v.top().op)
	if !ok {
		v.stray(&v.in)
	}
	return ok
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
		if target.checkedBy == uint32(v.pos) {
			continue
		}
		target.checkedBy = uint32(v.pos)
		if n := len(target.labelTypes()); n != arity {
			v.mismatch("label %d takes %d values, but the default takes %d", depth, n, arity)
		}
		v.check(target.labelTypes())
	}
	v.becomeUnreachable()
}

func (v *exprValidator) callIndirect() {
	m, in := v.m, &v.in
	if !v.exists("table", in.Index2, len(m.Tables)) {
		return
	}
	table := &m.Tables[in.Index2]
	if t := v.definedType(in.Index, FormFunc); t != nil {
		if !v.matches(table.Elem, FuncRef) {
			v.mismatch("table %d holds %s, want funcref", in.Index2, table.Elem)
		}
		v.pop(table.Limits.AddressType())
		v.call(&t.FuncType)
	}
}

// call types any kind of call, once its callee is off the stack.
func (v *exprValidator) call(t *FuncType) {
	v.countPassed(len(t.Params) + len(t.Results))
	v.pop(t.Params...)
	if !v.in.Op.IsTailCall() {
		v.pushAll(t.Results)
		return
	}
	if want := v.frames[0].Results; !v.allMatch(t.Results, want) {
		v.mismatch("the callee returns %s, want %s", operandList(t.Results), operandList(want))
	}
	v.becomeUnreachable()
}

// countPassed holds a function to MaxCallValues.
func (v *exprValidator) countPassed(values int) {
	if v.callValues += values; v.callValues > MaxCallValues {
		v.fail(v.in.Offset, LimitError("arguments and results of calls", int64(v.callValues), MaxCallValues))
	}
}

func (v *exprValidator) exception() {
	switch in := &v.in; in.Op {
	case OpThrow:
		v.pop(v.tagValues(in.Index)...)
		v.becomeUnreachable()
	case OpThrowRef:
		v.pop(ExnRef)
		v.becomeUnreachable()
	case OpCatch, OpCatchAll:
		if v.continuesBlock() {
			if v.enter(in.Op, v.leave().FuncType); in.Op == OpCatch {
				v.pushAll(v.tagValues(in.Index))
			}
		}
	case OpDelegate:
		if v.continuesBlock() {
			v.pushAll(v.leave().Results)
			v.label(in.Index)
		}
	case OpRethrow:
		if op := v.label(in.Index).op; op != OpCatch && op != OpCatchAll {
			v.errorf("invalid rethrow label %d: it is that of %s, want catch or catch_all", in.Index, op)
		}
		v.becomeUnreachable()
	}
}

// tagValues returns the types of what an exception with the tag carries.
func (v *exprValidator) tagValues(tag uint32) []ValType {
	if !v.exists("tag", tag, len(v.m.Tags)) {
		return nil
	}
	values := v.m.TagType(tag).Params
	v.countPassed(len(values))
	return values
}

func (v *exprValidator) catchClause(c Catch) {
	passed := v.scratch[:0]
	if c.Kind.HasTag() {
		passed = append(passed, v.tagValues(c.Tag)...)
	}
	if c.Kind.HasRef() {
		passed = append(passed, RefType(HeapExn, false))
	}
	if want := v.label(c.Label).labelTypes(); !v.allMatch(passed, want) {
		v.mismatch("%s passes %s, but label %d takes %s", c.Kind, operandList(passed), c.Label, operandList(want))
	}
	v.scratch = passed
}
