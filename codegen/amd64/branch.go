package amd64

import (
	"encoding/binary"

	"github.com/ingot-wasm/ingot/codegen"
)

// condition is a condition code as it is encoded.
type condition uint8

const (
	ifBelow    condition = 0x2
	ifNotBelow condition = 0x3
	ifEqual    condition = 0x4
	ifNotEqual condition = 0x5
	ifNotAbove condition = 0x6
	ifAbove    condition = 0x7
	ifParity   condition = 0xa // after a floating-point comparison: unordered
	ifLess     condition = 0xc
	ifNotLess  condition = 0xd
	ifNotMore  condition = 0xe
	ifMore     condition = 0xf
	always     condition = 0x10
)

func (c condition) negated() condition { return c ^ 1 }

func (a *assembler) jump(c condition, to codegen.Label) {
	a.Branch(codegen.Branch{To: to, Kind: uint8(c)})
}

// branchEncoder implements codegen.Encoder.
type branchEncoder struct{}

func (branchEncoder) BranchSize(b codegen.Branch, distance int32) int32 {
	switch {
	case fitsInt8(int64(distance) - 2):
		return 2
	case condition(b.Kind) == always:
		return 5
	}
	return 6
}

func (branchEncoder) AppendBranch(code []byte, b codegen.Branch, size, distance int32) []byte {
	switch {
	case size == 6:
		code = append(code, 0x0f, 0x80|b.Kind)
	case size == 5:
		code = append(code, 0xe9)
	case condition(b.Kind) == always:
		return append(code, 0xeb, byte(distance-size))
	default:
		return append(code, 0x70|b.Kind, byte(distance-size))
	}
	return binary.LittleEndian.AppendUint32(code, uint32(distance-size))
}

// nops holds the recommended no-op of each length.
var nops = [...]string{
	"", "\x90", "\x66\x90", "\x0f\x1f\x00", "\x0f\x1f\x40\x00", "\x0f\x1f\x44\x00\x00", "\x66\x0f\x1f\x44\x00\x00",
	"\x0f\x1f\x80\x00\x00\x00\x00", "\x0f\x1f\x84\x00\x00\x00\x00\x00", "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
	"\x66\x66\x0f\x1f\x84\x00\x00\x00\x00\x00", "\x66\x66\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
}

func (branchEncoder) AppendPadding(code []byte, size int32) []byte {
	for size > 0 {
		n := min(size, int32(len(nops)-1))
		code, size = append(code, nops[n]...), size-n
	}
	return code
}
