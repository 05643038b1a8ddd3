package elf

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/ingot-wasm/ingot/codegen/obj"
)

// patch stores a reference to target in the field at the given address, and
// reports whether it fits.
func patch(field []byte, kind obj.RelocKind, target, address int64) bool {
	switch kind {
	case obj.Abs64:
		binary.LittleEndian.PutUint64(field, uint64(target))
		return true
	case obj.Abs32:
		binary.LittleEndian.PutUint32(field, uint32(target))
		return 0 <= target && target <= math.MaxInt32
	case obj.Rel32:
		distance := target - address
		binary.LittleEndian.PutUint32(field, uint32(distance))
		return distance == int64(int32(distance))
	case obj.Call26, obj.Jump26:
		setBits(field, uint32((target-address)>>2)&(1<<26-1))
		return inCallReach(target - address)
	case obj.Page21:
		pages := target>>12 - address>>12
		setBits(field, uint32(pages&3)<<29|uint32(pages>>2)&(1<<19-1)<<5)
		return -1<<20 <= pages && pages < 1<<20
	case obj.Low12:
		setBits(field, uint32(target&0xfff)<<10)
		return true
	case obj.Low12Access8, obj.Low12Access16, obj.Low12Access32, obj.Low12Access64, obj.Low12Access128:
		scale := kind - obj.Low12Access8
		setBits(field, uint32(target&0xfff)>>scale<<10)
		return target&(1<<scale-1) == 0
	}
	panic(fmt.Sprintf("elf: reference kind %d has an ELF type but no encoding", kind))
}

func setBits(instruction []byte, bits uint32) {
	binary.LittleEndian.PutUint32(instruction, binary.LittleEndian.Uint32(instruction)|bits)
}
