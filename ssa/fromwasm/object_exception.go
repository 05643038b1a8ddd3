package fromwasm

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
)

// An exception is an object whose header is that of its tag's type. Its fields are
// the tag's address, then the payload.

// newException is a safepoint.
func (t *Translator) newException(tag uint32, payload []ssa.Value) ssa.Value {
	return t.newObject(t.module.Tags[tag].Type, append([]ssa.Value{t.tagAddress(tag)}, payload...))
}

// exceptionTag takes an exception that is not null.
func (t *Translator) exceptionTag(exception ssa.Value) ssa.Value {
	return t.b.Load(ssa.OpLoad, ssa.I64, t.inObject(exception, abi.ExceptionTag, payloadHeap))
}

// pushPayload takes an exception that is known to have the tag.
func (t *Translator) pushPayload(exception ssa.Value, tag uint32) {
	payload := t.unit.objectLayout(t.module.Tags[tag].Type).fields[1:]
	for i := range payload {
		t.push(t.b.Load(ssa.OpLoad, payload[i].typ, t.fieldOf(exception, &payload[i])))
	}
}
