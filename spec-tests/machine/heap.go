package machine

import (
	"encoding/binary"
	"fmt"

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
	switch kind := in.unit.Types().Kind(header); {
	case err != nil:
		return 0, 0, err
	case kind == "box":
		pointer := word(object + abi.BoxPointer)
		return Host, pointer, err
	case kind == "struct":
		return Struct, 1, nil
	case kind == "array":
		return Array, 1, nil
	}
	return 0, 0, fmt.Errorf("a reference to %#x, where the header %#x is no struct's, array's or box's", ref, header)
}

func (in *Instance) heapAddress() (uint64, error) {
	if e := in.process.executable; !e.closed {
		return e.address(compile.ServerHeap)
	}
	return in.address + uint64(in.unit.Layout.Heap), nil
}
