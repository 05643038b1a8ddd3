package fromwasm

import (
	"slices"

	"github.com/ingot-wasm/ingot/wasm"
)

// Instantiation drops each segment that is not passive, one at a time, and code
// usually finds them all gone. The exception is a function that reached an
// imported table before a later segment trapped: it sees that segment, and those
// after it, whole. Where that can happen, the segments that code reads are kept
// as passive ones are, and marked as dropped in their turn.

// keptSegments lists such segments in increasing order.
type keptSegments []uint32

func (u *Unit) planKeptSegments(uses *usage) {
	m := u.module
	if len(m.Tables) == 0 || !m.Tables[0].Imported {
		return
	}
	u.keptElems = sortedSet(slices.DeleteFunc(uses.readElems, func(i uint32) bool { return m.Elems[i].Mode == wasm.Passive }))
	u.keptDatas = sortedSet(slices.DeleteFunc(uses.readDatas, func(i uint32) bool { return m.Datas[i].Mode == wasm.Passive }))
}

func sortedSet(segments []uint32) keptSegments {
	slices.Sort(segments)
	return slices.Compact(segments)
}

func (k keptSegments) has(segment int) bool {
	_, found := slices.BinarySearch(k, uint32(segment))
	return found
}

// before returns how many of them precede a segment.
func (k keptSegments) before(segment int) int {
	count, _ := slices.BinarySearch(k, uint32(segment))
	return count
}

func (t *Translator) dropSegments(flags uint32, segments keptSegments) {
	for _, segment := range segments {
		t.b.Store(t.segmentFlag(flags, segment), t.i32(1))
	}
}
