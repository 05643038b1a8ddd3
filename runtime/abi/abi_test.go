package abi

import (
	"bytes"
	"testing"
	"unsafe"
)

func TestOffsetsMatchStructs(t *testing.T) {
	if unsafe.Sizeof(uintptr(0)) != 8 {
		t.Skip("the targets have 64-bit pointers and this host does not")
	}
	for name, pair := range map[string][2]uintptr{
		"MemoryBase":      {MemoryBase, unsafe.Offsetof(Memory{}.Base)},
		"MemorySize":      {MemorySize, unsafe.Offsetof(Memory{}.Size)},
		"MemoryMax":       {MemoryMax, unsafe.Offsetof(Memory{}.Max)},
		"SizeofMemory":    {SizeofMemory, unsafe.Sizeof(Memory{})},
		"TableBase":       {TableBase, unsafe.Offsetof(Table{}.Base)},
		"TableSize":       {TableSize, unsafe.Offsetof(Table{}.Size)},
		"TableMax":        {TableMax, unsafe.Offsetof(Table{}.Max)},
		"SizeofTable":     {SizeofTable, unsafe.Sizeof(Table{})},
		"FuncRefCode":     {FuncRefCode, unsafe.Offsetof(FuncRef{}.Code)},
		"FuncRefContext":  {FuncRefContext, unsafe.Offsetof(FuncRef{}.Context)},
		"FuncRefTypeID":   {FuncRefTypeID, unsafe.Offsetof(FuncRef{}.TypeID)},
		"SizeofFuncRef":   {SizeofFuncRef, unsafe.Sizeof(FuncRef{})},
		"SegmentBase":     {SegmentBase, unsafe.Offsetof(Segment{}.Base)},
		"SegmentSize":     {SegmentSize, unsafe.Offsetof(Segment{}.Size)},
		"SizeofSegment":   {SizeofSegment, unsafe.Sizeof(Segment{})},
		"FuncEntryCode":   {FuncEntryCode, unsafe.Offsetof(FuncEntry{}.Code)},
		"FuncEntryTypeID": {FuncEntryTypeID, unsafe.Offsetof(FuncEntry{}.TypeID)},
		"SizeofFuncEntry": {SizeofFuncEntry, unsafe.Sizeof(FuncEntry{})},
		"DataEntryBytes":  {DataEntryBytes, unsafe.Offsetof(DataEntry{}.Bytes)},
		"DataEntrySize":   {DataEntrySize, unsafe.Offsetof(DataEntry{}.Size)},
		"DataEntryOffset": {DataEntryOffset, unsafe.Offsetof(DataEntry{}.Offset)},
		"SizeofDataEntry": {SizeofDataEntry, unsafe.Sizeof(DataEntry{})},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s is %d, but the struct has %d", name, pair[0], pair[1])
		}
	}
}

func TestEveryTrapHasItsOwnMessage(t *testing.T) {
	seen := map[string]Trap{}
	for code := range NumTraps + 1 {
		if other, ok := seen[code.Message()]; ok {
			t.Errorf("traps %d and %d both say %q", other, code, code.Message())
		}
		seen[code.Message()] = code
	}
}

func TestReplayRandomIgnoresGrouping(t *testing.T) {
	var whole, pieces Replay
	want, got := make([]byte, 20), make([]byte, 20)
	whole.Random(want)
	pieces.Random(got[:3])
	pieces.Random(got[3:])
	if !bytes.Equal(got, want) || bytes.Count(want, want[:1]) == len(want) {
		t.Errorf("got %x in pieces and %x at once", got, want)
	}
}

func TestReplayClocksShareOneTimeline(t *testing.T) {
	var r Replay
	start := r.Monotonic()
	r.Sleep(5)
	if got, want := r.Realtime(), ReplayEpoch+start+5+ReplayTick; got != want {
		t.Errorf("wall clock reads %d, want %d", got, want)
	}
}
