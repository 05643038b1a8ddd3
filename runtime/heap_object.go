package runtime

import "github.com/ingot-wasm/ingot/runtime/abi"

func uint32At(address uintptr) *uint32 { return (*uint32)(pointer(address)) }

func uint64At(address uintptr) *uint64 { return (*uint64)(pointer(address)) }

// isObjectBetween reports whether ref, which may be null or an i31, is an even offset
// from low up to high. Rotating makes an odd one too large.
func isObjectBetween(ref, low, high uint32) bool {
	return (ref-low)>>1|(ref-low)<<31 < (high-low)>>1
}

func isYoung(ref uint32) bool { return isObjectBetween(ref, abi.NurseryStart, abi.OldStart) }

func shapeOf(h *abi.Heap, object uintptr) *abi.Shape {
	return (*abi.Shape)(pointer(h.Shapes + uintptr(*uint32At(object))))
}

// arraySize includes any padding after the elements, which may hold anything.
func arraySize(shape *abi.Shape, object uintptr) uintptr {
	return alignUp(abi.ArrayElements+uintptr(*uint32At(object + abi.ArrayLength))*uintptr(shape.Size-abi.ShapeArray), abi.ObjectAlignment)
}

// FillPattern fills n bytes with copies of a 16-byte pattern.
func FillPattern(to uintptr, low, high uint64, n uintptr) {
	const worthACall = 256
	if n >= worthACall && low == high && low == low&0xff*0x0101010101010101 {
		Fill(to, uint32(low), n)
		return
	}
	end := to + n
	for ; to+16 <= end; to += 16 {
		*uint64At(to), *uint64At(to + 8) = low, high
	}
	if to+8 <= end {
		*uint64At(to) = low
		to, low = to+8, high
	}
	for ; to < end; to, low = to+1, low>>8 {
		*(*byte)(pointer(to)) = byte(low)
	}
}
