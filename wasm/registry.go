package wasm

import "slices"

// TypeID identifies a type within a [Registry]. Two types have the same ID
// exactly if the specification holds them equivalent. Zero is no type.
type TypeID uint32

// Registry gives identities to the types of any number of modules. IDs count
// from 1, in order of first appearance. The zero value is ready to use.
//
// A value type is canonical if its type index, where it has one, is a TypeID.
type Registry struct {
	types  []Type            // by ID, canonical; the first is a placeholder
	groups map[string]TypeID // the first ID of each recursion group, by its key
}

// Add registers the types of m, which must be valid, and returns the ID of
// each. It takes time in proportion to their size.
func (r *Registry) Add(m *Module) []TypeID {
	if r.groups == nil {
		r.types, r.groups = make([]Type, 1, 1+len(m.Types)), map[string]TypeID{}
	}
	ids := make([]TypeID, 0, len(m.Types))
	var key []byte
	for first, group := range m.RecGroups() {
		// In a key, members of the group go by their place in it, and earlier
		// types by their ID, counted from the group's end.
		key = appendU32(key[:0], uint32(len(group)))
		for _, t := range group {
			key = appendSubType(key, t.renumbered(func(index uint32) uint32 {
				if index >= first {
					return index - first
				}
				return uint32(len(group)) + uint32(ids[index])
			}))
		}
		id, known := r.groups[string(key)]
		if !known {
			id = TypeID(len(r.types))
			r.groups[string(key)] = id
		}
		for i := range group {
			ids = append(ids, id+TypeID(i))
		}
		if !known {
			for _, t := range group {
				r.types = append(r.types, t.renumbered(func(index uint32) uint32 { return uint32(ids[index]) }))
			}
		}
	}
	return ids
}

// Len returns the number of types, which is also the highest ID.
func (r *Registry) Len() int { return max(len(r.types)-1, 0) }

// Type returns a type's definition, in which Super is a TypeID and value types
// are canonical. The caller must not change it.
func (r *Registry) Type(id TypeID) *Type { return &r.types[id] }

// Super returns the declared supertype of id, or zero.
func (r *Registry) Super(id TypeID) TypeID { return TypeID(r.types[id].Super) }

// Supertypes returns the chain from the root of id's hierarchy down to id
// itself. A type is at the same place, its depth, in the chain of every subtype.
func (r *Registry) Supertypes(id TypeID) (chain []TypeID) {
	for ; id != 0; id = r.Super(id) {
		chain = append(chain, id)
	}
	slices.Reverse(chain)
	return chain
}

// IsSubtype reports whether a is b, or is declared to extend it at any remove.
func (r *Registry) IsSubtype(a, b TypeID) bool {
	for a > b { // a supertype is registered before its subtypes
		a = r.Super(a)
	}
	return a == b
}

// Canonical translates a value type of the module for which [Registry.Add]
// returned ids. Equivalent types of different modules become equal.
func Canonical(t ValType, ids []TypeID) ValType {
	return t.renumbered(func(index uint32) uint32 { return uint32(ids[index]) })
}

// Matches reports whether a value of type sub can be used as a super. Both must
// be canonical.
func (r *Registry) Matches(sub, super ValType) bool {
	return matchesIn(r.types, sub, super, func(a, b uint32) bool { return r.IsSubtype(TypeID(a), TypeID(b)) })
}

func (t ValType) renumbered(number func(index uint32) uint32) ValType {
	if index, ok := t.Heap().Index(); ok {
		return RefType(HeapOf(number(index)), t.Nullable())
	}
	return t
}

// renumbered returns a copy of t with every type index replaced.
func (t Type) renumbered(number func(index uint32) uint32) Type {
	t.Params, t.Results, t.Fields = slices.Clone(t.Params), slices.Clone(t.Results), slices.Clone(t.Fields)
	for _, list := range [...][]ValType{t.Params, t.Results} {
		for i := range list {
			list[i] = list[i].renumbered(number)
		}
	}
	for i := range t.Fields {
		t.Fields[i].Type = t.Fields[i].Type.renumbered(number)
	}
	if t.HasSuper {
		t.Super = number(t.Super)
	} else {
		t.Super = 0
	}
	return t
}
