package machine

import (
	"encoding/binary"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/runtime/abi"
)

// describeObject looks up a reference of the any or extern hierarchy in the heap.
// It says what is there, and gives the bits of its Value.
func (in *Instance) describeObject(ref uint32) (Referent, uint64, error) {
	heap, err := in.heapAddress()
	if err != nil {
		return 0, 0, err
	}
	// After a failure every read returns the same error, so the last one has it.
	word := func(address uint64) uint64 {
		var bytes [8]byte
		err = in.process.Read(address, bytes[:])
		return binary.LittleEndian.Uint64(bytes[:])
	}
	object := word(heap+abi.HeapBase) + uint64(ref)
	header := uint32(word(object))
	if header == 0 {
		pointer := word(object + abi.BoxPointer)
		return Host, pointer, err
	}
	if word(word(heap+abi.HeapShapes)+uint64(header))&abi.ShapeArray != 0 {
		return Array, 1, err
	}
	return Struct, 1, err
}

func (in *Instance) heapAddress() (uint64, error) {
	if e := in.process.executable; !e.closed {
		return e.address(compile.ServerHeap)
	}
	return in.address + uint64(in.unit.Layout.Heap), nil
}
