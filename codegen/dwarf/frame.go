package dwarf

import (
	"encoding/binary"
	"math"

	"github.com/ingot-wasm/ingot/codegen/obj"
)

// Call frame instructions. The first three hold an operand in their low six bits.
const (
	cfaAdvance        = 0x40
	cfaOffset         = 0x80
	cfaRestore        = 0xc0
	cfaNop            = 0x00
	cfaAdvance2       = 0x03
	cfaAdvance4       = 0x04
	cfaUndefined      = 0x07
	cfaSameValue      = 0x08
	cfaRememberState  = 0x0a
	cfaRestoreState   = 0x0b
	cfaDefine         = 0x0c
	cfaDefineByExpr   = 0x0f
	cfaDefineFactored = 0x12

	opDeref        = 0x06
	opPlusConstant = 0x23
	opBaseRegister = 0x70
)

const (
	// slotSize is the unit of offsets in a frame, which count downwards.
	slotSize = 8
	// recordSize covers the return address and the caller's frame pointer.
	recordSize = 16
)

// registerSet holds the numbers that a machine's ABI gives to registers in DWARF.
type registerSet struct {
	sp, fp, returnAddress byte
	callPushes            int32  // how far a call moves the stack pointer
	general               []byte // by encoding, if they differ
	preserved             []byte
}

var registerSets = map[obj.Machine]*registerSet{
	obj.AMD64: {
		sp: 7, fp: 6, returnAddress: 16, callPushes: 8,
		general: []byte{0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15}, preserved: []byte{6},
	},
	obj.ARM64: {sp: 31, fp: 29, returnAddress: 30, preserved: []byte{29, 30}},
}

func (r *registerSet) number(encoding uint8) byte {
	if r.general == nil {
		return encoding
	}
	return r.general[encoding]
}

// How the loaded table encodes a number: in 32 bits, and counting from where.
const (
	encodedCount     = 0x03
	encodedFromField = 0x1b
	encodedFromIndex = 0x3b
)

// frameTable builds an unwind table: one common entry, and then one for each function.
type frameTable struct {
	writer
	regs *registerSet
	// A loaded table has the form that the Linux Standard Base gives to .eh_frame.
	loaded bool
	index  writer
}

func newFrameTable(machine obj.Machine, loaded bool) *frameTable {
	const frameVersion, indexVersion, codeUnit = 1, 1, 1
	t := &frameTable{regs: registerSets[machine], loaded: loaded}
	start := t.beginLength()
	if loaded {
		t.u32(0)
		t.u8(frameVersion, 'z', 'R', 0) // it says how addresses are encoded
	} else {
		t.u32(math.MaxUint32)
		t.u8(frameVersion, 0)
	}
	t.u8(codeUnit)
	t.sleb(-slotSize)
	t.u8(t.regs.returnAddress)
	if loaded {
		t.u8(1, encodedFromField)
		t.index.u8(indexVersion, encodedFromField, encodedCount, encodedFromIndex)
		t.index.distanceTo(loadedFrameSection, 0)
		t.index.u32(0) // the count
	}
	t.defineBase(obj.FrameState{})
	for _, reg := range t.regs.preserved {
		t.u8(cfaSameValue, reg)
	}
	if t.regs.callPushes != 0 {
		t.savedAt(t.regs.returnAddress, -t.regs.callPushes)
	}
	t.endEntry(start)
	return t
}

func (t *frameTable) endEntry(start int) {
	for len(t.bytes)%addressSize != 0 {
		t.u8(cfaNop)
	}
	t.endLength(start)
}

