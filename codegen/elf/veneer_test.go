package elf

import (
	"encoding/binary"
	"errors"
	"slices"
	"testing"

	"github.com/ingot-wasm/ingot/codegen/obj"
)

// Package arm64 has a test that runs through veneers.
func TestAFunctionMustFitBetweenIslands(t *testing.T) {
	o := &obj.Object{Machine: obj.ARM64, Symbols: []*obj.Symbol{{Name: "f", Label: "huge", Bytes: make([]byte, maxGroupSize+4)}}}
	_, err := Link(o, "f", testLimit)
	_, objectErr := Relocatable(o, nil)
	for _, err := range []error{err, objectErr} {
		if size, ok := errors.AsType[*FuncSizeError](err); !ok || size.Name != "huge" {
			t.Errorf("got error %v, want one that names the function", err)
		}
	}
}

func TestPatchingAArch64(t *testing.T) {
	const at = 0x4000_0ffc
	for _, c := range []struct {
		kind   obj.RelocKind
		target int64
		want   []uint32 // nothing if it does not fit
	}{
		{obj.Call26, at + callReach - 4, []uint32{0x01ff_ffff}},
		{obj.Jump26, at - callReach, []uint32{0x0200_0000}},
		{obj.Call26, at + callReach, nil},
		{obj.Jump26, at - callReach - 4, nil},
		{obj.Page21, at + 4, []uint32{0x2000_0000}},
		{obj.Page21, at - 0x1000, []uint32{0x60ff_ffe0}},
		{obj.Page21, at + 1<<32, nil},
		{obj.Low12, 0x12fff, []uint32{0xfff << 10}},
		{obj.Low12Access(4), 0x12ffc, []uint32{0x3ff << 10}},
		{obj.Low12Access(16), 0x12ff0, []uint32{0xff << 10}},
		{obj.Low12Access(8), 0x12ffc, nil},
	} {
		var got []uint32
		if field := make([]byte, 4); patch(field, c.kind, c.target, at) {
			got = append(got, binary.LittleEndian.Uint32(field))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("kind %d to %#x: got %#x, want %#x", c.kind, c.target, got, c.want)
		}
	}
}
