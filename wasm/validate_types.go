package wasm

import "slices"

// This file checks the type section, and the types that other entries name.

// typeChecker checks the type section in two passes. The first makes it safe to
// ask about subtypes, which the second does.
type typeChecker struct {
	*moduleValidator
	depths   []uint8
	groupEnd int // of the recursion group being checked
}

// indices checks that type i names only types that it can see.
func (v *typeChecker) indices(i int) *Error {
	types := v.m.Types
	for v.groupEnd <= i || v.groupEnd < len(types) && types[v.groupEnd].Grouped {
		v.groupEnd++
	}
	t := &types[i]
	for _, list := range [...][]ValType{t.Params, t.Results} {
		for _, member := range list {
			if err := v.visible(member); err != nil {
				return err
			}
		}
	}
	for _, field := range t.Fields {
		if err := v.visible(field.Type); err != nil {
			return err
		}
		v.lacksDefault[i] = v.lacksDefault[i] || !field.Type.Defaultable()
	}
	if !t.HasSuper {
		return nil
	}
	if err := unknown("type", t.Super, len(types)); err != nil {
		return err
	}
	if t.Super >= uint32(i) {
		return invalid("sub type must come after its supertype, which is type %d", t.Super)
	}
	if v.depths[i] = v.depths[t.Super] + 1; v.depths[i] > MaxSubtypeDepth {
		return LimitError("supertypes above a type", MaxSubtypeDepth+1, MaxSubtypeDepth)
	}
	return nil
}

func (v *typeChecker) visible(t ValType) *Error {
	index, defined := t.Heap().Index()
	if !defined {
		return nil
	}
	if index >= uint32(v.groupEnd) {
		return invalid("unknown type %d: %d are defined by the end of this recursion group", index, v.groupEnd)
	}
	// Without GC no type can name itself.
	if index+1 == uint32(v.groupEnd) && !v.features.allows(GC) {
		return FeatureError(Invalid, GC, "unknown type: a recursive type")
	}
	return nil
}

// extension checks type i against the supertype that it declares.
func (v *typeChecker) extension(i int) *Error {
	m := v.m
	if i == 0 {
		m.typeSpans = numberTypes(m)
	}
	t := &m.Types[i]
	if !t.HasSuper {
		return nil
	}
	differs := func(format string, args ...any) *Error {
		return invalid("sub type does not match its supertype, type %d: "+format, append([]any{t.Super}, args...)...)
	}
	switch super := &m.Types[t.Super]; {
	case !super.Open:
		return differs("that is final")
	case t.Form != super.Form:
		return differs("found %s, want %s", t.Form, super.Form)
	case !v.allMatch(super.Params, t.Params):
		return differs("it takes %s, want supertypes of %s", operandList(t.Params), operandList(super.Params))
	case !v.allMatch(t.Results, super.Results):
		return differs("it returns %s, want %s", operandList(t.Results), operandList(super.Results))
	case len(t.Fields) < len(super.Fields):
		return differs("it has %d fields, want at least %d", len(t.Fields), len(super.Fields))
	}
	for n, want := range m.Types[t.Super].Fields {
		got := t.Fields[n]
		if got.Mutable != want.Mutable || !m.Matches(got.Type, want.Type) || want.Mutable && !m.Matches(want.Type, got.Type) {
			return differs("field %d is %s, want %s", n, got, want)
		}
	}
	return nil
}

// knownType returns an error if t refers to a type that the module lacks.
func (v *moduleValidator) knownType(t ValType) *Error {
	if index, defined := t.Heap().Index(); defined {
		return unknown("type", index, len(v.m.Types))
	}
	return nil
}

// typeOfForm returns an error unless index names a type of the given form.
func (v *moduleValidator) typeOfForm(index uint32, want Form) *Error {
	if err := unknown("type", index, len(v.m.Types)); err != nil {
		return err
	}
	if got := v.m.Types[index].Form; got != want {
		return invalid("type mismatch: type %d is defined as %s, want %s", index, got, want)
	}
	return nil
}

// matches is [Module.Matches], extended to the operands of unreachable code.
func (v *moduleValidator) matches(got, want ValType) bool {
	if got == anyRefType {
		return want.IsRef()
	}
	return got == want || got == anyType || v.m.Matches(got, want)
}

func (v *moduleValidator) allMatch(got, want []ValType) bool {
	return slices.EqualFunc(got, want, v.matches)
}
