package wasm

import (
	"cmp"
	"math"
	"sort"
)

// This file checks the entries that hold constant expressions.

func (v *exprValidator) global(i int) *Error {
	if g := &v.m.Globals[i]; !g.Imported {
		return v.constant(g.Init, g.Type, i)
	}
	return nil
}

func (v *exprValidator) table(i int) *Error {
	t := &v.m.Tables[i]
	if err := cmp.Or(v.knownType(t.Elem), v.limits(t.Limits)); err != nil {
		return err
	}
	switch size := max(t.Limits.Min, t.Limits.Max); {
	case !t.Limits.Is64 && size > math.MaxUint32:
		return invalid("table size must be at most 2^32-1, found %d", size)
	case len(t.Init.Code) > 0:
		// Only imported globals come before the tables.
		globals := v.m.Globals
		return v.constant(t.Init, t.Elem, sort.Search(len(globals), func(i int) bool { return !globals[i].Imported }))
	case !t.Imported && !t.Elem.Defaultable():
		return invalid("type mismatch: a table of %s needs an initial value", t.Elem)
	}
	return nil
}

func (v *exprValidator) elem(i int) *Error {
	m, e := v.m, &v.m.Elems[i]
	if err := v.knownType(e.Type); err != nil {
		return err
	}
	if e.Mode == Active {
		if err := unknown("table", e.Table, len(m.Tables)); err != nil {
			return err
		}
		if want := m.Tables[e.Table].Elem; !v.matches(e.Type, want) {
			return invalid("type mismatch: the elements are %s, but table %d holds %s", e.Type, e.Table, want)
		}
		if err := v.constant(e.Offset, m.Tables[e.Table].Limits.AddressType(), len(m.Globals)); err != nil {
			return err
		}
	}
	for _, function := range e.Funcs {
		if err := v.mention(function); err != nil {
			return err
		}
	}
	for _, x := range e.Exprs {
		if err := v.constant(x, e.Type, len(m.Globals)); err != nil {
			return err
		}
	}
	return nil
}

func (v *exprValidator) dataSegment(i int) *Error {
	data := &v.m.Datas[i]
	if data.Mode != Active {
		return nil
	}
	if err := unknown("memory", data.Memory, len(v.m.Memories)); err != nil {
		return err
	}
	return v.constant(data.Offset, v.m.Memories[data.Memory].Limits.AddressType(), len(v.m.Globals))
}

// constant checks a constant expression that comes after the given number of globals.
func (v *exprValidator) constant(x Expr, want ValType, globals int) *Error {
	v.constantType[0] = want
	v.begin(x, v.constantType[:])
	for len(v.frames) > 0 && v.Next(&v.in) {
		if err := v.admitConstant(globals); err != nil {
			v.fail(v.in.Offset, err)
			break
		}
		v.instruction()
	}
	return v.finish()
}

// admitConstant returns an error if the current instruction is not constant.
func (v *exprValidator) admitConstant(globals int) *Error {
	switch in := &v.in; in.Op {
	case OpI32Const, OpI64Const, OpF32Const, OpF64Const, OpV128Const, OpRefNull, OpEnd:
	case OpStructNew, OpStructNewDefault, OpArrayNew, OpArrayNewDefault, OpArrayNewFixed, OpRefI31, OpAnyConvertExtern, OpExternConvertAny:
	case OpRefFunc:
		return v.mention(in.Index)
	case OpI32Add, OpI32Sub, OpI32Mul, OpI64Add, OpI64Sub, OpI64Mul:
		if !v.allows(ExtendedConst) {
			return FeatureError(Invalid, ExtendedConst, "constant expression required: "+in.Op.String())
		}
	case OpGlobalGet:
		switch {
		case uint64(in.Index) >= uint64(globals):
			return invalid("unknown global %d: %d are defined by this point", in.Index, globals)
		case !v.m.Globals[in.Index].Imported && !v.allows(GC):
			return FeatureError(Invalid, GC, "unknown global: a constant that reads a global which is not imported")
		case v.m.Globals[in.Index].Mutable:
			return invalid("constant expression required: global %d is mutable", in.Index)
		}
	default:
		return invalid("constant expression required: found %s", in.Op)
	}
	return nil
}
