package machine

import (
	"encoding/binary"
	"fmt"

	"github.com/ingot-wasm/ingot/wasm"
)

// Referent is the kind of thing that a reference other than null points to.
type Referent uint8

// The referents.
const (
	Host Referent = iota
	Func
	I31
	Struct
	Array
	Exception
)

// HeapType returns the least abstract type of an object that the guest made.
// It is zero for what the host made.
func (r Referent) HeapType() wasm.HeapType {
	return [...]wasm.HeapType{
		Func: wasm.HeapFunc, I31: wasm.HeapI31, Struct: wasm.HeapStruct, Array: wasm.HeapArray, Exception: wasm.HeapExn,
	}[r]
}

// NewI31 makes an anyref of the low 31 bits of n.
func NewI31(n uint32) Value {
	return Value{Type: wasm.AnyRef, Bits: [2]uint64{uint64(n<<1 | 1)}, Referent: I31}
}

// HoldsI31 reports whether an i31 is a value of type t.
func HoldsI31(t wasm.ValType) bool {
	return t.Heap() == wasm.HeapAny || t.Heap() == wasm.HeapEq || t.Heap() == wasm.HeapI31
}

// IsNull reports whether v is a null reference.
func (v Value) IsNull() bool { return (v.Type == 0 || v.Type.IsRef()) && v.Bits[0] == 0 }

// abstractTypes answers questions about the types that need no module.
var abstractTypes wasm.Module

// Hierarchy returns the greatest type above an abstract reference type.
func Hierarchy(t wasm.ValType) wasm.ValType { return hierarchyIn(&abstractTypes, t) }

func hierarchyIn(m *wasm.Module, t wasm.ValType) wasm.ValType {
	return wasm.RefType(m.Top(t.Heap()), true)
}

// Is reports whether v is a reference of an abstract type, and not null.
func (v Value) Is(t wasm.ValType) bool {
	switch {
	case !v.Type.IsRef() || v.IsNull():
		return false
	case v.Referent == Host || v.Type == wasm.ExternRef:
		return t.Heap() == v.Type.Heap()
	}
	return abstractTypes.Matches(wasm.RefType(v.Referent.HeapType(), false), t)
}

func (v Value) referenceString() string {
	switch {
	case v.Type == 0:
		return "(ref.null)"
	case v.IsNull():
		return fmt.Sprintf("(ref.null %s)", v.Type.Heap())
	case v.Referent == Host && v.Type == wasm.AnyRef:
		return fmt.Sprintf("(ref.host %s)", v.Literal())
	case v.Referent == Host:
		return fmt.Sprintf("(ref.extern %s)", v.Literal())
	}
	object := fmt.Sprintf("(ref.%s)", v.Referent.HeapType())
	if v.Referent == I31 {
		object = fmt.Sprintf("(ref.i31 %s)", v.Literal())
	}
	if v.Type == wasm.ExternRef {
		return "(ref.extern " + object + ")"
	}
	return object
}

// accepts reports whether v can be passed as a t. Of the references, only null,
// the host's own and an i31 can be made from outside.
func (in *Instance) accepts(v Value, t wasm.ValType) bool {
	switch {
	case !t.IsRef():
		return v.Type == t
	case v.IsNull():
		return t.Nullable() && (v.Type == 0 || hierarchyIn(in.module, v.Type) == hierarchyIn(in.module, t))
	}
	_, defined := t.Heap().Index()
	return !defined && v.Is(t) && (v.Referent == Host || v.Referent == I31 && v.Type == wasm.AnyRef)
}

// encode returns the cell from which an adapter reads an argument of type t.
func (in *Instance) encode(t wasm.ValType, v Value) Value {
	if v.Referent == Host && in.unit.BoxesHost(t) {
		v.Bits = [2]uint64{0, v.Bits[0]}
	}
	return v
}

// decodeAll decodes values that lie stride bytes apart.
func (in *Instance) decodeAll(types []wasm.ValType, cells []byte, stride int) ([]Value, error) {
	values := make([]Value, len(types))
	for i, t := range types {
		var err error
		if values[i], err = in.decode(t, cells[i*stride:]); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// decode describes a value that was read from the process. No guest code may
// have run since, or the object that it points to could have moved.
func (in *Instance) decode(t wasm.ValType, cell []byte) (Value, error) {
	low := binary.LittleEndian.Uint64(cell)
	if !t.IsRef() {
		return NewValue(t, low, binary.LittleEndian.Uint64(cell[8:])), nil
	}
	v, ref := Value{Type: hierarchyIn(in.module, t)}, uint32(low)
	var err error
	switch managed := in.unit.IsManaged(t); {
	case low == 0 || managed && ref == 0:
	case v.Type == wasm.FuncRef:
		v.Referent, v.Bits[0] = Func, 1
	case v.Type == wasm.ExnRef:
		v.Referent, v.Bits[0] = Exception, 1
	case !managed:
		v.Bits[0] = low
	case ref&1 != 0:
		v.Referent, v.Bits[0] = I31, uint64(ref)
	default:
		v.Referent, v.Bits[0], err = in.describeObject(ref)
	}
	return v, err
}
