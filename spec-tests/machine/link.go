package machine

import (
	"encoding/binary"
	"fmt"

	"github.com/ingot-wasm/ingot/wasm"
)

// LinkError is the error of a module whose imports cannot be satisfied.
type LinkError struct {
	Reason string // in the words of the specification's test suite
	Import wasm.Import
}

func (e *LinkError) Error() string {
	return fmt.Sprintf("%s: %s %q %q", e.Reason, e.Import.Kind, e.Import.Module, e.Import.Name)
}

// bind points an import's slot at what the provider offers for it.
func (x Extern) bind(imp wasm.Import, provider *Instance) (Extern, error) {
	offered, ok := provider.Export(imp.Name)
	if !ok {
		return Extern{}, &LinkError{"unknown import", imp}
	}
	if ok, err := offered.matches(x); err != nil {
		return Extern{}, err
	} else if !ok {
		return Extern{}, &LinkError{"incompatible import type", imp}
	}
	x.owner.process.write(x.address(), binary.LittleEndian.AppendUint64(nil, offered.address()))
	return offered, nil
}

// matches reports whether x can stand for an import. What can be written to
// needs an equivalent type, and the rest a subtype.
func (x Extern) matches(wanted Extern) (bool, error) {
	if x.Kind != wanted.Kind {
		return false, nil
	}
	have, want, types := x.owner, wanted.owner, &x.owner.process.executable.types
	switch x.Kind {
	case wasm.KindFunc:
		return types.IsSubtype(have.typeIDs[have.module.Funcs[x.index].Type], want.typeIDs[want.module.Funcs[wanted.index].Type]), nil
	case wasm.KindTag:
		return have.typeIDs[have.module.Tags[x.index].Type] == want.typeIDs[want.module.Tags[wanted.index].Type], nil
	case wasm.KindGlobal:
		a, b := have.module.Globals[x.index], want.module.Globals[wanted.index]
		sub, super := have.canonical(a.Type), want.canonical(b.Type)
		return a.Mutable == b.Mutable && (sub == super || !a.Mutable && types.Matches(sub, super)), nil
	case wasm.KindTable:
		a, b := have.module.Tables[x.index], want.module.Tables[wanted.index]
		now, err := x.span()
		return have.canonical(a.Elem) == want.canonical(b.Elem) && within(now.Size, a.Limits, b.Limits), err
	}
	now, err := x.span()
	return within(now.Size/wasm.PageSize, have.module.Memories[x.index].Limits, want.module.Memories[wanted.index].Limits), err
}

func (c *compiled) canonical(t wasm.ValType) wasm.ValType { return wasm.Canonical(t, c.typeIDs) }

// within matches limits by the present size, which may exceed the declared one.
func within(size uint64, have, want wasm.Limits) bool {
	return have.Is64 == want.Is64 && have.Shared == want.Shared &&
		size >= want.Min && (!want.HasMax || have.HasMax && have.Max <= want.Max)
}