func (t *frameTable) add(fn *obj.Symbol) {
	start := t.beginLength()
	if t.loaded {
		t.u32(uint32(start)) // back to the common entry
		t.distanceTo(fn.Name, 0)
		t.u32(uint32(len(fn.Bytes)))
		t.u8(0) // no further data
		// Adding a field's own offset makes it count from the start of the index.
		t.index.distanceTo(fn.Name, len(t.index.bytes))
		t.index.distanceTo(loadedFrameSection, start-4+len(t.index.bytes))
	} else {
		t.offsetIn(frameSection, 0)
		t.address(fn.Name)
		t.u64(uint64(len(fn.Bytes)))
	}

	var at obj.Step
	// A function returns to its open frame after each epilogue, so that is remembered.
	var remembered obj.FrameState
	for _, step := range fn.Unwind.Steps {
		if int(step.Offset) >= len(fn.Bytes) {
			break
		}
		t.advance(step.Offset - at.Offset)
		if remembered.Saved && step.FrameState == remembered {
			t.u8(cfaRestoreState)
			remembered = obj.FrameState{}
		} else {
			if at.Saved && !remembered.Saved {
				t.u8(cfaRememberState)
				remembered = at.FrameState
			}
			t.change(at.FrameState, step.FrameState, fn.Unwind.Saves)
		}
		at = step
	}
	t.endEntry(start)
}

func (t *frameTable) loadedSections() (index, table *obj.Symbol) {
	const countAt, headerSize, pairSize = 8, 12, 8
	t.u32(0) // the end
	binary.LittleEndian.PutUint32(t.index.bytes[countAt:], uint32((len(t.index.bytes)-headerSize)/pairSize))
	index, table = t.index.symbol(frameIndexSection), t.symbol(loadedFrameSection)
	index.Section, index.Align, table.Section, table.Align = obj.Text, 4, obj.Text, addressSize
	return index, table
}

func (t *frameTable) advance(bytes uint32) {
	switch {
	case bytes == 0:
	case bytes < cfaAdvance:
		t.u8(cfaAdvance | byte(bytes))
	case bytes <= math.MaxUint16:
		t.u8(cfaAdvance2)
		t.u16(uint16(bytes))
	default:
		t.u8(cfaAdvance4)
		t.u32(bytes)
	}
}

func hasRecord(state obj.FrameState) bool {
	return state.Kind == obj.Linked || state.Kind == obj.Relinked
}

func (t *frameTable) change(from, to obj.FrameState, saves []obj.Save) {
	if from.Kind != to.Kind || from.Depth != to.Depth {
		t.defineBase(to)
	}
	switch fp, returnAddress := t.regs.fp, t.regs.returnAddress; {
	case from.Kind == to.Kind && to.Kind != obj.LinkPushed:
	case to.Kind == obj.Outermost:
		t.u8(cfaUndefined, returnAddress)
	case to.Kind == obj.LinkPushed:
		t.savedAt(returnAddress, -to.Depth)
	case hasRecord(to):
		t.savedAt(fp, -recordSize)
		t.savedAt(returnAddress, -slotSize)
	default:
		t.u8(cfaRestore|fp, cfaRestore|returnAddress)
	}
	for _, save := range saves {
		switch reg := t.regs.number(save.Reg); {
		case from.Saved == to.Saved:
		case to.Saved:
			t.savedAt(reg, int32(save.Offset))
		default:
			t.u8(cfaRestore | reg)
		}
	}
}

// defineBase says how to compute the stack pointer that the caller had.
func (t *frameTable) defineBase(state obj.FrameState) {
	switch depth := state.Depth + t.regs.callPushes; {
	case state.Kind == obj.Linked:
		t.u8(cfaDefine, t.regs.fp, recordSize)
	case state.Kind == obj.Relinked:
		expression := []byte{opBaseRegister + t.regs.fp, 0, opDeref, opPlusConstant, recordSize}
		t.u8(cfaDefineByExpr, byte(len(expression)))
		t.u8(expression...)
	case depth < 0: // it has popped its arguments
		t.u8(cfaDefineFactored, t.regs.sp)
		t.sleb(int64(depth / -slotSize))
	default:
		t.u8(cfaDefine, t.regs.sp)
		t.uleb(uint32(depth))
	}
}

func (t *frameTable) savedAt(reg byte, offset int32) {
	t.u8(cfaOffset | reg)
	t.uleb(uint32(offset / -slotSize))
}
