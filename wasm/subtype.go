package wasm

// Top returns the greatest type of the hierarchy that h belongs to: HeapFunc,
// HeapExtern, HeapAny or HeapExn.
func (m *Module) Top(h HeapType) HeapType { return abstractHeaps[abstractOf(m.Types, h)].top }

// Matches reports whether a value of type sub can be used as a super. The
// module's types must be valid. Once it has been validated, this takes
// constant time.
func (m *Module) Matches(sub, super ValType) bool {
	return matchesIn(m.Types, sub, super, m.isSubtype)
}

func (m *Module) isSubtype(a, b uint32) bool {
	spans := m.typeSpans
	if len(spans) != len(m.Types) {
		spans = numberTypes(m)
	}
	return spans[a].first-spans[b].first < spans[b].count
}

// typeSpan places a type in a preorder of the forest of declared subtypes: it
// and all below it are the count numbers from first on.
type typeSpan struct{ first, count uint32 }

// numberTypes returns the span of each type. Equivalent types share theirs.
func numberTypes(m *Module) []typeSpan {
	var r Registry
	ids := r.Add(m)
	// Supertypes have lower IDs than their subtypes, and zero is above all roots.
	byID := make([]typeSpan, r.Len()+1)
	for id := TypeID(r.Len()); id > 0; id-- {
		byID[id].count++
		byID[r.Super(id)].count += byID[id].count
	}
	next := make([]uint32, len(byID)) // the first free number in each span
	for id := TypeID(1); int(id) < len(byID); id++ {
		super := r.Super(id)
		byID[id].first, next[id] = next[super], next[super]+1
		next[super] += byID[id].count
	}
	spans := make([]typeSpan, len(ids))
	for i, id := range ids {
		spans[i] = byID[id]
	}
	return spans
}

// abstractOf returns the least abstract type that includes h.
func abstractOf(types []Type, h HeapType) HeapType {
	if index, ok := h.Index(); ok {
		return [...]HeapType{FormFunc: HeapFunc, FormStruct: HeapStruct, FormArray: HeapArray}[types[index].Form]
	}
	return h
}

// matchesIn is the subtype relation on value types whose indices refer to types.
func matchesIn(types []Type, sub, super ValType, isSubtype func(a, b uint32) bool) bool {
	if sub == super {
		return true
	}
	if !sub.IsRef() || !super.IsRef() || sub.Nullable() && !super.Nullable() {
		return false
	}
	a, aDefined := sub.Heap().Index()
	b, bDefined := super.Heap().Index()
	if aDefined && bDefined {
		return isSubtype(a, b)
	}
	low, high := abstractOf(types, sub.Heap()), abstractOf(types, super.Heap())
	top := abstractHeaps[high].top
	switch {
	case abstractHeaps[low].top != top:
		return false
	case low.IsBottom():
		return true
	case bDefined:
		return false
	}
	return high == low || high == top || high == HeapEq && low != HeapAny
}
