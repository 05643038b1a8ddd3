package abi

import (
	"testing"
	"unsafe"
)

func TestHeapOffsetsMatchStructs(t *testing.T) {
	if unsafe.Sizeof(uintptr(0)) != 8 {
		t.Skip("the targets have 64-bit pointers and this host does not")
	}
	for name, pair := range map[string][2]uintptr{
		"HeapBase":      {HeapBase, unsafe.Offsetof(Heap{}.Base)},
		"HeapShapes":    {HeapShapes, unsafe.Offsetof(Heap{}.Shapes)},
		"HeapTop":       {HeapTop, unsafe.Offsetof(Heap{}.Top)},
		"HeapException": {HeapException, unsafe.Offsetof(Heap{}.Exception)},
		"HeapFrames":    {HeapFrames, unsafe.Offsetof(Heap{}.Frames)},
		"SizeofHeap":    {SizeofHeap, unsafe.Sizeof(Heap{})},
		"SizeofShape":   {SizeofShape, unsafe.Sizeof(Shape{})},
		"SizeofRoots":   {SizeofRoots, unsafe.Sizeof(Roots{})},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s is %d, but the struct has %d", name, pair[0], pair[1])
		}
	}
}
