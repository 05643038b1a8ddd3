package fromgo

import (
	"go/types"

	"github.com/ingot-wasm/ingot/ssa"
)

// sizes is the layout on every target.
var sizes = types.SizesFor("gc", "amd64")

// value is a Go value as SSA values. A string or slice is its address and its
// length. A struct or array is the address of memory that holds it, and a tuple
// is its members one after another. An integer narrower than 32 bits is an
// I32, extended as its sign requires.
type value []ssa.Value

var (
	oneI32 = []ssa.Type{ssa.I32}
	oneI64 = []ssa.Type{ssa.I64}
	twoI64 = []ssa.Type{ssa.I64, ssa.I64}
)

// shape gives the types of a value's parts.
func (t *translator) shape(at positioned, typ types.Type) []ssa.Type {
	switch u := typ.Underlying().(type) {
	case *types.Basic:
		switch {
		case isString(u):
			return twoI64
		case u.Info()&(types.IsInteger|types.IsBoolean) != 0 || u.Kind() == types.UnsafePointer:
			if sizeOf(u) == 8 {
				return oneI64
			}
			return oneI32
		}
	case *types.Slice:
		return twoI64
	case *types.Pointer, *types.Struct, *types.Array:
		return oneI64
	}
	t.outside(at, "type "+typ.String())
	return nil
}

// passed gives the types of the parts of parameters or results.
func (t *translator) passed(at positioned, tuple *types.Tuple) []ssa.Type {
	var parts []ssa.Type
	for v := range tuple.Variables() {
		if isAggregate(v.Type()) {
			t.outside(at, "passing "+v.Type().String()+" by value")
		}
		parts = append(parts, t.shape(at, v.Type())...)
	}
	return parts
}

func sizeOf(typ types.Type) int64 { return sizes.Sizeof(types.Default(typ)) }

func basicInfo(typ types.Type) types.BasicInfo {
	if basic, ok := typ.Underlying().(*types.Basic); ok {
		return basic.Info()
	}
	return 0
}

func isString(typ types.Type) bool  { return basicInfo(typ)&types.IsString != 0 }
func isInteger(typ types.Type) bool { return basicInfo(typ)&types.IsInteger != 0 }

func isSigned(typ types.Type) bool {
	return basicInfo(typ)&(types.IsInteger|types.IsUnsigned) == types.IsInteger
}

func isPointer(typ types.Type) bool {
	_, ok := typ.Underlying().(*types.Pointer)
	return ok
}

func isAggregate(typ types.Type) bool {
	switch typ.Underlying().(type) {
	case *types.Struct, *types.Array:
		return true
	}
	return false
}

func pointee(typ types.Type) types.Type { return typ.Underlying().(*types.Pointer).Elem() }

func fieldOffset(s *types.Struct, index int) int64 {
	fields := make([]*types.Var, index+1)
	for i := range fields {
		fields[i] = s.Field(i)
	}
	return sizes.Offsetsof(fields)[index]
}
