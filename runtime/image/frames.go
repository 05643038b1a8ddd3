package image

import (
	"encoding/binary"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/runtime/abi"
)

const (
	sizeofFrameTable = 4
	sizeofFrameEntry = 12
	// frameRecordSize lies between a frame pointer and the caller's stack pointer.
	frameRecordSize = 16
)

// FrameTable encodes abi.FrameTableSymbol for the code among symbols, which are in
// the order of their addresses.
func FrameTable(symbols []*obj.Symbol) *obj.Symbol {
	w := frameWriter{offsets: map[string]uint32{}}
	for _, s := range symbols {
		if s.Section != obj.Text {
			continue
		}
		// An entry serves on to the next, so functions with like frames can share one.
		if record := w.record(&s.Unwind, nil); len(w.entries) == 0 || record != w.entries[len(w.entries)-1].record {
			w.entries = append(w.entries, frameEntry{symbol: s.Name, record: record})
		}
		for _, call := range s.Unwind.Calls {
			entry := frameEntry{symbol: s.Name, offset: call.Return, record: w.record(&s.Unwind, call.Roots)}
			if call.Landing != 0 {
				entry.landing = call.Landing - call.Return
			}
			w.entries = append(w.entries, entry)
		}
	}
	table := &obj.Symbol{Name: abi.FrameTableSymbol, Section: obj.ReadOnly, Align: 4}
	firstRecord := uint32(sizeofFrameTable + sizeofFrameEntry*len(w.entries))
	data := appendWords(nil, uint32(len(w.entries)))
	for _, entry := range w.entries {
		table.Relocs = append(table.Relocs, obj.Reloc{Target: entry.symbol, Addend: int64(entry.offset), Offset: uint32(len(data)), Kind: obj.Rel32})
		data = appendWords(data, 0, entry.landing, firstRecord+entry.record)
	}
	data = append(data, w.records...)
	table.Bytes = data
	return table
}

type frameEntry struct {
	symbol                  string
	offset, landing, record uint32
}

type frameWriter struct {
	entries []frameEntry
	records []byte
	offsets map[string]uint32 // of each distinct record
}

// record returns the offset of an abi.FrameRecord among the records.
func (w *frameWriter) record(frame *obj.Unwind, roots []uint32) uint32 {
	var rootBase int32
	if frame.DenseRoots > 0 || len(roots) > 0 {
		rootBase = frame.RootBase
	}
	start := len(w.records)
	data := appendWords(w.records, uint32(len(frame.Saves)), uint32(rootBase), frame.DenseRoots, uint32(len(roots)))
	for _, save := range frame.Saves {
		data = appendWords(data, uint32(save.Reg)|uint32(save.Offset+frameRecordSize)<<16)
	}
	data = appendWords(data, roots...)
	offset, known := w.offsets[string(data[start:])]
	if !known {
		offset, w.records = uint32(start), data
		w.offsets[string(data[start:])] = offset
	}
	return offset
}

func appendWords(data []byte, words ...uint32) []byte {
	for _, word := range words {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}
